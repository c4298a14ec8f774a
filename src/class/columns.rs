//! Which problems are the gradebook's columns, from the assignment, the flags and the record.

use std::collections::{HashMap, HashSet};

use super::intake::{Intake, Program, Work};
use super::problem_index::ProblemIndex;
use super::record::Index;
use super::request::Request;
use super::results::Warning;
use super::selection::{assigned_problems, distinct, ids, outsider};
use crate::model::{Error, Result};
use crate::problem::Problem;
use crate::workspace::Workspace;
use crate::workspace::assignment::Assignment;

/// The problems of a run, as far as they are known before the programs are.
pub(super) struct Columns {
    /// The problems that programs may be for. With none, they are whichever the class has handed
    /// in.
    pub chosen: Vec<Problem>,
    /// Whether the assignment lists them.
    pub is_assigned: bool,
    /// What the assignment makes a problem worth, by its id.
    pub points: HashMap<String, f64>,
    /// The ids of `--problem`.
    pub asked: Vec<String>,
    /// The ids of the earlier results' columns.
    recorded: Vec<String>,
}

impl Columns {
    /// With `stays_chosen`, an earlier `--problem` still holds.
    pub fn new(
        workspace: &Workspace,
        assignment: &Assignment,
        asked: Vec<Problem>,
        recorded: Vec<String>,
        stays_chosen: bool,
    ) -> Result<Self> {
        let (mut chosen, points) = assigned_problems(workspace, assignment)?;
        if let Some(stranger) = outsider(&asked, &chosen) {
            let error = Error::input(format!(
                "`{}` is not a problem of the assignment",
                stranger.id
            ));
            return Err(error.suggest(&stranger.id, ids(&chosen)));
        }
        let is_assigned = !chosen.is_empty();
        let asked_ids: Vec<String> = ids(&asked).map(str::to_owned).collect();
        if !is_assigned && (stays_chosen || !asked.is_empty()) {
            let load = |id: &String| {
                asked
                    .iter()
                    .find(|it| it.id == *id)
                    .cloned()
                    .or_else(|| workspace.problem(id).ok())
            };
            chosen = distinct(
                recorded
                    .iter()
                    .filter_map(load)
                    .chain(asked.clone())
                    .map(Ok),
            )?;
        }
        Ok(Self {
            chosen,
            is_assigned,
            points,
            asked: asked_ids,
            recorded,
        })
    }

    /// Whether `--problem` leaves it out.
    pub fn leaves_out(&self, id: &str) -> bool {
        !self.asked.is_empty() && !self.asked.iter().any(|asked| asked == id)
    }

    /// The chosen problems that the results will hold.
    fn shown(&self) -> Vec<&str> {
        ids(&self.chosen)
            .filter(|id| !self.leaves_out(id) || self.recorded.iter().any(|it| it == id))
            .collect()
    }

    /// Loads the columns, once the programs are placed, and notes the assignment's problems in the
    /// index.
    pub fn load(
        &self,
        problems: &ProblemIndex,
        intake: &mut Intake,
        index: &mut Index,
    ) -> Result<Vec<Problem>> {
        let mut shown = self.shown();
        if self.chosen.is_empty() {
            let mut with_work = self.handed_in(intake, index);
            with_work.extend(index.imported.values().flatten().cloned());
            shown = problems.graded();
            shown.retain(|id| with_work.is_empty() || with_work.contains(*id));
            intake.grade_only(&shown);
        }
        let all = if self.is_assigned {
            ids(&self.chosen).collect()
        } else {
            shown.clone()
        };
        index.problems = all.into_iter().map(str::to_owned).collect();
        shown.iter().map(|id| problems.load(id).cloned()).collect()
    }

    /// The problems that the class has handed in. An old exercise that comes with a few students' late
    /// work adds none.
    fn handed_in(&self, intake: &Intake, index: &Index) -> HashSet<String> {
        let mut by_place: HashMap<_, HashSet<&String>> = HashMap::new();
        let place_of = |program: &Program| index.downloads[program.provenance.download].place();
        for program in intake.work.iter().flat_map(|work| &work.attempts) {
            by_place
                .entry(place_of(program))
                .or_default()
                .insert(&program.student);
        }
        let imported = index
            .imported
            .values()
            .filter(|problems| !problems.is_empty())
            .count();
        let largest = by_place
            .values()
            .map(HashSet::len)
            .fold(imported, usize::max);
        let is_of_the_class = |program: &Program| {
            let is_from_a_class =
                !program.provenance.by_hand && by_place[&place_of(program)].len() * 2 > largest;
            is_from_a_class || program.is_placed_by_teacher()
        };
        let counts = |work: &&Work| {
            self.recorded.is_empty()
                || self.recorded.contains(&work.problem)
                || work.attempts.iter().any(is_of_the_class)
        };
        intake
            .work
            .iter()
            .filter(counts)
            .map(|work| work.problem.clone())
            .collect()
    }

    /// Whether the assignment has dropped a problem, so that its grades go too.
    pub fn excludes(&self, id: &str) -> bool {
        self.is_assigned && !ids(&self.chosen).any(|chosen| chosen == id)
    }

    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        let warning = |id| {
            format!("{id} is not a problem of the assignment, so its grades leave the gradebook")
        };
        self.recorded
            .iter()
            .filter(|id| self.excludes(id))
            .map(warning)
            .map(Warning::general)
    }

    /// Notes how the problems were chosen, for the runs that follow. `source` is where the download
    /// lies.
    pub fn remember(&self, index: &mut Index, source: &str) {
        let covers_all = self.recorded.iter().all(|id| self.asked.contains(id));
        let adds_one = self.asked.iter().any(|id| !self.recorded.contains(id));
        if self.is_assigned || self.chosen.is_empty() {
            (index.problems_chosen_for, index.problems_are_gathered) = (None, false);
        } else if adds_one {
            index.problems_chosen_for = Some(source.to_owned());
            index.problems_are_gathered = !covers_all;
        } else if covers_all {
            index
                .problems_chosen_for
                .get_or_insert_with(|| source.to_owned());
            index.problems_are_gathered = false;
        }
    }

    /// `--fill` writes totals, which are wrong if the columns are too few, or are those of several
    /// assignments.
    pub fn require_total(&self, request: &Request, index: &Index) -> Result<()> {
        if request.fill.is_none() || self.asked.is_empty() {
            return Ok(());
        }
        if self.shown().len() < self.chosen.len() {
            let error = Error::input(
                "--fill writes totals, and the assignment's other problems have not been graded",
            );
            return Err(error.help("grade again without --problem"));
        }
        if index.problems_are_gathered {
            let all = self.shown().join(", ");
            let error = Error::input(format!(
                "--fill writes totals, and these grades are for {all} together"
            ));
            return Err(error.help(
                "give --problem for each of them, or give this assignment an --out of its own",
            ));
        }
        Ok(())
    }
}
