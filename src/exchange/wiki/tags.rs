//! Normalises HTML tags before parsing.

/// The HTML standard's formatting elements. A parser copies an unclosed one into every later paragraph.
const FORMATTING_ELEMENTS: [&str; 14] =
    ["a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"];

/// Whether `ch` is a soft hyphen, a zero-width character or a direction mark.
pub(super) fn is_invisible(ch: char) -> bool {
    matches!(ch, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Appends `tag`, the text between `<` and `>`, to `output`.
fn push_tag(output: &mut String, tag: &str) {
    let has_straight_quotes = tag.contains(['"', '\'']);
    let normalise_char = |ch: char| match ch {
        '“' | '”' | '„' | '‘' | '’' if !has_straight_quotes => '"',
        '\u{2010}' | '\u{2011}' => '-',
        _ if ch.is_whitespace() => ' ',
        _ => ch,
    };
    let tag: String = tag.chars().filter(|ch| !is_invisible(*ch)).map(normalise_char).collect();
    let (slash, rest) = tag.split_at(usize::from(tag.starts_with('/')));
    let name = rest.split([' ', '/']).next().unwrap_or_default();
    let is_formatting = FORMATTING_ELEMENTS.iter().any(|element| name.eq_ignore_ascii_case(element));
    output.extend([slash, if is_formatting { "inline" } else { "" }, rest]);
}

/// Replaces the typographic spaces, hyphens and quotation marks that editors put inside tags, which would hide their
/// `class`. Renames formatting elements, so that the tree is no larger than `html`. Text outside tags is unchanged.
pub(super) fn normalise_tags(html: &str) -> String {
    let mut segments = html.split('<');
    let mut output = segments.next().unwrap_or_default().to_owned();
    for segment in segments {
        output.push('<');
        let is_tag = segment.starts_with(|ch: char| ch.is_ascii_alphabetic() || ch == '/');
        let (tag, text) = segment.split_at(if is_tag { segment.find('>').unwrap_or(segment.len()) } else { 0 });
        push_tag(&mut output, tag);
        output.push_str(text);
    }
    output
}
