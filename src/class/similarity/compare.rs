//! Compares a class's programs, a problem and a language at a time.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;

use super::background::Background;
use super::evidence::{self, Stretch};
use super::fingerprint::Fingerprint;
use super::pool::Pool;
use super::program::{Family, Program, grammar_of};
use super::scale::Scale;
use super::suspicion::Suspicion;
use super::teams::{self, Entry};
use super::{clusters, rarity, widespread};
use crate::class::results::{Lines, Region, SimilarPair};
use crate::language::normal_form;

/// Which pairs are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Suspects,
    All,
}

/// What comparing some programs has found.
pub struct Comparison {
    /// The most similar first.
    pub pairs: Vec<SimilarPair>,
    pub warnings: Vec<String>,
    /// The positions of the programs that have no source text.
    pub unread: Vec<usize>,
}

pub fn compare(programs: &[Program], background: &Background, listing: Listing) -> Comparison {
    let fingerprints = fingerprints(programs, background);
    let read = || {
        programs
            .iter()
            .zip(&fingerprints)
            .filter(|(_, it)| !it.files.is_empty())
    };
    let of_class = read().filter(|(program, _)| !program.is_from_outside());
    let problems: BTreeSet<_> = of_class
        .map(|(program, _)| program.problem.as_deref())
        .collect();
    let (mut pairs, mut warnings) = (Vec::new(), Vec::new());
    for problem in problems {
        let mut families: BTreeMap<Family, [Vec<Entry>; 2]> = BTreeMap::new();
        for (program, fingerprint) in read() {
            let (own, is_outside) = (program.problem.as_deref(), program.is_from_outside());
            let is_in_class = own == problem && !is_outside;
            // A program whose problem is not known may be a copy for any of them.
            if own == problem || own.is_none() || (is_outside && problem.is_none()) {
                let entries = families.entry(program.family()).or_default();
                entries[usize::from(!is_in_class)].push(Entry::new(program, fingerprint));
            }
        }
        let mut classes: Vec<Vec<Entry>> = Vec::new();
        for (family, [class, guests]) in families.into_iter().filter(|(_, it)| !it[0].is_empty()) {
            let mut entries = teams::join(class, &background.groups);
            let class_size = entries.len();
            entries.extend(teams::join(guests, &[]));
            let members = Vec::from_iter(entries.iter().map(|entry| entry.fingerprint));
            let provided = background.provided(problem, &family);
            let found = pairs_in(
                Pool::new(&members, class_size, &provided),
                &entries,
                listing,
                pairs.len(),
            );
            entries.truncate(class_size);
            warnings.extend(widespread::warnings(&entries, &provided, &found));
            pairs.extend(found);
            if listing == Listing::All {
                pairs.extend(unrelated(classes.iter().flatten(), &entries));
            }
            classes.push(entries);
        }
    }
    pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    number_clusters(&mut pairs);
    let positions = 0..programs.len();
    Comparison {
        pairs,
        warnings,
        unread: positions
            .filter(|&it| fingerprints[it].files.is_empty())
            .collect(),
    }
}

fn fingerprints(programs: &[Program], background: &Background) -> Vec<Fingerprint> {
    let fingerprint = |program: &Program| {
        let sources = program.sources();
        let files = Vec::from_iter(
            sources
                .iter()
                .map(|(name, text)| (text.as_str(), grammar_of(name))),
        );
        let form = normal_form::of(&files, background.extent(program.problem.as_deref()));
        Fingerprint {
            files: sources.iter().map(|&(name, _)| name.to_owned()).collect(),
            ..Fingerprint::of(&form, &program.wrong_outputs)
        }
    };
    programs.par_iter().map(fingerprint).collect()
}

/// The clusters are numbered from `first_cluster`, with gaps.
fn pairs_in(
    mut pool: Pool,
    entries: &[Entry],
    listing: Listing,
    first_cluster: usize,
) -> Vec<SimilarPair> {
    let may_pair = |a: usize, b: usize| !entries[a].is_partner_of(&entries[b]);
    let independent = rarity::weigh(&mut pool);
    let scale = Scale::of(&pool, &independent);
    let suspicion = Suspicion::new(&pool, &independent, may_pair);
    let clusters = clusters::of(suspicion.pairs.iter().copied());
    let cluster_of: HashMap<usize, usize> = (clusters.iter().enumerate())
        .flat_map(|(cluster, members)| members.iter().map(move |&member| (member, cluster)))
        .collect();
    let describe = |(a, b): (usize, usize)| {
        let pair = evidence::Pair {
            pool: &pool,
            members: [a, b],
            fingerprints: [a, b].map(|it| entries[it].fingerprint),
        };
        let region = |[in_a, in_b]: [Stretch; 2]| Region {
            a: lines(in_a, &entries[a]),
            b: lines(in_b, &entries[b]),
        };
        let overlap = pool.overlap(a, b);
        let cluster = cluster_of.get(&a).copied();
        let cluster =
            cluster.filter(|&it| clusters[it].contains(&b) && suspicion.is_raised_by(overlap));
        SimilarPair {
            similarity: scale.similarity(overlap),
            suspect: cluster.is_some(),
            regions: pair.regions().into_iter().map(region).collect(),
            cluster: cluster.map(|cluster| first_cluster + cluster),
            shared: cluster
                .map(|it| pair.wording(&clusters[it]))
                .unwrap_or_default(),
            ..bare_pair(&entries[a], &entries[b])
        }
    };
    match listing {
        Listing::Suspects => suspicion.pairs.iter().copied().map(describe).collect(),
        Listing::All => {
            let all =
                (0..pool.class_size()).flat_map(|a| (a + 1..entries.len()).map(move |b| (a, b)));
            all.filter(|&(a, b)| may_pair(a, b)).map(describe).collect()
        }
    }
}

/// The pairs of programs in two languages, which have nothing in common.
fn unrelated<'a>(
    some: impl Iterator<Item = &'a Entry<'a>>,
    others: &'a [Entry],
) -> impl Iterator<Item = SimilarPair> {
    let pairs = some.flat_map(move |a| others.iter().map(move |b| (a, b)));
    pairs
        .filter(|(a, b)| !a.is_partner_of(b))
        .map(|(a, b)| match a.students <= b.students {
            true => bare_pair(a, b),
            false => bare_pair(b, a),
        })
}

fn bare_pair(a: &Entry, b: &Entry) -> SimilarPair {
    let partners = |entry: &Entry| {
        entry
            .students
            .iter()
            .skip(1)
            .map(|&id| id.to_owned())
            .collect()
    };
    SimilarPair {
        problem: a.program.problem.clone(),
        a: a.program.name().to_owned(),
        b: b.program.name().to_owned(),
        a_submission: a.program.submission.clone(),
        b_submission: b.program.submission.clone(),
        a_partners: partners(a),
        b_partners: partners(b),
        against: b.program.is_from_outside(),
        ..SimilarPair::default()
    }
}

fn lines(stretch: Stretch, entry: &Entry) -> Lines {
    Lines {
        file: entry.fingerprint.files[stretch.file].clone(),
        start: *stretch.lines.start(),
        end: *stretch.lines.end(),
    }
}

/// The cluster of the first pair becomes number 1, and so on.
fn number_clusters(pairs: &mut [SimilarPair]) {
    let mut numbers = HashMap::new();
    for cluster in pairs.iter_mut().filter_map(|pair| pair.cluster.as_mut()) {
        let next = numbers.len() + 1;
        *cluster = *numbers.entry(*cluster).or_insert(next);
    }
}
