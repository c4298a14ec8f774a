//! Makes a problem of the judge's own from cases that were made for something else.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::draft::Draft;
use super::{case_folder, classroom, companion};
use crate::files::{self, RealPath, archive};
use crate::model::{Error, Limits, PathContext, Result, Size, Time, text};
use crate::problem;
use crate::workspace::Workspace;

const LARGEST_JSON: Size = Size::mib(64);

/// What to import. Each part that is given overrides what the source says.
pub struct ImportRequest {
    /// A folder or an archive of cases, a JSON file from Competitive Companion or GitHub Classroom, or `-` for that
    /// JSON on standard input.
    pub source: PathBuf,
    pub id: Option<String>,
    pub title: Option<String>,
    /// How many of the first cases become samples.
    pub samples: usize,
    pub time: Option<Time>,
    pub memory: Option<Size>,
}

/// The problem that an import has made.
pub struct Imported {
    pub id: String,
    pub folder: PathBuf,
    pub samples: usize,
    pub secret_cases: usize,
    pub warnings: Vec<String>,
}

pub fn import(workspace: &Workspace, request: ImportRequest) -> Result<Imported> {
    let mut draft = read(&request.source)?;
    draft.title = request.title.or(draft.title);
    draft.limits.time = request.time.or(draft.limits.time);
    draft.limits.memory = request.memory.or(draft.limits.memory);
    for case in draft.cases.iter_mut().take(request.samples) {
        case.is_sample = true;
    }

    let id = request.id.as_deref().map_or_else(|| draft.id(), text::nfc);
    if id.is_empty()
        || id.starts_with(['.', '-'])
        || id.contains(|c: char| c == '/' || c.is_control())
    {
        return Err(Error::input(format!("`{id}` cannot be an id"))
            .help("an id is a folder's name, such as two-sum"));
    }
    let folder = workspace.problems_folder().join(&id);
    draft.write(&folder, workspace.config.limits.over(Limits::default()))?;

    let mut warnings = draft.warnings;
    if draft.is_interactive {
        warnings.push(
            "the problem is interactive, and cannot be judged until you write its interactor.cpp"
                .into(),
        );
    }
    let samples = draft.cases.iter().filter(|case| case.is_sample).count();
    Ok(Imported {
        id,
        folder,
        samples,
        secret_cases: draft.cases.len() - samples,
        warnings,
    })
}

fn read(source: &Path) -> Result<Draft> {
    if source == "-" {
        let name = Path::new("standard input");
        let mut json = Vec::new();
        io::stdin()
            .take(LARGEST_JSON.0)
            .read_to_end(&mut json)
            .cannot("read", name)?;
        return read_json(&json, name);
    }
    let real = source.real_path().cannot("read", source)?;
    let name = files::name_of(
        source
            .file_name()
            .or(real.file_name())
            .unwrap_or_default()
            .as_ref(),
    );
    let autograding = source.join(classroom::PLACE);
    if autograding.is_file() {
        return read_json(
            &files::read_bytes(&autograding, LARGEST_JSON)?,
            &autograding,
        );
    } else if source.is_dir() {
        return case_folder::read(source, &name).map_err(|error| error.at(source));
    }
    let Some(stem) = archive::stem(&name) else {
        let json = files::read_bytes(source, LARGEST_JSON)?;
        return read_json(&json, source);
    };
    let unpacked = TempDir::with_prefix("judge-import-").cannot("unpack", source)?;
    archive::unpack(source, unpacked.path(), problem::ARCHIVE_LIMITS)?;
    let draft = case_folder::read(unpacked.path(), stem).map_err(|error| error.at(source))?;
    Ok(Draft {
        _unpacked: Some(unpacked),
        ..draft
    })
}

fn read_json(bytes: &[u8], path: &Path) -> Result<Draft> {
    let json = text::decode(bytes).0;
    match classroom::is_one(&json) || path.ends_with("autograding.json") {
        true => classroom::read(&json, path),
        false => companion::read(&json, path),
    }
}
