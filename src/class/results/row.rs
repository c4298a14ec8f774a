//! The results as a gradebook shows them: a row for each student, and a cell for each problem.

use super::student::Student;
use super::work::{Correction, Graded, Mark, Marks, Missing};
use crate::model::{round_score, round_score_of};

/// One line of a gradebook.
pub struct Row<'a> {
    pub student: &'a Student,
    /// One for each of `Results::problems`.
    pub cells: Vec<Cell<'a>>,
    /// What all problems are worth.
    pub(super) points: f64,
}

/// One student's work at one problem.
#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Graded(&'a Graded),
    Missing(Option<&'a Missing>),
    /// No program was found, but that may not be the student's fault, and the teacher has given no
    /// score yet.
    Pending(&'a Missing),
}

impl Missing {
    pub fn cell(&self) -> Cell<'_> {
        let has_score = self
            .correction
            .as_ref()
            .is_some_and(|correction| correction.score.is_some());
        if self.pending.is_some() && !has_score {
            Cell::Pending(self)
        } else {
            Cell::Missing(Some(self))
        }
    }
}

impl Row<'_> {
    pub fn handed_in(&self) -> bool {
        self.cells.iter().any(|cell| cell.graded().is_some())
    }

    /// `None` while any cell has no score.
    pub fn total(&self) -> Option<f64> {
        self.total_out_of(self.points)
    }

    /// The total on another scale. It is rounded once, and never up to full marks.
    pub fn total_out_of(&self, points: f64) -> Option<f64> {
        let unrounded = |cell: &Cell| {
            cell.graded()
                .and_then(|graded| graded.unrounded_score)
                .or(cell.score())
        };
        let total: f64 = self.cells.iter().map(unrounded).sum::<Option<f64>>()?;
        Some(round_score_of(
            if points == self.points {
                total
            } else {
                total * points / self.points
            },
            points,
        ))
    }
}

impl<'a> Cell<'a> {
    pub fn graded(self) -> Option<&'a Graded> {
        match self {
            Self::Graded(graded) => Some(graded),
            Self::Missing(_) | Self::Pending(_) => None,
        }
    }

    pub fn mark(self) -> Mark {
        Mark {
            verdict: self.graded().map(|graded| graded.judgement.verdict),
            score: self.score(),
        }
    }

    pub fn is_pending(self) -> bool {
        matches!(self, Self::Pending(_))
    }

    /// The word that stands in place of a verdict where there is no program.
    pub fn absence(self) -> &'static str {
        if self.is_pending() {
            "pending"
        } else {
            "missing"
        }
    }

    /// The points that stand in place of what the cases gave, where partial credit has raised that.
    pub fn credit(self) -> Option<f64> {
        let graded = self.graded()?;
        let points = graded.judgement.max_score;
        Some(round_score_of(graded.credited(points)? * points, points))
    }

    /// Whether the teacher changed the score. A comment alone does not.
    pub fn is_corrected(self) -> bool {
        self.correction()
            .is_some_and(|correction| correction.score.or(correction.adjust).is_some())
    }

    /// `None` for a `JE` and for pending work. Missing work is worth nothing unless the teacher
    /// says otherwise.
    pub fn score(self) -> Option<f64> {
        match self {
            Self::Graded(graded) => graded.judgement.score,
            Self::Pending(_) => None,
            Self::Missing(_) => match self.correction() {
                Some(correction) => correction.apply(Some(0.0)).map(round_score),
                None => Some(0.0),
            },
        }
    }

    pub fn correction(self) -> Option<&'a Correction> {
        match self {
            Self::Graded(graded) => graded.correction.as_ref(),
            Self::Missing(missing) => missing?.correction.as_ref(),
            Self::Pending(missing) => missing.correction.as_ref(),
        }
    }

    pub fn marks(self) -> Option<&'a Marks> {
        match self {
            Self::Graded(graded) => graded.marks.as_deref(),
            Self::Missing(missing) => missing?.marks.as_deref(),
            Self::Pending(missing) => missing.marks.as_deref(),
        }
    }

    pub fn is_reviewed(self) -> bool {
        self.marks().is_some_and(|marks| marks.reviewed)
    }

    /// Whether there is a program, or a doubt, that nobody has looked at yet.
    pub fn awaits_review(self) -> bool {
        let (is_reviewed, is_outdated) = self
            .marks()
            .map_or((false, false), |it| (it.reviewed, it.outdated));
        !is_reviewed && (is_outdated || !matches!(self, Self::Missing(_)))
    }

    /// The correction as the corrections file has it, without what was set while marking.
    pub fn row_in_sheet(self) -> Option<&'a Correction> {
        match self.marks() {
            Some(marks) => marks.unmarked.correction.as_ref(),
            None => self.correction(),
        }
    }

    /// Tells one hand-in from another. It is empty where there is no program.
    pub fn source_hash(self) -> &'a str {
        let hash = self.graded().map(|graded| &graded.judgement.source_hash);
        hash.and_then(Option::as_deref).unwrap_or_default()
    }
}
