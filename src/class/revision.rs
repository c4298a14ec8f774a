//! A record's next state, from a graded plan or from shares. Nothing is written until it is saved.

use std::any::Any;
use std::collections::HashSet;
use std::path::PathBuf;

use super::changes::{self, Change};
use super::history::{self, Fate, Pairs};
use super::intake::Program;
use super::marks::MarkBook;
use super::plan::Plan;
use super::record::{Candidate, Index, Record, Records};
use super::request::OutputFolder;
use super::results::{Graded, Results, Warning};
use super::score::CorrectionTable;
use super::similarity::{self, Background, Listing};
use super::{class_lists, marks, score, share};
use crate::engine::Engine;
use crate::model::{Error, PathContext, Result};
use crate::store::{Key, hash_file};

/// The results of a whole class, and the record that they are to be saved in.
pub struct Revision {
    pub results: Results,
    /// The record as it is on disk.
    pub record: Record,
    pub changes: Vec<Change>,
    /// How many of the results were not made by this run.
    pub kept: usize,
    index: Index,
    background: Background,
    /// Holds the files that are to be copied into the record.
    _files: Box<dyn Any>,
}

impl Revision {
    /// Adds to the `results` of a plan what the record holds beside them.
    pub fn of_plan(mut plan: Plan, mut results: Results, engine: &Engine) -> Self {
        let mut index = std::mem::take(&mut plan.index);
        let mut corrections = plan.corrections.clone();
        let mut kept = Pairs::new();
        if let Some(earlier) = &plan.earlier {
            kept = keep_beside_plan(&mut results, earlier, &plan, &index);
            // Imported results may have been corrected by a file that is not here.
            let is_imported = |student: &String| index.imported.contains_key(student);
            if index.has_imported_results() {
                keep_corrections(&mut corrections, earlier, is_imported);
            }
        }
        for (student, problems) in &mut index.imported {
            problems.retain(|problem| kept.contains(&(student.clone(), problem.clone())));
        }
        for graded in results
            .results
            .iter_mut()
            .filter(|graded| graded.locations.is_empty())
        {
            let is_unchanged =
                |it: &&Program| engine.source_hash(&it.submission) == graded.judgement.source_hash;
            graded.locations = plan
                .program_of(graded)
                .filter(is_unchanged)
                .map(Program::locations)
                .unwrap_or_default();
        }
        let in_programs = plan
            .intake
            .programs
            .iter()
            .flat_map(|placed| &placed.program.paths);
        let in_programs: HashSet<&str> = in_programs.map(String::as_str).collect();
        for download in &mut index.downloads {
            download.shed_large_files(|path| in_programs.contains(path));
        }

        score::apply(&mut results, &corrections, plan.earlier.as_ref());
        plan.marks.follow(&results);
        marks::apply(&mut results, &plan.marks);
        let record = std::mem::take(&mut plan.record);
        let background = Background::of(&plan);
        Self::new(
            results,
            record,
            index,
            background,
            kept.len(),
            Box::new(plan),
        )
    }

    /// Joins a whole set of shares, and adds what their assignment's record holds beside them.
    pub fn of_shares(shares: &[PathBuf], out: &OutputFolder, is_afresh: bool) -> Result<Self> {
        let scratch = tempfile::tempdir().cannot("create a folder in", std::env::temp_dir())?;
        let (mut results, background) = share::merge(shares, scratch.path())?;
        let candidate = Candidate {
            problems: problem_ids(&results),
            ..Candidate::default()
        };
        let mut record = Records::open(&out.path, out.is_named)?.choose(&candidate, is_afresh)?;
        if is_afresh {
            record.start_afresh();
        }
        record.require_whole(false)?;
        require_current_corrections(&record, shares)?;
        let mut book = MarkBook::of_record(&record)?;
        let mut earlier = record.results.clone();
        earlier.iter_mut().for_each(marks::strip);
        let mut hashes = shares
            .iter()
            .map(|share| hash_file(share))
            .collect::<Result<Vec<_>>>()?;
        hashes.sort_by_key(|hash| *hash.as_bytes());
        // Merging the same shares again, as for --fill, must not undo what has happened since.
        if let Some(mut present) = earlier.clone().filter(|_| record.index.merged == hashes) {
            let (index, corrections) = (record.index.clone(), score::corrections_in(&present));
            score::apply(&mut present, &corrections, earlier.as_ref());
            book.follow(&present);
            marks::apply(&mut present, &book);
            return Ok(Self::new(
                present,
                record,
                index,
                background,
                0,
                Box::new(scratch),
            ));
        }

        let mut index = record.index.clone();
        let mut corrections = score::corrections_in(&results);
        let merged: HashSet<String> = results
            .students
            .iter()
            .map(|student| student.id.clone())
            .collect();
        let mut kept = Pairs::new();
        if let Some(earlier) = &mut earlier {
            history::follow_students(earlier, &mut index, &results.students);
            kept = keep_beside_shares(&mut results, earlier, &index);
            keep_corrections(&mut corrections, earlier, |student| {
                !merged.contains(student)
            });
        }
        let listed: HashSet<&String> = results.students.iter().map(|student| &student.id).collect();
        index.imported.retain(|student, _| listed.contains(student));
        for student in merged {
            index.imported.entry(student).or_default();
        }
        for graded in results
            .results
            .iter()
            .filter(|graded| !kept.contains(&graded.pair()))
        {
            index.import_one(graded);
        }
        index.merged = hashes;
        index.imported_at = index.last_arrival();
        index.assignment = index.assignment.or_else(|| results.assignment.clone());
        index.problems = problem_ids(&results);

        score::apply(&mut results, &corrections, earlier.as_ref());
        book.follow(&results);
        marks::apply(&mut results, &book);
        Ok(Self::new(
            results,
            record,
            index,
            background,
            kept.len(),
            Box::new(scratch),
        ))
    }

    fn new(
        mut results: Results,
        record: Record,
        index: Index,
        background: Background,
        kept: usize,
        files: Box<dyn Any>,
    ) -> Self {
        results.sort();
        let changes = record
            .results
            .as_ref()
            .map(|before| changes::between(before, &results))
            .unwrap_or_default();
        Self {
            results,
            record,
            changes,
            kept,
            index,
            background,
            _files: files,
        }
    }

    /// Compares all the programs that count, those of earlier runs too. If that is not wanted, the
    /// results have no pairs.
    pub fn find_copies(&mut self, is_wanted: bool) {
        self.results.similar = None;
        if is_wanted {
            let programs = similarity::Program::all_in(&self.results);
            let found = similarity::compare(&programs, &self.background, Listing::Suspects);
            self.results.similar = Some(found.pairs);
            self.results
                .warnings
                .extend(found.warnings.into_iter().map(Warning::general));
            self.results.sort_warnings();
        }
    }

    /// Takes the pairs from the record, in place of `find_copies`. That is right only if the record's
    /// results came from the same `key`. Returns whether it has any results.
    pub fn recall_copies(&mut self) -> bool {
        let Some(earlier) = &self.record.results else {
            return false;
        };
        self.results.similar.clone_from(&earlier.similar);
        self.results.warnings.clone_from(&earlier.warnings);
        true
    }

    /// The hash of all that the copies and the outputs follow from. Ask once it is saved, as the
    /// record's index then has the hash of each source.
    pub fn key(&self) -> Key {
        let unrounded = Vec::from_iter(self.results.results.iter().map(|it| it.unrounded_score));
        Key::for_input(&(
            &self.results,
            unrounded,
            &self.record.index,
            &self.background,
        ))
    }

    /// Stores the hand-ins and sources. The results themselves are written with the reports.
    pub fn save(&mut self) -> Result<()> {
        self.record.save(self.index.clone(), &self.results)
    }
}

/// Keeps the results that the plan leaves out, and the imported ones that no newer hand-in
/// replaces.
fn keep_beside_plan(results: &mut Results, earlier: &Results, plan: &Plan, index: &Index) -> Pairs {
    let listed: HashSet<&str> = plan
        .intake
        .students
        .iter()
        .map(|it| it.id.as_str())
        .collect();
    let sources: HashSet<_> = results.results.iter().map(Graded::source).collect();
    let fate = |old: &Graded, new: Option<&Graded>| {
        let arrival = new
            .and_then(|new| plan.program_of(new))
            .map(|program| program.provenance.arrival);
        let has_work = plan
            .intake
            .work_of(&old.student, &old.judgement.problem)
            .is_some();
        // Its program can turn out to be someone else's, or for another problem.
        let is_imported = index.is_imported(old) && !sources.contains(&old.source());
        match arrival {
            None if is_imported || (has_work && plan.kept.contains(&old.pair())) => Fate::Kept,
            Some(_) if plan.named.contains(&old.student) => Fate::Replaced,
            Some(arrival) if is_imported && arrival <= index.imported_at => Fate::Contested,
            _ => Fate::Replaced,
        }
    };
    let seen = plan.intake.students_with_files();
    let imported = index.imported.keys().map(String::as_str);
    let unseen = imported
        .filter(|id| listed.contains(id) && !seen.contains(id))
        .collect();
    history::keep(results, earlier, &unseen, fate)
}

/// Keeps the results that were added by hand, and those of programs that the shares have not seen.
fn keep_beside_shares(results: &mut Results, earlier: &Results, index: &Index) -> Pairs {
    let files = results.files();
    let sources: HashSet<_> = results.results.iter().map(Graded::source).collect();
    let is_seen = |old: &Graded| {
        let file = (Some(old.student.clone()), old.judgement.submission.clone());
        files.contains(&file) || sources.contains(&old.source())
    };
    let fate = |old: &Graded, new: Option<&Graded>| match new {
        _ if old.added_by_hand => Fate::Kept,
        Some(_) if !index.is_imported(old) => Fate::Contested,
        None if !is_seen(old) => Fate::Kept,
        _ => Fate::Replaced,
    };
    let mut seen: HashSet<&str> = files
        .iter()
        .filter_map(|(student, _)| student.as_deref())
        .collect();
    seen.extend(
        earlier
            .results
            .iter()
            .filter(|old| is_seen(old))
            .map(|old| old.student.as_str()),
    );
    let unseen = earlier
        .students
        .iter()
        .map(|student| student.id.as_str())
        .filter(|id| !seen.contains(id))
        .collect();
    history::keep(results, earlier, &unseen, fate)
}

/// Adds the corrections that some students' earlier results had, unless there are new ones.
fn keep_corrections(
    corrections: &mut CorrectionTable,
    earlier: &Results,
    is_wanted: impl Fn(&String) -> bool,
) {
    for (pair, correction) in score::corrections_in(earlier) {
        if is_wanted(&pair.0) {
            corrections.entry(pair).or_insert(correction);
        }
    }
}

/// A merge reads no corrections, so it must not pass over those that were written after the grades.
fn require_current_corrections(record: &Record, shares: &[PathBuf]) -> Result<()> {
    let modified = |path: &PathBuf| path.metadata().and_then(|file| file.modified()).ok();
    let graded = shares
        .iter()
        .filter_map(modified)
        .min()
        .max(record.written_at());
    match class_lists::edited_corrections_in(&record.folder)
        .into_iter()
        .find(|file| modified(file) > graded)
    {
        Some(file) => {
            let help = "once the shares are merged, `judge grade` applies them; before that, grade the shares again";
            Err(Error::input("these corrections are newer than the grades")
                .at(file)
                .help(help))
        }
        None => Ok(()),
    }
}

fn problem_ids(results: &Results) -> Vec<String> {
    results
        .problems
        .iter()
        .map(|problem| problem.id.clone())
        .collect()
}
