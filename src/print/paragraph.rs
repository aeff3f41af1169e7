//! Splits a paragraph into words, breaks it into lines, and puts each line in visual order.

use std::rc::Rc;

use icu_segmenter::LineSegmenter;
use icu_segmenter::options::LineBreakOptions;
use unicode_bidi::{BidiInfo, Level, ParagraphBidiInfo};

use super::bidi;
use super::geometry::Point;
use super::shaper::{self, MISSING_GLYPH, ShapedWord};
use super::typesetting::{Glyph, Line, Run, Span, Style};
use crate::base::text;

/// A shaped piece of a paragraph, with one style and one bidi level, and no line-break opportunity inside it.
struct Segment {
    word: Rc<ShapedWord>,
    style: Style,
    level: Level,
    is_break_allowed_before: bool,
}

/// The glyphs of one grapheme or ligature, which a line break never separates.
#[derive(Clone, Copy)]
struct Cluster<'a> {
    segment: &'a Segment,
    run: &'a Run,
    glyphs: &'a [Glyph],
    text: &'a str,
    is_break_allowed_before: bool,
}

impl Cluster<'_> {
    /// Returns the factor from the lengths in `glyphs` to points.
    fn get_scale(&self) -> f32 {
        self.segment.style.size() / self.run.size
    }

    fn is_space(&self) -> bool {
        self.text == " "
    }

    fn can_share_run(&self, other: &Self) -> bool {
        self.segment.style == other.segment.style
            && (std::ptr::eq(self.run, other.run)
                || self.run.font == other.run.font && self.run.coordinates == other.run.coordinates)
    }
}

/// Replaces line breaks and other control characters with spaces, and removes bidi control characters.
fn sanitise_text(text: &str) -> impl Iterator<Item = char> {
    let is_control = |ch: char| ch.is_control() || matches!(ch, '\u{2028}' | '\u{2029}');
    let chars = text.chars().filter(|ch| !bidi::is_bidi_control(*ch));
    chars.map(move |ch| if is_control(ch) { ' ' } else { ch })
}

/// Returns the text of `spans`, and each span's style and end offset in that text.
fn join_spans(spans: &[Span<'_>], base_level: Level) -> (String, Vec<(Style, usize)>) {
    let mut text = String::with_capacity(spans.iter().map(|(_, span_text)| span_text.len()).sum::<usize>() + 1);
    let mut span_ends = Vec::with_capacity(spans.len());
    for (style, span_text) in spans.iter().filter(|(_, span_text)| !span_text.is_empty()) {
        if base_level.is_rtl() {
            text.extend(sanitise_text(span_text));
        } else {
            bidi::append_with_isolated_runs(&mut text, sanitise_text(span_text));
        }
        span_ends.push((*style, text.len()));
    }
    // A trailing space adds no width, and stops a screen reader from joining adjacent labels.
    if let Some((_, end)) = span_ends.last_mut().filter(|_| base_level.is_ltr()) {
        text.push(' ');
        *end = text.len();
    }
    (text, span_ends)
}

/// Returns the bidi level of each byte of `text`.
fn resolve_levels(text: &str, base_level: Level) -> Vec<Level> {
    if base_level.is_ltr() && !text.contains(bidi::is_right_to_left) {
        return vec![base_level; text.len()];
    }
    ParagraphBidiInfo::new(text, Some(base_level)).levels
}

fn shape_segments(text: &str, span_ends: &[(Style, usize)], base_level: Level) -> Vec<Segment> {
    let levels = resolve_levels(text, base_level);
    let mut break_offsets =
        LineSegmenter::new_for_non_complex_scripts(LineBreakOptions::default()).segment_str(text).peekable();
    let (mut segments, mut start) = (Vec::new(), 0);
    for &(style, span_end) in span_ends {
        while start < span_end {
            let is_break_allowed_before = break_offsets.next_if_eq(&start).is_some();
            let max_end = break_offsets.peek().map_or(span_end, |offset| span_end.min(*offset));
            // Words joined by a no-break space are cached separately.
            let (level, mut end) = (levels[start], start);
            for ch in text[start..max_end].chars() {
                if levels[end] != level {
                    break;
                }
                end += ch.len_utf8();
                if ch == '\u{a0}' {
                    break;
                }
            }
            let word = shaper::shape_word(style.face, level, &text[start..end]);
            segments.push(Segment { word, style, level, is_break_allowed_before });
            start = end;
        }
    }
    segments
}

/// Appends the clusters of `segment` to `clusters`, in logical order.
fn append_clusters<'a>(clusters: &mut Vec<Cluster<'a>>, segment: &'a Segment) {
    let mut is_break_allowed_before = segment.is_break_allowed_before;
    for run in &segment.word.runs {
        for glyphs in run.iter_clusters() {
            clusters.push(Cluster { segment, run, glyphs, text: run.glyph_text(&glyphs[0]), is_break_allowed_before });
            is_break_allowed_before = false;
        }
    }
}

/// Returns how many of `clusters` are on the first line of `width`. Spaces may overhang it. A word that is wider than
/// the line is broken between any two clusters.
fn count_line_clusters(clusters: &[Cluster<'_>], width: f32) -> usize {
    let (mut line_width, mut last_break_index) = (0.0, 0);
    for (index, cluster) in clusters.iter().enumerate() {
        if cluster.is_break_allowed_before {
            last_break_index = index;
        }
        line_width += cluster.glyphs.iter().map(|glyph| glyph.advance).sum::<f32>() * cluster.get_scale();
        if line_width > width && index > 0 && !cluster.is_space() {
            return if last_break_index > 0 { last_break_index } else { index };
        }
    }
    clusters.len()
}

/// Reorders the `clusters` of one line from left to right, by rules L1 and L2 of the Unicode bidirectional algorithm.
fn reorder_clusters(clusters: &mut [Cluster<'_>], base_level: Level) {
    if clusters.iter().all(|cluster| cluster.segment.level == Level::ltr()) {
        return;
    }
    let mut levels: Vec<Level> = clusters.iter().map(|cluster| cluster.segment.level).collect();
    let trailing_space_count = clusters.iter().rev().take_while(|cluster| cluster.is_space()).count();
    levels[clusters.len() - trailing_space_count..].fill(base_level);
    let visual_clusters: Vec<Cluster<'_>> =
        BidiInfo::reorder_visual(&levels).into_iter().map(|index| clusters[index]).collect();
    clusters.copy_from_slice(&visual_clusters);
}

/// Returns an excerpt of the text of `clusters`, if one of them has a missing glyph.
fn find_unsupported_text(clusters: &[Cluster<'_>]) -> Option<String> {
    let has_missing_glyph = clusters.iter().flat_map(|cluster| cluster.glyphs).any(|glyph| glyph.id == MISSING_GLYPH);
    has_missing_glyph
        .then(|| text::truncate_for_message(clusters.iter().map(|cluster| cluster.text).collect::<String>().trim()))
}

/// Builds a line from `clusters`, which are in logical order.
fn build_line(clusters: &mut [Cluster<'_>], base_level: Level) -> Line {
    let mut line = Line { unsupported_text: find_unsupported_text(clusters), ..Line::default() };
    reorder_clusters(clusters, base_level);
    let mut cursor_x = 0.0;
    for run_clusters in clusters.chunk_by(Cluster::can_share_run) {
        let (source, style, scale) = (run_clusters[0].run, run_clusters[0].segment.style, run_clusters[0].get_scale());
        let mut run = Run {
            font: source.font.clone(),
            axes: source.axes.clone(),
            coordinates: source.coordinates.clone(),
            size: style.size(),
            colour: style.colour,
            offset: Point::new(cursor_x, if style.is_superscript { -0.5 * style.size() } else { 0.0 }),
            text: String::with_capacity(run_clusters.len()),
            glyphs: Vec::with_capacity(run_clusters.len()),
        };
        for cluster in run_clusters {
            let text_range = run.append_text(cluster.text);
            for glyph in cluster.glyphs {
                let (advance, offset) =
                    (glyph.advance * scale, Point::new(glyph.offset.x * scale, glyph.offset.y * scale));
                run.glyphs.push(Glyph { id: glyph.id, advance, offset, text_range: text_range.clone() });
                cursor_x += advance;
            }
            if !cluster.is_space() {
                line.width = cursor_x;
            }
            line.has_system_font |= cluster.segment.word.has_system_font;
        }
        line.runs.reserve_exact(1);
        line.runs.push(run);
    }
    line
}

/// Shapes `spans` as one paragraph, and breaks it into lines of at most `width`.
pub(super) fn layout_lines(spans: &[Span<'_>], width: f32) -> Vec<Line> {
    let is_right_to_left = spans.first().is_some_and(|(style, _)| style.is_right_to_left);
    let base_level = if is_right_to_left { Level::rtl() } else { Level::ltr() };
    let (text, span_ends) = join_spans(spans, base_level);
    if text.trim().is_empty() {
        return Vec::new();
    }
    let segments = shape_segments(&text, &span_ends, base_level);
    let mut clusters = Vec::with_capacity(text.len());
    for segment in &segments {
        append_clusters(&mut clusters, segment);
    }
    let (mut lines, mut remaining_clusters) = (Vec::new(), clusters.as_mut_slice());
    while !remaining_clusters.is_empty() {
        let (line_clusters, later_clusters) =
            remaining_clusters.split_at_mut(count_line_clusters(remaining_clusters, width));
        lines.push(build_line(line_clusters, base_level));
        remaining_clusters = later_clusters;
    }
    lines
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::print::styles::BODY;

    fn extract_line_texts(spans: &[Span<'_>], width: f32) -> Vec<String> {
        layout_lines(spans, width).iter().map(|line| line.runs.iter().map(|run| run.text.as_str()).collect()).collect()
    }

    fn measure_width(text: &str) -> f32 {
        layout_lines(&[(BODY, text)], f32::MAX)[0].width
    }

    #[test]
    fn line_breaks_after_last_word_that_fits() {
        let width = measure_width("one two") + 0.1;
        assert_eq!(extract_line_texts(&[(BODY, "one two three")], width), ["one two ", "three "]);
    }

    #[test]
    fn line_does_not_break_at_no_break_space_or_style_change() {
        let spans = [(BODY, "one two\u{a0}thr"), (BODY.with_scale(0.9), "ee")];
        assert_eq!(extract_line_texts(&spans, measure_width("one two thr") + 0.1), ["one ", "two\u{a0}three "]);
    }

    #[test]
    fn word_wider_than_line_breaks_between_graphemes() {
        let text = "e\u{301}".repeat(4);
        let width = measure_width("ee") + 0.1;
        assert_eq!(extract_line_texts(&[(BODY, &text)], width), ["e\u{301}e\u{301}", "e\u{301}e\u{301} "]);
    }

    #[test]
    fn right_to_left_paragraph_reverses_words_but_not_numbers() {
        let spans = [(BODY.with_right_to_left(), "אב 12 גד")];
        assert_eq!(extract_line_texts(&spans, f32::MAX), ["דג 12 בא"]);
    }

    #[test]
    fn right_to_left_paragraph_wraps_in_logical_order() {
        let spans = [(BODY.with_right_to_left(), "אב גד")];
        assert_eq!(extract_line_texts(&spans, measure_width("אב גד") - 0.1), [" בא", "דג"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn wrapping_preserves_text_within_width(text in "[a-zé][a-zé0-9 \u{a0}(),/-]{0,120}", width in 20f32..200.0) {
            let spans = [(BODY, text.as_str())];
            prop_assert_eq!(extract_line_texts(&spans, width).concat(), format!("{text} "));
            prop_assert!(layout_lines(&spans, width).iter().all(|line| line.width <= width + 0.01));
        }
    }
}
