//! A record's outputs while its marks are being edited. What an edit changes is written at once, and
//! what holds the whole class is drawn apart.

use std::path::{Path, PathBuf};

use askama::Template;

use super::fill::Fill;
use super::folder::Folder;
use super::names::REPORT;
use super::publish::{adopt, put_grades, write_all, write_results};
use super::written::Written;
use super::{concerns, html, kept_sheets};
use crate::class::record::{RESULTS, read_results};
use crate::class::results::Results;
use crate::model::{PathContext, Result};

/// The outputs in one folder. The caller holds the folder's lock while any is written.
pub struct Outputs {
    root: PathBuf,
    sheets: Vec<Fill>,
    /// What has become of the files since they were opened.
    pub written: Written,
}

/// `report.html` and `results.json`, ready to be written.
pub struct Summaries {
    report: Vec<u8>,
    results: Vec<u8>,
}

impl Summaries {
    pub fn draw(results: &Results, written: &Written) -> Result<Self> {
        let rows = results.rows();
        let page = html::Report::new(results, &rows, concerns::of(results, &rows, written), None);
        let (mut report, mut json) = (Vec::new(), Vec::new());
        page.write_into(&mut report).cannot("write", REPORT)?;
        write_results(results, &mut json).cannot("write", RESULTS)?;
        Ok(Self {
            report,
            results: json,
        })
    }
}

impl Outputs {
    pub fn new(root: &Path, results: &Results) -> Self {
        Self {
            root: root.to_owned(),
            sheets: kept_sheets::open(root, results),
            written: Written::default(),
        }
    }

    /// The sheets that `--fill` has filled here, and that are still up to date.
    pub fn sheets(&self) -> &[Fill] {
        &self.sheets
    }

    pub fn reopen_sheets(&mut self, results: &Results) {
        self.sheets = kept_sheets::open(&self.root, results);
    }

    pub fn write_all(&mut self, results: &Results) -> Result<()> {
        let mut folder = Folder::open(&self.root)?;
        if !folder.has_manifest()
            && let Some(earlier) = read_results(&self.root.join(RESULTS))?
        {
            adopt(&mut folder, &earlier, results)?;
        }
        self.written.add(write_all(results, folder, &self.sheets)?);
        Ok(())
    }

    /// Writes the gradebooks, the filled sheets, and the pages of these `students`.
    pub fn update(&mut self, results: &Results, students: &[String]) -> Result<()> {
        let mut folder = Folder::open(&self.root)?.keeping_other_pages();
        let is_wanted = |id: &String| students.contains(id);
        let (mut written, grades_changed) = put_grades(
            results,
            &results.rows(),
            &mut folder,
            &self.sheets,
            is_wanted,
        )?;
        written.edited = folder.rescue_edits(&[])?;
        if grades_changed {
            written.outdated = folder.retire_sheets(&self.sheets)?;
        }
        folder.commit()?;
        self.written.add(written);
        Ok(())
    }

    pub fn write_summaries(&mut self, summaries: &Summaries) -> Result<()> {
        let mut folder = Folder::open(&self.root)?.keeping_other_pages();
        folder.put_bytes(REPORT, &summaries.report)?;
        folder.put_bytes(RESULTS, &summaries.results)?;
        self.written.edited.extend(folder.rescue_edits(&[])?);
        folder.commit()
    }
}
