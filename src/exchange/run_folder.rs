//! Reads a folder whose cases have arguments, messages or exit statuses in files of their own, as in
//! `1.in`, `1.out`, `1.err`, `1.rc` and `1.args`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use super::command::{Command, OUTPUT_FOLDER};
use super::draft::{Draft, DraftCase, DraftContent, warning};
use super::naming;
use crate::files::{self, case, paths};
use crate::model::{Error, Result, text};
use crate::problem::NamedPath;
use crate::problem::case_list::{Data, Expectation, LARGEST_FILE, ListedCase};

/// The extensions that show such a folder. A `.run` file holds the whole command.
const SIGNS: [&str; 4] = ["args", "rc", "err", "run"];
const OTHERS: [&str; 5] = ["in", "out", "ans", "pre", "post"];
/// These belong to a case, but make none: its description, and a file that it must write.
const EXTRAS: [&str; 2] = ["desc", "other"];
/// What a shell reports for a program that a signal has ended.
const SIGNAL_STATUSES: RangeInclusive<i32> = 129..=159;

/// One case's files, by their extensions.
struct CaseFiles<'a>(BTreeMap<String, &'a NamedPath>);

fn extension(file: &NamedPath) -> String {
    paths::extension(&file.name).to_lowercase()
}

pub fn is_one(files: &[NamedPath]) -> bool {
    files.iter().any(|file| SIGNS.contains(&&*extension(file)))
}

pub fn read(folder: &Path, name: &str, files: &[NamedPath]) -> Result<Draft> {
    let (mut by_case, mut others) = (BTreeMap::<String, CaseFiles>::new(), Vec::new());
    for file in files {
        let extension = extension(file);
        if SIGNS.contains(&&*extension) || OTHERS.contains(&&*extension) {
            let stem = paths::without_extension(&file.name).to_owned();
            by_case
                .entry(stem)
                .or_insert(CaseFiles(BTreeMap::new()))
                .0
                .insert(extension, file);
        } else {
            others.push(file);
        }
    }
    others.retain(|file| {
        let case = by_case.get_mut(paths::without_extension(&file.name));
        let case = case.filter(|_| EXTRAS.contains(&&*extension(file)));
        case.map(|case| case.0.insert(extension(file), file))
            .is_none()
    });
    let mut names: Vec<String> = by_case.keys().cloned().collect();
    names.sort_by(|a, b| text::natural_cmp(a, b));
    let wrapper_length = naming::shared_folders(&names).len();
    let mut draft = Draft {
        name: name.to_owned(),
        ..Draft::default()
    };
    let (mut scripted, mut unanswered, mut crashing) = (Vec::new(), Vec::new(), Vec::new());
    for name in &names {
        let Some(case) = by_case[name].case(folder)? else {
            scripted.push(name.as_str());
            continue;
        };
        unanswered.extend(case.expects.is_empty().then_some(name.as_str()));
        let exit = case.expects.exit.as_ref();
        let is_signal = exit.is_some_and(|exit| SIGNAL_STATUSES.contains(exit.start()));
        crashing.extend(is_signal.then_some(name.as_str()));
        others.extend(
            by_case[name]
                .0
                .get("other")
                .filter(|_| case.expects.writes.is_empty()),
        );
        others.retain(|file| {
            !case
                .files
                .iter()
                .any(|(given, _)| paths::base_name(given) == paths::base_name(&file.name))
        });
        let name = &name[wrapper_length..];
        draft.cases.push(DraftCase {
            name: naming::without_visibility(name).to_owned(),
            is_sample: naming::is_sample(name),
            content: DraftContent::Listed(case.into()),
        });
    }
    if draft.cases.is_empty() {
        return Err(
            Error::input("every case here needs a shell script").help("write them in a cases.toml")
        );
    }
    let others: Vec<&str> = others.iter().map(|file| &*file.name).collect();
    let warnings = [
        warning(
            "left out, as they need a shell; write them in cases.toml",
            &scripted,
        ),
        warning(
            "these cases expect nothing; add a reference and run `judge verify --fix`",
            &unanswered,
        ),
        warning(
            "these cases expect the status of a signal, but a signal is always RE; change their `exit` or remove them",
            &crashing,
        ),
        warning("left out, as not named like a case", &others),
    ];
    draft.warnings.extend(warnings.into_iter().flatten());
    Ok(draft)
}

impl CaseFiles<'_> {
    fn text(&self, extension: &str) -> Result<Option<String>> {
        self.0
            .get(extension)
            .map(|file| files::read_text(&file.path))
            .transpose()
    }

    fn bytes(&self, extension: &str) -> Result<Option<Vec<u8>>> {
        self.0
            .get(extension)
            .map(|file| files::read_bytes(&file.path, LARGEST_FILE))
            .transpose()
    }

    /// `None` if the case cannot be run without a shell.
    fn case(&self, top: &Path) -> Result<Option<ListedCase>> {
        let (line, arguments) = (self.text("run")?, self.text("args")?.unwrap_or_default());
        let command = line
            .as_deref()
            .map_or_else(|| Command::of_arguments(&arguments), Command::of_line);
        let has_script = self.0.contains_key("pre") || self.0.contains_key("post");
        let (Some(command), Some(any), false) = (command, self.0.values().next(), has_script)
        else {
            return Ok(None);
        };
        // Such tests are run from their own folder, or from the one above it.
        let own = any.path.parent().unwrap_or(top);
        let (above, reads_own_input) = (own.join(".."), line.is_none() && command.stdin.is_none());
        let mut case = command
            .into_case(&[own, top, &above])
            .map_err(|error| error.at(&any.path))?;
        if let Some(input) = self.bytes("in")?.filter(|_| reads_own_input) {
            case.stdin = Data::Bytes(case::given_input(&input).into());
        }
        let expected = |bytes: Vec<u8>| match text::is_binary(&bytes) && !case::is_utf16(&bytes) {
            true => Expectation::Equal(Data::Bytes(bytes)),
            false => Expectation::Equal(Data::Bytes(case::plain_text(&bytes, || None).into())),
        };
        case.expects.stdout = self.bytes("out")?.or(self.bytes("ans")?).map(expected);
        case.expects.stderr = self.bytes("err")?.map(expected);
        if let Some(file) = self.0.get("other") {
            let name = paths::join(OUTPUT_FOLDER, paths::base_name(&file.name));
            if case
                .args
                .iter()
                .any(|arg| paths::inside(arg).as_ref() == Some(&name))
            {
                // What an earlier run of the tests has left there would pass for the answer.
                for (given, data) in case.files.iter_mut().filter(|(given, _)| *given == name) {
                    (*given, *data) = (paths::join(OUTPUT_FOLDER, ".keep"), Data::default());
                }
                let written = self.bytes("other")?.map(|bytes| (name, expected(bytes)));
                case.expects.writes.extend(written);
            }
        }
        let description = self.text("desc")?.map(|text| text.trim().to_owned());
        case.hint = description.filter(|text| !text.is_empty());
        if let Some(status) = self.text("rc")? {
            let status: u8 = status.trim().parse().map_err(|_| {
                let error = Error::input("this is no exit status")
                    .at(&self.0["rc"].path)
                    .line(1);
                error.help("write one number from 0 to 255")
            })?;
            case.expects.exit = Some(status.into()..=status.into());
        }
        Ok(Some(case))
    }
}
