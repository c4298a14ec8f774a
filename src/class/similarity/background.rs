//! The innocent reasons why programs are alike: the code that the teacher gave out, and teams.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::program::{Family, Program, grammar_of, read_source};
use crate::class::plan::Plan;
use crate::files;
use crate::language::normal_form::{self, Extent};
use crate::language::syntax::Grammar;
use crate::problem::Problem;

/// What is known of an assignment beside its programs. A share carries it, because a merge has no
/// problems at hand.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Background {
    /// By problem.
    handouts: BTreeMap<String, Handout>,
    /// The ids of the students in each group of the class lists.
    pub(super) groups: Vec<Vec<String>>,
}

/// The code that comes with one problem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Handout {
    /// Each with its name.
    files: Vec<(String, String)>,
    /// The blocks of code in the statements, which may be in any language.
    snippets: Vec<String>,
    /// Something else than the program itself may call its functions.
    has_caller: bool,
}

impl Background {
    pub fn of(plan: &Plan) -> Self {
        let programs = plan.intake.programs.iter();
        let families = programs.map(|it| Program::of_hand_in(&it.program, None).family());
        let families = BTreeSet::from_iter(families);
        let handouts = plan
            .problems
            .iter()
            .map(|it| (it.id.clone(), Handout::of(it, &families)));
        Self {
            handouts: handouts.collect(),
            groups: plan.intake.groups.clone(),
        }
    }

    /// A program without a problem may be for any of them.
    fn handouts(&self, problem: Option<&str>) -> impl Iterator<Item = &Handout> {
        let is_wanted = move |id: &str| problem.is_none_or(|problem| problem == id);
        self.handouts
            .iter()
            .filter(move |(id, _)| is_wanted(id))
            .map(|(_, handout)| handout)
    }

    pub(super) fn extent(&self, problem: Option<&str>) -> Extent {
        match self.handouts(problem).any(|it| it.has_caller) {
            true => Extent::Functions,
            false => Extent::Program,
        }
    }

    /// The traits of all that was given out in one language.
    pub(super) fn provided(&self, problem: Option<&str>, family: &Family) -> HashSet<u64> {
        let grammars = match *family {
            Family::Parsed(Grammar::Cpp) => vec![Some(Grammar::C), Some(Grammar::Cpp)],
            Family::Parsed(grammar) => vec![Some(grammar)],
            Family::Extension(_) => vec![None],
        };
        let mut programs = Vec::new();
        for handout in self.handouts(problem) {
            let files = handout
                .files
                .iter()
                .filter(|(name, _)| Family::of(name) == *family);
            let files = Vec::from_iter(files.map(|(name, text)| (text.as_str(), grammar_of(name))));
            // A name is a program's own or a library's, by which of the files a student hands in.
            programs.extend(files.iter().map(|&file| vec![file]));
            programs.push(files);
            for snippet in &handout.snippets {
                programs.extend(grammars.iter().map(|&it| vec![(snippet.as_str(), it)]));
            }
        }
        let mut traits = HashSet::new();
        for files in &programs {
            for extent in [Extent::Program, Extent::Functions, Extent::Fragment] {
                traits.extend(Fingerprint::of(&normal_form::of(files, extent), &[]).hashes());
            }
        }
        traits
    }
}

impl Handout {
    /// Only the code in the class's languages is kept.
    fn of(problem: &Problem, families: &BTreeSet<Family>) -> Self {
        let mut provided = problem.provided.all();
        provided.retain(|file| families.contains(&Family::of(&file.name)));
        let tests = problem.suite.iter().flat_map(|suite| &suite.files);
        let tests = tests.filter(|file| families.contains(&Family::of(&file.name)));
        let given = provided.iter().map(|file| (&file.name, &file.path));
        let given = given.chain(tests.map(|file| (&file.name, &file.path)));
        let statements = problem
            .statements
            .iter()
            .filter_map(|(_, path)| files::read_text(path).ok());
        Self {
            files: given
                .filter_map(|(name, path)| Some((name.clone(), read_source(path, None)?)))
                .collect(),
            snippets: statements.flat_map(|text| code_blocks(&text)).collect(),
            has_caller: problem.calls_functions() || !provided.is_empty(),
        }
    }
}

fn code_blocks(markdown: &str) -> Vec<String> {
    let (mut blocks, mut open) = (Vec::new(), None);
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => open = Some(String::new()),
            Event::Text(text) => open.iter_mut().for_each(|block| block.push_str(&text)),
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}
