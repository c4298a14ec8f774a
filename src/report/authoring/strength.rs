//! What `judge strengthen` prints. The field names are the JSON interface.

use std::borrow::Cow;

use console::style;
use serde::Serialize;

use super::counterexample::quoted;
use crate::authoring::addition::Addition;
use crate::model::SCHEMA;
use crate::model::text::count;
use crate::report::terminal::{Align, Table, changed_lines, indented, one_line};
use crate::search::{Change, Strength, Survivor};

/// Without `--verbose`, so many mutants are shown for each new case, and so many of the rest.
const SHOWN: [usize; 2] = [2, 10];

/// The document of `strengthen`.
#[derive(Serialize)]
pub struct StrengthDocument<'a> {
    schema: u32,
    seed: u64,
    mutants: Counts,
    cases: Vec<CaseJson<'a>>,
    survivors: Vec<SurvivorJson<'a>>,
}

#[derive(Serialize)]
struct Counts {
    total: usize,
    caught: usize,
    exposed: usize,
    alike: usize,
    untried: usize,
}

#[derive(Serialize)]
struct CaseJson<'a> {
    input: Cow<'a, str>,
    expected: Cow<'a, str>,
    exposes: usize,
    reaches: &'a [String],
    /// The case that `--save` made.
    saved: Option<&'a str>,
}

#[derive(Serialize)]
struct SurvivorJson<'a> {
    solution: &'a str,
    #[serde(flatten)]
    change: &'a Change,
    /// An index into `cases`.
    exposed_by: Option<usize>,
    inputs_passed: usize,
}

impl Counts {
    /// Those of one solution, or of all.
    fn of(strength: &Strength, solution: Option<&str>) -> Self {
        let is_meant = |name: &str| solution.is_none_or(|solution| solution == name);
        let caught = strength.caught.iter().filter(|(name, _)| is_meant(name));
        let caught = caught.map(|(_, caught)| caught).sum();
        let survivors = || {
            strength
                .survivors
                .iter()
                .filter(|it| is_meant(&it.solution))
        };
        let alike = survivors().filter(|it| it.exposed_by.is_none()).count();
        Self {
            total: caught + survivors().count(),
            caught,
            exposed: survivors().count() - alike,
            alike,
            untried: strength.untried,
        }
    }
}

fn exposed_by(strength: &Strength, case: Option<usize>) -> Vec<&Survivor> {
    strength
        .survivors
        .iter()
        .filter(|it| it.exposed_by == case)
        .collect()
}

impl<'a> StrengthDocument<'a> {
    pub fn of(seed: u64, strength: &'a Strength, saved: &'a [Addition]) -> Self {
        let cases = strength
            .cases
            .iter()
            .enumerate()
            .map(|(index, case)| CaseJson {
                input: String::from_utf8_lossy(&case.input),
                expected: String::from_utf8_lossy(&case.answer),
                exposes: exposed_by(strength, Some(index)).len(),
                reaches: &case.reaches,
                saved: saved
                    .get(index)
                    .and_then(|it| Some(&*it.case.as_ref()?.name)),
            });
        let survivors = strength.survivors.iter().map(|it| SurvivorJson {
            solution: &it.solution,
            change: &it.change,
            exposed_by: it.exposed_by,
            inputs_passed: it.passed,
        });
        Self {
            schema: SCHEMA,
            seed,
            mutants: Counts::of(strength, None),
            cases: cases.collect(),
            survivors: survivors.collect(),
        }
    }
}

pub fn strength(problem: &str, strength: &Strength, is_saved: bool, is_verbose: bool) -> String {
    let all = Counts::of(strength, None);
    let share = (100 * all.caught).checked_div(all.total);
    let mut text = format!(
        "{}: the cases catch {} of {}{}\n{}",
        style(one_line(problem)).bold(),
        all.caught,
        count(all.total, "mutant"),
        share.map_or_else(String::new, |share| format!(" ({share}%)")),
        indented(&table(strength), 2)
    );
    if all.untried > 0 {
        let untried = count(all.untried, "more mutant");
        text += &format!("  the time ran out with {untried} untried; --time gives more\n");
    }
    if strength.unsearched > 0 {
        text += &format!(
            "  the cases miss {} of those, which may well be wrong\n",
            strength.unsearched
        );
    }
    let [for_case, of_rest] = SHOWN.map(|most| if is_verbose { usize::MAX } else { most });
    for (index, case) in strength.cases.iter().enumerate() {
        let exposed = exposed_by(strength, Some(index));
        let purpose = match exposed.len() {
            0 => format!("reaches {}", one_line(&case.reaches.join(", "))),
            mutants => format!("catches {}", count(mutants, "more mutant")),
        };
        let place = case.group.as_deref().map(one_line);
        let place = place.map_or_else(String::new, |group| format!(" in {group}"));
        let body = quoted("input", &case.input) + &diffs(&exposed, for_case, true);
        let title = style(format!("new case {}", index + 1)).yellow().bold();
        text += &format!("\n{title} {purpose}{place}\n{}", indented(&body, 2));
    }
    let alike = exposed_by(strength, None);
    if !alike.is_empty() {
        let verdict = match strength.has_searched {
            true => "never differed from the reference, and may be right",
            false => "passed every case; the judge cannot make up cases for this problem",
        };
        let title = style(count(alike.len(), "mutant")).bold();
        text += &format!(
            "\n{title} {verdict}\n{}",
            indented(&diffs(&alike, of_rest, strength.has_searched), 2)
        );
    }
    if !is_saved && !strength.cases.is_empty() {
        text += &format!(
            "\n--save adds {}\n",
            count(strength.cases.len(), "new case")
        );
    }
    text
}

fn table(strength: &Strength) -> String {
    let mut table = Table::new([
        ("solution", Align::Left),
        ("caught", Align::Right),
        ("exposed", Align::Right),
        ("alike", Align::Right),
    ]);
    for (name, _) in &strength.caught {
        let Counts {
            caught,
            exposed,
            alike,
            ..
        } = Counts::of(strength, Some(name));
        let [caught, exposed, alike] = [caught, exposed, alike].map(|it| it.to_string());
        table.row([name.clone(), caught, exposed, alike]);
    }
    table.to_string()
}

fn diffs(survivors: &[&Survivor], most: usize, has_searched: bool) -> String {
    let mut text = String::new();
    for survivor in survivors.iter().take(most) {
        let Survivor {
            solution, change, ..
        } = survivor;
        let place = match solution.ends_with(&change.file) {
            true => format!("{solution}:{}", change.line),
            false => format!("{solution}/{}:{}", change.file, change.line),
        };
        text += &format!("{}: {}", one_line(&place), change.kind.describe());
        if has_searched && survivor.exposed_by.is_none() {
            text += &format!(", passed {}", count(survivor.passed, "generated input"));
        }
        text.push('\n');
        text += &indented(&changed_lines(&change.before, &change.after), 2);
    }
    if survivors.len() > most {
        text += &format!(
            "… and {} more; --verbose shows all\n",
            survivors.len() - most
        );
    }
    text
}
