//! How a rule is broken, and the rules that a program's source alone decides.

use std::cell::OnceCell;

use crate::language::usage::{Answer, Feature, Source, Usage};
use crate::language::{Origin, SourceLine, Sources};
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

/// The names that a program uses. It is parsed when the first rule asks.
pub struct Names<'a> {
    sources: &'a Sources,
    usage: OnceCell<Option<Usage>>,
}

impl<'a> Names<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self {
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
        let unsure = [forbidden, required].map(|it| names(&it, |it| matches!(it, Answer::Unknown)));
        match unsure.concat().first() {
            Some(name) => Err(format!("the source does not show whether it uses `{name}`")),
            None => Ok(None),
        }
    }

    fn parse(&self) -> Option<Usage> {
        self.sources.submitted().find_map(|file| file.grammar())?;
        let texts = Vec::from_iter(self.sources.files.iter().map(|file| (file, file.text())));
        let sources = texts.iter().filter_map(|(file, text)| {
            Some(Source {
                name: &file.name,
                text,
                grammar: file.grammar()?,
                is_provided: file.origin == Origin::Provided,
            })
        });
        let usage = Usage::of(&Vec::from_iter(sources));
        Some(match self.sources.units {
            Some(_) => usage.called_by_tests(),
            None => usage,
        })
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
