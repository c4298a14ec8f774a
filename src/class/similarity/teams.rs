//! Makes one program of the copies that a team's members handed in, so that they are no pair.

use std::collections::{HashMap, HashSet};

use super::fingerprint::Fingerprint;
use super::program::Program;

/// The share of their traits that two copies of a team's work have in common.
const SAME_WORK: f64 = 0.8;

/// A program in a pool.
pub struct Entry<'a> {
    pub program: &'a Program,
    pub fingerprint: &'a Fingerprint,
    /// The program's own students, and those whose copies it stands for.
    pub students: Vec<&'a str>,
    /// Its team's position among the groups, if the problem is solved in teams.
    team: Option<usize>,
}

impl<'a> Entry<'a> {
    pub fn new(program: &'a Program, fingerprint: &'a Fingerprint) -> Self {
        Self {
            program,
            fingerprint,
            students: program.students.iter().map(String::as_str).collect(),
            team: None,
        }
    }

    pub fn is_partner_of(&self, other: &Self) -> bool {
        (self.team.is_some() && self.team == other.team)
            || self.students.iter().any(|it| other.students.contains(it))
    }

    fn is_same_work_as(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|it| &it.fingerprint.structure);
        let is_shared = |hash: u64| other.binary_search_by_key(&hash, |it| it.0).is_ok();
        let shared = own.iter().filter(|it| is_shared(it.0)).count();
        shared as f64 >= SAME_WORK * own.len().max(other.len()) as f64
    }
}

/// `groups` are those of the class lists.
pub fn join<'a>(entries: Vec<Entry<'a>>, groups: &[Vec<String>]) -> Vec<Entry<'a>> {
    // A platform gives a group one hand-in, which is graded for each member.
    let mut entries = join_by(entries, |it| {
        (!it.program.is_added_by_hand).then(|| it.program.submission.clone())
    });
    find_teams(&mut entries, groups);
    join_by(entries, |entry| entry.team)
}

/// A list's groups may be sections or tables, whose members work alone. They are teams if most of
/// them have handed in one piece of work.
fn find_teams(entries: &mut [Entry], groups: &[Vec<String>]) {
    let students = entries.iter().enumerate();
    let students =
        students.flat_map(|(position, it)| it.students.iter().map(move |&id| (id, position)));
    let positions: HashMap<&str, usize> = students.collect();
    let work = |group: &Vec<String>| {
        Vec::from_iter(group.iter().filter_map(|id| positions.get(&**id).copied()))
    };
    let groups = Vec::from_iter(groups.iter().map(work).filter(|work| work.len() > 1));
    let is_one = |work: &&Vec<usize>| {
        work.iter()
            .all(|&it| entries[it].is_same_work_as(&entries[work[0]]))
    };
    let teams = Vec::from_iter(groups.iter().filter(is_one));
    let in_teams: HashSet<usize> = teams.iter().copied().flatten().copied().collect();
    let in_groups: HashSet<usize> = groups.iter().flatten().copied().collect();
    if in_teams.len() * 2 < in_groups.len() {
        return;
    }
    // A student may be in a section too, which is larger than any team.
    let largest = teams.iter().map(|work| work.len()).max().unwrap_or(0);
    for (team, work) in groups
        .iter()
        .enumerate()
        .filter(|(_, work)| work.len() <= largest)
    {
        work.iter()
            .for_each(|&position| entries[position].team = Some(team));
    }
}

/// Joins each entry to the first that has its key, if the two are the same work.
fn join_by<'a, K: Eq + std::hash::Hash>(
    entries: Vec<Entry<'a>>,
    key: impl Fn(&Entry) -> Option<K>,
) -> Vec<Entry<'a>> {
    let (mut joined, mut firsts) = (Vec::<Entry>::new(), HashMap::new());
    for entry in entries {
        let first = key(&entry).map(|key| *firsts.entry(key).or_insert(joined.len()));
        match first.and_then(|first| joined.get_mut(first)) {
            Some(first) if first.is_same_work_as(&entry) => first.students.extend(entry.students),
            _ => joined.push(entry),
        }
    }
    joined
}
