//! The first step of `strengthen`: which mutants do today's cases catch?

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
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
    next: usize,
    spent: Duration,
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

    /// Tries mutants until the `deadline` for the number of survivors so far. The families share the
    /// time evenly, so a slow language has fewer of its mutants tried.
    pub fn measure(
        &self,
        deadline: &(dyn Fn(usize) -> Instant + Sync),
        done: &(dyn Fn(&str) + Sync),
    ) -> Result<Measurement> {
        let families = &self.population.families;
        let turns = Mutex::new(vec![Turn::default(); families.len()]);
        let survivors = AtomicUsize::new(0);
        let take_turn = |last: Option<(usize, Duration)>| {
            let mut turns = turns.lock().ok()?;
            if let Some((family, spent)) = last {
                turns[family].spent += spent;
            }
            // However short the time, each family gets to show one mutant.
            let has_time = Instant::now() < deadline(survivors.load(Relaxed));
            let is_open = |&it: &usize| {
                turns[it].next < families[it].mutants.len() && (has_time || turns[it].next == 0)
            };
            let family = (0..families.len())
                .filter(is_open)
                .min_by_key(|&it| (turns[it].spent, turns[it].next))?;
            turns[family].next += 1;
            Some(Member {
                family,
                mutant: turns[family].next - 1,
            })
        };
        let engine = families[0].engine;
        let work = |runner: &mut Runner, _| -> Result<Vec<(Member, Fate)>> {
            let (mut fates, mut last) = (Vec::new(), None);
            while let Some(member) = take_turn(last) {
                let start = Instant::now();
                let fate = self.fate(runner, member)?;
                survivors.fetch_add(usize::from(fate == Fate::Passed), Relaxed);
                fates.push((member, fate));
                last = Some((member.family, start.elapsed()));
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

    fn fate(&self, runner: &mut Runner, member: Member) -> Result<Fate> {
        let family = &self.population.families[member.family];
        let mut cases: Vec<_> = self.direct.iter().collect();
        cases.sort_by_cached_key(|(_, case)| case.price(member.family));
        for (saved, case) in cases {
            match self.population.fate(runner, member, case)? {
                Fate::Passed => {}
                Fate::Void => return Err(self.not_accepted(member.family, &saved.name)),
                fate => return Ok(fate),
            }
        }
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
