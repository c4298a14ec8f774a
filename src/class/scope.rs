//! Which record and which assignment a run is about, where the teacher has not said so.

use std::collections::HashSet;
use std::path::Path;

use super::columns::Columns;
use super::corrections::Corrections;
use super::intake::{ClassLists, Download, Intake, Rules, Unpacked};
use super::placement::Placer;
use super::problem_index::ProblemIndex;
use super::record::{Candidate, Record, Records};
use super::request::{Judging, RecordUse, Request};
use super::results::Warning;
use super::selection::{assigned_problems, assignment_named, ids, pattern_of};
use crate::model::{Error, PathContext, Result};
use crate::problem::Problem;
use crate::workspace::Workspace;
use crate::workspace::assignment::Assignment;

/// So many deliveries tell well enough which problems a download is for.
const MOST_SURVEYED: usize = 60;

/// The record that a run adds to, and the assignment whose terms apply.
pub(super) struct Scope {
    pub record: Record,
    /// The assignment's name in `judge.toml`.
    pub name: Option<String>,
    pub assignment: Assignment,
    /// The record holds most of the download already.
    pub is_repeat: bool,
    pub warnings: Vec<Warning>,
    /// The problems that the download seemed to be for.
    surveyed: Vec<String>,
}

/// The download of a run whose scope is not known yet.
pub(super) struct Inquiry<'a> {
    pub workspace: &'a Workspace,
    pub request: &'a Request,
    /// The problems of `--problem`.
    pub asked: &'a [Problem],
    pub unpacked: Option<&'a Unpacked<'a>>,
    pub temp: &'a Path,
}

/// What a download seems to be.
struct Impression {
    download: Option<Download>,
    /// As `Candidate::problems`. Empty if they are not known.
    problems: Vec<String>,
}

impl Scope {
    pub fn columns(&self, inquiry: &Inquiry) -> Result<Columns> {
        let Inquiry {
            workspace,
            request,
            asked,
            unpacked,
            ..
        } = *inquiry;
        let earlier = self
            .record
            .results
            .iter()
            .flat_map(|results| &results.problems);
        let mut recorded: Vec<String> = earlier.map(|problem| problem.id.clone()).collect();
        if self.record.results.is_none() {
            recorded.clone_from(&self.record.index.problems);
        }
        if !request.includes_record() {
            recorded.clear();
        }
        // Leaving `--problem` out for the download that it was given with asks for all of that
        // download.
        let is_another = |source: &String| {
            request.names_students() || unpacked.is_none_or(|it| it.source() != source)
        };
        let stays_chosen = self
            .record
            .index
            .problems_chosen_for
            .as_ref()
            .is_some_and(is_another);
        Columns::new(
            workspace,
            &self.assignment,
            asked.to_vec(),
            recorded,
            stays_chosen,
        )
    }

    /// The ids of all problems that the run may be about.
    pub fn problems(&self, columns: &Columns) -> Vec<String> {
        let chosen = ids(&columns.chosen).map(str::to_owned);
        chosen
            .chain(
                self.record
                    .index
                    .problems
                    .iter()
                    .chain(&self.surveyed)
                    .cloned(),
            )
            .collect()
    }
}

impl Inquiry<'_> {
    pub fn scope(&self, judging: Option<&mut Judging>) -> Result<Scope> {
        let (workspace, request) = (self.workspace, self.request);
        let all = &workspace.config.assignments;
        let named = request
            .assignment
            .as_deref()
            .map(|name| assignment_named(workspace, name))
            .transpose()?;
        let records = open_records(workspace, &request.out.path, request.out.is_named)?;
        let has_choice = !records.found.is_empty() || (named.is_none() && all.len() > 1);
        let Impression {
            download,
            mut problems,
        } = if has_choice {
            self.impression(&records, named, judging)?
        } else {
            self.asked_only()
        };

        // A record that holds the download comes before a guess.
        let is_held = |record: &Record| {
            download
                .as_ref()
                .is_some_and(|download| record.holds(download))
        };
        let may_guess = !problems.is_empty() && !records.found.iter().any(is_held);
        let likely = match &request.assignment {
            Some(name) => Some(name.clone()),
            // A few students' work goes to the record that there is, whichever assignment that is.
            None if may_guess && request.names_students() => {
                self.assignment_for(&problems).ok().flatten()
            }
            None if may_guess => self.assignment_for(&problems)?,
            None => None,
        };
        let listed = likely
            .as_ref()
            .map(|name| listed_problems(workspace, &all[name]))
            .unwrap_or_default();
        let is_another = |name: &&String| likely.as_ref().is_some_and(|likely| likely != *name);
        let candidate = Candidate {
            download: download.as_ref(),
            assignment: likely
                .as_deref()
                .filter(|_| named.is_some() || !listed.is_empty()),
            others: all.keys().filter(is_another).map(String::as_str).collect(),
            problems: if listed.is_empty() {
                problems.clone()
            } else {
                listed
            },
            is_addition: request.names_students(),
        };
        let mut record = records.choose(&candidate, request.record_use == RecordUse::Replace)?;
        if request.record_use == RecordUse::Replace {
            if !record.is_empty() && problems.is_empty() {
                problems.clone_from(&record.index.problems);
            }
            record.start_afresh();
        }
        if request.source.is_none() && request.record_use == RecordUse::Replace {
            return Err(Error::input("--afresh needs the download to start from"));
        }
        if request.source.is_none() && record.is_empty() {
            let error = Error::input("there are no grades here yet").at(&record.folder);
            return Err(error.help("name the folder or archive that holds the students' work"));
        }
        if request.includes_record() {
            record.require_whole(!request.names_students() && self.asked.is_empty())?;
        }

        let mut warnings = Vec::new();
        let name = match &request.assignment {
            Some(name) => Some(name.clone()),
            None => self.recorded_assignment(&record, &problems)?,
        };
        if name.is_none() && all.len() > 1 {
            let names: Vec<&str> = all.keys().map(String::as_str).collect();
            let advice = format!("choose one with --assignment: {}", names.join(", "));
            warnings.push(Warning::general(format!(
                "no assignment's points or deadline apply; {advice}"
            )));
        }
        let assignment = name
            .as_ref()
            .map(|name| all[name].clone())
            .unwrap_or_default();
        Ok(Scope {
            is_repeat: is_held(&record),
            record,
            name,
            assignment,
            warnings,
            surveyed: problems,
        })
    }

    fn asked_only(&self) -> Impression {
        Impression {
            download: None,
            problems: ids(self.asked).map(str::to_owned).collect(),
        }
    }

    /// Reads the download, and finds out its problems unless a flag or a record tells them.
    fn impression(
        &self,
        records: &Records,
        named: Option<&Assignment>,
        judging: Option<&mut Judging>,
    ) -> Result<Impression> {
        let mut impression = self.asked_only();
        let engine = judging.as_ref().map(|judging| judging.engine);
        let Ok(index) = ProblemIndex::new(self.workspace, self.asked, engine) else {
            return Ok(impression);
        };
        let Some(download) = self.draft(&index, named) else {
            return Ok(impression);
        };
        let is_listed =
            named.is_some_and(|assignment| !listed_problems(self.workspace, assignment).is_empty());
        if self.asked.is_empty()
            && !is_listed
            && !records.found.iter().any(|record| record.holds(&download))
        {
            impression.problems = self.survey(&index, &download, judging)?;
        }
        Ok(Impression {
            download: Some(download),
            ..impression
        })
    }

    /// The download as it reads before its assignment is known. What is wrong with it is reported
    /// afterwards.
    fn draft(&self, index: &ProblemIndex, named: Option<&Assignment>) -> Option<Download> {
        let all = &self.workspace.config.assignments;
        let assignment = named.or_else(|| all.values().next().filter(|_| all.len() == 1));
        let pattern =
            assignment.and_then(|assignment| pattern_of(self.workspace, assignment).ok()?);
        self.unpacked?
            .cut(self.request.reading(pattern.as_ref()), &index.catalog, None)
            .ok()
    }

    /// For each of the download's first programs, the problem that its name or its behaviour shows.
    fn survey(
        &self,
        index: &ProblemIndex,
        download: &Download,
        judging: Option<&mut Judging>,
    ) -> Result<Vec<String>> {
        let mut sample = download.clone();
        sample.deliveries.truncate(MOST_SURVEYED);
        let rules = Rules {
            catalog: &index.catalog,
            only: index.only(),
            provided: &|id| index.provided(id),
            has_own_build: &|id| index.has_own_build(id),
            calls_functions: &|id| index.load(id).is_ok_and(Problem::calls_functions),
            languages: &self.workspace.languages,
            accepted: &[],
            attempts: Default::default(),
            rosters: &ClassLists::default(),
            sheets: &ClassLists::default(),
            corrections: &Corrections::default(),
            known: &[],
        };
        let scratch = tempfile::TempDir::with_prefix_in("survey-", self.temp)
            .cannot("create a folder in", self.temp)?;
        let mut intake = Intake::new(&[sample], &rules, scratch)?;
        Ok(match judging {
            Some(judging) => {
                Placer::new(judging, index, HashSet::new()).survey(&mut intake.programs)
            }
            None => intake
                .programs
                .iter()
                .filter_map(|placed| placed.problem.clone().ok())
                .collect(),
        })
    }

    /// Forgetting `--assignment` must not drop the points and penalties that the record's grades
    /// were made with.
    fn recorded_assignment(&self, record: &Record, problems: &[String]) -> Result<Option<String>> {
        let recorded = &record.index.problems;
        let Some(name) = &record.index.assignment else {
            let is_narrowed = !self.asked.is_empty();
            return self.assignment_for(if recorded.is_empty() || is_narrowed {
                problems
            } else {
                recorded
            });
        };
        let is_still_theirs = |assignment: &Assignment| {
            let listed = listed_problems(self.workspace, assignment);
            listed.is_empty() || listed.iter().any(|problem| recorded.contains(problem))
        };
        if self
            .workspace
            .config
            .assignments
            .get(name)
            .is_some_and(is_still_theirs)
        {
            return Ok(Some(name.clone()));
        }
        let renamed = self.assignment_for(recorded)?.ok_or_else(|| {
            let error = Error::input(format!(
                "these grades are for `{name}`, which judge.toml no longer describes"
            ));
            error.at(&record.folder).help(format!(
                "describe it there again; an empty [assignments.{name}] grades without terms"
            ))
        });
        renamed.map(Some)
    }

    /// The assignment that lists these problems, or the only one unless it lists others.
    fn assignment_for(&self, problems: &[String]) -> Result<Option<String>> {
        let all = &self.workspace.config.assignments;
        let lists: Vec<_> = all
            .iter()
            .map(|(name, it)| (name, listed_problems(self.workspace, it)))
            .collect();
        let shared = |listed: &[String]| {
            problems
                .iter()
                .filter(|problem| listed.contains(problem))
                .count()
        };
        let holds_asked = |listed: &[String]| {
            self.asked
                .iter()
                .all(|problem| listed.contains(&problem.id))
        };
        if let [(name, listed)] = &lists[..] {
            let applies = listed.is_empty()
                || (holds_asked(listed) && (problems.is_empty() || shared(listed) > 0));
            return Ok(applies.then(|| name.to_string()));
        }
        // An assignment that lists no problems may be for any.
        let fits = |listed: &[String]| holds_asked(listed) && shared(listed) * 2 > problems.len();
        let possible: Vec<_> = lists
            .iter()
            .filter(|(_, listed)| listed.is_empty() || fits(listed))
            .collect();
        match possible[..] {
            [(name, listed)] if !listed.is_empty() => Ok(Some(name.to_string())),
            _ if possible
                .iter()
                .any(|(name, _)| can_change_grades(&all[*name])) =>
            {
                let names: Vec<&str> = possible.iter().map(|(name, _)| name.as_str()).collect();
                let error = Error::input(
                    "cannot tell which assignment's points and deadline apply to this work",
                );
                Err(error.help(format!(
                    "choose one with --assignment: {}",
                    names.join(", ")
                )))
            }
            _ => Ok(None),
        }
    }
}

fn can_change_grades(assignment: &Assignment) -> bool {
    let Assignment {
        points,
        languages,
        deadline,
        late,
        attempts,
        ..
    } = assignment;
    let has_penalty = [late.percent, late.percent_per_day, late.percent_per_hour]
        .iter()
        .any(|percent| percent.0 > 0.0);
    !points.is_empty()
        || !languages.is_empty()
        || deadline.is_some()
        || has_penalty
        || *attempts != Default::default()
}

/// Results that came alone know their assignment by its title, which is turned into its name here.
fn open_records(workspace: &Workspace, out: &Path, is_named: bool) -> Result<Records> {
    let all = &workspace.config.assignments;
    let mut records = Records::open(out, is_named)?;
    for called in records
        .found
        .iter_mut()
        .filter_map(|record| record.index.assignment.as_mut())
    {
        let titled = all
            .iter()
            .find(|(_, assignment)| assignment.title.as_ref() == Some(called));
        if let Some((name, _)) = titled.filter(|_| !all.contains_key(called)) {
            called.clone_from(name);
        }
    }
    Ok(records)
}

/// Empty if it lists none, or if they cannot be loaded, which is reported once the assignment is
/// chosen.
fn listed_problems(workspace: &Workspace, assignment: &Assignment) -> Vec<String> {
    let (problems, _) = assigned_problems(workspace, assignment).unwrap_or_default();
    problems.into_iter().map(|problem| problem.id).collect()
}
