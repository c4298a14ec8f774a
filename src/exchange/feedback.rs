//! The students' feedback, packed as their platform takes it back.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use zip::ZipArchive;

use super::bundle;
use crate::class::addresses::{self, Address};
use crate::class::record::Record;
use crate::class::results::{Cell, Layout, Results, Student, file_stems};
use crate::files;
use crate::model::text::count;
use crate::model::{Error, Result};
use crate::problem::{Part, Parts};
use crate::workspace::Workspace;

const MOST_NAMED: usize = 10;
const LONGEST_NAME: usize = 40;

/// Where the feedback is to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Platform {
    /// For "Upload multiple feedback files in a zip"
    Moodle,
    /// For "Re-Upload Submissions", as plain text
    Canvas,
    /// A page for each student, named by their id
    Plain,
}

/// One student's feedback, in both of its forms.
pub struct Feedback {
    pub page: String,
    pub text: String,
}

/// What an export of feedback has written.
pub struct ExportedFeedback {
    pub platform: Platform,
    pub students: usize,
    pub warnings: Vec<String>,
}

/// A class whose feedback is to be exported.
pub struct Class<'a> {
    pub workspace: &'a Workspace,
    pub record: &'a Record,
    pub results: &'a Results,
    /// For each of the students, in order.
    pub feedback: Vec<Feedback>,
}

impl Platform {
    pub fn of(layout: Layout) -> Self {
        match layout {
            Layout::Moodle => Self::Moodle,
            Layout::Canvas => Self::Canvas,
            _ => Self::Plain,
        }
    }

    /// What to do with the export.
    pub fn next_step(self) -> &'static str {
        match self {
            Self::Moodle => "in Moodle, choose \"Upload multiple feedback files in a zip\"",
            Self::Canvas => "in Canvas, choose \"Re-Upload Submissions\"",
            Self::Plain => "give each student their own page",
        }
    }
}

/// Writes the folder or zip `out`, which only its owner may read.
pub fn export(class: Class, platform: Platform, out: &Path) -> Result<ExportedFeedback> {
    let results = class.results;
    let names = file_names(&class, platform)?;
    let mut uses: HashMap<&String, usize> = HashMap::new();
    for name in names.iter().flatten() {
        *uses.entry(name).or_default() += 1;
    }
    let (mut parts, mut left_out) = (Parts::new(), Vec::new());
    for ((student, name), feedback) in results.students.iter().zip(&names).zip(class.feedback) {
        // Canvas shows the file under the name of the student's own, such as Main.java.
        let content = match platform {
            Platform::Canvas => format!("\u{feff}{}", feedback.text),
            Platform::Moodle | Platform::Plain => feedback.page,
        };
        match name.as_ref().filter(|name| uses[name] == 1) {
            Some(name) => drop(parts.insert(name.clone(), Part::Text(content))),
            None => left_out.push(student),
        }
    }
    if parts.is_empty() {
        let error = Error::input("the downloads do not tell any student's id on that platform");
        return Err(error.help("use --platform plain"));
    }
    if out.is_file() && !is_earlier_export(out) {
        let error = Error::input("this exists already, and is not feedback that the judge made");
        return Err(error.at(out).help("choose another name with --out"));
    }
    bundle::write(&parts, out)?;
    files::make_private(out);
    Ok(ExportedFeedback {
        platform,
        students: parts.len(),
        warnings: warnings(results, platform, &left_out),
    })
}

/// The platform's download lies in the same folder, under a name that is as easy to complete.
fn is_earlier_export(path: &Path) -> bool {
    let is_feedback = |name: &[u8]| {
        let is_plain_page = name.ends_with(b".html") && !name.contains(&b'/');
        is_plain_page || name.ends_with(b"/feedback.html") || name.ends_with(b"_feedback.txt")
    };
    let zip = File::open(path)
        .ok()
        .and_then(|it| ZipArchive::new(it).ok());
    zip.is_some_and(|mut zip| {
        (0..zip.len()).all(|index| {
            zip.by_index_raw(index)
                .is_ok_and(|it| is_feedback(it.name_raw()))
        })
    })
}

fn file_names(class: &Class, platform: Platform) -> Result<Vec<Option<String>>> {
    let students = &class.results.students;
    let layout = match platform {
        Platform::Moodle => Layout::Moodle,
        Platform::Canvas => Layout::Canvas,
        Platform::Plain => {
            let stems = file_stems(students).into_iter();
            return Ok(stems.map(|stem| Some(format!("{stem}.html"))).collect());
        }
    };
    let Workspace { root, config, .. } = class.workspace;
    let name = class.record.index.assignment.as_ref();
    let roster = name.and_then(|name| config.assignments.get(name)?.roster.as_ref());
    let roster = roster.map(|path| root.join(path));
    let addresses = addresses::of(class.record, class.results, layout, roster.as_deref())?;
    let name = |(student, address): (&Student, Option<Address>)| match platform {
        Platform::Moodle => moodle_name(student, &address?),
        _ => canvas_name(&address?),
    };
    Ok(students.iter().zip(addresses).map(name).collect())
}

/// Moodle takes the second field between `_` for the id, and skips what starts with `.` or `~`.
fn moodle_name(student: &Student, address: &Address) -> Option<String> {
    let id: u64 = address.id.parse().ok()?;
    let is_safe = |c: &char| c.is_alphanumeric() || *c == ' ';
    let name = String::from_iter(student.name.chars().filter(is_safe).take(LONGEST_NAME));
    let name = Some(name.trim()).filter(|name| !name.is_empty());
    let name = name.unwrap_or("Participant");
    Some(format!("{name}_{id}_assignsubmission_file/feedback.html"))
}

/// Canvas takes the first two fields of digits for the user and the attachment.
fn canvas_name(address: &Address) -> Option<String> {
    let start = if address.is_anonymous {
        "anon"
    } else {
        "student"
    };
    let (user, attachment) = (&address.id, address.attachment?);
    Some(format!("{start}_{user}_{attachment}_feedback.txt"))
}

fn warnings(results: &Results, platform: Platform, left_out: &[&Student]) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut warn = |students: Vec<&Student>, what: &str, advice: &str| {
        let mut ids = Vec::from_iter(students.iter().take(MOST_NAMED).map(|it| it.id.as_str()));
        ids.extend((students.len() > MOST_NAMED).then_some("…"));
        if !students.is_empty() {
            let (number, ids) = (count(students.len(), "student"), ids.join(", "));
            warnings.push(format!("{what} {number}: {ids}; {advice}"));
        }
    };
    let advice = match platform {
        Platform::Moodle => {
            "grade with this assignment's worksheet as --roster, which has their ids, \
             and place the work of anyone who is not on it in `judge review`"
        }
        _ => {
            "Canvas takes feedback only for a file that the student uploaded; their pages are in feedback/"
        }
    };
    warn(left_out.to_vec(), "there is no file for", advice);

    let rows = results.rows();
    let whose = |test: &dyn Fn(Cell) -> bool| {
        let rows = rows
            .iter()
            .filter(|row| row.cells.iter().any(|&cell| test(cell)));
        Vec::from_iter(rows.map(|row| row.student))
    };
    let unscored = whose(&|cell| cell.score().is_none());
    warn(
        unscored,
        "there is no total yet for",
        "their feedback says so",
    );
    let outdated = whose(&|cell| cell.marks().is_some_and(|marks| marks.outdated));
    let advice = "check them in `judge review`";
    warn(
        outdated,
        "the work has changed since it was marked for",
        advice,
    );
    if platform == Platform::Canvas {
        let mut owners: HashMap<&str, usize> = HashMap::new();
        for graded in &results.results {
            *owners.entry(&graded.judgement.submission).or_default() += 1;
        }
        let is_shared = |path: &str| owners[path] > 1;
        let grouped = whose(&|cell| {
            cell.graded()
                .is_some_and(|it| is_shared(&it.judgement.submission))
        });
        let advice = "Canvas shows the uploader's feedback to the whole group";
        warn(grouped, "there is group work by", advice);
    }
    warnings
}
