//! The members of a pool that some pairs join.

use std::collections::{BTreeMap, BTreeSet};

pub fn of(pairs: impl IntoIterator<Item = (usize, usize)>) -> Vec<BTreeSet<usize>> {
    let mut joined: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (a, b) in pairs {
        joined.entry(a).or_default().push(b);
        joined.entry(b).or_default().push(a);
    }
    let mut clusters = Vec::new();
    while let Some((&first, _)) = joined.first_key_value() {
        let (mut cluster, mut open) = (BTreeSet::new(), vec![first]);
        while let Some(member) = open.pop() {
            cluster.insert(member);
            open.extend(joined.remove(&member).unwrap_or_default());
        }
        clusters.push(cluster);
    }
    clusters
}
