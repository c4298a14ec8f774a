//! An assignment's terms, checked and ready to apply: deadlines as instants, and what lateness
//! costs.

use std::collections::{BTreeMap, HashMap};

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use toml::Spanned;

use super::intake::{Intake, Program, Work};
use super::results::{LateTerms, Lateness, Layout, Results, Warning};
use super::{dates, students};
use crate::files::TomlFile;
use crate::model::{Error, Result, text};
use crate::workspace::assignment::{Assignment, LatePolicy, Moment};

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;

/// Each student's deadline, and the penalty for missing it.
#[derive(Debug, Default)]
pub struct Deadlines {
    pub common: Option<Timestamp>,
    /// The zone of the times in a download that name none.
    zone: Option<TimeZone>,
    policy: LateTerms,
    extensions: HashMap<String, Timestamp>,
    /// By the path of a group's program: the latest extension among its members.
    group_extensions: HashMap<String, Timestamp>,
    /// By student: when Moodle's worksheet says that they handed in.
    listed_times: HashMap<String, Moment>,
}

impl From<LatePolicy> for LateTerms {
    fn from(policy: LatePolicy) -> Self {
        Self {
            percent: policy.percent.0,
            percent_per_day: policy.percent_per_day.0,
            percent_per_hour: policy.percent_per_hour.0,
            max_percent: policy.max_percent.map(|most| most.0),
            grace_seconds: policy.grace.map_or(0, |grace| grace.0.as_secs()),
            cutoff_days: policy.cutoff_days,
        }
    }
}

impl Deadlines {
    pub fn new(
        assignment: &Assignment,
        file: &TomlFile,
        intake: &Intake,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let students = &intake.students;
        let stated = assignment
            .deadline
            .as_ref()
            .and_then(|deadline| deadline.get_ref().offset)
            .map(TimeZone::fixed);
        let zone = assignment
            .timezone
            .as_ref()
            .map(|zone| zone.0.clone())
            .or(stated);
        let instant = |moment: &Spanned<Moment>| {
            moment.get_ref().timestamp(zone.as_ref()).ok_or_else(|| {
                let help =
                    "add timezone = \"Asia/Seoul\" to the assignment, or end the time with +09:00";
                file.error(moment.span(), "this time has no time zone")
                    .help(help)
            })
        };
        let common = assignment.deadline.as_ref().map(instant).transpose()?;
        let mut extensions = HashMap::new();
        for (typed, moment) in &assignment.extensions {
            let deadline = instant(moment)?;
            if common.is_some_and(|common| deadline < common) {
                return Err(file.error(moment.span(), "this extension ends before the deadline"));
            }
            match students::find(students, typed) {
                Ok(index) => drop(extensions.insert(students[index].id.clone(), deadline)),
                Err(error) => warnings.push(Warning::general(format!(
                    "an extension is not applied: {error}"
                ))),
            }
        }
        let mut deadlines = Self {
            common,
            zone,
            policy: assignment.late.into(),
            extensions,
            ..Self::default()
        };
        deadlines.read_listed_times(intake)?;
        warnings.extend(deadlines.share_extensions(intake));
        Ok(deadlines)
    }

    /// Takes from Moodle's worksheet when each student handed in, and the extensions that the
    /// assignment lacks.
    fn read_listed_times(&mut self, intake: &Intake) -> Result<()> {
        for student in &intake.students {
            let Some(listed) = intake.listed_times.get(&student.id) else {
                continue;
            };
            let read = |text: &str| match dates::read(text) {
                None if self.common.is_some() => {
                    let help = "download the worksheet again in English, or write the time as 2026-03-15 23:59";
                    Err(Error::input(format!("cannot read the time `{text}`"))
                        .at(&listed.path)
                        .line(listed.line)
                        .help(help))
                }
                moment => Ok(moment),
            };
            let handed_in = read(&listed.text)?;
            let extension = listed.extension.as_deref().map(read).transpose()?.flatten();
            let extension = extension.and_then(|moment| moment.timestamp(self.zone.as_ref()));
            if let Some(end) =
                extension.filter(|&end| self.common.is_some_and(|common| end > common))
            {
                self.extensions.entry(student.id.clone()).or_insert(end);
            }
            self.listed_times
                .extend(handed_in.map(|moment| (student.id.clone(), moment)));
        }
        Ok(())
    }

    /// Lets a group's work use the extension of any member, and asks the teacher wherever that
    /// changes a penalty.
    fn share_extensions(&mut self, intake: &Intake) -> Vec<Warning> {
        let mut by_path: BTreeMap<&str, Vec<&Program>> = BTreeMap::new();
        for program in intake.work.iter().flat_map(Work::contenders) {
            by_path
                .entry(&program.submission.label)
                .or_default()
                .push(program);
        }
        let mut warnings = Vec::new();
        for (path, programs) in by_path {
            let extensions = programs
                .iter()
                .filter_map(|it| Some((*self.extensions.get(&it.student)?, &it.student)));
            let Some((extension, holder)) = extensions.max() else {
                continue;
            };
            let penalty =
                |terms: &Self, program| terms.lateness(program).map_or(0.0, |late| late.percent);
            let alone: Vec<f64> = programs
                .iter()
                .map(|program| penalty(self, program))
                .collect();
            self.group_extensions.insert(path.to_owned(), extension);
            for (program, alone) in programs
                .iter()
                .zip(alone)
                .filter(|(it, alone)| penalty(self, it) != *alone)
            {
                let message = format!(
                    "{path} is shared with {holder}, whose extension spares this student a penalty of {alone}% too; \
                     confirm or refuse that by giving this student a time of their own under `extensions`"
                );
                warnings.push(Warning::about(&program.student, message));
            }
        }
        warnings
    }

    pub fn extension(&self, program: &Program) -> Option<Timestamp> {
        self.extensions
            .get(&program.student)
            .or_else(|| self.group_extensions.get(&program.submission.label))
            .copied()
    }

    /// The terms as the results keep them. Without a deadline, no time makes work late.
    pub fn stored(&self) -> Option<LateTerms> {
        (self.common.is_some() || !self.extensions.is_empty()).then_some(self.policy)
    }

    /// The terms that `results` were graded under, without anybody's extension.
    pub fn of_results(results: &Results) -> Self {
        Self {
            common: results.deadline,
            zone: Some(results.zone()),
            policy: results.late_terms.unwrap_or_default(),
            ..Self::default()
        }
    }

    /// What is left of some lateness after an `extension` or a waiver that was given while marking.
    pub fn eased(
        &self,
        late: Option<Lateness>,
        submitted_at: Option<Timestamp>,
        extension: Option<Timestamp>,
        is_waived: bool,
    ) -> Option<Lateness> {
        let free = |late| Lateness {
            percent: 0.0,
            ..late
        };
        let late = match (extension, submitted_at) {
            (Some(deadline), Some(time)) => self.after(deadline, time),
            (Some(_), None) => late.map(free),
            (None, _) => late,
        };
        if is_waived { late.map(free) } else { late }
    }

    pub fn zone_name(&self) -> Option<String> {
        let zone = self.zone.as_ref()?;
        let offset = || {
            Timestamp::UNIX_EPOCH
                .to_zoned_datetime(zone.clone())
                .strftime("%:z")
                .to_string()
        };
        Some(zone.iana_name().map_or_else(offset, str::to_owned))
    }

    pub fn submitted_at(&self, program: &Program) -> Option<Timestamp> {
        let listed = || self.listed_times.get(&program.student).copied();
        program
            .handed_in()
            .or_else(listed)?
            .timestamp(self.zone.as_ref())
    }

    pub fn lateness(&self, program: &Program) -> Option<Lateness> {
        let extension = self.extension(program);
        match self.submitted_at(program).zip(extension.or(self.common)) {
            Some((time, deadline)) => self.after(deadline, time),
            // A mark does not say how late, so it costs the least that lateness can; nor whether an
            // extension was kept.
            None => program.is_marked_late().then(|| Lateness {
                minutes: None,
                percent: extension.map_or(self.percent(1), |_| 0.0),
            }),
        }
    }

    fn after(&self, deadline: Timestamp, time: Timestamp) -> Option<Lateness> {
        let seconds = u64::try_from(time.as_second() - deadline.as_second()).ok()?;
        let grace = self.policy.grace_seconds;
        let percent = self.penalty(self.days_begun(deadline, seconds), seconds.div_ceil(HOUR));
        (seconds > grace).then(|| Lateness {
            minutes: Some(seconds.div_ceil(60)),
            percent,
        })
    }

    /// A day ends when the clock shows the deadline's time again, so it has 23 or 25 hours when the
    /// clocks change.
    fn days_begun(&self, deadline: Timestamp, seconds: u64) -> u64 {
        let due = deadline.to_zoned_datetime(self.zone.clone().unwrap_or(TimeZone::UTC));
        let length_of = |days: u64| {
            let end = due
                .checked_add(Span::new().try_days(i64::try_from(days).ok()?).ok()?)
                .ok()?;
            u64::try_from(end.timestamp().as_second() - deadline.as_second()).ok()
        };
        let estimate = seconds.div_ceil(DAY);
        let mut near = estimate.saturating_sub(1)..=estimate + 1;
        near.find(|&days| length_of(days).is_some_and(|length| length >= seconds))
            .unwrap_or(estimate)
    }

    /// The penalty after so many seconds, if the clocks do not change.
    fn percent(&self, seconds: u64) -> f64 {
        self.penalty(seconds.div_ceil(DAY), seconds.div_ceil(HOUR))
    }

    fn penalty(&self, days: u64, hours: u64) -> f64 {
        let policy = &self.policy;
        if policy
            .cutoff_days
            .is_some_and(|cutoff| days > u64::from(cutoff))
        {
            return 100.0;
        }
        let by_day = policy.percent_per_day * days as f64;
        let by_hour = policy.percent_per_hour * hours as f64;
        (policy.percent + by_day + by_hour).min(policy.max_percent.unwrap_or(100.0))
    }

    /// Says where the download does not tell enough to apply the terms in full.
    pub fn gaps(&self, intake: &Intake) -> Vec<Warning> {
        let programs = || intake.work.iter().flat_map(Work::contenders);
        let untimed: Vec<&Program> = programs()
            .filter(|program| self.submitted_at(program).is_none())
            .collect();
        let marked: Vec<&Program> = untimed
            .iter()
            .copied()
            .filter(|program| program.is_marked_late())
            .collect();
        let mut warnings = Vec::new();
        if self.common.is_none() && self.percent(1) == 0.0 {
            return warnings;
        }
        // Canvas marks all late work, so work without a mark was on time.
        if marked.is_empty() && intake.layout == Layout::Canvas {
            return warnings;
        }
        if !marked.is_empty() && self.percent(1) != self.percent(365 * DAY) {
            let message = "the download marks work as late but does not say how late, so each pays the least penalty";
            warnings.push(Warning::general(format!("{message}, {}%", self.percent(1))));
        } else if marked.is_empty() && untimed.len() == programs().count() {
            warnings.push(Warning::general(
                "the download has no times and no late marks, so nobody is penalised",
            ));
        } else if marked.is_empty() && !untimed.is_empty() {
            let some = text::count(untimed.len(), "submission");
            warnings.push(Warning::general(format!(
                "no penalty for {some} with no time and no late mark"
            )));
        } else if marked.is_empty() && self.common.is_none() {
            warnings.push(Warning::general(
                "the assignment has a late penalty but no deadline, so nobody is penalised",
            ));
        }
        for program in marked
            .into_iter()
            .filter(|program| self.extensions.contains_key(&program.student))
        {
            let message = "is marked late, with no time to hold against the extension, so it is not penalised";
            warnings.push(Warning::about(
                &program.student,
                format!("{} {message}", program.submission.label),
            ));
        }
        warnings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lateness_is_paid_by_the_day_begun() {
        let policy = "percent = 5\npercent_per_day = 10\nmax_percent = 30\ngrace = \"10min\"\ncutoff_days = 5";
        let deadlines = Deadlines {
            policy: toml::from_str::<LatePolicy>(policy).unwrap().into(),
            ..Deadlines::default()
        };
        let table = [
            (0, None),
            (600, None),
            (601, Some(15.0)),
            (DAY, Some(15.0)),
            (DAY + 1, Some(25.0)),
            (5 * DAY, Some(30.0)),
        ];
        for (seconds, percent) in table.into_iter().chain([(5 * DAY + 1, Some(100.0))]) {
            let time = Timestamp::from_second(seconds as i64).unwrap();
            assert_eq!(
                deadlines
                    .after(Timestamp::UNIX_EPOCH, time)
                    .map(|late| late.percent),
                percent,
                "{seconds}"
            );
        }
    }
}
