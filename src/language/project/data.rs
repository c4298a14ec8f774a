//! The files beside a program that it may open.

use std::collections::HashSet;

use super::index::project_folder;
use crate::files::{kinds, paths};
use crate::language::source_file::SourceFile;
use crate::language::syntax::Grammar;
use crate::model::Size;

const MOST_FILES: usize = 200;
/// The most that the files which a program names may hold together.
const LARGEST_NAMED: Size = Size::mib(64);
/// Each case pays for copying them, so files that are only perhaps opened get less room.
const LARGEST_UNNAMED: Size = Size::mib(8);

/// Identifiers with which a program opens or lists files.
const OPENERS: &str = "open fopen fopen_s freopen opendir ifstream fstream filesystem File FileReader \
    FileInputStream RandomAccessFile Files Path Paths getResource getResourceAsStream readFile readFileSync \
    createReadStream readdirSync listdir glob fileinput loadtxt genfromtxt read_csv";

/// A file that is no source, by its path in the project.
#[derive(Clone, Debug)]
pub struct DataFile {
    pub path: String,
    pub size: u64,
}

/// Whether a file that is no source could be a program's data. What a build made or reads cannot.
pub fn is_data(name: &str) -> bool {
    let is_code =
        Grammar::of_extension(paths::extension(name)).is_some() || kinds::is_built_program(name);
    !is_code
        && !kinds::is_build_output(name)
        && !kinds::is_project_settings(name)
        && !kinds::may_hold_programs(name)
}

/// The positions of the `candidates` that a program in the folder `home` may open.
pub fn choose(program: &[&SourceFile], home: &str, candidates: &[DataFile]) -> Vec<usize> {
    if candidates.is_empty() {
        return Vec::new();
    }
    let named: HashSet<String> = strings(program)
        .map(|string| file_name_in(string).to_lowercase())
        .collect();
    let mentions_any = |names: &str| {
        let names: Vec<&str> = names.split(' ').collect();
        program
            .iter()
            .any(|file| file.outline().mentions_any(&names))
    };
    let opens_files = mentions_any(OPENERS) || program.iter().any(|file| file.grammar().is_none());
    let (mut certain, mut possible) = (Vec::new(), Vec::new());
    for (position, candidate) in candidates.iter().enumerate() {
        let (folder, name) = (
            paths::folder(&candidate.path),
            paths::base_name(&candidate.path).to_lowercase(),
        );
        let is_in_project = paths::is_within(folder, project_folder(home));
        if named.contains(&name) && (is_in_project || paths::is_within(home, folder)) {
            certain.push(position);
        } else if opens_files && is_in_project && !kinds::is_for_people(&name) {
            possible.push(position);
        }
    }
    let mut chosen = fitting(certain, candidates, LARGEST_NAMED);
    chosen.extend(fitting(possible, candidates, LARGEST_UNNAMED));
    chosen.truncate(MOST_FILES);
    chosen
}

/// The names under which a program that starts in `home` may look for the data file at `path`.
///
/// People start a program from its own folder, and IDEs start it from the project's.
pub fn names_at_run_time(program: &[&SourceFile], home: &str, path: &str) -> Vec<String> {
    let from_folders = [home, project_folder(home), ""]
        .into_iter()
        .filter_map(|folder| paths::below(path, folder));
    // Windows finds the file whatever the case of its name and the kind of its slashes.
    let is_spelling = |string: &&str| {
        let is_inside =
            !string.starts_with('/') && !string.contains([':', '\0']) && !string.contains("..");
        is_inside && file_name_in(string).eq_ignore_ascii_case(paths::base_name(path))
    };
    let spellings = strings(program)
        .filter(is_spelling)
        .map(|string| string.replace("\\\\", "\\"));
    let spellings = spellings.map(|string| string.trim_start_matches("./").to_owned());
    from_folders.map(String::from).chain(spellings).collect()
}

/// Whether a string in the program is the path of a file called `name`.
pub fn is_named_by(program: &[&SourceFile], name: &str) -> bool {
    strings(program).any(|string| file_name_in(string).eq_ignore_ascii_case(name))
}

fn strings<'a>(program: &'a [&SourceFile]) -> impl Iterator<Item = &'a str> {
    program
        .iter()
        .flat_map(|file| &file.outline().strings)
        .map(String::as_str)
}

fn file_name_in(string: &str) -> &str {
    string.rsplit(['/', '\\']).next().unwrap_or(string)
}

/// Those of `positions` that fit into `room`, in order.
fn fitting(mut positions: Vec<usize>, candidates: &[DataFile], Size(mut room): Size) -> Vec<usize> {
    positions.retain(|&position| {
        let left = room.checked_sub(candidates[position].size);
        room = left.unwrap_or(room);
        left.is_some()
    });
    positions
}
