//! Who is graded.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::model::Clip;

/// A row of the gradebook.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Student {
    /// The roster's id, else the platform's, else the folder's name. Unique, but not safe as a file
    /// name.
    pub id: String,
    /// Empty if nothing tells it.
    pub name: String,
    /// What else the download or the roster calls them: Canvas's `ID`, Moodle's participant, a user
    /// name.
    pub other_ids: Vec<String>,
    /// `None` if no roster was given.
    pub on_roster: Option<bool>,
}

impl Student {
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        [&self.id].into_iter().chain(&self.other_ids)
    }

    /// Takes on the ids of another record of the same student, and its name if there is none yet.
    pub fn also_known_as(&mut self, other: &Self) {
        for id in other.ids() {
            if !self.ids().any(|own| own == id) {
                self.other_ids.push(id.clone());
            }
        }
        if self.name.is_empty() {
            self.name.clone_from(&other.name);
        }
    }

    /// The id, and the name unless the id holds it.
    pub fn called(&self) -> String {
        match self.id.contains(&self.name) {
            true => self.id.clone(),
            false => format!("{} {}", self.id, self.name),
        }
    }

    /// The name, or nothing if it only repeats the id.
    pub fn distinct_name(&self) -> &str {
        if self.name == self.id { "" } else { &self.name }
    }
}

/// For each student, their id as a file name. One that had to be changed, or that differs from
/// another only in case, gains a hash, so that no two students share a file on any file system.
pub fn file_stems(students: &[Student]) -> Vec<String> {
    const LONGEST_STEM: usize = 120;
    let mut spellings: HashMap<String, usize> = HashMap::new();
    students
        .iter()
        .for_each(|student| *spellings.entry(student.id.to_lowercase()).or_default() += 1);
    let stem = |id: &str| {
        let safe = id.trim_start_matches(['.', '-']).replace(
            |c: char| !c.is_alphanumeric() && !" -_.@()".contains(c),
            "_",
        );
        let safe = Clip::of(safe.as_bytes(), LONGEST_STEM).text;
        if safe == id && !id.is_empty() && spellings[&id.to_lowercase()] == 1 {
            return safe;
        }
        format!("{safe}~{}", &blake3::hash(id.as_bytes()).to_hex()[..12])
    };
    students.iter().map(|student| stem(&student.id)).collect()
}
