//! The first step of `strengthen`: which mutants do today's cases catch?

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::family::QUICKLY;
use super::trials::{Fate, Member, Population, TIME_FOR_TESTS, Touchstone};
use crate::engine::Runner;
use crate::model::{Error, Result, Verdict};
use crate::problem::{CaseKind, Problem, SavedCase};
use crate::search::pool::in_parallel;

/// How today's cases do.
#[derive(Default)]
pub struct Measurement {
    /// For each family, how many of its mutants fail a case.
    pub caught: Vec<usize>,
    pub survivors: Vec<Member>,
    /// The mutants that there was no time for.
    pub untried: usize,
}

/// How far one family has come.
#[derive(Clone, Default)]
struct Turn {
    mutants: usize,
    next: usize,
    spent: Duration,
    /// The least time that the original has taken on a case. It tells a slow language.
    shortest_run: Duration,
}

/// The next mutant of the family that has had least time. One thread `wants_quickest` instead, so
/// that the survivors in slow languages cannot hold up all threads.
fn take_turn(turns: &mut [Turn], has_time: bool, wants_quickest: bool) -> Option<Member> {
    // However short the time, each family gets to show one mutant.
    let is_open = |turn: &Turn| turn.next < turn.mutants && (has_time || turn.next == 0);
    let cost = |turn: &Turn| match wants_quickest {
        true => turn.shortest_run,
        false => turn.spent,
    };
    let open = turns
        .iter_mut()
        .enumerate()
        .filter(|(_, turn)| is_open(turn));
    let (family, turn) = open.min_by_key(|(_, turn)| (cost(turn), turn.next))?;
    turn.next += 1;
    Some(Member {
        family,
        mutant: turn.next - 1,
    })
}

/// The cases that mutants are measured against.
pub struct Gauge<'a> {
    population: &'a Population<'a>,
    /// Those that the families' own builds can run.
    direct: Vec<(&'a SavedCase, Touchstone)>,
    /// The indices of the others, which need builds of another kind, in `hurried`.
    others: Vec<usize>,
    hurried: Problem,
}

impl<'a> Gauge<'a> {
    pub fn new(population: &'a Population<'a>, cases: &[usize]) -> Result<Self> {
        let problem = population.referee.problem;
        let (mut direct, mut others) = (Vec::new(), Vec::new());
        for &index in cases {
            let saved = &problem.cases[index];
            if saved.kind() == problem.first_kind() && saved.kind() != CaseKind::Test {
                direct.push((
                    saved,
                    population.touchstone(population.families[0].engine.load_case(problem, saved)?),
                ));
            } else {
                others.push(index);
            }
        }
        let original = &population.families[0].original;
        let hurried = population.referee.hurried(original, TIME_FOR_TESTS);
        let mut gauge = Self {
            population,
            direct,
            others,
            hurried,
        };
        if gauge.original_that_fails().is_none() {
            return Ok(gauge);
        }
        // Short limits are of use only where the originals keep them.
        gauge.hurried = problem.clone();
        match gauge.original_that_fails() {
            Some((family, case)) => Err(gauge.not_accepted(family, &case)),
            None => Ok(gauge),
        }
    }

    fn original_that_fails(&self) -> Option<(usize, String)> {
        let families = self.population.families.iter().enumerate();
        families
            .filter(|_| !self.others.is_empty())
            .find_map(|(index, family)| {
                let judgement =
                    family.judge_original(&self.hurried, self.others.clone(), QUICKLY)?;
                let case = judgement
                    .deciding_case()
                    .map_or("a case", |case| &case.name);
                (judgement.verdict != Verdict::Accepted).then(|| (index, case.to_owned()))
            })
    }

    fn not_accepted(&self, family: usize, case: &str) -> Error {
        let name = &self.population.families[family].submission.label;
        let problem = self.population.referee.problem;
        Error::input(format!(
            "{name} does not pass {case}, so its mutants would prove nothing"
        ))
        .at(&problem.folder)
        .help(format!("run `judge verify {}`", problem.id))
    }

    /// Tries mutants until the `deadline` for the number of survivors so far.
    pub fn measure(
        &self,
        deadline: &(dyn Fn(usize) -> Instant + Sync),
        done: &(dyn Fn(&str) + Sync),
    ) -> Result<Measurement> {
        let families = &self.population.families;
        let turns = Mutex::new(Vec::from_iter(families.iter().map(|family| Turn {
            mutants: family.mutants.len(),
            ..Turn::default()
        })));
        let turns = || turns.lock().unwrap_or_else(PoisonError::into_inner);
        let survivors = AtomicUsize::new(0);
        let has_time = || Instant::now() < deadline(survivors.load(Relaxed));
        let engine = families[0].engine;
        let work = |runner: &mut Runner, thread: usize| -> Result<Vec<(Member, Fate)>> {
            let mut fates = Vec::new();
            let take = || take_turn(&mut turns(), has_time(), thread == 1);
            while let Some(member) = take() {
                let start = Instant::now();
                let may_go_on = || member.mutant == 0 || has_time();
                if let Some(fate) = self.fate(runner, member, &may_go_on)? {
                    survivors.fetch_add(usize::from(fate == Fate::Passed), Relaxed);
                    fates.push((member, fate));
                }
                let times = self
                    .direct
                    .iter()
                    .filter_map(|(_, it)| it.time_of(member.family));
                let mut turns = turns();
                turns[member.family].spent += start.elapsed();
                turns[member.family].shortest_run = times.min().unwrap_or_default();
                done(&families[member.family].submission.label);
            }
            Ok(fates)
        };
        let mut measurement = Measurement {
            caught: vec![0; families.len()],
            untried: families.iter().map(|it| it.mutants.len()).sum(),
            ..Measurement::default()
        };
        for fates in in_parallel(engine, 0..engine.jobs(), work) {
            for (member, fate) in fates? {
                measurement.untried -= 1;
                match fate {
                    Fate::Killed | Fate::Stopped => measurement.caught[member.family] += 1,
                    Fate::Passed => measurement.survivors.push(member),
                    Fate::Unbuilt | Fate::Void => {}
                }
            }
        }
        measurement.survivors.sort();
        Ok(measurement)
    }

    /// `None` if the time ran out before its last case.
    fn fate(
        &self,
        runner: &mut Runner,
        member: Member,
        may_go_on: &dyn Fn() -> bool,
    ) -> Result<Option<Fate>> {
        let mut cases: Vec<_> = self.direct.iter().collect();
        cases.sort_by_cached_key(|(_, case)| case.price(member.family));
        for (saved, case) in cases {
            if !may_go_on() {
                return Ok(None);
            }
            match self.population.fate(runner, member, case)? {
                Fate::Passed => {}
                Fate::Void => return Err(self.not_accepted(member.family, &saved.name)),
                fate => return Ok(Some(fate)),
            }
        }
        self.fate_on_other_cases(member).map(Some)
    }

    fn fate_on_other_cases(&self, member: Member) -> Result<Fate> {
        let family = &self.population.families[member.family];
        if self.others.is_empty() {
            return Ok(family
                .built(member.mutant)?
                .map_or(Fate::Unbuilt, |_| Fate::Passed));
        }
        let Some(judgement) = family.judge(
            member.mutant,
            &self.hurried,
            Some(self.others.clone()),
            QUICKLY,
        )?
        else {
            return Ok(Fate::Unbuilt);
        };
        match judgement.verdict {
            Verdict::JudgeError => Err(Error::machine(judgement.message)),
            Verdict::Accepted => Ok(Fate::Passed),
            Verdict::CompileError => Ok(Fate::Unbuilt),
            _ => Ok(Fate::Killed),
        }
    }
}
