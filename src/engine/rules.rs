//! How a rule is broken, and the rules that a program's source alone decides.

use std::cell::OnceCell;
use std::collections::HashSet;

use crate::language::harness::{SCOPE_OPENING, TeachersCode};
use crate::language::usage::{Answer, Feature, Setting, Source, Usage};
use crate::language::{Language, Origin, SourceLine, Sources, own_build, syntax};
use crate::model::{Breach, Deduction, DeductionKind, Locale, Location};
use crate::problem::Rule;

const MOST_QUOTED_LINES: usize = 10;
const UNCHECKED: &str = "could not fully check the rule";

/// The way in which a program breaks some rule.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Breaking {
    pub breach: Breach,
    pub location: Option<Location>,
    pub case: Option<String>,
    pub details: String,
}

impl Breaking {
    pub fn at(breach: Breach, lines: &[SourceLine]) -> Self {
        let quoted = lines.iter().take(MOST_QUOTED_LINES);
        let mut details = Vec::from_iter(quoted.map(|it| format!("{}  {}", it.location, it.code)));
        details.extend((lines.len() > MOST_QUOTED_LINES).then(|| "…".to_owned()));
        Self {
            breach,
            location: lines.first().map(|line| line.location.clone()),
            case: None,
            details: details.join("\n"),
        }
    }

    /// Its points are worked out with the score.
    pub fn deduction(self, rule: &Rule) -> Deduction {
        Deduction {
            kind: DeductionKind::Rule,
            name: rule.name.clone(),
            line: self.location.as_ref().map(|location| location.line),
            file: self.location.map(|location| location.file),
            message: self.breach.text(Locale::En),
            cost: rule.cost,
            breach: Some(self.breach),
            case: self.case,
            details: self.details,
            ..Deduction::default()
        }
    }
}

/// The note for a rule that costs nothing because of a `doubt`.
pub fn unchecked(rule: &Rule, doubt: &str) -> String {
    format!("{UNCHECKED} `{}`: {doubt}", rule.name)
}

/// Whether a result's note is one of those, of which a teacher should hear.
pub fn is_about_unchecked_rule(note: &str) -> bool {
    note.starts_with(UNCHECKED)
}

/// Whether a note doubts a rule that is broken all the same, as in another part of the job.
pub fn is_settled(note: &str, deductions: &[Deduction]) -> bool {
    let doubts = |it: &Deduction| note.starts_with(&format!("{UNCHECKED} `{}`:", it.name));
    deductions.iter().any(doubts)
}

/// The names that a program uses. It is parsed when the first rule asks.
pub struct Names<'a> {
    language: &'a Language,
    sources: &'a Sources,
    usage: OnceCell<Option<Usage>>,
}

impl<'a> Names<'a> {
    pub fn new(language: &'a Language, sources: &'a Sources) -> Self {
        Self {
            language,
            sources,
            usage: OnceCell::new(),
        }
    }

    /// By a rule's `forbid` and `require`. The error says why that is in doubt.
    pub fn breaking(&self, rule: &Rule) -> Result<Option<Breaking>, String> {
        if rule.forbid.is_empty() && rule.require.is_empty() {
            return Ok(None);
        }
        let usage = self.usage.get_or_init(|| self.parse());
        let usage = usage
            .as_ref()
            .ok_or("the judge cannot read this language")?;
        let ask = |features: &[Feature]| -> Vec<(String, Answer)> {
            features
                .iter()
                .map(|it| (it.to_string(), usage.find(it)))
                .collect()
        };
        let (forbidden, required) = (ask(&rule.forbid), ask(&rule.require));
        let names = |answers: &[(String, Answer)], is_wanted: fn(&Answer) -> bool| -> Vec<String> {
            let wanted = answers.iter().filter(|(_, answer)| is_wanted(answer));
            wanted.map(|(name, _)| name.clone()).collect()
        };
        let used = names(&forbidden, |it| matches!(it, Answer::Used(_)));
        if !used.is_empty() {
            return Ok(Some(Breaking::at(
                Breach::Uses(used),
                &self.lines(&forbidden),
            )));
        }
        let lacking = names(&required, |it| matches!(it, Answer::Unused));
        if !lacking.is_empty() {
            return Ok(Some(Breaking::at(Breach::Lacks(lacking), &[])));
        }
        let doubt = |(name, answer): &(String, Answer)| match answer {
            Answer::Unknown => Some(format!("the source does not show whether it uses `{name}`")),
            Answer::NotRun(first) => Some(format!(
                "it uses `{name}` at {}, but the cases do not seem to run that code",
                self.sources.own_line_at(&first.file, first.line)?.location
            )),
            _ => None,
        };
        forbidden
            .iter()
            .chain(&required)
            .find_map(doubt)
            .map_or(Ok(None), Err)
    }

    fn parse(&self) -> Option<Usage> {
        self.sources.submitted().find_map(|file| file.grammar())?;
        let texts = Vec::from_iter(
            self.sources
                .files
                .iter()
                .map(|file| (file, file.text().replace(SCOPE_OPENING, ""))),
        );
        let sources = texts.iter().filter_map(|(file, text)| {
            Some(Source {
                name: &file.name,
                text,
                grammar: file.grammar()?,
                is_provided: file.origin == Origin::Provided,
            })
        });
        let build = own_build::build_text(self.language, self.sources);
        let teachers = TeachersCode::of(self.sources);
        let setting = Setting {
            build_words: macros_in(&build),
            unbuilt_files: own_build::unbuilt_sources(self.language, self.sources),
            teachers_words: teachers
                .as_ref()
                .map(|it| syntax::words(&it.text).collect()),
            tests_run_main: teachers.as_ref().is_some_and(|it| it.runs_students_main),
        };
        Some(Usage::in_setting(&Vec::from_iter(sources), &setting))
    }

    /// Each once, in order.
    fn lines(&self, answers: &[(String, Answer)]) -> Vec<SourceLine> {
        let uses = answers.iter().flat_map(|(_, answer)| match answer {
            Answer::Used(uses) => &uses[..],
            _ => &[],
        });
        let mut places = Vec::from_iter(uses.map(|it| (&it.file, it.line)));
        places.sort();
        places.dedup();
        let lines = places
            .into_iter()
            .filter_map(|(file, line)| self.sources.own_line_at(file, line));
        lines.take(MOST_QUOTED_LINES + 1).collect()
    }
}

/// The words of a build that could be macros: `-DFAST` gives `FAST`, and CMake names one by itself.
fn macros_in(build: &str) -> HashSet<&str> {
    let words = syntax::words(build);
    words
        .flat_map(|word| [word, word.strip_prefix('D').unwrap_or(word)])
        .collect()
}
