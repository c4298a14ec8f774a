//! What a teacher should look at before trusting the grades, the gravest first. The terminal and
//! the report share it.

use std::collections::{HashMap, HashSet};

use super::concern::{Concern, Gravity, Item};
use super::written::Written;
use super::{near_misses, patterns, similar, statistics};
use crate::class::results::{Cell, Graded, Layout, Results, Row, Student, Unmatched, clusters};
use crate::model::text::count;
use crate::model::{SandboxLevel, Verdict};
use crate::report::terminal::one_line;

/// With fewer programs than this, a case that all fail says little about the case.
const ENOUGH_PROGRAMS: usize = 5;

struct Survey<'a, 'b> {
    results: &'a Results,
    rows: &'b [Row<'a>],
    students: HashMap<&'a str, &'a Student>,
    found: Vec<Concern<'a>>,
}

pub fn of<'a>(results: &'a Results, rows: &[Row<'a>], written: &Written) -> Vec<Concern<'a>> {
    let students = results
        .students
        .iter()
        .map(|student| (student.id.as_str(), student))
        .collect();
    let mut survey = Survey {
        results,
        rows,
        students,
        found: Vec::new(),
    };
    survey.judge_errors();
    survey.pending();
    survey.files();
    survey.intake();
    survey.sheets(written);
    survey.problems();
    survey.copies();
    survey.rules();
    survey.near_misses();
    survey.absentees();
    survey.found.sort_by_key(|concern| concern.gravity);
    survey.found
}

impl<'a> Survey<'a, '_> {
    fn add(&mut self, gravity: Gravity, title: String, advice: &'static str, items: Vec<Item<'a>>) {
        if !items.is_empty() {
            self.found.push(Concern {
                gravity,
                title,
                advice,
                items,
            });
        }
    }

    fn about(&self, student: Option<&str>, text: String) -> Item<'a> {
        Item {
            students: student
                .and_then(|id| self.students.get(id).copied())
                .into_iter()
                .collect(),
            text,
            ..Item::default()
        }
    }

    fn about_work(&self, group: &[&'a Graded], text: String) -> Item<'a> {
        let students = group
            .iter()
            .filter_map(|graded| self.students.get(graded.student.as_str()).copied());
        Item {
            students: students.collect(),
            problem: &group[0].judgement.problem,
            text,
            ..Item::default()
        }
    }

    fn judge_errors(&mut self) {
        let unscored = self
            .results
            .results
            .iter()
            .filter(|graded| graded.judgement.score.is_none());
        let title = format!(
            "{} not graded (JE)",
            count(unscored.clone().count(), "submission")
        );
        let groups = patterns::grouped(unscored, |it| {
            Some((&it.judgement.problem, &it.judgement.message))
        });
        let items = groups
            .iter()
            .map(|group| self.about_work(group, group[0].judgement.message.clone()))
            .collect();
        let advice =
            "Not the student's fault: score and total stay empty. Fix the cause and grade again.";
        self.add(Gravity::Error, title, advice, items);
    }

    fn pending(&mut self) {
        let mut items: Vec<Item<'a>> = Vec::new();
        let mut positions = HashMap::new();
        let mut scores = 0;
        for row in self.rows {
            for cell in &row.cells {
                let Cell::Pending(missing) = cell else {
                    continue;
                };
                let reason = missing.pending.as_deref().unwrap_or_default();
                let position = *positions.entry(reason).or_insert_with(|| {
                    items.push(Item {
                        text: reason.to_owned(),
                        ..Item::default()
                    });
                    items.len() - 1
                });
                let students = &mut items[position].students;
                if students.last().is_none_or(|last| last.id != row.student.id) {
                    students.push(row.student);
                }
                scores += 1;
            }
        }
        let advice = "Score and total stay empty. Settle the cause, or give a score in `judge review` or in corrections.csv.";
        self.add(
            Gravity::Error,
            format!("{} pending", count(scores, "score")),
            advice,
            items,
        );
    }

    /// A file matters most where its owner lacks a program; a report beside a full set of programs
    /// costs nothing.
    fn files(&mut self) {
        let complete = self
            .rows
            .iter()
            .filter(|row| row.cells.iter().all(|cell| cell.graded().is_some()));
        let complete: HashSet<&str> = complete.map(|row| row.student.id.as_str()).collect();
        let (extra, mut costly): (Vec<_>, Vec<_>) =
            self.results.unmatched.iter().partition(|file| {
                file.suggestion.is_none()
                    && file
                        .student
                        .as_deref()
                        .is_some_and(|student| complete.contains(student))
            });
        costly.sort_by_key(|file| file.suggestion.is_none());
        let item = |file: &&'a Unmatched| {
            let suggestion = file
                .suggestion
                .as_ref()
                .map(|id| format!("; it passes the samples of {id}"));
            let text = format!(
                "{}: {}{}",
                file.path,
                file.reason,
                suggestion.unwrap_or_default()
            );
            Item {
                correction: correction_for(file),
                path: Some(file.path.clone()),
                suggestion: file.suggestion.as_deref().unwrap_or_default(),
                ..self.about(file.student.as_deref(), text)
            }
        };
        let [costly, extra] =
            [costly, extra].map(|files| files.iter().map(item).collect::<Vec<_>>());
        let advice = "To count one, place it in `judge review`, or add a row with its path and problem to corrections.csv and grade again.";
        self.add(
            Gravity::Warning,
            format!("{} not graded", count(costly.len(), "file")),
            advice,
            costly,
        );
        let advice = "These students have a graded program for every problem.";
        self.add(
            Gravity::Notice,
            format!("{} not graded", count(extra.len(), "extra file")),
            advice,
            extra,
        );
    }

    fn intake(&mut self) {
        let mut warnings: Vec<_> = self.results.warnings.iter().collect();
        let strangers = self
            .results
            .students
            .iter()
            .filter(|student| student.on_roster == Some(false));
        let strangers = strangers.map(|student| {
            let own =
                warnings.extract_if(.., |warning| warning.student.as_ref() == Some(&student.id));
            let text = Vec::from_iter(own.map(|warning| warning.message.as_str())).join("; ");
            Item {
                path: folder_of_work(self.results, student),
                ..self.about(Some(&student.id), text)
            }
        });
        let strangers: Vec<Item> = strangers.collect();
        let advice = match self.results.layout {
            Layout::Canvas | Layout::Moodle => {
                "The platform's own export, as --roster, tells namesakes apart."
            }
            _ => "",
        };
        let title = format!("{} not on the roster", count(strangers.len(), "student"));
        self.add(Gravity::Warning, title, advice, strangers);

        let items = warnings
            .iter()
            .map(|warning| self.about(warning.student.as_deref(), warning.message.clone()));
        self.add(
            Gravity::Warning,
            count(warnings.len(), "warning"),
            "",
            items.collect(),
        );

        if self.results.sandbox == SandboxLevel::None {
            let item = self.about(
                None,
                "A submission could have read the answers or another student's work.".into(),
            );
            self.add(
                Gravity::Warning,
                "Graded without a sandbox".into(),
                "",
                vec![item],
            );
        }
    }

    fn sheets(&mut self, written: &Written) {
        for filled in &written.filled {
            let remarks = filled
                .remarks
                .iter()
                .map(|(student, text)| self.about(Some(student), text.clone()));
            let title = format!(
                "{} to check in {}",
                count(filled.remarks.len(), "grade"),
                filled.file_name
            );
            self.add(Gravity::Warning, title, "", remarks.collect());

            let rows = filled
                .untouched
                .iter()
                .map(|row| self.about(None, row.clone()));
            let title = format!(
                "{} of {} left unchanged",
                count(filled.untouched.len(), "row"),
                filled.file_name
            );
            let advice = "No grade is known for them. With --roster, a student who handed in nothing gets 0.";
            self.add(Gravity::Notice, title, advice, rows.collect());
        }
        let items = written
            .outdated
            .iter()
            .map(|name| self.about(None, format!("It is now called {name}.")));
        let title = "A sheet that was filled earlier holds old grades".to_owned();
        self.add(
            Gravity::Warning,
            title,
            "Grade again with --fill before you upload.",
            items.collect(),
        );

        let kept = |(name, copy): &(String, String)| {
            let advice = "put scores and comments into corrections.csv, which no run replaces";
            self.about(None, format!("your {name} is kept as {copy}; {advice}"))
        };
        let title = format!(
            "{} that you edited had to be replaced",
            count(written.edited.len(), "file")
        );
        self.add(
            Gravity::Warning,
            title,
            "",
            written.edited.iter().map(kept).collect(),
        );
    }

    fn problems(&mut self) {
        let (mut unpassed, mut close) = (Vec::new(), Vec::new());
        for (column, problem) in self.results.problems.iter().enumerate() {
            let work = statistics::work_on(self.rows, column);
            let rates = statistics::case_rates(&work);
            let hopeless = rates
                .iter()
                .filter(|rate| rate.ran >= ENOUGH_PROGRAMS && rate.failed == rate.ran);
            unpassed.extend(hopeless.map(|rate| Item {
                problem: &problem.id,
                text: format!("{}, failed by all {}", rate.name, rate.ran),
                ..Item::default()
            }));
            for graded in &work {
                let passed = graded
                    .judgement
                    .cases
                    .iter()
                    .filter(|case| case.verdict == Some(Verdict::Accepted));
                let slowest = passed.map(|case| case.cpu_ms).fold(0.0, f64::max);
                let limit = graded
                    .judgement
                    .limits
                    .as_ref()
                    .map_or(f64::INFINITY, |limits| limits.time_ms as f64);
                if slowest > 0.9 * limit {
                    close.push(self.about_work(
                        &[graded],
                        format!("passed a case in {slowest:.0} of {limit} ms"),
                    ));
                }
            }
        }
        let advice = "Check the case and its answer with `judge verify`.";
        self.add(
            Gravity::Warning,
            format!("{} that nobody passes", count(unpassed.len(), "case")),
            advice,
            unpassed,
        );
        let title = format!(
            "{} close to the time limit",
            count(close.len(), "submission")
        );
        self.add(
            Gravity::Notice,
            title,
            "On another machine the score could differ.",
            close,
        );
    }

    fn copies(&mut self) {
        let (mut similar, mut suspected) = (Vec::new(), HashSet::new());
        for cluster in clusters(self.results.similar.as_deref().unwrap_or_default()) {
            let problem = cluster[0].problem.as_deref().unwrap_or_default();
            let ids = cluster.iter().flat_map(|pair| pair.students());
            let ids = ids.filter(|&id| suspected.insert((problem, id)));
            similar.push(Item {
                students: ids
                    .filter_map(|id| self.students.get(id.as_str()).copied())
                    .collect(),
                problem,
                text: similar::gist(&cluster),
                cluster: cluster[0].cluster,
                ..Item::default()
            });
        }
        let title = format!("{} of similar programs", count(similar.len(), "cluster"));
        self.add(Gravity::Warning, title, similar::CAUTION, similar);

        // These are too short or too common to be suspect.
        let mut copies = Vec::new();
        for (column, problem) in self.results.problems.iter().enumerate() {
            let is_listed = |it: &&Graded| suspected.contains(&(problem.id.as_str(), &it.student));
            let groups = patterns::identical(&statistics::work_on(self.rows, column));
            let others = groups.iter().filter(|group| !group.iter().all(is_listed));
            copies.extend(others.map(|group| self.about_work(group, String::new())));
        }
        let advice =
            "The files are the same byte for byte. A handed-out template can cause that too.";
        self.add(
            Gravity::Warning,
            format!("{} of identical sources", count(copies.len(), "set")),
            advice,
            copies,
        );
    }

    fn rules(&mut self) {
        let mut items = Vec::new();
        for column in 0..self.results.problems.len() {
            let work = statistics::work_on(self.rows, column);
            items.extend(
                patterns::breaking_rules(&work)
                    .into_iter()
                    .map(|(name, group)| {
                        self.about_work(
                            &group,
                            format!("{name}, by {} of {}", group.len(), work.len()),
                        )
                    }),
            );
        }
        let title = format!("{} broken", count(items.len(), "rule"));
        let advice = "To excuse a student, waive the rule in `judge review`, or name it in a column `waive` of corrections.csv.";
        self.add(Gravity::Notice, title, advice, items);
    }

    fn near_misses(&mut self) {
        let columns = 0..self.results.problems.len();
        let groups =
            columns.flat_map(|it| near_misses::by_edit(&statistics::work_on(self.rows, it)));
        let items = Vec::from_iter(groups.map(|it| self.about_work(&it.work(), it.edit.into())));
        let programs = items.iter().map(|item| item.students.len()).sum();
        let title = format!("{} one edit from right", count(programs, "program"));
        let advice =
            "This changes no score. In `judge review`, a group can be given partial credit.";
        self.add(Gravity::Notice, title, advice, items);
    }

    fn absentees(&mut self) {
        let absent = self
            .rows
            .iter()
            .filter(|row| !row.handed_in() && !row.cells.iter().any(|cell| cell.is_pending()));
        let students: Vec<_> = absent.map(|row| row.student).collect();
        let title = format!("{} with nothing to grade", count(students.len(), "student"));
        let item = (!students.is_empty()).then(|| Item {
            students,
            ..Item::default()
        });
        self.add(Gravity::Notice, title, "", Vec::from_iter(item));
    }
}

/// The row of a corrections file that accepts a suggestion. Its `./` keeps a path from being read
/// as a formula.
fn correction_for(file: &Unmatched) -> Option<String> {
    let is_literal =
        !file.path.contains(['*', '\\', ';', '"']) && one_line(&file.path) == file.path;
    let problem = file
        .suggestion
        .as_ref()
        .filter(|_| is_literal && file.student.is_some())?;
    let quote = if file.path.contains(',') { "\"" } else { "" };
    Some(format!(",{problem},,,,{quote}./{}{quote}", file.path))
}

/// The longest path that all of a student's files lie under.
fn folder_of_work(results: &Results, student: &Student) -> Option<String> {
    let graded = results.results.iter().filter(|it| it.student == student.id);
    let listed = results.unmatched.iter().chain(&results.ignored);
    let listed = listed.filter(|file| file.student.as_ref() == Some(&student.id));
    let mut paths = graded
        .map(|it| &it.judgement.submission)
        .chain(listed.map(|it| &it.path));
    let first = paths.next()?;
    let mut shared = Vec::from_iter(first.split('/'));
    // A folder may hold more of the program than the file that names it.
    shared.truncate((shared.len() - 1).max(1));
    for path in paths {
        let common = shared
            .iter()
            .zip(path.split('/'))
            .take_while(|(a, b)| **a == *b);
        shared.truncate(common.count());
    }
    let folder = shared.join("/") + "/";
    let is_others =
        |it: &Graded| it.student != student.id && it.judgement.submission.starts_with(&folder);
    let is_own = !shared.is_empty() && !results.results.iter().any(is_others);
    Some(if is_own {
        shared.join("/")
    } else {
        first.clone()
    })
}
