//! The programs for one problem in one language, and how much any two of them share.

use std::collections::HashSet;
use std::ops::Range;

use super::fingerprint::Fingerprint;
use super::weight::{Overlap, Weight};
use crate::class::results::WordingKind;

/// A program is looked for among at most this many holders of each of its traits, so that the cost
/// grows only with the size of the class.
const MOST_HOLDERS: usize = 64;
/// How many classmates, and how many guests, each program is compared with in full.
const NEIGHBOURS: usize = 16;

/// A class's programs, and after them the guests, which are compared only with the class's.
pub struct Pool {
    class_size: usize,
    members: Vec<Member>,
    traits: Vec<Trait>,
    /// The members that have each trait, in turn.
    holders: Vec<u32>,
}

#[derive(Default)]
struct Member {
    /// In rising order, each with its position in the fingerprint's list.
    structure: Vec<(u32, u32)>,
    wording: Vec<(u32, u32)>,
    size: Weight,
}

struct Trait {
    holders: Range<u32>,
    /// `None` for a trait of the structure.
    kind: Option<WordingKind>,
    is_provided: bool,
    weight: Weight,
}

/// One trait that two programs have.
pub struct Shared<'p> {
    /// Its position in the list of each one's fingerprint.
    pub positions: [usize; 2],
    pub weight: Weight,
    /// All the members that have it.
    pub holders: &'p [u32],
}

impl Pool {
    /// The first `class_size` of the `programs` are the class's. No trait has a weight yet.
    pub fn new(programs: &[&Fingerprint], class_size: usize, provided: &HashSet<u64>) -> Self {
        let mut holdings = Vec::new();
        for (member, program) in (0u32..).zip(programs) {
            let hashes = (0u32..).zip(program.hashes());
            holdings.extend(hashes.map(|(position, hash)| (hash, member, position)));
        }
        holdings.sort_unstable();

        let mut members = Vec::from_iter(programs.iter().map(|_| Member::default()));
        let (mut traits, mut start) = (Vec::new(), 0);
        for run in holdings.chunk_by(|a, b| a.0 == b.0) {
            let (id, end) = (traits.len() as u32, start + run.len() as u32);
            let mut kind = None;
            for &(_, index, position) in run {
                let (program, member) = (programs[index as usize], &mut members[index as usize]);
                match position.checked_sub(program.structure.len() as u32) {
                    None => member.structure.push((id, position)),
                    Some(position) => {
                        member.wording.push((id, position));
                        kind = Some(program.wording[position as usize].kind);
                    }
                }
            }
            traits.push(Trait {
                holders: start..end,
                kind,
                is_provided: provided.contains(&run[0].0),
                weight: Weight::default(),
            });
            start = end;
        }
        Self {
            class_size,
            members,
            traits,
            holders: holdings.iter().map(|&(_, member, _)| member).collect(),
        }
    }

    /// Gives each trait that was not provided a weight, by its kind of wording and by its holders.
    pub fn weigh(&mut self, weight_of: impl Fn(Option<WordingKind>, &[u32]) -> Weight) {
        for id in 0..self.traits.len() {
            let held = &self.traits[id];
            if !held.is_provided {
                self.traits[id].weight = weight_of(held.kind, self.holders_of(held));
            }
        }
        for member in &mut self.members {
            let held = member.structure.iter().chain(&member.wording);
            member.size = held.map(|&(id, _)| self.traits[id as usize].weight).sum();
        }
    }

    /// The weight of each member's traits.
    pub fn sizes(&self) -> impl Iterator<Item = Weight> {
        self.members.iter().map(|member| member.size)
    }

    pub fn class_size(&self) -> usize {
        self.class_size
    }

    fn holders_of(&self, held: &Trait) -> &[u32] {
        &self.holders[held.holders.start as usize..held.holders.end as usize]
    }

    /// For each of the class's programs, the members that share most with it.
    pub fn neighbours(&self) -> impl Iterator<Item = Vec<usize>> {
        let mut shared = vec![0.0f32; self.members.len()];
        (0..self.class_size).map(move |own| {
            let mut met = Vec::new();
            let traits = self.members[own].structure.iter();
            let traits = traits.map(|&(id, _)| &self.traits[id as usize]);
            for held in traits.filter(|it| it.weight.rare_structure > 0.0) {
                for &other in around(self.holders_of(held), own) {
                    if shared[other as usize] == 0.0 {
                        met.push(other as usize);
                    }
                    shared[other as usize] += held.weight.rare_structure;
                }
            }
            let share = |other: usize| {
                let size = self.members[own].size.beside(self.members[other].size);
                (
                    std::mem::take(&mut shared[other]) / size.rare_structure,
                    other,
                )
            };
            let mut met = Vec::from_iter(met.into_iter().map(share));
            met.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            let others = met.iter().map(|it| it.1).filter(|&other| other != own);
            let classmates = others.clone().filter(|&it| it < self.class_size);
            let guests = others.filter(|&it| it >= self.class_size);
            classmates
                .take(NEIGHBOURS)
                .chain(guests.take(NEIGHBOURS))
                .collect()
        })
    }

    pub fn overlap(&self, a: usize, b: usize) -> Overlap {
        let shared = self.shared_structure(a, b).chain(self.shared_wording(a, b));
        Overlap {
            shared: shared.map(|it| it.weight).sum(),
            size: self.members[a].size.beside(self.members[b].size),
        }
    }

    pub fn shared_structure(&self, a: usize, b: usize) -> impl Iterator<Item = Shared<'_>> {
        self.common([a, b].map(|it| &self.members[it].structure[..]))
    }

    pub fn shared_wording(&self, a: usize, b: usize) -> impl Iterator<Item = Shared<'_>> {
        self.common([a, b].map(|it| &self.members[it].wording[..]))
    }

    /// What was provided is left out.
    fn common<'p>(&'p self, lists: [&'p [(u32, u32)]; 2]) -> impl Iterator<Item = Shared<'p>> {
        let mut others = lists[1].iter().peekable();
        lists[0].iter().filter_map(move |&(id, own)| {
            while others.next_if(|other| other.0 < id).is_some() {}
            let &(_, other) = others.next_if(|other| other.0 == id)?;
            let held = Some(&self.traits[id as usize]).filter(|it| !it.is_provided)?;
            Some(Shared {
                positions: [own as usize, other as usize],
                weight: held.weight,
                holders: self.holders_of(held),
            })
        })
    }
}

fn around(holders: &[u32], member: usize) -> &[u32] {
    let own = holders.partition_point(|&it| (it as usize) < member);
    let end = (own + MOST_HOLDERS / 2)
        .max(MOST_HOLDERS)
        .min(holders.len());
    &holders[end.saturating_sub(MOST_HOLDERS)..end]
}
