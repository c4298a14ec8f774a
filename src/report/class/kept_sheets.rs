//! Copies of the sheets that `--fill` was given, so that `judge review` can fill them again.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use super::fill::{Fill, FillOptions, PREFIX};
use crate::class::record;
use crate::class::results::Results;
use crate::files;
use crate::model::{PathContext, Result};

/// Both are within the record's own folder.
const COPIES: &str = "sheets";
const OPTIONS: &str = "sheets.json";

pub fn keep(root: &Path, fill: &Fill) -> Result<()> {
    let folder = root.join(record::FOLDER);
    let bytes = fs::read(fill.path()).cannot("read", fill.path())?;
    files::replace_private(&folder.join(COPIES).join(fill.name()), |it| {
        it.write_all(&bytes)
    })?;
    let mut all = options(root);
    all.insert(fill.name(), fill.options.clone());
    files::replace_private(&folder.join(OPTIONS), |it| {
        Ok(serde_json::to_writer(it, &all)?)
    })
}

/// Those whose filled copies are still in `root`. One that no longer fits the results is left out,
/// so its copy is retired when a grade changes.
pub fn open(root: &Path, results: &Results) -> Vec<Fill> {
    let copies = root.join(record::FOLDER).join(COPIES);
    let is_filled = |name: &String| root.join(format!("{PREFIX}{name}")).is_file();
    let title = results.assignment.as_deref();
    let present = options(root)
        .into_iter()
        .filter(|(name, _)| is_filled(name));
    present
        .filter_map(|(name, it)| {
            Fill::open(&copies.join(name), it, title, results.max_total()).ok()
        })
        .collect()
}

fn options(root: &Path) -> BTreeMap<String, FillOptions> {
    let bytes = fs::read(root.join(record::FOLDER).join(OPTIONS)).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}
