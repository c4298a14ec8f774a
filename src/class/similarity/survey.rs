//! `judge similar`: compares the programs of a download, and of other sources, without running any.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::background::Background;
use super::compare::{Listing, compare};
use super::program::Program;
use crate::class::intake::{Leaf, Naming, Placed};
use crate::class::plan::Plan;
use crate::class::request::{OutputFolder, RecordUse, Request};
use crate::class::results::{SimilarPair, Student};
use crate::class::students;
use crate::files;
use crate::model::{Error, PathContext, Result};
use crate::workspace::Workspace;

/// The programs that were compared, and what was found.
pub struct Survey {
    pub title: Option<String>,
    pub students: Vec<Student>,
    pub programs: Vec<Program>,
    pub pairs: Vec<SimilarPair>,
    /// What was left out or is too common, and why.
    pub warnings: Vec<String>,
    /// They hold the programs' files, for as long as this lives.
    _plans: Vec<Plan>,
}

impl Survey {
    pub fn new(
        workspace: &Workspace,
        plan: Plan,
        against: &[PathBuf],
        listing: Listing,
    ) -> Result<Self> {
        let mut programs = programs_of_class(&plan);
        if programs.is_empty() {
            let error = Error::input("there are no programs to compare");
            return Err(error.help("`judge grade SOURCE --dry-run` shows what is matched"));
        }
        let mut warnings = left_out(&plan, &programs);
        let mut plans = Vec::new();
        for source in against {
            if source.is_file() && workspace.languages.of_file(source).is_some() {
                let name = name_of(source);
                programs.push(Program::of_file(&name, &name, source));
                continue;
            }
            let outside = plan_of_outside(workspace, &plan, source)?;
            let found = programs_from_outside(workspace, &outside, source);
            if found.is_empty() {
                let error = Error::input("there are no programs here to compare with").at(source);
                return Err(error.help("name a source file, or a folder or archive of them"));
            }
            programs.extend(found);
            plans.push(outside);
        }
        let mut comparison = compare(&programs, &Background::of(&plan), listing);
        let unread = comparison
            .unread
            .iter()
            .map(|&position| &programs[position].submission);
        warnings.extend(
            unread.map(|path| format!("left out {path}: it is not source text, or is over 1 MB")),
        );
        warnings.append(&mut comparison.warnings);
        comparison.pairs.retain(|pair| !is_own_earlier_work(pair));
        let (title, students) = (plan.title.clone(), plan.intake.students.clone());
        plans.push(plan);
        Ok(Self {
            title,
            students,
            programs,
            pairs: comparison.pairs,
            warnings,
            _plans: plans,
        })
    }

    /// Keeps the pairs of the students who are `named` by id or name, or all if nobody is.
    pub fn narrow(&mut self, named: &[String]) -> Result<()> {
        let id = |typed: &String| Ok(&self.students[students::find(&self.students, typed)?].id);
        let ids: HashSet<&String> = named.iter().map(id).collect::<Result<_>>()?;
        self.pairs
            .retain(|pair| ids.is_empty() || pair.students().any(|id| ids.contains(id)));
        Ok(())
    }
}

/// Of several attempts, the one that was graded, or else the latest.
fn programs_of_class(plan: &Plan) -> Vec<Program> {
    let graded = plan
        .record
        .results
        .iter()
        .flat_map(|results| &results.results);
    let graded: HashMap<_, _> = graded.map(|graded| (graded.pair(), graded)).collect();
    let mut programs = Vec::new();
    for (work, problem) in plan.work() {
        let earlier = graded
            .get(&(work.student.clone(), work.problem.clone()))
            .copied();
        let counted = earlier
            .and_then(|it| plan.program_of(it))
            .filter(|it| it.contends);
        let Some(program) = counted.or(work.contenders().next_back()) else {
            continue;
        };
        let mut program = Program::of_hand_in(program, Some(&work.problem));
        program.region = problem.region_of_sources();
        // The outputs are those of this program only if it has not changed since.
        if let Some(earlier) = earlier
            .map(Program::of_result)
            .filter(|it| it.sources() == program.sources())
        {
            program.wrong_outputs = earlier.wrong_outputs;
        }
        programs.push(program);
    }
    let unplaced = plan.intake.programs.iter().filter(|it| it.problem.is_err());
    let unplaced = unplaced
        .map(|placed| &placed.program)
        .filter(|it| !it.provenance.is_replaced);
    programs.extend(unplaced.map(|program| Program::of_hand_in(program, None)));
    programs
}

/// Someone who takes the course again keeps their student number. A shorter id may be another's.
fn is_own_earlier_work(pair: &SimilarPair) -> bool {
    const SHORTEST_NUMBER: usize = 7;
    let mut numbers = pair.b.split(|it: char| !it.is_ascii_digit());
    pair.against && numbers.any(|number| number.len() >= SHORTEST_NUMBER && pair.a.contains(number))
}

fn left_out(plan: &Plan, programs: &[Program]) -> Vec<String> {
    let labels: HashSet<&String> = programs.iter().map(|it| &it.submission).collect();
    let taken = plan.intake.programs.iter().map(|placed| &placed.program);
    let taken = taken.filter(|program| labels.contains(&program.submission.label));
    let taken: HashSet<&String> = taken.flat_map(|program| &program.paths).collect();
    let files = plan
        .intake
        .unmatched
        .iter()
        .filter(|file| !taken.contains(&file.path));
    files
        .map(|file| format!("left out {}: {}", file.path, file.reason))
        .collect()
}

/// It is read as a download that has nothing to do with the grades or the assignment's roster.
fn plan_of_outside(workspace: &Workspace, class: &Plan, source: &Path) -> Result<Plan> {
    let nowhere = tempfile::tempdir().cannot("create a folder in", std::env::temp_dir())?;
    let request = Request {
        source: Some(source.to_owned()),
        problems: class
            .problems
            .iter()
            .map(|it| it.folder.display().to_string())
            .collect(),
        out: OutputFolder {
            path: nowhere.path().to_owned(),
            is_named: true,
        },
        record_use: RecordUse::Consult,
        ..Request::default()
    };
    let mut workspace = Workspace::open(Some(&workspace.root))?;
    workspace.config.assignments.clear();
    Plan::new(&workspace, &request, None)
}

/// Every attempt counts, and so does each source that is in no student's program.
fn programs_from_outside(workspace: &Workspace, plan: &Plan, source: &Path) -> Vec<Program> {
    let placed = plan.intake.programs.iter();
    let taken: HashSet<&String> = placed.clone().flat_map(|it| &it.program.paths).collect();
    let named = |it: &Placed| {
        it.problem
            .clone()
            .ok()
            .filter(|_| it.naming != Naming::Absent)
    };
    let mut programs =
        Vec::from_iter(placed.map(|it| Program::of_hand_in(&it.program, named(it).as_deref())));
    for item in plan
        .index
        .downloads
        .iter()
        .flat_map(|download| download.items())
    {
        if let Leaf::File { location, .. } = &item.leaf
            && workspace.languages.of_file(item.name.as_ref()).is_some()
            && !taken.contains(&item.path)
        {
            programs.push(Program::of_file(&item.path, &item.name, location));
        }
    }
    let name = name_of(source);
    for program in &mut programs {
        program.students.clear();
        program.submission = format!("{name}/{}", program.submission);
    }
    programs
}

fn name_of(source: &Path) -> String {
    files::name_of(source.file_name().map_or(source, Path::new))
}
