//! Grading a class or a share of it, and merging shares, up to the point where the outputs are
//! written.

use std::path::{Path, PathBuf};

use super::grading::grade;
use super::plan::Plan;
use super::record::Lock;
use super::request::{Judging, OutputFolder, Request};
use super::results::Results;
use super::revision::Revision;
use super::shard::Shard;
use super::share::{self, Origin, Share};
use super::similarity::Background;
use crate::engine::{Engine, Event};
use crate::model::Result;
use crate::workspace::Workspace;

/// A class whose work has been matched, and whose output folder is reserved.
pub struct Grading {
    pub plan: Plan,
    target: Target,
}

enum Target {
    Class(Lock),
    /// Shares are graded side by side, and each writes only a file of its own.
    Share(Shard, Origin),
}

/// What a run has graded.
pub enum Product {
    /// The lock is to be held until the revision is written.
    Class(Box<Revision>, Lock),
    Share(Box<Share>),
}

impl Grading {
    /// Waits for the output folder, and finds out who handed in what.
    pub fn prepare(workspace: &Workspace, request: &Request, judging: Judging) -> Result<Self> {
        let lock = Lock::acquire(&request.out.path)?;
        let Some(shard) = request.shard else {
            return Ok(Self {
                plan: Plan::new(workspace, request, Some(judging))?,
                target: Target::Class(lock),
            });
        };
        drop(lock);
        let mut plan = Plan::new(workspace, request, Some(judging))?;
        let origin = Origin::of(&plan, workspace)?;
        plan.intake.retain(|student| shard.holds(student));
        Ok(Self {
            plan,
            target: Target::Share(shard, origin),
        })
    }

    pub fn run(self, judging: Judging) -> Result<Product> {
        let results = grade(&self.plan, judging.engine, judging.on_event)?;
        Ok(match self.target {
            Target::Class(lock) => Product::Class(
                Box::new(Revision::of_plan(self.plan, results, judging.engine)),
                lock,
            ),
            Target::Share(shard, origin) => {
                let background = Background::of(&self.plan);
                Product::Share(Box::new(Share::new(shard, origin, results, background)))
            }
        })
    }
}

/// Grades the record in `folder` again, as it was graded for the `earlier` results. The lock is to be
/// held until the revision is written.
pub fn grade_again(
    workspace: &Workspace,
    engine: &Engine,
    folder: &Path,
    earlier: &Results,
) -> Result<(Revision, Lock)> {
    let request = Request {
        counterexamples: earlier.results.iter().any(|it| it.counterexample.is_some()),
        near_misses: earlier
            .results
            .iter()
            .any(|it| it.judgement.near_miss.is_some()),
        out: OutputFolder {
            path: folder.to_owned(),
            is_named: true,
        },
        ..Request::default()
    };
    let lock = Lock::acquire(folder)?;
    let on_event = &mut |_: Event| {};
    let plan = Plan::new(workspace, &request, Some(Judging { engine, on_event }))?;
    let results = grade(&plan, engine, on_event)?;
    Ok((Revision::of_plan(plan, results, engine), lock))
}

/// Joins the shares that lie in `places`, or else in the output folder. The lock is to be held
/// until the revision is written.
pub fn merge(places: &[PathBuf], out: &OutputFolder, is_afresh: bool) -> Result<(Revision, Lock)> {
    let shares = share::find(if places.is_empty() {
        std::slice::from_ref(&out.path)
    } else {
        places
    })?;
    let lock = Lock::acquire(&out.path)?;
    Ok((Revision::of_shares(&shares, out, is_afresh)?, lock))
}
