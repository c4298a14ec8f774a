//! Reads what a checking build prints on standard error.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::language::sources::{SourceLine, Sources};
use crate::model::Defect;

/// A trace with fewer frames has overflowed the stack with one large variable.
const FRAMES_OF_RECURSION: usize = 50;
const MOST_SIGHTINGS: usize = 64;
/// AddressSanitizer fills new memory with this byte.
const UNWRITTEN: &str = "0xbebebebe";

/// All that one run of a checking build has shown, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckReport {
    pub sightings: Vec<Sighting>,
    /// It was stopped at a limit, so there may be more.
    pub is_cut_short: bool,
}

/// A defect, or a place from which the program ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub defect: Option<Defect>,
    /// The innermost line in the student's own source.
    pub line: Option<SourceLine>,
    event: Event,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Event {
    /// The program went on.
    Remark,
    Death,
    /// A call of `exit` with a status other than 0, or the last exception that was thrown.
    Departure,
}

impl CheckReport {
    /// `None` if the checks never began, or broke down.
    pub fn read(stderr: &str, sources: &Sources) -> Option<Self> {
        if !stderr.contains("judge-check start\n") || stderr.contains("\njudge-check failed\n") {
            return None;
        }
        static HEADING: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"ERROR: AddressSanitizer: |: runtime error: |(?m:^judge-check )";
            Regex::new(pattern).expect("it is valid")
        });
        let headings: Vec<_> = HEADING.find_iter(stderr).take(MOST_SIGHTINGS).collect();
        let sightings = headings.iter().enumerate().filter_map(|(index, heading)| {
            let end = headings
                .get(index + 1)
                .map_or(stderr.len(), |it| it.start());
            let (before, text) = (&stderr[..heading.start()], &stderr[heading.end()..end]);
            let (defect, event) = match heading.as_str() {
                "judge-check " => of_support(text)?,
                ": runtime error: " => of_undefined_behaviour(text),
                _ => of_address(text, before)?,
            };
            let line = own_line(text, defect, sources);
            Some(Sighting {
                defect,
                line,
                event,
            })
        });
        Some(Self {
            sightings: sightings.collect(),
            is_cut_short: false,
        })
    }

    /// The first defect that `is_wanted`; one in the student's own source before any other.
    pub fn first(&self, is_wanted: impl Fn(Defect) -> bool) -> Option<&Sighting> {
        let wanted = self.sightings.iter();
        wanted
            .filter(|it| it.defect.is_some_and(&is_wanted))
            .min_by_key(|it| it.line.is_none())
    }

    /// Where and why the plain build is likely to have crashed. Its memory is laid out otherwise,
    /// so it may have died of what this one outlived.
    pub fn crash(&self) -> Option<&Sighting> {
        let placed = || self.sightings.iter().filter(|it| it.line.is_some());
        let causes = || placed().filter(|it| it.defect.is_some_and(Defect::can_crash));
        match placed().find(|it| it.event == Event::Death) {
            // The first remark on that line is the most exact.
            Some(death) => causes().find(|it| it.line == death.line).or(Some(death)),
            None => causes()
                .next()
                .or_else(|| placed().find(|it| it.event == Event::Departure)),
        }
    }
}

fn of_support(text: &str) -> Option<(Option<Defect>, Event)> {
    let words: Vec<&str> = text.lines().next()?.split(' ').collect();
    match words[..] {
        ["leak", blocks, bytes] => {
            let (blocks, bytes) = (blocks.parse().ok()?, bytes.parse().ok()?);
            Some((Some(Defect::Leak { blocks, bytes }), Event::Remark))
        }
        ["exit" | "throw"] => Some((None, Event::Departure)),
        _ => None,
    }
}

fn of_undefined_behaviour(text: &str) -> (Option<Defect>, Event) {
    let words = text.lines().next().unwrap_or_default();
    let says = |signs: &[&str]| signs.iter().any(|sign| words.contains(sign));
    let defect = if let Some(index) = number(words, r"^index (-?\d+) out of bounds") {
        let length = number(words, r"\[(\d*|\*)\]");
        Defect::Index { index, length }
    } else if says(&[UNWRITTEN, "not a valid value for type"]) {
        Defect::Uninitialised
    } else if says(&["null pointer"]) {
        Defect::NullPointer
    } else if says(&["insufficient space"]) {
        Defect::Overrun {
            is_write: words.starts_with("store"),
            bytes: None,
        }
    } else if says(&["misaligned"]) {
        Defect::BadPointer
    } else if says(&["division by zero"]) {
        Defect::DivisionByZero
    } else if says(&["overflow", "cannot be represented", "outside the range"]) {
        Defect::Overflow
    } else if says(&["shift"]) {
        Defect::Shift
    } else if says(&["without returning a value"]) {
        return (Some(Defect::MissingReturn), Event::Death);
    } else {
        Defect::OtherUndefined
    };
    (Some(defect), Event::Remark)
}

/// `None` for a report that is about the sanitizer's own limits.
fn of_address(text: &str, before: &str) -> Option<(Option<Defect>, Event)> {
    let kind = text.split([' ', ':', '\n']).next()?;
    let death = |defect| Some((defect, Event::Death));
    let defect = match kind {
        "SEGV" | "BUS" if text.contains("zero page") => return death(Some(Defect::NullPointer)),
        "SEGV" | "BUS" => return death(Some(Defect::BadPointer)),
        "FPE" => return death(Some(Defect::DivisionByZero)),
        "ABRT" | "ILL" => return death(failed_precondition(before)),
        "stack-overflow" => {
            return death(Some(match frames(text).count() {
                FRAMES_OF_RECURSION.. => Defect::EndlessRecursion,
                _ => Defect::LargeVariable,
            }));
        }
        "heap-use-after-free" => Defect::UseAfterFree,
        "stack-use-after-return" | "stack-use-after-scope" => Defect::EndedVariable,
        "attempting" if text.starts_with("attempting double-free") => Defect::DoubleFree,
        "attempting" => Defect::BadFree,
        "alloc-dealloc-mismatch" | "new-delete-type-mismatch" => Defect::WrongDelete,
        "negative-size-param" | "unknown-crash" => Defect::BadPointer,
        _ if kind.ends_with("param-overlap") => Defect::Overlap,
        _ if kind.ends_with("overflow") || kind.ends_with("underflow") => Defect::Overrun {
            is_write: text.contains("\nWRITE of size"),
            bytes: size_of_array(text),
        },
        _ => return None,
    };
    Some((Some(defect), Event::Remark))
}

/// The C++ library says which of its checks has failed, just before it aborts.
fn failed_precondition(before: &str) -> Option<Defect> {
    let mut last_lines = before.lines().rev().take(4);
    let assertion =
        last_lines.find(|line| line.contains("/c++/") && line.contains("Assertion '"))?;
    let (_, condition) = assertion.rsplit_once("Assertion '")?;
    Some(match condition {
        _ if condition.contains("empty()") => Defect::EmptyContainer,
        _ if condition.contains("size()") || condition.contains("_Nm") => Defect::OutsideContainer,
        _ if condition.contains("nullptr") || condition.contains("pointer()") => {
            Defect::NullPointer
        }
        _ => Defect::OtherUndefined,
    })
}

fn size_of_array(text: &str) -> Option<u64> {
    let on_stack = || {
        let variable = text.lines().find(|it| it.contains("<== Memory access"))?;
        number::<u64>(variable, r", (\d+)\)")?.checked_sub(number(variable, r"\[(\d+),")?)
    };
    // A place between two global variables is described by both.
    let of_global = || number(text, r"(?:right of|after) global variable .* of size (\d+)");
    number(text, r" (\d+)-byte region")
        .or_else(of_global)
        .or_else(on_stack)
}

fn number<T: std::str::FromStr>(text: &str, pattern: &str) -> Option<T> {
    let found = Regex::new(pattern).expect("it is valid").captures(text)?;
    found[1].parse().ok()
}

/// Each frame's path and line, innermost first. Traces of where a block was freed or allocated
/// follow that of the mistake.
fn frames(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.lines().filter_map(|line| {
        let (number, path) = line.strip_prefix("judge-frame ")?.split_once(' ')?;
        Some((path, number.parse().ok()?))
    })
}

fn own_line(text: &str, defect: Option<Defect>, sources: &Sources) -> Option<SourceLine> {
    let mut own = frames(text).filter_map(|(path, line)| sources.own_line_at(path, line));
    if defect != Some(Defect::EndlessRecursion) {
        return own.next();
    }
    // The stack ran out wherever it happened to, but the call that repeats is the mistake.
    let own: Vec<SourceLine> = own.collect();
    let repeats = |line: &&SourceLine| own.iter().filter(|other| other == line).count();
    own.iter().rev().max_by_key(repeats).cloned()
}
