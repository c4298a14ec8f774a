//! A program with the problem that it is taken for, which running it may change.

use super::program::Program;

/// A program and its problem.
pub struct Placed {
    pub program: Program,
    /// The problem's id, or the reason why the program has none.
    pub problem: Result<String, String>,
    pub naming: Naming,
    /// Programs with the same number were handed in together by one student.
    pub hand_in: usize,
    /// A problem whose samples it passes, but for which it is not graded.
    pub suggestion: Option<String>,
    /// The judge could not try it, so its student gets no 0 for a problem without a program.
    pub is_untried: bool,
}

/// How far a program's path tells its problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// Nothing names a problem but, at most, the whole download.
    Absent,
    /// The student's folder or archive names one.
    Folder,
    /// Its own name, the teacher or a run says which it is.
    Certain,
}

impl Placed {
    /// Grades it for `problem`, with a note that says why, if its path says otherwise.
    pub fn assign(&mut self, problem: &str, note: String) {
        if self.problem.as_deref() != Ok(problem) {
            self.program.notes.push(note);
        }
        (self.problem, self.naming) = (Ok(problem.to_owned()), Naming::Certain);
    }

    /// Leaves it ungraded. `finding` is what trying it showed.
    pub fn leave(&mut self, finding: &str) {
        let path_says = self
            .problem
            .as_ref()
            .err()
            .map_or("its path names no problem", String::as_str);
        self.problem = Err(format!("{path_says}, and {finding}"));
    }
}
