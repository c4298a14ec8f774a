//! The small things that a program has, each as a hash.
//!
//! A trait of its structure is a piece of one statement, or a few statements that use one variable
//! in turn. No name and no order of independent statements changes it.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::RangeInclusive;

use crate::class::results::WordingKind;
use crate::language::normal_form::{NormalForm, Statement, Term, hash};

const SMALLEST_PIECE: usize = 3;
/// A table of numbers, or a line that is pasted many times, must not outweigh the program.
const MOST_REPEATS: u64 = 3;
const MOST_STATEMENTS: usize = 20_000;
const SHORTEST_WORDING: usize = 4;
const LONGEST_QUOTE: usize = 120;

/// One program, ready to be compared.
#[derive(Debug, Default)]
pub struct Fingerprint {
    /// Each with the position of its statement. They are in order of their hashes, each once.
    pub structure: Vec<(u64, u32)>,
    /// The names of its files.
    pub files: Vec<String>,
    /// The file and the lines of each statement.
    pub places: Vec<(usize, RangeInclusive<usize>)>,
    /// In order of their hashes, each once.
    pub wording: Vec<Wording>,
}

/// Something that a writer is free to choose.
#[derive(Debug)]
pub struct Wording {
    pub hash: u64,
    pub kind: WordingKind,
    pub text: Box<str>,
}

/// The hashes of one term.
#[derive(Clone, Copy)]
struct Digest {
    whole: u64,
    /// Of its top level alone, of its top two, and of its top three. Those outlast small changes.
    tops: [u64; 3],
    size: usize,
}

impl Fingerprint {
    /// Each of the `wrong_outputs` is a case's name, and the hash of what the program printed there.
    pub fn of(form: &NormalForm, wrong_outputs: &[(String, String)]) -> Self {
        let statements = &form.statements[..form.statements.len().min(MOST_STATEMENTS)];
        let mut traits = Traits::default();
        // For each variable in each function, the last two statements that have used it.
        let mut last_uses: HashMap<_, [Option<Digest>; 2]> = HashMap::new();
        for (position, statement) in (0..).zip(statements) {
            let own = traits.add_pieces(&statement.term, position);
            let mut variables = statement.term.variables();
            variables.sort_unstable();
            variables.dedup();
            for variable in variables {
                let uses = last_uses.entry((statement.function, variable)).or_default();
                if let [first, Some(second)] = *uses {
                    traits.add(("pair", second.whole, own.whole), position);
                    if let Some(first) = first {
                        traits.add([first, second, own].map(|it| it.tops[1]), position);
                    }
                }
                *uses = [uses[1], Some(own)];
            }
        }
        traits.all.sort_unstable();
        traits.all.shrink_to_fit();
        let mut wording = wording(statements, &form.comments);
        wording.extend(wrong_outputs.iter().map(|output| Wording {
            hash: hash(output),
            kind: WordingKind::Output,
            text: output.0.as_str().into(),
        }));
        wording.sort_unstable_by_key(|it| it.hash);
        Self {
            structure: traits.all,
            files: Vec::new(),
            places: statements
                .iter()
                .map(|it| (it.file, it.lines.clone()))
                .collect(),
            wording,
        }
    }

    pub fn hashes(&self) -> impl Iterator<Item = u64> {
        let structure = self.structure.iter().map(|&(hash, _)| hash);
        structure.chain(self.wording.iter().map(|it| it.hash))
    }
}

#[derive(Default)]
struct Traits {
    all: Vec<(u64, u32)>,
    repeats: HashMap<u64, u64>,
}

impl Traits {
    fn add(&mut self, what: impl Hash, statement: u32) {
        let what = hash(what);
        let repeats = self.repeats.entry(what).or_default();
        if *repeats < MOST_REPEATS {
            *repeats += 1;
            self.all.push((what.wrapping_add(*repeats), statement));
        }
    }

    fn add_pieces(&mut self, term: &Term, statement: u32) -> Digest {
        let parts = Vec::from_iter(term.parts.iter().map(|it| self.add_pieces(it, statement)));
        let over = |of_part: fn(&Digest) -> u64| {
            let join = |all: u64, own: u64| match term.is_commutative {
                true => all.wrapping_add(own),
                false => all.rotate_left(5).wrapping_mul(3).wrapping_add(own),
            };
            match parts.is_empty() {
                true => term.label,
                false => hash((term.label, parts.iter().map(of_part).fold(0, join))),
            }
        };
        let digest = Digest {
            whole: over(|it| it.whole),
            tops: [term.label, over(|it| it.tops[0]), over(|it| it.tops[1])],
            size: 1 + parts.iter().map(|it| it.size).sum::<usize>(),
        };
        if digest.size >= SMALLEST_PIECE {
            self.add(("whole", digest.whole), statement);
            self.add(("top", digest.tops[2]), statement);
        }
        digest
    }
}

fn wording(statements: &[Statement], comments: &[&str]) -> Vec<Wording> {
    let lines = comments.iter().flat_map(|comment| comment.lines());
    let lines =
        lines.map(|line| line.trim_matches(|it: char| it.is_whitespace() || "/*#".contains(it)));
    let mut all = Vec::from_iter(lines.map(|line| (WordingKind::Comment, line)));
    for statement in statements {
        statement.term.walk(&mut |term| match term.variable {
            Some(_) => all.push((WordingKind::Name, term.text)),
            None => all.push((WordingKind::String, term.text)),
        });
    }
    all.retain(|(_, text)| {
        text.chars().filter(|it| it.is_alphanumeric()).count() >= SHORTEST_WORDING
    });
    all.sort_unstable();
    all.dedup();
    let wording = |(kind, text): (WordingKind, &str)| Wording {
        hash: hash((kind, text)),
        kind,
        text: String::from_iter(text.chars().take(LONGEST_QUOTE)).into(),
    };
    all.into_iter().map(wording).collect()
}
