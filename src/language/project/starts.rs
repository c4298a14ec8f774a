//! Tells the files that programs start from apart from those that only could be started.
//!
//! Any Python module can be started, and so can a Java class with a `main` for trying it out.
//! Neither is a program while a real one uses it.

use std::collections::HashSet;

use super::index::Index;
use super::search::{Need, Search};

/// The most files that count as programs although another program uses them.
const MOST_ALSO_USED: usize = 32;

/// The files that programs start from, in the project's order. The time grows with the files.
pub(super) fn find(index: &Index) -> Vec<usize> {
    let members = &index.members;
    let uses: Vec<Vec<usize>> = (0..members.len())
        .map(|position| Search::direct_uses(index, position))
        .collect();
    // A tester uses the program that it tests, so only other testers are hidden by it.
    let (mut used, mut tested) = (HashSet::<usize>::new(), HashSet::<usize>::new());
    let mut programs: Vec<(usize, HashSet<usize>)> = Vec::new();
    let mut also_used = Vec::new();
    for position in users_first(&uses)
        .into_iter()
        .filter(|&position| index.can_start[position])
    {
        let is_auxiliary = members[position].is_auxiliary();
        if used.contains(&position) || (is_auxiliary && tested.contains(&position)) {
            continue;
        }
        let files = named_files(index, position);
        (if is_auxiliary { &mut tested } else { &mut used })
            .extend(files.iter().filter(|&&file| file != position));
        also_used.extend(circle_through(position, &files, &uses));
        programs.push((position, files));
    }
    // A module in a package is found only from the program's own folder, which can come after it.
    let mut starts: Vec<usize> = programs
        .iter()
        .map(|(start, _)| *start)
        .filter(|start| !used.contains(start))
        .collect();
    if starts.is_empty() {
        starts.extend(programs.iter().map(|(start, _)| *start));
    }
    let is_named = |&position: &usize| {
        members[position].is_called_main() || !members[position].problems.is_empty()
    };
    let named = (0..members.len())
        .filter(is_named)
        .filter(|position| used.contains(position));
    starts.extend(
        named
            .chain(also_used)
            .filter(|&position| index.can_start[position])
            .take(MOST_ALSO_USED),
    );
    starts.sort_unstable();
    starts.dedup();
    starts
}

fn named_files(index: &Index, start: usize) -> HashSet<usize> {
    let found = Search::new(index, start, &[]).run(&[start]).found;
    found
        .into_iter()
        .filter(|&(_, need)| need > Need::Possible)
        .map(|(position, _)| position)
        .collect()
}

/// Orders files so that each comes before those that it uses, except within a circle.
fn users_first(uses: &[Vec<usize>]) -> Vec<usize> {
    let mut finished = Vec::new();
    let mut is_seen = vec![false; uses.len()];
    for first in 0..uses.len() {
        if std::mem::replace(&mut is_seen[first], true) {
            continue;
        }
        let mut trail = vec![(first, uses[first].iter())];
        while let Some((file, rest)) = trail.last_mut() {
            match rest.find(|&&next| !std::mem::replace(&mut is_seen[next], true)) {
                Some(&next) => trail.push((next, uses[next].iter())),
                None => {
                    finished.push(*file);
                    trail.pop();
                }
            }
        }
    }
    finished.reverse();
    finished
}

/// Those of `files` that use `start` in turn, the nearest first. Any of them may be the real start.
fn circle_through(start: usize, files: &HashSet<usize>, uses: &[Vec<usize>]) -> Vec<usize> {
    let mut others: Vec<usize> = files
        .iter()
        .copied()
        .filter(|&file| file != start)
        .collect();
    others.sort_unstable();
    let mut circle = vec![start];
    for next in 0..MOST_ALSO_USED {
        let Some(&used) = circle.get(next) else { break };
        circle.extend(others.extract_if(.., |file| uses[*file].contains(&used)));
    }
    circle.split_off(1)
}
