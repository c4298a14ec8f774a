//! Makes the case that is run from the files that a problem holds for it.

use std::path::Path;

use super::case::{Answer, Case};
use super::case_files::CaseFiles;
use super::content::Content;
use crate::model::Result;
use crate::problem::{Problem, SavedCase};

/// A case without an answer file expects an empty answer.
pub fn load_case(temp: &Path, problem: &Problem, saved: &SavedCase) -> Result<Case> {
    let files = CaseFiles { problem, temp };
    let answer = match &saved.answer {
        Some(path) => {
            let (text, as_saved) = (files.answer(path)?, Content::File(path.clone()));
            // Dropping a carriage return or a byte order mark changes the length, and so does
            // decoding.
            Answer {
                saved: (as_saved.size() != text.size()).then_some(as_saved),
                text,
            }
        }
        None => Answer::default(),
    };
    Ok(Case::of_pair(
        &saved.settings,
        files.input(&saved.input)?,
        answer,
    ))
}
