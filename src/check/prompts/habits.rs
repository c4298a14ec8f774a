//! How a program prompts over several cases.
//!
//! In one run, `Invalid score!` before an ask looks just like `Enter the next score`. But a message
//! comes and goes with the values that are typed, and a prompt does not.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::dialogue::Dialogue;
use super::line::{is_finished, is_label, is_lone_word, lines_upward, shape};

/// So many lines before each ask are looked at.
const DEEPEST: usize = 16;
/// Fewer cases could agree by chance on where a message stands.
const FEWEST_WITNESSES: usize = 2;
/// A count of rounds starts no higher. It is 2 if the first round has a prompt of its own.
const HIGHEST_START: u64 = 2;

/// One line that was printed before an ask.
struct Sighting<'a> {
    run: usize,
    ask: usize,
    text: &'a [u8],
    above: Option<&'a [u8]>,
}

/// What a program printed before its asks. The first run is the one that is being judged.
pub struct Habits<'a> {
    runs: Vec<&'a Dialogue>,
    /// By the line's shape.
    sightings: HashMap<Vec<u8>, Vec<Sighting<'a>>>,
    /// Each ask has a line before it that can be a prompt.
    pub always_prompts: bool,
    /// Each ask has such a line, and an unfinished one below it.
    pub always_prompts_in_two_lines: bool,
}

impl<'a> Habits<'a> {
    pub fn of(runs: Vec<&'a Dialogue>, can_be_prompt: impl Fn(&[u8]) -> bool) -> Self {
        let mut sightings: HashMap<_, Vec<_>> = HashMap::new();
        let (mut last_lines, mut lines_above) = (HashSet::new(), HashSet::new());
        for (run, dialogue) in runs.iter().enumerate() {
            for ask in 0..dialogue.asks.len() {
                let lines = Vec::from_iter(lines_upward(dialogue.before(ask)).take(DEEPEST));
                for (depth, line) in lines.iter().enumerate() {
                    sightings.entry(shape(line)).or_default().push(Sighting {
                        run,
                        ask,
                        text: line.trim_ascii(),
                        above: lines.get(depth + 1).map(|above| above.trim_ascii()),
                    });
                }
                if !dialogue.finds_no_input(ask) {
                    let is_unfinished = lines.first().is_some_and(|last| !is_finished(last));
                    last_lines.extend((ask > 0).then(|| lines.first().copied()));
                    lines_above.insert(lines.get(1).copied().filter(|_| is_unfinished));
                }
            }
        }
        let steady: HashSet<&Vec<u8>> = sightings
            .iter()
            .filter(|(shape, sightings)| is_label(shape) || only_count_rounds(sightings))
            .map(|(shape, _)| shape)
            .collect();
        let is_prompt = |line: Option<&[u8]>| {
            line.is_some_and(|line| can_be_prompt(line) && steady.contains(&shape(line)))
        };
        Self {
            runs,
            always_prompts: last_lines.into_iter().all(is_prompt),
            always_prompts_in_two_lines: lines_above.into_iter().all(is_prompt),
            sightings,
        }
    }

    fn sightings_of(&self, line: &[u8]) -> &[Sighting<'a>] {
        self.sightings.get(&shape(line)).map_or(&[], Vec::as_slice)
    }

    /// Whether the line stands once in each run, at the same ask from the start or from the end.
    pub fn has_fixed_place(&self, line: &[u8], ask: usize) -> bool {
        let sightings = self.sightings_of(line);
        let from_end = |run: usize, ask: usize| self.runs[run].asks.len() - ask;
        let is_once_a_run = sightings.windows(2).all(|it| it[0].run != it[1].run);
        let typed = |it: &Sighting| self.runs[it.run].typed_before(it.ask);
        if !is_once_a_run
            || BTreeSet::from_iter(sightings.iter().map(typed)).len() <= FEWEST_WITNESSES
        {
            return false;
        }
        let long_enough = |ask: usize| self.runs.iter().filter(|it| it.asks.len() > ask).count();
        let keeps_start = sightings.iter().all(|it| it.ask == ask);
        let keeps_end = sightings
            .iter()
            .all(|it| from_end(it.run, it.ask) == from_end(0, ask));
        (keeps_start && sightings.len() == long_enough(ask))
            || (keeps_end && sightings.len() >= long_enough(1))
    }

    /// Whether the line has the same numbers wherever it stands.
    pub fn never_varies(&self, line: &[u8]) -> bool {
        let sightings = self.sightings_of(line);
        sightings.iter().all(|it| it.text == line.trim_ascii())
    }

    /// Whether `line` stands above `prompt` every time, and often enough to be a part of it.
    pub fn always_precedes(&self, line: &[u8], prompt: &[u8]) -> bool {
        let sightings = self.sightings_of(prompt);
        sightings.len() > FEWEST_WITNESSES
            && sightings.iter().any(|it| it.run != 0)
            && sightings
                .iter()
                .all(|it| it.above == Some(line.trim_ascii()))
    }

    /// Whether nothing speaks against a line that stands where the program always prompts.
    pub fn is_plausible(&self, line: &[u8]) -> bool {
        let sightings = self.sightings_of(line);
        let precedes_input = |it: &Sighting| !self.runs[it.run].finds_no_input(it.ask);
        // After all the input, a whole line is more likely the end of the answer.
        (!is_finished(line) || sightings.iter().any(precedes_input))
            && (!is_lone_word(line) || sightings.iter().any(|it| it.run != 0))
            && (is_label(line) || only_count_rounds(sightings))
    }
}

/// Whether each number that changes within a run counts up, and so does not come from the input.
fn only_count_rounds(sightings: &[Sighting]) -> bool {
    let numbers = |sighting: &Sighting| -> Vec<u64> {
        let digits = sighting.text.split(|byte| !byte.is_ascii_digit());
        digits
            .filter(|digits| !digits.is_empty())
            .map(|digits| String::from_utf8_lossy(digits).parse().unwrap_or(u64::MAX))
            .collect()
    };
    let runs: Vec<Vec<Vec<u64>>> = sightings
        .chunk_by(|a, b| a.run == b.run)
        .map(|run| run.iter().map(numbers).collect())
        .collect();
    let places = runs.first().map_or(0, |run| run[0].len());
    (0..places).all(|place| {
        let is_constant = |run: &Vec<Vec<u64>>| run.iter().all(|it| it[place] == run[0][place]);
        let counts = |run: &Vec<Vec<u64>>| {
            let start = run[0][place];
            start <= HIGHEST_START
                && run.windows(2).all(|pair| {
                    let (last, next) = (pair[0][place], pair[1][place]);
                    [start, last, last.saturating_add(1)].contains(&next)
                })
        };
        runs.iter().all(is_constant) || runs.iter().all(counts)
    })
}
