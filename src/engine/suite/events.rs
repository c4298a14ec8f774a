//! Reads what a suite's runner reports while it runs.
//!
//! Each line starts with a secret that the runner was given, so that no text which a submission
//! prints can pass for a result.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

/// How a test ended, by its framework's account. The later is the worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Passed,
    Failed,
    /// It met an exception that it did not expect.
    Error,
}

/// All that was reported of one test, which may have several instances.
#[derive(Clone, Debug, Default)]
pub struct TestReport {
    pub status: Status,
    /// The share of its points that the test gave by itself.
    pub credit: Option<f64>,
    /// The first line is a summary.
    pub message: String,
    /// For each instance, the laps in which it ran.
    pub laps: Vec<Range<usize>>,
}

/// The events of one run so far. Tests go by their positions in the harness.
#[derive(Debug)]
pub struct Events {
    pub secret: String,
    pub ended: BTreeMap<usize, TestReport>,
    /// The tests that have started and not ended, each with its lap. The innermost is last.
    pub running: Vec<(usize, usize)>,
    /// The tests that the framework found and the judge did not.
    pub strays: BTreeSet<String>,
    pub is_done: bool,
    /// How many laps have begun.
    pub laps: usize,
    unread: Vec<u8>,
}

impl Events {
    pub fn new() -> Self {
        let secret = format!("{:016x}", RandomState::new().hash_one(()));
        Self {
            secret,
            ended: BTreeMap::new(),
            running: Vec::new(),
            strays: BTreeSet::new(),
            is_done: false,
            laps: 0,
            unread: Vec::new(),
        }
    }

    /// Takes the next piece of the runner's output. Returns whether a test starts or ends in it, and
    /// with that a lap.
    pub fn read(&mut self, piece: &[u8]) -> bool {
        self.unread.extend_from_slice(piece);
        let Some(last) = memchr::memrchr(b'\n', piece) else {
            return false;
        };
        let whole: Vec<u8> = self
            .unread
            .drain(..self.unread.len() - piece.len() + last)
            .collect();
        let mut begins_lap = false;
        for line in String::from_utf8_lossy(&whole).lines() {
            if let Some(event) = line.strip_prefix(&self.secret) {
                begins_lap |= self.take(event.trim_start()).is_some();
            }
        }
        self.laps += usize::from(begins_lap);
        begins_lap
    }

    /// `Some` if it is the start or the end of a test.
    fn take(&mut self, event: &str) -> Option<()> {
        let (kind, rest) = event.split_once(' ').unwrap_or((event, ""));
        match kind {
            "start" => self.running.push((rest.parse().ok()?, self.laps)),
            "end" => self.end(rest)?,
            "stray" => self
                .strays
                .insert(rest.to_owned())
                .then_some(())
                .and(None)?,
            _ => {
                self.is_done |= kind == "done";
                return None;
            }
        }
        Some(())
    }

    fn end(&mut self, words: &str) -> Option<()> {
        let mut words = words.split(' ');
        let test: usize = words.next()?.parse().ok()?;
        let status = match words.next()? {
            "pass" => Status::Passed,
            "fail" => Status::Failed,
            _ => Status::Error,
        };
        let credit = words
            .next()?
            .parse()
            .ok()
            .filter(|credit: &f64| credit.is_finite());
        let digits = words.next().unwrap_or_default();
        let bytes = (0..digits.len() / 2)
            .filter_map(|at| u8::from_str_radix(digits.get(2 * at..2 * at + 2)?, 16).ok());
        let report = self.ended.entry(test).or_default();
        if report.status == Status::Passed {
            let message = String::from_utf8_lossy(&Vec::from_iter(bytes))
                .trim_end()
                .to_owned();
            (report.status, report.credit, report.message) = (status, credit, message);
        }
        if let Some(place) = self
            .running
            .iter()
            .rposition(|(running, _)| *running == test)
        {
            report.laps.push(self.running.remove(place).1..self.laps);
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn only_lines_with_the_secret_count_however_they_are_cut(size in 1usize..90, noise in "[ -~가\n]{0,60}") {
            let mut events = Events::new();
            let own = ["start 0", "end 0 pass - ", "start 1", "end 1 fail - 6e6f", "start 1", "end 1 pass - ", "start 2"];
            let text: String = own.iter().map(|line| format!("{noise}\nend 2 pass - \n done\n{} {line}\n", events.secret)).collect();
            text.as_bytes().chunks(size).for_each(|piece| _ = events.read(piece));
            let ended: Vec<_> = events.ended.iter().map(|(test, it)| (*test, it.status, &*it.message)).collect();
            prop_assert_eq!(ended, [(0, Status::Passed, ""), (1, Status::Failed, "no")]);
            prop_assert_eq!(events.running.iter().map(|it| it.0).collect::<Vec<_>>(), [2]);
            prop_assert!(!events.is_done);
        }
    }
}
