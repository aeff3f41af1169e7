//! Prevents right-to-left words from reordering the surrounding left-to-right text.
//!
//! By default, the Unicode bidirectional algorithm reverses a whole line whose first word is Hebrew or Arabic, and
//! places a number that follows such a word before it.

/// An invisible strong left-to-right character, which terminates a right-to-left run.
pub const LEFT_TO_RIGHT_MARK: char = '\u{200e}';

/// Returns `true` if `ch` is in a Unicode block reserved for right-to-left scripts.
pub fn is_right_to_left(ch: char) -> bool {
    matches!(
        ch,
        '\u{590}'..='\u{8ff}'
            | '\u{fb1d}'..='\u{fdff}'
            | '\u{fe70}'..='\u{fefe}'
            | '\u{10800}'..='\u{10fff}'
            | '\u{1e800}'..='\u{1efff}'
    )
}

/// Returns `true` if `ch` is a bidi embedding, override or isolate control character.
pub fn is_bidi_control(ch: char) -> bool {
    matches!(ch, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns `true` if most letters in `text` belong to a right-to-left script.
pub fn is_mostly_right_to_left(text: &str) -> bool {
    let letters = || text.chars().filter(|ch| ch.is_alphabetic());
    !text.is_ascii() && 2 * letters().filter(|ch| is_right_to_left(*ch)).count() > letters().count()
}

/// Appends `chars` to `text`, with a [`LEFT_TO_RIGHT_MARK`] after each right-to-left run. A run spans spaces, digits and
/// punctuation, and ends at its last letter before a left-to-right letter, a middle dot or the end of `chars`.
pub fn append_with_isolated_runs(text: &mut String, chars: impl Iterator<Item = char>) {
    let mut run_end = None;
    for ch in chars {
        text.push(ch);
        if is_right_to_left(ch) {
            run_end = Some(text.len());
        } else if let Some(end) = run_end.take_if(|_| ch.is_alphabetic() || ch == '·') {
            text.insert(end, LEFT_TO_RIGHT_MARK);
        }
    }
    if let Some(end) = run_end {
        text.insert(end, LEFT_TO_RIGHT_MARK);
    }
}
