//! Measures a problem's cases against the mutants of its right programs, and finds those it lacks.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::examples::Examples;
use super::expose::{Hunt, expose};
use super::family::{Change, Family};
use super::literals::telling_values;
use super::measure::Gauge;
use super::propose::{self, BoundedGroup, NewCase};
use super::trials::{Member, Population, Referee};
use crate::engine::Content;
use crate::language::mutation::{Aim, Edit};
use crate::language::{SourceFile, Submission};
use crate::model::{Error, Result};
use crate::search::inputs::InputTools;

/// Measuring may take this share of the time. Each survivor takes some of that for its search, down
/// to the least.
const MOST_FOR_MEASURING: f64 = 0.85;
const FOR_A_SURVIVOR: f64 = 0.02;
const LEAST_FOR_MEASURING: f64 = 0.45;
/// The share that is kept for saving.
const FOR_SAVING: f64 = 0.08;
/// The shares of what is left by which searching, confirming, choosing and shrinking must each end.
const MILESTONES: [f64; 4] = [0.62, 0.72, 0.82, 0.97];
/// A guess, by which the accelerators are chosen.
const RUNS_OF_A_MUTANT: usize = 3;

/// What to measure against, and for how long.
pub struct StrengthenOptions<'a> {
    pub seed: u64,
    pub time: Duration,
    /// The indices of the cases to measure.
    pub cases: Vec<usize>,
    /// The group that an input would join. `None` if it could not be stored.
    pub group_of: &'a (dyn Fn(&[u8]) -> Option<&'a str> + Sync),
    pub bounded_groups: Vec<BoundedGroup<'a>>,
    /// Is told of each step that is done.
    pub done: &'a (dyn Fn(&str) + Sync),
}

/// How strong a problem's cases are, and what would make them stronger.
#[derive(Default)]
pub struct Strength {
    /// Each right program's name, and how many of its mutants today's cases catch.
    pub caught: Vec<(String, usize)>,
    pub survivors: Vec<Survivor>,
    /// The mutants that there was no time for. They are in no other count.
    pub untried: usize,
    /// How many of the untried pass every case, and lacked only the time for a search.
    pub unsearched: usize,
    pub cases: Vec<NewCase>,
    /// Whether inputs could be made up at all.
    pub has_searched: bool,
    pub warnings: Vec<String>,
}

impl Strength {
    pub fn has_exposed(&self) -> bool {
        self.survivors.iter().any(|it| it.exposed_by.is_some())
    }
}

/// A mutant that passes every case.
pub struct Survivor {
    pub solution: String,
    pub change: Change,
    /// The index of the new case that it fails.
    pub exposed_by: Option<usize>,
    /// How many generated inputs it has passed.
    pub passed: usize,
}

pub fn strengthen(
    inputs: &InputTools,
    solutions: Vec<Submission>,
    options: &StrengthenOptions,
) -> Result<Strength> {
    let start = Instant::now();
    let at_share = |share: f64| start + options.time.mul_f64(share);
    let mut strength = Strength {
        has_searched: Examples::can_be_made(inputs),
        ..Strength::default()
    };
    let population = populate(inputs, solutions, options.seed, &mut strength.warnings)?;
    let gauge = Gauge::new(&population, &options.cases)?;
    let for_a_survivor = if strength.has_searched {
        FOR_A_SURVIVOR
    } else {
        0.0
    };
    let measure_by = |survivors: usize| {
        let share = MOST_FOR_MEASURING - for_a_survivor * survivors as f64;
        at_share(share.max(LEAST_FOR_MEASURING))
    };
    let measured = gauge.measure(&measure_by, options.done)?;
    let (now, end) = (Instant::now(), at_share(1.0 - FOR_SAVING));
    let left = end.saturating_duration_since(now);
    let [search_by, confirm_by, choose_by, shrink_by] =
        MILESTONES.map(|share| now + left.mul_f64(share));
    let name = |family: usize| population.families[family].submission.label.clone();
    strength.caught = (0..population.families.len())
        .map(name)
        .zip(measured.caught)
        .collect();
    strength.untried = measured.untried;

    let is_wanted = |input: &[u8]| (options.group_of)(input).is_some();
    let examples = Examples::new(inputs, options.seed, &is_wanted)
        .favouring(&telling_values(&population, &measured.survivors));
    let search_by = if strength.has_searched {
        search_by
    } else {
        start
    };
    if inputs.spec.is_some() {
        propose::prepare_bounds(&population, &examples, search_by)?;
    }
    let mut hunts = expose(
        &population,
        &examples,
        &measured.survivors,
        [search_by, confirm_by],
        options.done,
    )?;
    // If every input was refused, more time would not help.
    if hunts.iter().any(Hunt::is_complete) && examples.made().next().is_none() {
        strength.has_searched = false;
    }
    if strength.has_searched {
        strength.unsearched = hunts.extract_if(.., |hunt| hunt.is_untried()).count();
        strength.untried += strength.unsearched;
    }
    let survivors: Vec<(Member, usize)> = hunts.iter().map(|it| (it.member, it.passed())).collect();
    let exposed: Vec<Hunt> = hunts.into_iter().filter(Hunt::is_exposed).collect();
    strength.cases = propose::for_mutants(&population, &examples, exposed, [choose_by, shrink_by])?;
    if strength.has_searched {
        let deadline = at_share(1.0 - FOR_SAVING / 2.0);
        reach_bounds(&examples, options, &mut strength.cases, deadline)?;
    }
    for (member, passed) in survivors {
        strength.survivors.push(Survivor {
            solution: name(member.family),
            change: population.families[member.family].change(member.mutant),
            exposed_by: strength
                .cases
                .iter()
                .position(|it| it.exposes.contains(&member)),
            passed,
        });
    }
    strength
        .survivors
        .sort_by_key(|it| (it.solution.clone(), it.change.file.clone(), it.change.line));
    let doubted: BTreeSet<usize> = examples.made().flat_map(|(_, it)| it.failed_by()).collect();
    strength.warnings.extend(doubted.into_iter().map(|family| {
        format!(
            "{} fails on a generated input; `judge stress` can show which",
            name(family)
        )
    }));
    Ok(strength)
}

/// Adds cases for the bounds that neither today's cases nor the new `cases` reach.
fn reach_bounds(
    examples: &Examples,
    options: &StrengthenOptions,
    cases: &mut Vec<NewCase>,
    deadline: Instant,
) -> Result<()> {
    let inputs = examples.inputs;
    let saved_inputs = |indices: &[usize]| -> Result<Vec<Content>> {
        let saved = indices.iter().map(|&index| &inputs.problem.cases[index]);
        saved
            .filter(|case| case.is_plain_input())
            .map(|case| Ok(inputs.engine.load_case(inputs.problem, case)?.stdin))
            .collect()
    };
    let input_of = |case: &NewCase| Content::from(case.input.clone());
    let mut taken = saved_inputs(&Vec::from_iter(0..inputs.problem.cases.len()))?;
    taken.extend(cases.iter().map(input_of));
    for group in &options.bounded_groups {
        let joins_it = |case: &&NewCase| {
            case.group.is_none() && (options.group_of)(&case.input) == Some(group.name)
        };
        let mut present = saved_inputs(&group.cases)?;
        present.extend(cases.iter().filter(joins_it).map(input_of));
        let found = propose::for_group(group, examples, &present, &taken, options.seed, deadline)?;
        taken.extend(found.iter().map(input_of));
        cases.extend(found);
    }
    if let Some(spec) = &inputs.spec {
        let mut present = saved_inputs(&options.cases)?;
        present.extend(cases.iter().map(input_of));
        cases.extend(propose::for_bounds(spec, examples, &present, &taken)?);
    }
    Ok(())
}

fn populate<'a>(
    inputs: &InputTools<'a>,
    solutions: Vec<Submission>,
    seed: u64,
    warnings: &mut Vec<String>,
) -> Result<Population<'a>> {
    let (engine, problem) = (inputs.engine, inputs.problem);
    // If time runs out, those that were tried are a fair sample.
    let by_chance = |source: &SourceFile, edit: &Edit| {
        let words = format!(
            "{seed} {} {:?} {}",
            source.name, edit.range, edit.replacement
        );
        *blake3::hash(words.as_bytes()).as_bytes()
    };
    let mut families = Vec::new();
    for solution in solutions {
        let name = solution.label.clone();
        let program = engine
            .build(problem, &solution)
            .map_err(|failure| failure.of(name.as_ref()))?;
        let family = Family::new(engine, solution, program, Aim::Break, by_chance);
        match family.mutants.is_empty() {
            true => warnings.push(format!("the judge can make no mutant of {name}")),
            false => families.push(family),
        }
    }
    if families.is_empty() {
        let message = format!(
            "the problem `{}` has no solution to make mutants of",
            problem.id
        );
        let help = "put a right program in C, C++, Java or Python in solutions/accepted/";
        return Err(Error::input(message).at(&problem.folder).help(help));
    }
    let workloads = families
        .iter()
        .map(|family| family.workload(RUNS_OF_A_MUTANT));
    engine.expect_edits(&Vec::from_iter(workloads));
    let referee = Referee::new(problem);
    Ok(Population { referee, families })
}
