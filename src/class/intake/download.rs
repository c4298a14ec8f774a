//! The downloads of one assignment, and how a new one joins those that were graded before.
//!
//! A download only ever adds. A file that was seen before keeps its place in time, so reading an
//! old download again does not undo a late hand-in.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use blake3::Hash;
use serde::{Deserialize, Serialize};

use super::delivery::{Delivery, Item, Sender};
use super::tree::Leaf;
use crate::class::results::Warning;
use crate::model::{Blame, Result, Size};
use crate::store::hash_file;

/// A larger file is not kept unless it is part of a program.
const LARGEST_LOOSE_FILE: Size = Size::mib(1);

/// What one folder or archive held when it was last read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Download {
    /// Where it lay. A download that is read from the same place again is a newer state of this
    /// one.
    pub source: String,
    /// The student whose work all of it is, if the teacher said so with `--as-student`.
    pub by_hand: Option<String>,
    /// The roster that was given with it.
    pub roster: Option<Attachment>,
    /// The platform's sheet that was given with it, to be filled.
    pub sheet: Option<Attachment>,
    pub deliveries: Vec<Delivery>,
    /// What was odd about its layout.
    pub warnings: Vec<Warning>,
}

/// A file of the teacher's that the record keeps with a download.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attachment {
    /// As the teacher wrote it, for messages.
    pub name: String,
    pub hash: Hash,
    #[serde(skip)]
    pub location: PathBuf,
}

/// Where a program stands among an assignment's downloads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// The index of its download.
    pub download: usize,
    /// The latest `Item::arrival` of its files.
    pub arrival: u32,
    pub by_hand: bool,
    /// A newer state of its download holds other work of its student.
    pub is_replaced: bool,
    /// The hash of its files' hashes.
    pub content: Option<Hash>,
}

impl Provenance {
    pub(super) fn of_files<'a>(mut self, items: impl Iterator<Item = &'a Item>) -> Self {
        let mut content = blake3::Hasher::new();
        for item in items {
            self.arrival = self.arrival.max(item.arrival);
            content.update(item.hash.as_ref().map_or(&[][..], |hash| hash.as_bytes()));
        }
        Self {
            content: Some(content.finalize()),
            ..self
        }
    }
}

impl Attachment {
    pub fn of(path: &Path) -> Result<Self> {
        Ok(Self {
            name: crate::files::name_of(path),
            hash: hash_file(path)?,
            location: path.to_owned(),
        })
    }
}

impl Download {
    /// Hashes every file, so that it can be recognised in a later download.
    pub(super) fn hashed(mut self) -> Result<Self> {
        for item in self.items_mut() {
            let Leaf::File { location, .. } = &item.leaf else {
                continue;
            };
            match hash_file(location) {
                Ok(hash) => item.hash = Some(hash),
                Err(error) if error.blame == Blame::Input => {
                    item.leaf = Leaf::Unreadable(error.message.clone())
                }
                Err(error) => return Err(error),
            }
        }
        Ok(self)
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> + Clone {
        self.deliveries.iter().flat_map(|delivery| &delivery.items)
    }

    fn items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        self.deliveries
            .iter_mut()
            .flat_map(|delivery| &mut delivery.items)
    }

    /// The name, the hash and the present location of every file that the record keeps.
    pub fn files_mut(&mut self) -> impl Iterator<Item = (&str, Hash, &mut PathBuf)> {
        let items = self
            .deliveries
            .iter_mut()
            .flat_map(|delivery| &mut delivery.items);
        let handed_in = items.filter_map(|item| match &mut item.leaf {
            Leaf::File { location, .. } => Some((item.path.as_str(), item.hash?, location)),
            _ => None,
        });
        let attached = [&mut self.roster, &mut self.sheet].into_iter().flatten();
        handed_in.chain(attached.map(|file| (file.name.as_str(), file.hash, &mut file.location)))
    }

    /// Keeps only the files whose paths are wanted. A delivery without files stays only if it had none
    /// and its sender's id `stays_empty`.
    pub fn retain(&mut self, is_wanted: impl Fn(&str) -> bool, stays_empty: impl Fn(&str) -> bool) {
        self.deliveries.retain_mut(|delivery| {
            if delivery.items.is_empty() {
                return delivery
                    .senders
                    .iter()
                    .any(|sender| stays_empty(&sender.id));
            }
            delivery.items.retain(|item| is_wanted(&item.path));
            !delivery.items.is_empty()
        });
    }

    /// Keeps only the names of some files, each with the reason why it is not graded.
    pub fn leave_unread(&mut self, is_meant: impl Fn(&str) -> bool, reason: &str) {
        for item in self
            .items_mut()
            .filter(|item| item.hash.is_some() && is_meant(&item.path))
        {
            (item.leaf, item.hash) = (Leaf::Unreadable(reason.to_owned()), None);
        }
    }

    /// Lets go of large reports and videos, of which the name is enough.
    pub fn shed_large_files(&mut self, is_needed: impl Fn(&str) -> bool) {
        for item in self.items_mut().filter(|item| !is_needed(&item.path)) {
            let is_large = |path: &Path| {
                path.metadata()
                    .is_ok_and(|file| file.len() > LARGEST_LOOSE_FILE.0)
            };
            if matches!(&item.leaf, Leaf::File { location, .. } if is_large(location)) {
                item.leaf = Leaf::Packed;
            }
        }
    }

    /// Downloads with the same place are states of one download.
    pub fn place(&self) -> (&str, Option<&str>) {
        (&self.source, self.by_hand.as_deref())
    }

    /// Whether most of its senders' work is unchanged in `others`, which makes it the same
    /// assignment's.
    pub fn is_mostly_in(&self, others: &[Self]) -> bool {
        let known: Vec<FileIndex> = others.iter().map(FileIndex::of).collect();
        let mut is_unchanged: HashMap<&[Sender], bool> = HashMap::new();
        for file @ (delivery, _) in self.files().filter(|(_, item)| item.hash.is_some()) {
            let is_known = known.iter().any(|index| index.find(file).is_some());
            *is_unchanged.entry(&delivery.senders).or_insert(true) &= is_known;
        }
        is_unchanged
            .values()
            .filter(|&&is_unchanged| is_unchanged)
            .count()
            * 2
            > is_unchanged.len()
    }

    fn files(&self) -> impl Iterator<Item = File<'_>> + Clone {
        self.deliveries
            .iter()
            .flat_map(|delivery| delivery.items.iter().map(move |item| (delivery, item)))
    }

    /// Each student or group that has a file in it.
    pub fn senders(&self) -> HashSet<&[Sender]> {
        let with_files = self
            .deliveries
            .iter()
            .filter(|delivery| !delivery.items.is_empty());
        with_files.map(|delivery| &delivery.senders[..]).collect()
    }
}

type File<'a> = (&'a Delivery, &'a Item);

/// A download's files, looked up by their content.
struct FileIndex<'a> {
    by_path: HashMap<(Option<Hash>, &'a str), File<'a>>,
    by_sender: HashMap<(Hash, &'a [Sender]), Vec<File<'a>>>,
}

impl<'a> FileIndex<'a> {
    fn of(download: &'a Download) -> Self {
        let mut index = Self {
            by_path: HashMap::new(),
            by_sender: HashMap::new(),
        };
        for (delivery, item) in download.files() {
            index
                .by_path
                .insert((item.hash, &item.path), (delivery, item));
            if let Some(hash) = item.hash {
                index
                    .by_sender
                    .entry((hash, &delivery.senders))
                    .or_default()
                    .push((delivery, item));
            }
        }
        index
    }

    /// The same bytes at the same path, or from the same people at the same time under any name.
    fn find(&self, (delivery, item): File) -> Option<File<'a>> {
        let renamed = || {
            let alike = self.by_sender.get(&(item.hash?, &delivery.senders[..]))?;
            alike
                .iter()
                .find(|(other, _)| other.stamp == delivery.stamp)
                .copied()
        };
        self.by_path
            .get(&(item.hash, item.path.as_str()))
            .copied()
            .or_else(renamed)
    }
}

/// For each of the `recorded` downloads, whether it is another section's than `new`, so that equal
/// files in the two are different students' work.
///
/// A folder can be used again for other students. What it held before then stops being an earlier
/// state of it.
pub fn set_apart(
    recorded: &mut [Download],
    new: &Download,
    is_other_section: impl Fn(&Download) -> bool,
) -> Vec<bool> {
    let is_apart = |older: &Download| {
        is_other_section(older) && !new.is_mostly_in(std::slice::from_ref(older))
    };
    let apart: Vec<bool> = recorded.iter().map(is_apart).collect();
    let states: Vec<usize> = (0..recorded.len())
        .filter(|&at| recorded[at].place() == new.place())
        .collect();
    let before: HashSet<&[Sender]> = states
        .iter()
        .flat_map(|&at| recorded[at].senders())
        .collect();
    let now = new.senders();
    let fewer = before.len().min(now.len());
    let has_other_students = fewer > 0 && before.intersection(&now).count() * 2 <= fewer;
    // The same files under new names are folders that the teacher has renamed.
    let hashes: HashSet<Hash> = new.items().filter_map(|item| item.hash).collect();
    let old_items: Vec<&Item> = states.iter().flat_map(|&at| recorded[at].items()).collect();
    let is_renamed = old_items
        .iter()
        .filter_map(|item| item.hash)
        .all(|hash| hashes.contains(&hash));
    let last_arrival = old_items.iter().map(|item| item.arrival).max().unwrap_or(0);
    if states.iter().any(|&at| apart[at]) || (has_other_students && !is_renamed) {
        let former = format!("{} (until arrival {last_arrival})", new.source);
        states
            .iter()
            .for_each(|&at| recorded[at].source.clone_from(&former));
    }
    apart
}

/// Adds `new` after the `recorded` downloads, and takes from those what it holds again. Files that
/// were not seen before get the number `arrival`.
///
/// With `is_deliberate`, the teacher named the students, so their files are the latest even if they
/// were seen before.
pub fn add(
    recorded: &mut Vec<Download>,
    mut new: Download,
    arrival: u32,
    is_deliberate: bool,
    apart: &[bool],
) {
    let mut arrivals = known_arrivals(recorded, &new, is_deliberate).into_iter();
    for item in new.items_mut() {
        item.arrival = arrivals.next().flatten().unwrap_or(arrival);
    }
    for (older, &is_apart) in recorded.iter_mut().zip(apart).rev() {
        if is_apart || older.by_hand != new.by_hand {
            continue;
        }
        let had_files = older.items().next().is_some();
        remove_repeats(older, &new, is_deliberate);
        if new.place() == older.place() || (had_files && older.deliveries.is_empty()) {
            new.roster = new.roster.or(older.roster.take());
            new.sheet = new.sheet.or(older.sheet.take());
            older.warnings.clear();
        }
    }
    recorded.retain(|older| {
        !older.deliveries.is_empty() || older.roster.is_some() || older.sheet.is_some()
    });
    recorded.push(new);
}

/// For each of the new download's files, when it first arrived, if it keeps that place in time.
fn known_arrivals(recorded: &[Download], new: &Download, is_deliberate: bool) -> Vec<Option<u32>> {
    let mut arrivals = vec![None; new.items().count()];
    let mut current: HashSet<&[Sender]> = HashSet::new();
    for older in recorded
        .iter()
        .rev()
        .filter(|older| older.by_hand == new.by_hand)
    {
        let is_same_place = new.place() == older.place();
        if is_deliberate && !is_same_place {
            continue;
        }
        let index = FileIndex::of(older);
        for (arrival, file) in arrivals.iter_mut().zip(new.files()) {
            // A file that was edited and then put back is the latest again.
            let is_current =
                |(delivery, _): &File| !is_same_place || !current.contains(&delivery.senders[..]);
            let known = index
                .find(file)
                .filter(is_current)
                .map(|(_, item)| item.arrival);
            *arrival = known.max(*arrival);
        }
        if is_same_place {
            current.extend(older.senders());
        }
    }
    arrivals
}

/// Takes out the work of those whose files are all in `new`. Work that differs in one file stays
/// whole, as an attempt.
fn remove_repeats(older: &mut Download, new: &Download, is_deliberate: bool) {
    let (index, senders) = (FileIndex::of(new), new.senders());
    let is_same_place = new.place() == older.place();
    let is_repeated = |delivery: &Delivery| {
        let was_sent_again = is_same_place && senders.contains(&delivery.senders[..]);
        // A folder with nothing in it still says that there is such a student.
        let is_empty = delivery
            .items
            .iter()
            .all(|item| item.leaf.is_noise(&item.name));
        if is_empty {
            return (is_same_place && !is_deliberate)
                || new
                    .deliveries
                    .iter()
                    .any(|other| other.senders == delivery.senders);
        }
        delivery.items.iter().all(|item| match item.leaf {
            Leaf::Noise(_) => true,
            _ => index.find((delivery, item)).is_some() || (item.hash.is_none() && was_sent_again),
        })
    };
    let differing = older
        .deliveries
        .iter()
        .filter(|delivery| !is_repeated(delivery));
    let differing: HashSet<&[Sender]> = differing.map(|delivery| &delivery.senders[..]).collect();
    let stays = |delivery: &Delivery| match delivery.senders[..] {
        [] => !is_repeated(delivery),
        _ => differing.contains(&delivery.senders[..]),
    };
    let mut staying = older
        .deliveries
        .iter()
        .map(stays)
        .collect::<Vec<bool>>()
        .into_iter();
    older.deliveries.retain(|_| staying.next().unwrap_or(true));
}
