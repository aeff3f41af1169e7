//! Parses a page with Zingor's markup, as saved HTML or wikitext, into a single-row table.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use scraper::{ElementRef, Html, Node};

use super::tags::normalise_tags;
use super::{SAGEWRIGHT_PREFIX, SCALAR_TOKENS, ZINGOR_PREFIX, wikitext};
use crate::base::{Result, limits, text};
use crate::exchange::characters::{Column, HeaderMap};
use crate::exchange::tables::{self, ColumnSchema, Table, cells};
use crate::rules::{Rules, SubjectRule};

/// Elements that need no end tag, and so do not count towards the nesting depth.
const SELF_CLOSING_TAGS: [&str; 19] = [
    "br", "hr", "img", "input", "link", "meta", "wbr", "source", "col", "path", "p", "li", "dd", "dt", "tr", "td",
    "th", "option", "ref",
];
/// Tokens that appear in pages but that Zingor ignores, each with its target column.
const EXTRA_TOKENS: [(&str, Column); 5] = [
    ("gp", Column::Gold),
    ("sp", Column::Silver),
    ("cp", Column::Copper),
    ("background", Column::Notes),
    ("sex", Column::Notes),
];

/// Returns `true` if `bytes` is HTML or wikitext rather than a table.
pub fn is_page(bytes: &[u8]) -> bool {
    // Every marker is ASCII, so dropping zero bytes also handles UTF-16.
    let ascii = bytes.iter().filter(|byte| byte.is_ascii() && **byte != 0);
    let text: String = ascii.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    let mut class_values =
        text.split("class").skip(1).filter_map(|rest| rest.trim_start_matches(' ').strip_prefix('='));
    let has_markup = class_values.any(|value| {
        // Page markup embedded in a CSV cell has doubled quotation marks.
        !value.starts_with("\"\"")
            && value.split(['>', '|', '\n']).next().is_some_and(|value| value.contains(ZINGOR_PREFIX))
    });
    // A table's title can resemble a wikitext heading, so a heading alone does not identify wikitext.
    let has_wikitext_block = || text.lines().any(|line| ["{|", "'''"].iter().any(|prefix| line.starts_with(prefix)));
    has_markup
        || ["<!doctype", "<html", "{|"].iter().any(|prefix| text.trim_start().starts_with(prefix))
        || (text.trim_start().starts_with("==") && has_wikitext_block())
}

/// Yields the classes of `element`, which any Unicode space separates, `&nbsp;` included.
fn iterate_classes(element: ElementRef<'_>) -> impl Iterator<Item = &str> {
    element.attr("class").unwrap_or_default().split_whitespace()
}

/// Returns an upper bound on the nodes and text bytes that reading `element` visits. Marked elements can nest.
fn estimate_read_cost(element: ElementRef<'_>) -> usize {
    let token_count = iterate_classes(element)
        .filter(|class| class.starts_with(ZINGOR_PREFIX) || class.starts_with(SAGEWRIGHT_PREFIX))
        .count();
    if token_count == 0 {
        return 0;
    }
    let size: usize = element.descendants().map(|node| node.value().as_text().map_or(1, |text| text.len())).sum();
    size.saturating_mul(token_count)
}

/// Checks the tag count and nesting depth of `html`. Parsing takes time and memory quadratic in the depth.
fn check_html_limits(html: &str) -> Result<()> {
    let (mut open_counts, mut depth) = (HashMap::<String, usize>::new(), 0);
    for (tag_index, tag) in html.split('<').skip(1).enumerate() {
        ensure!(
            tag_index < limits::MAX_PAGE_TAGS,
            limit_error!("The page exceeds the maximum of {} tags.", text::format_count(limits::MAX_PAGE_TAGS))
        );
        let name: String = tag.trim_start_matches('/').chars().take_while(char::is_ascii_alphanumeric).collect();
        let name = name.to_lowercase();
        if name.is_empty() || SELF_CLOSING_TAGS.contains(&name.as_str()) {
            continue;
        }
        let open_count = open_counts.entry(name).or_default();
        if !tag.starts_with('/') {
            (*open_count, depth) = (*open_count + 1, depth + 1);
        } else if *open_count > 0 {
            (*open_count, depth) = (*open_count - 1, depth - 1);
        }
        ensure!(
            depth <= limits::MAX_PAGE_DEPTH,
            limit_error!("The page exceeds the maximum nesting depth of {} tags.", limits::MAX_PAGE_DEPTH)
        );
    }
    Ok(())
}

/// Returns the text content of `element`, with a newline for each `br`, `p` or `li`.
fn extract_text(element: ElementRef<'_>) -> String {
    let mut text = String::new();
    for node in element.descendants() {
        match node.value() {
            Node::Text(part) => text.push_str(part),
            Node::Element(inner) if ["br", "p", "li"].contains(&inner.name()) && !text.ends_with('\n') => {
                text.push('\n');
            }
            _ => {}
        }
    }
    text.trim().to_owned()
}

fn collapse_whitespace(text: &str) -> String {
    text::join(text.split_whitespace(), " ")
}

/// Extracts the number from text such as `12,450 (10% bonus)`. Ambiguous text is passed through for the table importer
/// to reject.
fn extract_number(text: &str) -> String {
    let text = collapse_whitespace(text);
    let is_numeric = |word: &&str| word.trim_start_matches(['-', '+', '−']).starts_with(|ch: char| ch.is_ascii_digit());
    let (prefix, _) = cells::split_brackets(&text);
    match prefix.split(' ').filter(is_numeric).collect::<Vec<_>>()[..] {
        [number] => number.to_owned(),
        _ => prefix.to_owned(),
    }
}

/// The values found for one character, keyed by header.
#[derive(Default)]
struct Record {
    scalars: BTreeMap<String, String>,
    lists: BTreeMap<Column, Vec<String>>,
    /// The studies marked as chosen, in page order.
    chosen_studies: Vec<String>,
}

struct PageParser<'a> {
    header_map: &'a HeaderMap,
    rules: &'a Rules,
    /// Each header with its column kind, which is `None` for a study that is not in the rules.
    columns: Vec<(String, Option<Column>)>,
    records: Vec<Record>,
    warnings: BTreeSet<String>,
}

impl PageParser<'_> {
    fn current_record(&mut self) -> &mut Record {
        let last_index = self.records.len() - 1;
        &mut self.records[last_index]
    }

    fn declare_column(&mut self, header: &str, column_kind: Option<Column>) {
        if !self.columns.iter().any(|(other, _)| other == header) {
            self.columns.push((header.to_owned(), column_kind));
        }
    }

    /// Sets a scalar value. As in Zingor, the first occurrence wins.
    fn set_scalar(&mut self, header: &str, column_kind: Option<Column>, text: String) {
        let is_class = column_kind == Some(Column::Class);
        self.declare_column(header, column_kind);
        let first_value = self.current_record().scalars.entry(header.to_owned()).or_insert_with(|| text.clone());
        // The Sagewright multiclass token wraps Zingor's token for the first class.
        let is_consistent = *first_value == text || (is_class && first_value.starts_with(&text));
        if !is_consistent {
            let header = text::truncate_for_message(header);
            self.warnings.insert(format!("The page contains {header} more than once. The first value was used."));
        }
    }

    fn add_value(&mut self, column: Column, text: &str) {
        let text = match &column {
            Column::Notes | Column::GmNotes | Column::Secret => text.to_owned(),
            Column::Level | Column::Xp | Column::CurrentHitPoints | Column::ArmourClass | Column::Score(_) => {
                extract_number(text)
            }
            Column::Race => match self.rules.lookup_race(text) {
                Some((canonical, _)) => text::capitalise_first(canonical),
                None => collapse_whitespace(text),
            },
            _ => collapse_whitespace(text),
        };
        if text.is_empty() {
            return;
        }
        if matches!(column, Column::Subjects | Column::Spells) {
            let items = cells::split_list(&text, |_| false).unwrap_or_default();
            for item in items {
                self.push_list_item(column.clone(), item);
            }
            return;
        }
        // A different name starts a new character, although Zingor would merge the two.
        let header = column.to_string();
        if column == Column::Name
            && self.current_record().scalars.get(&header).is_some_and(|first_value| *first_value != text)
        {
            self.records.push(Record::default());
        }
        self.set_scalar(&header, Some(column), text);
    }

    fn push_list_item(&mut self, column: Column, item: String) {
        self.declare_column(&column.to_string(), Some(column.clone()));
        self.current_record().lists.entry(column).or_default().push(item);
    }

    fn add_subject(&mut self, study: &str, name: &str, points: &str) {
        let Some(study) = self.header_map.find_study(study).filter(|study| self.header_map.has_subjects(study)) else {
            let [study, name] = [study, name].map(text::truncate_for_message);
            self.warnings.insert(format!("“{study}” has no subjects in these rules, so “{name}” was skipped."));
            return;
        };
        let item = match self.rules.studies.get(&study).and_then(|study| study.subject_rule) {
            Some(SubjectRule::Divided) => format!("{study}: {name} {}", if points.is_empty() { "0" } else { points }),
            _ if points.is_empty() => format!("{study}: {name}"),
            _ => format!("{study} ({}) {points}", name.replace(':', ",")),
        };
        self.push_list_item(Column::Subjects, item);
    }

    /// Parses a Zingor record of type `root`, whose fields may be any descendants of `element`.
    fn parse_record(&mut self, root: &str, element: ElementRef<'_>) {
        let get_field = |name: &str| {
            let token = format!("{ZINGOR_PREFIX}{root}-{name}");
            let matching_text = element
                .descendent_elements()
                .skip(1)
                .find(|candidate| iterate_classes(*candidate).any(|candidate| candidate == token));
            matching_text
                .map(|candidate| collapse_whitespace(&extract_text(candidate)))
                .filter(|text| !cells::is_blank(text))
                .unwrap_or_default()
        };
        let (name, points) = (get_field("name"), extract_number(&get_field("points")));
        let is_missing_points = points.is_empty() && matches!(root, "sage-study" | "sage-ability");
        if name.is_empty() || is_missing_points {
            let label = if name.is_empty() {
                format!("A {} with no name", root.replace('-', " "))
            } else {
                format!("“{}” has no points, and", text::truncate_for_message(&name))
            };
            self.warnings.insert(format!("{label} was skipped."));
            return;
        }
        match root {
            "chosen-field"
                if self
                    .current_record()
                    .lists
                    .get(&Column::Fields)
                    .is_some_and(|candidate| candidate.contains(&name)) => {}
            "chosen-field" => self.push_list_item(Column::Fields, name),
            "sage-concentration" => self.add_subject(&get_field("study"), &name, &points),
            "sage-study" => {
                let column_kind = self
                    .header_map
                    .parse_header(&name)
                    .filter(|candidate| matches!(candidate, Column::Study(_) | Column::Subject(..)));
                if let (Some(Column::Study(study) | Column::Subject(study, _)), Ok(true)) =
                    (&column_kind, cells::parse_bool(&get_field("chosen")))
                    && !self.current_record().chosen_studies.contains(&study.to_string())
                {
                    self.current_record().chosen_studies.push(study.to_string());
                }
                self.set_scalar(&column_kind.as_ref().map_or(name, ToString::to_string), column_kind, points);
            }
            "sage-ability" => {
                match self
                    .header_map
                    .find_study(&get_field("from-study"))
                    .filter(|candidate| self.header_map.has_subjects(candidate))
                {
                    Some(study) => self.add_subject(&study, &name, &points),
                    None => self.push_list_item(Column::SingleAbilities, format!("{name} {points}")),
                }
            }
            _ => {
                let (level, memorised_text) = (extract_number(&get_field("level")), get_field("memorized"));
                let level = if level.is_empty() { level } else { format!(" (level {level})") };
                let cast = if memorised_text.is_empty() || cells::parse_bool(&memorised_text) == Ok(true) {
                    ""
                } else {
                    " (cast)"
                };
                self.push_list_item(Column::Spells, format!("{name}{level}{cast}"));
            }
        }
    }

    fn visit_element(&mut self, element: ElementRef<'_>) {
        let find_tokens =
            |prefix: &'static str| iterate_classes(element).filter_map(move |class| class.strip_prefix(prefix));
        if let Some(column) = find_tokens(SAGEWRIGHT_PREFIX).find_map(|token| self.header_map.parse_header(token)) {
            return self.add_value(column, &extract_text(element));
        }
        for token in find_tokens(ZINGOR_PREFIX) {
            if let Some((_, column)) = SCALAR_TOKENS.iter().find(|(scalar_token, _)| *scalar_token == token) {
                self.add_value(column.clone(), &extract_text(element));
            } else if let Some((_, column)) = EXTRA_TOKENS.iter().find(|(extra, _)| *extra == token) {
                self.set_scalar(&text::capitalise_first(token), Some(column.clone()), extract_text(element));
            } else if ["spell", "chosen-field", "sage-study", "sage-concentration", "sage-ability"].contains(&token) {
                self.parse_record(token, element);
            }
        }
    }

    fn into_table(mut self) -> Table<Column> {
        // Always declare these columns, so that the user can fill in any that the page omits.
        for column in [Column::Name, Column::Class, Column::Level, Column::Studies] {
            self.declare_column(&column.to_string(), Some(column));
        }
        let build_row = |mut record: Record| {
            record
                .scalars
                .entry(Column::Studies.to_string())
                .or_insert_with(|| cells::join_list(&record.chosen_studies));
            record
                .scalars
                .extend(record.lists.iter().map(|(column, items)| (column.to_string(), cells::join_list(items))));
            let take_cell = |(header, _): &(String, _)| record.scalars.remove(header).unwrap_or_default();
            self.columns.iter().map(take_cell).collect()
        };
        let records = self.records.into_iter().map(build_row).collect();
        let mut table = Table::from_wiki_page(self.columns, records);
        table.warnings.extend(self.warnings);
        table
    }
}

pub fn parse_page(bytes: &[u8], header_map: &HeaderMap, rules: &Rules) -> Result<Table<Column>> {
    ensure!(
        bytes.len() <= limits::MAX_PAGE_BYTES,
        limit_error!("The page exceeds the maximum size of {} MiB.", limits::MAX_PAGE_BYTES >> 20)
    );
    let (text, warning) = tables::decode_text(bytes)?;
    let is_html = ["<!doctype", "<html", "<body"].iter().any(|tag| text.to_lowercase().contains(tag));
    let html = if is_html { text } else { wikitext::to_html(&text) };
    let html = normalise_tags(&html);
    check_html_limits(&html)?;
    let (records, warnings) = (vec![Record::default()], warning.into_iter().collect());
    let mut parser = PageParser { header_map, rules, columns: Vec::new(), records, warnings };
    let mut read_cost = 0_usize;
    for element in Html::parse_document(&html).root_element().descendent_elements() {
        read_cost = read_cost.saturating_add(estimate_read_cost(element));
        ensure!(
            read_cost <= limits::MAX_TABLE_BYTES,
            limit_error!(
                "The page exceeds the maximum of {} MiB for the marked values.",
                limits::MAX_TABLE_BYTES >> 20
            )
        );
        parser.visit_element(element);
        ensure!(
            parser.columns.len() * parser.records.len() <= limits::MAX_TABLE_CELLS
                && parser.columns.len() <= limits::MAX_TABLE_COLUMNS,
            limit_error!(
                "The page exceeds the maximum of {} distinct values.",
                text::format_count(limits::MAX_TABLE_COLUMNS)
            )
        );
    }
    ensure!(
        !parser.columns.is_empty(),
        parse_error!(
            "The page has none of the markup that Zingor reads, such as class=\"zingor-name\". \
         Save the page as HTML, or copy its wikitext from the editor. A page of several characters has no markup."
        )
    );
    Ok(parser.into_table())
}
