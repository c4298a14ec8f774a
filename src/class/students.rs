//! Finding the student whom the teacher means, in a flag, an extension or a correction.

use std::collections::{HashMap, HashSet};

use super::results::Student;
use super::roster::names_conflict;
use crate::files::sheet;
use crate::model::{Error, Result, text};

/// The indices of those whom `typed` fits best: by id, else by another id, else by name.
pub fn called(students: &[Student], typed: &str) -> Vec<usize> {
    let typed = text::nfc(typed.trim());
    // A spreadsheet formats a number, and drops its leading zeros.
    let plain = sheet::whole_number(&typed).unwrap_or_else(|| typed.clone());
    let is_alike = |id: &String| {
        id.trim_start_matches('0')
            .eq_ignore_ascii_case(plain.trim_start_matches('0'))
    };
    let tests: [&dyn Fn(&Student) -> bool; 4] = [
        &|student| student.id == typed,
        &|student| student.other_ids.contains(&typed),
        &|student| is_alike(&student.id) || student.other_ids.iter().any(is_alike),
        &|student| !typed.is_empty() && student.name == typed,
    ];
    let fitting = |test: &&dyn Fn(&Student) -> bool| {
        (0..students.len())
            .filter(|&index| test(&students[index]))
            .collect()
    };
    tests
        .iter()
        .map(fitting)
        .find(|found: &Vec<usize>| !found.is_empty())
        .unwrap_or_default()
}

pub fn find(students: &[Student], typed: &str) -> Result<usize> {
    match called(students, typed)[..] {
        [index] => Ok(index),
        [] => Err(Error::input(format!("there is no student `{typed}`"))
            .help("`judge grade --dry-run` shows the students' ids")),
        ref several => {
            let ids: Vec<&str> = several
                .iter()
                .map(|&index| students[index].id.as_str())
                .collect();
            Err(Error::input(format!("`{typed}` fits several students"))
                .help(format!("write one of: {}", ids.join(", "))))
        }
    }
}

/// For the id of each of the `earlier` students, the index of the same student in `now`. A roster,
/// or a second download, can change which of a student's ids is the main one.
pub fn successors(earlier: &[Student], now: &[Student]) -> HashMap<String, usize> {
    let places: HashMap<&String, usize> = now.iter().map(|student| &student.id).zip(0..).collect();
    let old_ids: HashSet<&String> = earlier.iter().map(|student| &student.id).collect();
    let mut newcomers: HashMap<&String, Vec<usize>> = HashMap::new();
    for (index, student) in now
        .iter()
        .enumerate()
        .filter(|(_, student)| !old_ids.contains(&student.id))
    {
        student
            .ids()
            .for_each(|id| newcomers.entry(id).or_default().push(index));
    }
    let mut claims: HashMap<usize, Vec<&String>> = HashMap::new();
    for old in earlier {
        let sharing = old
            .ids()
            .filter_map(|id| newcomers.get(id))
            .flatten()
            .copied();
        let alike: HashSet<usize> = sharing
            .filter(|&index| !names_conflict(&old.name, &now[index].name))
            .collect();
        let sole = alike.iter().next().filter(|_| alike.len() == 1);
        if let Some(&index) = places.get(&old.id).or(sole) {
            claims.entry(index).or_default().push(&old.id);
        }
    }
    claims
        .into_iter()
        .filter(|(_, ids)| ids.len() == 1)
        .map(|(index, ids)| (ids[0].clone(), index))
        .collect()
}
