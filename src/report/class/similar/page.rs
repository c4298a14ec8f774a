//! `similar.html`: the suspect pairs side by side. It has no script, and loads nothing.

use std::collections::HashMap;
use std::path::Path;

use askama::Template;

use super::words::{self, CAUTION, Names};
use crate::class::results::{Lines, Results, SharedWording, SimilarPair, Student, clusters};
use crate::class::similarity::{Program, Survey};
use crate::files;
use crate::model::Result;
use crate::model::text::count;
use crate::report::class::source::coloured_lines;

/// Of a cluster with more pairs, only enough are drawn to join all of its programs.
const MOST_DRAWN: usize = 6;
/// As many as the style sheet has.
const COLOURS: usize = 6;

/// The teacher's page about copied work.
#[derive(Template)]
#[template(path = "similar.html")]
pub struct Page<'a> {
    title: &'a str,
    clusters: Vec<Cluster<'a>>,
    /// By their names and paths.
    programs: HashMap<(String, String), Program>,
}

struct Cluster<'a> {
    number: usize,
    problem: Option<&'a str>,
    members: Vec<String>,
    drawn: Vec<PairView<'a>>,
    listed: Vec<PairView<'a>>,
}

struct PairView<'a> {
    pair: &'a SimilarPair,
    names: [String; 2],
    /// What its anchors start with.
    id: String,
}

/// One of a pair's programs.
struct Pane {
    path: String,
    files: Vec<File>,
}

struct File {
    name: String,
    /// Empty if none of them matches.
    lines: Vec<Line>,
}

struct Line {
    pieces: Vec<(&'static str, String)>,
    /// That of the region that it lies in.
    colour: Option<usize>,
    /// The numbers of the regions that start here.
    starts: Vec<usize>,
}

pub fn write_page(survey: &Survey, path: &Path) -> Result<()> {
    let programs = survey.programs.clone();
    let page = Page::new(
        survey.title.as_deref(),
        &survey.students,
        programs,
        &survey.pairs,
    );
    files::replace_private(path, |file| page.write_into(file))
}

impl<'a> Page<'a> {
    /// `None` if no pair is suspect.
    pub fn of(results: &'a Results) -> Option<Self> {
        let pairs = results.similar.as_deref().filter(|it| !it.is_empty())?;
        let title = results.assignment.as_deref();
        Some(Self::new(
            title,
            &results.students,
            Program::all_in(results),
            pairs,
        ))
    }

    fn new(
        title: Option<&'a str>,
        students: &[Student],
        programs: Vec<Program>,
        pairs: &'a [SimilarPair],
    ) -> Self {
        let names = Names::of(students);
        let by_name = |it: Program| ((it.name().to_owned(), it.submission.clone()), it);
        Self {
            title: title.unwrap_or_default(),
            clusters: clusters(pairs)
                .iter()
                .map(|pairs| Cluster::new(pairs, &names))
                .collect(),
            programs: programs.into_iter().map(by_name).collect(),
        }
    }

    /// The sources are read as each pair is drawn, so that a large class's are never all in memory.
    fn panes(&self, pair: &SimilarPair) -> [Pane; 2] {
        let pane = |name: &String, path: &String, regions: Vec<&Lines>| {
            let program = self.programs.get(&(name.clone(), path.clone()));
            let sources = program.map(Program::sources).unwrap_or_default();
            Pane {
                path: path.clone(),
                files: sources
                    .iter()
                    .map(|(name, text)| File::new(name, text, &regions))
                    .collect(),
            }
        };
        [
            pane(
                &pair.a,
                &pair.a_submission,
                pair.regions.iter().map(|it| &it.a).collect(),
            ),
            pane(
                &pair.b,
                &pair.b_submission,
                pair.regions.iter().map(|it| &it.b).collect(),
            ),
        ]
    }
}

impl<'a> Cluster<'a> {
    fn new(pairs: &[&'a SimilarPair], names: &Names) -> Self {
        let mut cluster = Self {
            number: pairs[0].cluster.unwrap_or_default(),
            problem: pairs[0].problem.as_deref(),
            members: names.members(pairs),
            drawn: Vec::new(),
            listed: Vec::new(),
        };
        // Members with one number are joined by the pairs that are drawn so far.
        let mut parts: HashMap<String, usize> = cluster.members.iter().cloned().zip(0..).collect();
        for (position, &pair) in pairs.iter().enumerate() {
            let view = PairView {
                pair,
                names: names.sides(pair),
                id: format!("pair-{}-{}", cluster.number, position + 1),
            };
            let [a, b] = [0, 1].map(|side| parts[&view.names[side]]);
            if a == b && pairs.len() > MOST_DRAWN {
                cluster.listed.push(view);
                continue;
            }
            parts
                .values_mut()
                .filter(|part| **part == b)
                .for_each(|part| *part = a);
            cluster.drawn.push(view);
        }
        cluster
    }
}

impl PairView<'_> {
    fn shared_by_kind(&self) -> Vec<&[SharedWording]> {
        self.pair.shared.chunk_by(|a, b| a.kind == b.kind).collect()
    }
}

impl File {
    fn new(name: &str, text: &str, regions: &[&Lines]) -> Self {
        let own = regions.iter().enumerate().filter(|(_, it)| it.file == name);
        let line = |pieces| Line {
            pieces,
            colour: None,
            starts: Vec::new(),
        };
        let mut lines = Vec::new();
        if own.clone().next().is_some() {
            lines.extend(coloured_lines(name, text).into_iter().map(line));
        }
        for (position, region) in own {
            let within = lines
                .iter_mut()
                .take(region.end)
                .skip(region.start.saturating_sub(1));
            for (offset, line) in within.enumerate() {
                line.colour = Some(position % COLOURS);
                line.starts.extend((offset == 0).then_some(position + 1));
            }
        }
        Self {
            name: name.to_owned(),
            lines,
        }
    }
}
