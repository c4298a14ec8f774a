//! From the results of cases to a score. Every format's rules become one tree of groups.

use std::collections::HashMap;

use serde::Serialize;

use super::case::SavedCase;
use crate::model::{CaseResult, GroupReason, GroupScore, Verdict};

/// Cases and further groups that are scored together.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub rule: Rule,
    /// The cases that must all be accepted, or the group earns nothing.
    pub requires: Vec<usize>,
    pub acceptance: Acceptance,
    /// Members after the first rejected one do not count.
    pub stops_at_rejection: bool,
}

/// A part of a group.
#[derive(Clone, Debug, Serialize)]
pub enum Member {
    Case {
        index: usize,
        /// What full credit earns.
        worth: f64,
        /// What a rejection without credit earns.
        consolation: f64,
    },
    Group(Group),
}

/// How the members' scores make the group's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Rule {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// These points if every member is accepted.
    AllOrNothing(f64),
}

/// When a group counts as accepted in the group above it, and what it earns if it does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Acceptance {
    /// When all its members are. It keeps its score either way.
    #[default]
    Partial,
    /// When all its members are. Otherwise it earns nothing, as in the next variant.
    All,
    Any,
    Always,
}

/// A case's credit, or a member's score.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grade {
    pub is_accepted: bool,
    pub score: f64,
}

/// Each case's result, found by its name.
pub fn in_case_order<'a>(
    cases: &[SavedCase],
    results: &'a [CaseResult],
) -> Vec<Option<&'a CaseResult>> {
    let by_name: HashMap<&str, &CaseResult> = results
        .iter()
        .map(|result| (&*result.name, result))
        .collect();
    cases
        .iter()
        .map(|case| by_name.get(&*case.name).copied())
        .collect()
}

/// Each case's credit, in case order.
pub fn credits(cases: &[SavedCase], results: &[CaseResult]) -> Vec<Grade> {
    let credit = |result: &CaseResult| {
        Some(Grade {
            is_accepted: result.verdict? == Verdict::Accepted,
            score: result.credit,
        })
    };
    in_case_order(cases, results)
        .into_iter()
        .map(|result| result.and_then(credit).unwrap_or_default())
        .collect()
}

impl Rule {
    /// The score of a group whose members all count, and earn these.
    pub fn combine(self, scores: &[f64]) -> f64 {
        let each = scores.iter().copied();
        match self {
            _ if scores.is_empty() => 0.0,
            Self::Sum => each.sum(),
            Self::Average => each.sum::<f64>() / scores.len() as f64,
            Self::Min => each.fold(f64::INFINITY, f64::min),
            Self::Max => each.fold(f64::NEG_INFINITY, f64::max),
            Self::AllOrNothing(points) => points,
        }
    }
}

impl Member {
    pub fn case(index: usize, worth: f64) -> Self {
        Self::Case {
            index,
            worth,
            consolation: 0.0,
        }
    }

    /// Why it does not earn just what its passed cases are worth.
    fn reason(&self, cases: &[SavedCase], credits: &[Grade]) -> Option<GroupReason> {
        let has_failed = |index: &&usize| !credits[**index].is_accepted;
        match self {
            Self::Case { index, .. } => (has_failed(&index) && credits[*index].score > 0.0)
                .then_some(GroupReason::PartialCredit),
            Self::Group(group) => match (group.requires.iter().find(has_failed), group.rule) {
                (Some(&index), _) => Some(GroupReason::Requires(cases[index].group.clone())),
                _ if group.grade(credits).is_accepted => None,
                (_, Rule::AllOrNothing(_)) => Some(GroupReason::AllOrNothing),
                (_, Rule::Min) => Some(GroupReason::WeakestCase),
                _ => group
                    .members
                    .iter()
                    .find_map(|it| it.reason(cases, credits)),
            },
        }
    }

    fn grade(&self, credits: &[Grade]) -> Grade {
        match *self {
            Self::Group(ref group) => group.grade(credits),
            Self::Case {
                index,
                worth,
                consolation,
            } => match credits[index] {
                Grade {
                    is_accepted: false,
                    score: 0.0,
                } => Grade {
                    is_accepted: false,
                    score: consolation,
                },
                Grade { is_accepted, score } => Grade {
                    is_accepted,
                    score: score * worth,
                },
            },
        }
    }
}

impl Group {
    pub fn grade(&self, credits: &[Grade]) -> Grade {
        if !self
            .requires
            .iter()
            .all(|&index| credits[index].is_accepted)
        {
            return Grade::default();
        }
        let mut grades: Vec<Grade> = self
            .members
            .iter()
            .map(|member| member.grade(credits))
            .collect();
        let first_rejection = grades.iter().position(|grade| !grade.is_accepted);
        if let Some(index) = first_rejection.filter(|_| self.stops_at_rejection) {
            grades.truncate(index + 1);
        }
        let score = match self.rule {
            Rule::AllOrNothing(_) if first_rejection.is_some() => 0.0,
            rule => rule.combine(&grades.iter().map(|grade| grade.score).collect::<Vec<_>>()),
        };
        let is_accepted = match self.acceptance {
            Acceptance::Partial | Acceptance::All => first_rejection.is_none(),
            Acceptance::Any => {
                first_rejection.is_none() || grades.iter().any(|grade| grade.is_accepted)
            }
            Acceptance::Always => true,
        };
        Grade {
            is_accepted,
            score: if is_accepted || self.acceptance == Acceptance::Partial {
                score
            } else {
                0.0
            },
        }
    }

    /// What each folder of cases earns, where this group adds up its members. A folder that is
    /// worth nothing is left out.
    pub fn scores_by_folder(&self, cases: &[SavedCase], credits: &[Grade]) -> Vec<GroupScore> {
        let full = vec![
            Grade {
                is_accepted: true,
                score: 1.0
            };
            cases.len()
        ];
        let mut scores: Vec<GroupScore> = Vec::new();
        for member in &self.members {
            let name = match member {
                Member::Group(group) => &group.name,
                Member::Case { index, .. } => &cases[*index].group,
            };
            let (score, max_score) = (member.grade(credits).score, member.grade(&full).score);
            let reason = member.reason(cases, credits);
            match scores.iter_mut().find(|group| group.name == *name) {
                Some(group) => {
                    group.score += score;
                    group.max_score += max_score;
                    group.reason = group.reason.take().or(reason);
                }
                None => scores.push(GroupScore {
                    name: name.clone(),
                    score,
                    max_score,
                    reason,
                }),
            }
        }
        scores.retain(|group| group.max_score > 0.0);
        scores
    }

    /// The cases at any depth.
    pub fn cases(&self) -> Vec<usize> {
        let of_member = |member: &Member| match member {
            Member::Group(group) => group.cases(),
            Member::Case { index, .. } => vec![*index],
        };
        self.members.iter().flat_map(of_member).collect()
    }

    /// This group or one below it.
    pub fn find(&self, name: &str) -> Option<&Self> {
        if self.name == name {
            return Some(self);
        }
        self.members.iter().find_map(|member| match member {
            Member::Group(group) => group.find(name),
            Member::Case { .. } => None,
        })
    }
}
