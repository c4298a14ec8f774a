//! Sorting the source files of one hand-in into programs.

use std::collections::HashSet;
use std::path::Path;

use super::catalog::Catalog;
use super::delivery::{Item, Stamp};
use crate::files::{self, paths, words};
use crate::language::{Age, DataFile, Language, Member, Origin, Project, Selection, SourceFile};

/// A file that may be part of a program.
pub struct Source<'a> {
    pub item: &'a Item,
    pub location: &'a Path,
    pub modified: Option<i64>,
    pub stamp: Stamp,
    pub surroundings: &'a [String],
    /// The name that it is built under.
    pub name: String,
    /// `None` for a header, an executable and a data file.
    pub language: Option<&'a Language>,
}

/// One program among the sources of a hand-in, before its problem is known.
pub struct Unit {
    /// The positions of the sources that it surely has. The first is where it starts.
    pub files: Vec<usize>,
    /// False for files without a `main`, which a problem's driver may call.
    pub can_start: bool,
    /// All its files, unless its problem provides some.
    pub selection: Selection,
}

impl Source<'_> {
    pub fn stem(&self) -> &str {
        words::split_extension(&self.name).0
    }

    pub fn folder(&self) -> &str {
        paths::folder(&self.item.path)
    }

    /// Its path in the download, ending in the name that it is built under.
    pub fn path(&self) -> String {
        paths::join(self.folder(), &self.name)
    }

    fn read(&self) -> SourceFile {
        let bytes = files::read_bytes(self.location, files::TEXT_LIMIT).unwrap_or_default();
        SourceFile::decoded(
            self.path(),
            bytes,
            Origin::Submitted,
            self.language,
            &|| None,
        )
    }
}

/// Reads the sources. One that is imported under the name that a platform stored it by gets that
/// name.
pub fn project<'a>(
    sources: &mut [Source<'a>],
    data: &[Source],
    catalog: &'a Catalog,
) -> Project<'a> {
    let mut files: Vec<SourceFile> = sources.iter().map(Source::read).collect();
    if files.len() > 1 {
        let imports = files.iter().flat_map(|file| &file.outline().imports);
        let imported: HashSet<String> = imports
            .map(|import| paths::base_name(&import.path).to_owned())
            .collect();
        let is_imported =
            |name: &str| imported.contains(name) || imported.contains(paths::stem(name));
        for (source, file) in sources.iter_mut().zip(&mut files) {
            if is_imported(&source.item.uploaded_as)
                && !is_imported(&source.name)
                && !source.item.name.ends_with(".txt")
            {
                source.name.clone_from(&source.item.uploaded_as);
                file.name = source.path();
            }
        }
    }
    let member = |(source, file): (&Source<'a>, SourceFile)| Member {
        file,
        language: source.language,
        age: Age {
            upload: source.stamp.upload,
            version: source.item.version,
            modified: source.modified,
        },
        problems: catalog.problems_in(source.stem()),
    };
    let describe = |file: &Source| DataFile {
        path: file.path(),
        size: file
            .location
            .metadata()
            .map_or(0, |metadata| metadata.len()),
    };
    Project::new(
        sources.iter().zip(files).map(member).collect(),
        data.iter().map(describe).collect(),
    )
}

/// The programs of a project. Every source is in at least one.
pub fn assemble(project: &Project) -> Vec<Unit> {
    let unit = |start: &[usize]| {
        let selection = project.choose(start, &[]);
        Unit {
            files: selection.named.clone(),
            can_start: project.can_start(start[0]),
            selection,
        }
    };
    let mut units: Vec<Unit> = project
        .starts()
        .into_iter()
        .map(|start| unit(&[start]))
        .collect();
    let used: HashSet<usize> = units
        .iter()
        .flat_map(|unit| unit.selection.sources())
        .collect();
    let loose = (0..project.members().len())
        .filter(|position| !used.contains(position))
        .collect();
    units.extend(project.libraries(loose).iter().map(|files| unit(files)));
    units
}
