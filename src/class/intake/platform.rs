//! The names that learning platforms give to what students hand in.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::class::dates;
use crate::class::results::Layout;
use crate::files::words::split_extension;
use crate::workspace::assignment::Moment;

/// Gradescope's list of who handed in each folder.
pub const GRADESCOPE_METADATA: &str = "submission_metadata.yml";

/// What a platform's name for one file or folder tells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlatformName<'a> {
    pub layout: Layout,
    /// The platform's id of the student; for Gradescope, the folder's name.
    pub id: &'a str,
    pub name: &'a str,
    /// The student's own name for the file; empty for a folder and for a receipt.
    pub file: &'a str,
    /// The platform's name of the assignment.
    pub title: &'a str,
    pub time: Option<Moment>,
    /// Grows with each upload.
    pub upload: Option<u64>,
    pub late: bool,
}

/// Reads the name of a file or folder at the top of a download.
pub fn parse_name(name: &str) -> Option<PlatformName<'_>> {
    [moodle, blackboard, gradescope, brightspace, autolab, canvas]
        .iter()
        .find_map(|platform| platform(name))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `<Full Name>_<participant id>_assignsubmission_<plugin>[_<file>]`, or with a group's name and
/// id.
fn moodle(name: &str) -> Option<PlatformName<'_>> {
    let (student, rest) = name.split_once("_assignsubmission_")?;
    // The default group has no number, so its name serves as its id.
    let unnumbered = Some(student.trim_end_matches('_'))
        .filter(|name| !name.is_empty())
        .map(|name| (name, name));
    let (name, id) = student
        .rsplit_once('_')
        .filter(|(_, id)| is_number(id))
        .or(unnumbered)?;
    let file = rest.split_once('_').map_or("", |(_, file)| file);
    Some(PlatformName {
        layout: Layout::Moodle,
        id,
        name,
        file,
        ..PlatformName::default()
    })
}

/// `<assignment>_<username>_attempt_<YYYY-MM-DD-hh-mm-ss>[_<file>]`; Korean sites translate
/// `attempt`.
fn blackboard(name: &str) -> Option<PlatformName<'_>> {
    let (head, rest) = ["_attempt_", "_시도_", "_확인_"]
        .iter()
        .find_map(|word| name.split_once(word))?;
    let (title, id) = head.rsplit_once('_').filter(|(_, id)| !id.is_empty())?;
    let (time, file) = rest.split_at_checked("YYYY-MM-DD-hh-mm-ss".len())?;
    let file = if file == ".txt" {
        ""
    } else {
        file.strip_prefix('_')?
    };
    let time = Some(time.parse().ok()?);
    Some(PlatformName {
        layout: Layout::Blackboard,
        id,
        title,
        file,
        time,
        ..PlatformName::default()
    })
}

/// `submission_<id>`
fn gradescope(name: &str) -> Option<PlatformName<'_>> {
    name.strip_prefix("submission_")
        .filter(|id| is_number(id))?;
    Some(PlatformName {
        layout: Layout::Gradescope,
        id: name,
        ..PlatformName::default()
    })
}

/// `<user id>-<folder id> - [<group> - ]<name> - <Mar 14, 2026 1105 PM>[ - <file>]`
fn brightspace(whole: &str) -> Option<PlatformName<'_>> {
    const GAP: &str = " - ";
    let (ids, rest) = whole.split_once(GAP)?;
    let (id, _) = ids
        .split_once('-')
        .filter(|(user, folder)| is_number(user) && is_number(folder))?;
    // Some sites leave out the space before the date's dash.
    let readings = rest.match_indices("- ").map(|(at, dash)| {
        let after = &rest[at + dash.len()..];
        let (date, file) = after.split_once(GAP).unwrap_or((after, ""));
        (rest[..at].trim_end(), date, file)
    });
    let mut readings = readings.filter(|(_, date, _)| !date.contains("- "));
    // A date in a language that cannot be read still shows where the name ends.
    let (name, date, file) = readings.find(|(_, date, _)| dates::is_like_a_date(date))?;
    Some(PlatformName {
        layout: Layout::Brightspace,
        id,
        name,
        file,
        time: dates::read(date),
        ..PlatformName::default()
    })
}

/// `<e-mail address>_<version>_<file>`. If the file's name has a `_`, Autolab puts the version
/// first.
fn autolab(whole: &str) -> Option<PlatformName<'_>> {
    // A longer number is a problem's or a student's.
    let is_version = |text: &str| is_number(text) && text.len() <= 3;
    let at = whole.find('@')?;
    let (head, tail) = whole.split_at(at + whole[at..].find('_')?);
    let tail = &tail[1..];
    let (id, version, file) = match tail.split_once('_')? {
        (version, file) if is_version(version) => (head, version, file),
        _ => head
            .split_once('_')
            .filter(|(version, _)| is_version(version))
            .map(|(version, id)| (id, version, tail))?,
    };
    let (mailbox, host) = id.split_once('@')?;
    let is_address = !mailbox.is_empty() && host.contains('.') && !id.contains(' ');
    let upload = version.parse().ok();
    is_address.then(|| PlatformName {
        layout: Layout::Autolab,
        id,
        file,
        upload,
        ..PlatformName::default()
    })
}

/// `<name>[_LATE]_<user id>_<attachment id>_<file>`, or with `text.html` or `link.html` after the
/// user id.
fn canvas(whole: &str) -> Option<PlatformName<'_>> {
    let parts: Vec<&str> = whole.split('_').collect();
    let is_id = |at: usize| {
        parts
            .get(at)
            .is_some_and(|part| is_number(part) && !part.starts_with('0'))
    };
    let is_typed =
        |at: usize| parts.len() == at + 1 && ["text.html", "link.html"].contains(&parts[at]);
    let anchors =
        |at: &usize| is_id(*at) && (is_typed(at + 1) || (is_id(at + 1) && at + 2 < parts.len()));
    let anonymous =
        (0..2).find(|&at| parts.get(at) == Some(&"anon") && (at == 0 || parts[0] == "LATE"));
    let at = match anonymous.filter(|at| is_id(at + 2) && at + 3 < parts.len()) {
        Some(anon) => anon + 1,
        // The marker is in capitals and the name is not, so where it stands it settles which
        // numbers are the ids.
        None => (1..parts.len())
            .filter(anchors)
            .min_by_key(|&at| parts[at - 1] != "LATE")?,
    };
    let offset = |index: usize| {
        parts[..index]
            .iter()
            .map(|part| part.len() + 1)
            .sum::<usize>()
    };
    let name = &whole[..offset(at) - 1];
    let upload = parts[at + 1].parse().ok();
    Some(PlatformName {
        layout: Layout::Canvas,
        id: parts[at],
        name: if anonymous.is_some() {
            ""
        } else {
            name.strip_suffix("_LATE").unwrap_or(name)
        },
        file: &whole[offset(if upload.is_some() { at + 2 } else { at + 1 })..],
        upload,
        late: parts[at - 1] == "LATE" || parts[0] == "LATE",
        ..PlatformName::default()
    })
}

/// Other readings of a Canvas name whose student part ends in numbers, as in
/// `kim_20260001_71_503_a.py`.
pub fn canvas_shifted<'a>(whole: &'a str, read: &PlatformName<'a>) -> Option<PlatformName<'a>> {
    let (upload, file) = read
        .file
        .split_once('_')
        .filter(|(upload, _)| is_number(upload) && !read.late)?;
    let (name, id) = whole[..whole.len() - read.file.len() - 1].rsplit_once('_')?;
    Some(PlatformName {
        id,
        name,
        file,
        upload: upload.parse().ok(),
        ..read.clone()
    })
}

/// A file's name without the `-1` or `-<uuid>` that Canvas adds when it has seen the name before.
/// That may stand before the last extension, as in `x.tar-1.gz`, or before the first, as in
/// `calc-1.util.js`.
pub fn without_canvas_suffix(file: &str) -> String {
    let first_extension = file
        .match_indices('.')
        .map(|(at, _)| at)
        .find(|&at| file[at + 1..].starts_with(char::is_alphabetic));
    let mut ends = [split_extension(file).0.len()]
        .into_iter()
        .chain(first_extension);
    let restored = ends.find_map(|end| {
        Some(format!(
            "{}{}",
            before_canvas_suffix(&file[..end])?,
            &file[end..]
        ))
    });
    restored.unwrap_or_else(|| file.to_owned())
}

fn before_canvas_suffix(stem: &str) -> Option<&str> {
    let is_uuid = |text: &str| text.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12]);
    let by_uuid = stem
        .len()
        .checked_sub(37)
        .and_then(|at| stem.split_at_checked(at))
        .filter(|(_, end)| is_uuid(end));
    let by_count = || {
        stem.rsplit_once('-')
            .filter(|(_, count)| is_number(count) && count.len() <= 2)
    };
    by_uuid
        .or_else(by_count)
        .map(|(base, _)| base)
        .filter(|base| !base.is_empty())
}

/// Whether the student wrote something into Blackboard's text box, which arrives inside the
/// receipt.
pub fn blackboard_has_text(receipt: &str) -> bool {
    // The box is the first field after the heading lines. In any language, an empty one holds a
    // single sentence.
    let lines = receipt
        .lines()
        .map(str::trim_end)
        .skip_while(|line| !line.ends_with([':', '：']) || line.contains(": "));
    let lines: Vec<&str> = lines.skip(1).collect();
    let mut paragraph = lines
        .iter()
        .skip_while(|line| line.is_empty())
        .take_while(|line| !line.is_empty());
    let is_sentence = |line: &str| !line.contains(['(', '<', '=', ';', '{', '#', '/']);
    match (paragraph.next(), paragraph.next()) {
        (None, _) | (Some(&"Comments:"), _) => false,
        (Some(line), _) if line.starts_with("There is no student submission text") => false,
        (Some(line), None) => !is_sentence(line) || receipt.contains("Submission Field:"),
        (Some(_), Some(_)) => true,
    }
}

/// The student's name and user name from a Blackboard receipt, whose first line is `Name: <name>
/// (<username>)`.
pub fn blackboard_receipt(text: &str) -> Option<(&str, &str)> {
    let (_, student) = text.lines().next()?.split_once(':')?;
    let (name, username) = student.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim(), username))
}

/// One submission in Gradescope's metadata.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct GradescopeEntry {
    #[serde(rename = ":submitters")]
    pub submitters: Vec<Submitter>,
    #[serde(rename = ":created_at")]
    pub created_at: Option<String>,
}

/// One of the students who share a submission on Gradescope.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Submitter {
    #[serde(rename = ":name")]
    pub name: Option<String>,
    #[serde(rename = ":sid")]
    pub sid: Option<String>,
    #[serde(rename = ":email")]
    pub email: Option<String>,
}

/// Reads Gradescope's metadata, by folder.
pub fn gradescope_metadata(text: &str) -> Result<BTreeMap<String, GradescopeEntry>, String> {
    // Earlier attempts and autograder output make up most of the file, and would spend the parser's
    // budget.
    let mut kept = String::new();
    let mut is_wanted = true;
    for line in text.split_inclusive('\n') {
        if line.starts_with("  :") || !line.starts_with([' ', '\n']) {
            is_wanted = !line.starts_with("  :results:") && !line.starts_with("  :history:");
        }
        kept.push_str(if is_wanted { line } else { "\n" });
    }
    serde_saphyr::from_str(&kept).map_err(|error| {
        error
            .to_string()
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned()
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parts(name: &str) -> (Layout, &str, &str, &str, bool) {
        let read = parse_name(name).unwrap();
        (read.layout, read.id, read.name, read.file, read.late)
    }

    #[test]
    fn reads_each_platform() {
        use Layout::*;
        let table = [
            (
                "홍길동_71_503_01_2346.py",
                (Canvas, "71", "홍길동", "01_2346.py", false),
            ),
            (
                "kim_2_a_LATE_71_503_a.py",
                (Canvas, "71", "kim_2_a", "a.py", true),
            ),
            (
                "kim_20260001_LATE_71_503_a.py",
                (Canvas, "71", "kim_20260001", "a.py", true),
            ),
            (
                "kim_71_text.html",
                (Canvas, "71", "kim", "text.html", false),
            ),
            (
                "LATE_anon_x7Kq2_503_a.py",
                (Canvas, "x7Kq2", "", "a.py", true),
            ),
            (
                "Min_Su Kim_12_assignsubmission_file_",
                (Moodle, "12", "Min_Su Kim", "", false),
            ),
            (
                "홍길동_12_assignsubmission_file_a_1_2_b.c",
                (Moodle, "12", "홍길동", "a_1_2_b.c", false),
            ),
            (
                "HW_1_kim01_attempt_2026-03-15-10-20-30_a.py",
                (Blackboard, "kim01", "", "a.py", false),
            ),
            (
                "HW_1_kim01_attempt_2026-03-15-10-20-30.txt",
                (Blackboard, "kim01", "", "", false),
            ),
            (
                "Default group_assignsubmission_file",
                (Moodle, "Default group", "Default group", "", false),
            ),
            (
                "41-77 - Amy Ash - Mar 4, 2026 105 PM",
                (Brightspace, "41", "Amy Ash", "", false),
            ),
            (
                "41-77 - Amy Ash- 4 March 2026 105 PM - a - b.py",
                (Brightspace, "41", "Amy Ash", "a - b.py", false),
            ),
            (
                "41-77 - Team 1 - Amy May - Mar 4, 2026 105 PM",
                (Brightspace, "41", "Team 1 - Amy May", "", false),
            ),
            (
                "amy_a@example.edu_2_hand_in.py",
                (Autolab, "amy_a@example.edu", "", "hand_in.py", false),
            ),
            (
                "submission_88",
                (Gradescope, "submission_88", "", "", false),
            ),
        ];
        for (name, expected) in table {
            assert_eq!(parts(name), expected, "{name}");
        }
        for name in [
            "20260001_홍길동_2346.py",
            "kim_01_2346_a.py",
            "submission_a",
            "a_1_2",
        ] {
            assert_eq!(parse_name(name), None, "{name}");
        }
    }

    #[test]
    fn takes_off_what_canvas_adds() {
        assert_eq!(without_canvas_suffix("Main-1.java"), "Main.java");
        assert_eq!(
            without_canvas_suffix("ring-0a1b2c3d-0000-4000-8000-0123456789ab.h"),
            "ring.h"
        );
        assert_eq!(without_canvas_suffix("x.tar-1.gz"), "x.tar.gz");
        assert_eq!(without_canvas_suffix("calc-1.util.js"), "calc.util.js");
        assert_eq!(without_canvas_suffix("boj-2346.py"), "boj-2346.py");
    }

    #[test]
    fn gradescope_ids_keep_their_zeros() {
        let text = "---\nsubmission_1:\n  :submitters:\n  - :name: 홍길동\n    :sid: 0012\n  :results:\n    a: [1\n  \
                    :created_at: 2026-03-15 10:20:30.000000000 Z\n";
        let entry = &gradescope_metadata(text).unwrap()["submission_1"];
        assert_eq!(entry.submitters[0].sid.as_deref(), Some("0012"));
        assert_eq!(
            entry.created_at.as_deref(),
            Some("2026-03-15 10:20:30.000000000 Z")
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_canvas_name_gives_back_its_parts(
            name in "[a-z가-힣]{1,6}(_[a-z]{1,3})?", late: bool, id in 1..99_999u32, upload in 1..9_999_999u64,
            file in "[a-z0-9_ 가-힣]{1,12}\\.py",
        ) {
            let whole = format!("{name}{}_{id}_{upload}_{file}", if late { "_LATE" } else { "" });
            prop_assert_eq!(parts(&whole), (Layout::Canvas, &*id.to_string(), &*name, &*file, late));
        }

        #[test]
        fn any_name_is_read_without_a_panic(name in "(_|LATE|anon|1|-|가|_attempt_|_assignsubmission_|text.html|@|1-2 - |- |Mar 4 2026 105|\\.){0,12}") {
            if let Some(read) = parse_name(&name) {
                prop_assert!(name.ends_with(read.file));
                canvas_shifted(&name, &read);
                without_canvas_suffix(read.file);
            }
        }
    }
}
