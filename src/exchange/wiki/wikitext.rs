//! Converts the subset of wikitext needed to locate markup into HTML: tables, links and emphasis.

use super::tags::is_invisible;

/// Replaces `[[Page|label]]` and `[url label]` with their labels, and removes emphasis such as `'''`.
fn strip_inline_markup(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('[') {
        plain.push_str(before);
        let (body, terminator) = after.strip_prefix('[').map_or((after, "]"), |body| (body, "]]"));
        // Links do not nest, so the search for the terminator stops at the next `[`.
        let search_span = &body[..body.find('[').unwrap_or(body.len())];
        let label = search_span.split_once(terminator).and_then(|(link, _)| {
            let label = match terminator {
                "]]" => link.split_once('|').map_or(link, |(_, label)| label),
                _ => link.split_once(' ').filter(|(url, _)| url.contains("//"))?.1,
            };
            Some((label, link.len() + terminator.len()))
        });
        if let Some((label, length)) = label {
            plain.push_str(label);
            rest = &body[length..];
        } else {
            plain.push('[');
            rest = after;
        }
    }
    plain.push_str(rest);
    plain.replace("'''", "").replace("''", "")
}

/// Converts a wikitext cell, `class="x" | text` or plain text, to a `<td>`.
fn convert_cell(input: &str) -> String {
    match input.split_once('|').filter(|(attributes, _)| !attributes.contains(['<', '{'])) {
        Some((attributes, text)) => format!("<td {attributes}>{text}"),
        None => format!("<td>{input}"),
    }
}

pub(super) fn to_html(wikitext: &str) -> String {
    let (mut html, mut table_depth) = (String::new(), 0_usize);
    for line in wikitext.lines().map(strip_inline_markup) {
        let line = line.trim_start_matches(|ch: char| ch == ':' || ch.is_whitespace() || is_invisible(ch));
        let converted_line = if let Some(attributes) = line.strip_prefix("{|") {
            table_depth += 1;
            format!("<table {attributes}>")
        } else if table_depth == 0 {
            line.to_owned()
        } else if let Some(remainder) = line.strip_prefix("|}") {
            table_depth -= 1;
            format!("</table>{remainder}")
        } else if let Some(attributes) = line.strip_prefix("|-") {
            format!("<tr {}>", attributes.trim_start_matches('-'))
        } else if let Some(cells) = line.strip_prefix('|') {
            cells.split("||").map(convert_cell).collect()
        } else if let Some(cells) = line.strip_prefix('!') {
            cells.replace("!!", "||").split("||").map(convert_cell).collect()
        } else {
            line.to_owned()
        };
        html.push_str(&converted_line);
        html.push('\n');
    }
    html
}
