//! Tells a problem's Java driver from a library class that has a `main` for trying it out.

use std::collections::HashSet;

use crate::language::definition::Language;
use crate::language::source_file::SourceFile;

/// The provided class that starts the program although the student may have a `main` too: one that
/// uses a class of the student's, or else one that is called `Main` or loads classes by name.
pub fn java_driver<'a>(
    language: &Language,
    provided: &[&'a SourceFile],
    submitted: &[&SourceFile],
) -> Option<&'a SourceFile> {
    let of_problem: HashSet<&str> = provided.iter().flat_map(|file| types(file)).collect();
    let mut leading: HashSet<&str> = submitted.iter().flat_map(|file| types(file)).collect();
    leading.retain(|name| !of_problem.contains(name));
    // A driver may reach the student's classes through other provided ones.
    let (mut others, mut users) = (provided.to_vec(), Vec::new());
    let uses = |file: &SourceFile, names: &HashSet<&str>| {
        let mentions = &file.outline().mentions;
        names.iter().any(|name| mentions.contains(*name))
    };
    while let Some(position) = others.iter().position(|file| uses(file, &leading)) {
        let user = others.remove(position);
        leading.extend(types(user));
        users.push(user);
    }
    others.retain(|file| file.stem() == "Main" || file.outline().loads_by_name);
    let is_used = |file: &SourceFile| {
        let mut rest = provided.iter().filter(|other| other.name != file.name);
        rest.any(|other| uses(other, &types(file).collect()))
    };
    let candidates = users.into_iter().chain(others);
    candidates
        .filter(|file| language.declares_entry(file.outline()))
        .min_by_key(|file| (file.stem() != "Main", is_used(file)))
}

fn types(file: &SourceFile) -> impl Iterator<Item = &str> {
    file.outline().exports().map(|symbol| &*symbol.name)
}
