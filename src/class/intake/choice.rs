//! Gives each program of a hand-in its problem, and then the files that it needs for that problem.

use super::assembly::{self, Source, Unit};
use super::matching::{self, Basis, Match};
use super::rules::Rules;
use crate::class::corrections::Target;
use crate::language::{Language, Preparation, Project, Selection, SourceFile};
use crate::model::Result;

/// Past this, programs that only the context gives to a problem are a collection of other work.
const MOST_UNNAMED: usize = 8;
/// Past this, a hand-in's unnamed sources are not offered to each problem's driver.
const MOST_MODULES: usize = 100;

/// A program with its problem and its final files.
pub struct Choice {
    /// The reason, if it has no problem.
    pub problem: Result<String, String>,
    pub basis: Basis,
    pub selection: Selection,
    pub can_start: bool,
}

/// Makes the choices for the hand-ins of one download.
pub struct Chooser<'a> {
    pub rules: &'a Rules<'a>,
}

impl<'a> Chooser<'a> {
    /// Finds the programs, and gives each its problem and its files.
    pub fn choose(&self, sources: &mut [Source<'a>], data: &[Source]) -> Result<Vec<Choice>> {
        let Rules {
            catalog,
            corrections,
            only,
            ..
        } = *self.rules;
        let project = assembly::project(sources, data, catalog);
        let units = assembly::assemble(&project);
        let matches = matching::match_all(&units, sources, catalog, only);
        let is_unnamed = |found: &Match| matches!(found, Match::One(_, Basis::Context));
        let mut choices: Vec<Choice> = Vec::new();
        let mut unnamed = Vec::new();
        for (unit, found) in units.iter().zip(matches) {
            let pinned = unit
                .files
                .iter()
                .find_map(|&file| corrections.target(&sources[file].item.path));
            let was_unnamed = is_unnamed(&found);
            let choice = match (pinned, found) {
                (Some(Target::Problem(problem)), _) => {
                    self.for_problem(&project, unit, problem, Basis::Teacher)?
                }
                (_, Match::One(problem, basis)) => {
                    self.for_problem(&project, unit, problem, basis)?
                }
                (_, Match::None(reason)) => self.without_problem(&project, unit, reason)?,
            };
            // Several modules of one driver are one program.
            let is_same = |other: &Choice| {
                other.selection.is_driven
                    && other.problem == choice.problem
                    && other.selection == choice.selection
            };
            match choices.iter().position(is_same) {
                Some(same) => choices[same].basis = choices[same].basis.max(choice.basis),
                None => {
                    unnamed.extend(was_unnamed.then_some(choices.len()));
                    choices.push(choice);
                }
            }
        }
        unnamed.retain(|&position| choices[position].basis == Basis::Context);
        if unnamed.len() > MOST_UNNAMED {
            for position in unnamed {
                choices[position].problem =
                    Err("one of many programs whose paths name no problem".into());
            }
        }
        Ok(choices)
    }

    fn for_problem(
        &self,
        project: &Project,
        unit: &Unit,
        id: &str,
        basis: Basis,
    ) -> Result<Choice> {
        let provided = self.provided(id, project.members()[unit.files[0]].language)?;
        let mut selection = unit.selection.clone();
        if !provided.is_empty() {
            let start = if unit.can_start {
                &unit.files[..1]
            } else {
                &unit.files
            };
            let with_provided = project.choose(start, &provided);
            // The file that the teacher names is judged, even if the driver would take another.
            if basis != Basis::Teacher
                || with_provided
                    .sources()
                    .any(|file| unit.files.contains(&file))
            {
                selection = with_provided;
            }
        }
        Ok(Choice {
            problem: Ok(id.to_owned()),
            basis,
            selection,
            can_start: unit.can_start,
        })
    }

    /// Modules that name no problem cannot be tried one by one, so they go to the one driver that
    /// uses them together.
    fn without_problem(&self, project: &Project, unit: &Unit, reason: String) -> Result<Choice> {
        let catalog = self.rules.catalog;
        let mut driven = Vec::new();
        if (2..=MOST_MODULES).contains(&project.members().len()) {
            for id in catalog.ids().filter(|id| catalog.is_graded(id)) {
                let choice = self.for_problem(project, unit, id, Basis::Context)?;
                let Selection {
                    is_driven, named, ..
                } = &choice.selection;
                if *is_driven
                    && named.contains(&unit.files[0])
                    && named.iter().any(|file| !unit.files.contains(file))
                {
                    driven.push(choice);
                }
            }
        }
        Ok(driven
            .pop()
            .filter(|_| driven.is_empty())
            .unwrap_or_else(|| Choice {
                problem: Err(reason),
                basis: Basis::Context,
                selection: unit.selection.clone(),
                can_start: unit.can_start,
            }))
    }

    /// The sources that a problem adds to programs in this language.
    fn provided(&self, id: &str, language: Option<&Language>) -> Result<Vec<SourceFile>> {
        let Some(language) = language else {
            return Ok(Vec::new());
        };
        Preparation {
            language,
            provided: &(self.rules.provided)(id).for_language(&language.id)?,
            hint: &|| None,
        }
        .provided_sources()
    }
}
