//! Writes characters out in any format. The window and the command line both export through here.

mod json;
mod request;
mod scope;
mod targets;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use strum::VariantArray;

pub use request::ExportRequest;
pub use scope::Scope;

use self::json::Disclosure;
use crate::base::{Progress, Result, text};
use crate::exchange::{characters, wiki};
use crate::print::raster::Dpi;
use crate::print::{self, Page, PrintJob, pdf, png};
use crate::roster::Roster;
use crate::rules::Rules;
use crate::storage::{self, FileNameGenerator, Store};

/// The kinds of file that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Format {
    Pdf,
    Png,
    Json,
    Csv,
    Wiki,
}

impl Format {
    /// The ending of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Pdf => "pdf",
            Self::Png => "png",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Wiki => "wiki",
        }
    }

    /// Its name in a menu.
    pub fn label(self) -> &'static str {
        match self {
            Self::Pdf => "PDF",
            Self::Png => "PNG",
            Self::Json => "JSON",
            Self::Csv => "CSV",
            Self::Wiki => "wikitext",
        }
    }

    /// The format of this ending, in any letter case.
    pub fn from_extension(extension: &str) -> Result<Self> {
        if crate::format::EXTENSIONS.iter().any(|candidate| extension.eq_ignore_ascii_case(candidate)) {
            return Ok(Self::Json);
        }
        let found = Self::VARIANTS.iter().find(|format| extension.eq_ignore_ascii_case(format.extension()));
        let extensions = Self::VARIANTS.iter().map(|format| format!(".{}", format.extension()));
        found.copied().ok_or_else(|| user_error!("The name must end in one of {}.", text::join(extensions, ", ")))
    }

    /// The format that a file's name asks for.
    pub fn from_path(path: &Path) -> Result<Self> {
        Self::from_extension(&path.extension().unwrap_or_default().to_string_lossy())
            .map_err(|error| error.with_context(path.display()))
    }

    /// Whether it holds pages, and not data.
    pub fn has_pages(self) -> bool {
        matches!(self, Self::Pdf | Self::Png)
    }
}

/// What an export may put itself in place of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverwritePolicy {
    /// A PDF or PNG that Sagewright made, which can be made again.
    GeneratedOnly,
    /// The user has agreed.
    Always,
}

/// What was written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExportReport {
    /// What the files hold, to follow "Wrote".
    pub description: String,
    pub files: Vec<PathBuf>,
    pub page_count: usize,
    pub warnings: Vec<String>,
}

impl ExportReport {
    /// `Wrote the company (4) to party.pdf (5 pages).`
    pub fn summary(&self) -> String {
        let target = match self.files.as_slice() {
            [] => "no file".to_owned(),
            [path] if self.page_count > 1 => {
                format!("{} ({})", path.display(), text::format_plural(self.page_count, "page"))
            }
            [path] => path.display().to_string(),
            [first, ..] => format!("{}, from {}", text::format_plural(self.files.len(), "file"), first.display()),
        };
        format!("Wrote {} to {target}.", self.description)
    }
}

/// One export, ready to be written.
#[derive(Clone, Debug)]
pub struct Export {
    job: PrintJob,
    description: String,
    format: Format,
    disclosure: Disclosure,
    /// Keeps an earlier version of any saved roster that a JSON export replaces.
    store: Store,
    pub dpi: Dpi,
    pub overwrite_policy: OverwritePolicy,
    /// The files that were read, which an export never replaces.
    pub inputs: Vec<PathBuf>,
    /// Where the roster is being read under other rules, its own. A JSON export keeps them.
    pub original_rules: Option<Rules>,
}

impl Export {
    /// Refuses contents that the format cannot hold.
    pub fn new(roster: &Roster, request: &ExportRequest, format: Format, store: Store) -> Result<Self> {
        ensure!(format.has_pages() || request.has_characters(), "Only PDF and PNG can hold {}.", request.label(roster));
        Ok(Self {
            job: request.build_job(roster)?,
            description: request.describe(roster),
            format,
            disclosure: match (request.should_include_gm_notes, request.scope.is_all()) {
                (false, _) => Disclosure::Player,
                (true, false) => Disclosure::GmNotes,
                (true, true) => Disclosure::WholeRoster,
            },
            store,
            dpi: Dpi::PRINT,
            overwrite_policy: OverwritePolicy::GeneratedOnly,
            inputs: Vec::new(),
            original_rules: None,
        })
    }

    /// The characters and options that are being written.
    pub fn job(&self) -> &PrintJob {
        &self.job
    }

    /// The existing files that writing to `path` would replace.
    pub fn find_conflicting_files(&self, path: &Path, progress: &Progress) -> Result<Vec<PathBuf>> {
        if self.format != Format::Png {
            return Ok(path.exists().then(|| path.to_owned()).into_iter().collect());
        }
        let mut existing = targets::find_existing_pages(path);
        if !existing.is_empty() {
            let mut page_count = 0;
            self.job.for_each_page(progress, |_| {
                page_count += 1;
                Ok(())
            })?;
            let output_paths: HashSet<PathBuf> =
                (1..=page_count).map(|number| targets::build_page_path(path, number, page_count)).collect();
            existing.retain(|file| output_paths.contains(file));
        }
        Ok(existing)
    }

    fn check_replaceable(&self, path: &Path) -> Result<()> {
        ensure!(
            !self.inputs.iter().any(|input| storage::is_same_file(input, path)),
            "{} is being read, and an export never replaces its own input. Choose another name.",
            path.display()
        );
        ensure!(
            self.overwrite_policy == OverwritePolicy::Always
                || storage::read_file(path).is_ok_and(|existing| print::has_creator_tag(&existing)),
            "{} already exists, and is not a PDF or PNG that Sagewright made. Add --force to replace it.",
            path.display()
        );
        Ok(())
    }

    fn write_file(&self, path: &Path, bytes: &[u8], report: &mut ExportReport) -> Result<()> {
        if self.format == Format::Json {
            self.store.overwrite_file(path, bytes)?;
        } else {
            storage::write_file(path, bytes)?;
        }
        report.files.push(path.to_owned());
        Ok(())
    }

    fn write_pngs(&self, path: &Path, progress: &Progress, report: &mut ExportReport) -> Result<()> {
        // A page's name depends on whether another follows it, so each waits for the next.
        let mut pending: Option<Page> = None;
        let mut page_count = 0;
        let warnings = self.job.for_each_page(progress, |next| {
            let Some(page) = pending.replace(next) else { return Ok(()) };
            page_count += 1;
            self.write_file(&targets::append_page_number(path, page_count), &png::write_png(&page, self.dpi)?, report)
        })?;
        if let Some(last) = pending {
            page_count += 1;
            self.write_file(
                &targets::build_page_path(path, page_count, page_count),
                &png::write_png(&last, self.dpi)?,
                report,
            )?;
        }
        report.page_count += page_count;
        report.warnings.extend(warnings);
        Ok(())
    }

    fn write_unchecked(&self, path: &Path, progress: &Progress, report: &mut ExportReport) -> Result<()> {
        let roster = &self.job.roster;
        let bytes = match self.format {
            Format::Json => {
                let saved_rules = self.original_rules.as_ref().unwrap_or(roster.rules());
                json::serialise_roster(roster, saved_rules, self.disclosure, &mut report.warnings)?
            }
            Format::Csv => characters::to_csv(roster)?,
            Format::Wiki => {
                let page = wiki::to_page(roster);
                report.warnings.extend(page.warnings);
                page.text.into_bytes()
            }
            Format::Pdf => {
                let pdf = pdf::write_pdf(&self.job, progress)?;
                report.page_count += pdf.page_count;
                report.warnings.extend(pdf.warnings);
                pdf.bytes
            }
            Format::Png => return self.write_pngs(path, progress, report),
        };
        progress.advance(0)?;
        self.write_file(path, &bytes, report)
    }

    /// Writes one file, or a PNG for each page. If any file is in the way, nothing is written.
    pub fn write(&self, path: &Path, progress: &Progress) -> Result<ExportReport> {
        for existing in self.find_conflicting_files(path, progress)? {
            self.check_replaceable(&existing)?;
        }
        let mut report = ExportReport { description: self.description.clone(), ..ExportReport::default() };
        self.write_unchecked(path, progress, &mut report)?;
        if self.format == Format::Png {
            let written: HashSet<&PathBuf> = report.files.iter().collect();
            let stale_pages = targets::find_existing_pages(path).into_iter().filter(|page| !written.contains(page));
            let stale_pages =
                text::format_list(stale_pages.map(|page| page.file_name().unwrap_or_default().display().to_string()));
            if !stale_pages.is_empty() {
                report
                    .warnings
                    .push(format!("Pages of an earlier export remain, and are no part of this one: {stale_pages}."));
            }
        }
        Ok(report)
    }

    /// Gives each character a file of its own in `folder`, replacing nothing.
    pub fn write_per_character(&self, output_directory: &Path, progress: &Progress) -> Result<ExportReport> {
        let roster = &self.job.roster;
        ensure!(
            self.job.options.layout.is_per_character(),
            "A file for each character needs the sheet, cards or list layout."
        );
        ensure!(!roster.characters().is_empty(), "There is no character to export.");
        std::fs::create_dir_all(output_directory)
            .map_err(|error| user_error!("The folder {} cannot be made: {error}.", output_directory.display()))?;
        let mut report = ExportReport { description: self.description.clone(), ..ExportReport::default() };
        let mut name_generator = FileNameGenerator::for_directory(output_directory);
        progress.start(roster.characters().len());
        for character in roster.characters() {
            let single_roster = Arc::new(roster.extract_subset(&BTreeSet::from([character.id])));
            let job = PrintJob { roster: single_roster, options: self.job.options.clone() };
            let path = output_directory.join(name_generator.generate_name(&character.name, self.format.extension()));
            Self { job, disclosure: self.disclosure.min(Disclosure::GmNotes), ..self.clone() }.write_unchecked(
                &path,
                &Progress::default(),
                &mut report,
            )?;
            progress.advance(1)?;
        }
        let mut seen = HashSet::new();
        report.warnings.retain(|warning| seen.insert(warning.clone()));
        Ok(report)
    }
}
