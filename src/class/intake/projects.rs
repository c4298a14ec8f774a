//! Gives a program the whole of its project, for a problem that builds it by a command of its own or
//! calls its functions.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::assembly::Source;
use super::choice::Choice;
use super::rules::Rules;
use crate::files::{kinds, paths};

/// The files of a hand-in: its sources, and all else that a build may need.
#[derive(Clone, Copy)]
pub struct HandIn<'a, 'b> {
    pub sources: &'b [Source<'a>],
    pub data: &'b [Source<'a>],
}

/// Widens the choices that may be built so, and joins those that are one project.
pub fn widen(choices: &mut Vec<Choice>, hand_in: HandIn, rules: &Rules) {
    let mut graded = rules.catalog.ids().filter(|id| rules.catalog.is_graded(id));
    let has_build_file = hand_in
        .data
        .iter()
        .any(|file| kinds::is_build_file(&file.name));
    // What a program that names no problem does may yet place it at such a problem.
    let may_build_unnamed = has_build_file
        && choices.iter().any(|choice| choice.problem.is_err())
        && graded.any(rules.has_own_build);
    let mut kept: Vec<Choice> = Vec::new();
    let starts: Vec<(String, usize)> = choices
        .iter()
        .filter_map(|it| Some((it.problem.clone().ok()?, it.selection.named[0])))
        .collect();
    for mut choice in choices.drain(..) {
        let problem = choice.problem.clone();
        if problem
            .as_deref()
            .map_or(may_build_unnamed, rules.has_own_build)
        {
            hand_in.take_project(&mut choice, &[]);
        } else if let Some(id) = problem.ok().filter(|id| (rules.calls_functions)(id)) {
            // Two problems may ask for a function of the same name.
            let of_others = starts
                .iter()
                .filter(|(other, _)| *other != id)
                .map(|(_, file)| *file);
            hand_in.take_project(&mut choice, &Vec::from_iter(of_others));
        } else {
            kept.push(choice);
            continue;
        }
        // A second upload of one file is another attempt, and no part of the first.
        let is_same = |other: &Choice| {
            other.problem.is_ok()
                && other.problem == choice.problem
                && other.selection.root == choice.selection.root
                && other
                    .selection
                    .sources()
                    .any(|file| file == choice.selection.named[0])
        };
        let standing = |choice: &Choice| (choice.can_start, choice.basis);
        match kept.iter().position(is_same) {
            Some(same) if standing(&choice) > standing(&kept[same]) => kept[same] = choice,
            Some(_) => {}
            None => kept.push(choice),
        }
    }
    *choices = kept;
}

impl HandIn<'_, '_> {
    /// The sources that are `left_out` belong to other problems.
    fn take_project(self, choice: &mut Choice, left_out: &[usize]) {
        let selection = &mut choice.selection;
        let own: Vec<usize> = selection.sources().collect();
        let root = self.root_of(&self.sources[own[0]], &selection.root);
        let mut paths: HashSet<String> = own
            .iter()
            .chain(left_out)
            .map(|&file| self.sources[file].path())
            .collect();
        let mut newest_in_root = |files: &[Source]| -> Vec<usize> {
            let mut positions = Vec::from_iter(0..files.len());
            positions.sort_by_key(|&it| Reverse((files[it].stamp.upload, files[it].item.version)));
            positions.retain(|&it| {
                paths::is_within(files[it].folder(), &root) && paths.insert(files[it].path())
            });
            positions
        };
        selection.named = [own, newest_in_root(self.sources)].concat();
        selection.data = newest_in_root(self.data);
        selection.possible.clear();
        selection.root = root;
    }

    /// The outermost folder above a source that holds a build file. Where the problem
    /// provides the build file, it is the folder of the program, or the one that holds its `src`.
    fn root_of(self, source: &Source, of_program: &str) -> String {
        let build_files = self
            .data
            .iter()
            .filter(|file| kinds::is_build_file(&file.name));
        let above = build_files
            .map(Source::folder)
            .filter(|it| paths::is_within(source.folder(), it));
        let root =
            above
                .min_by_key(|folder| folder.len())
                .unwrap_or(match paths::base_name(of_program) {
                    "src" => paths::folder(of_program),
                    _ => of_program,
                });
        root.to_owned()
    }
}
