//! Makes a workspace, as `judge init` does. It overwrites nothing.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::schema::SchemaKind;
use crate::files;
use crate::model::Result;
use crate::workspace::{BUNDLED, PROBLEMS, SETTINGS, files_of};

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");
const DEFAULT_SETTINGS: &str = include_str!("../../judge.toml");

/// One of the files and folders that a workspace starts with.
pub struct WorkspacePart {
    /// From the workspace's root.
    pub path: PathBuf,
    /// False if it was there already, and was kept.
    pub is_new: bool,
}

/// Writes the settings and the schemas into `root`, and unless it is to be `bare`, the problems and
/// the example class.
pub fn create(root: &Path, bare: bool) -> Result<Vec<WorkspacePart>> {
    let mut parts = Vec::new();
    let schemas = [
        SchemaKind::Judge,
        SchemaKind::Problem,
        SchemaKind::Cases,
        SchemaKind::Generated,
    ]
    .map(|kind| (kind.path(), kind.schema()));
    for (path, text) in [(SETTINGS, DEFAULT_SETTINGS.to_owned())]
        .into_iter()
        .chain(schemas)
    {
        let is_new = files::create_new(&root.join(path), text.as_bytes())?;
        parts.push(WorkspacePart {
            path: path.into(),
            is_new,
        });
    }
    if bare {
        return Ok(parts);
    }
    // A folder is taken whole or left alone: our cases in someone's own problem would change its
    // grades.
    for (parent, bundle) in [(PROBLEMS, &BUNDLED), ("examples", &EXAMPLES)] {
        for folder in bundle.dirs() {
            let path = Path::new(parent).join(folder.path());
            let is_new = files::create_folder(&root.join(&path), |staged| unpack(folder, staged))?;
            parts.push(WorkspacePart { path, is_new });
        }
    }
    Ok(parts)
}

fn unpack(folder: &Dir, target: &Path) -> Result<()> {
    files_of(folder).into_iter().try_for_each(|file| {
        let below = file
            .path()
            .strip_prefix(folder.path())
            .unwrap_or(file.path());
        files::replace(&target.join(below), file.contents())
    })
}
