//! Builds a program again, with another text in one of its sources.

use super::accelerators::Demand;
use super::builder::Builder;
use super::recipe::{BuildInfo, Recipe};
use crate::engine::program::Program;
use crate::language::BuildFailure;
use crate::language::syntax::Grammar;

/// The work that the mutants of one program will take.
pub struct Workload<'a> {
    pub original: &'a Program,
    pub compilations: usize,
    pub runs: usize,
}

/// Makes the accelerators that the work would repay.
pub fn expect(builder: &Builder, workloads: &[Workload]) {
    let mut demand = Demand::default();
    for workload in workloads {
        let original = workload.original;
        let recipe = Recipe::new(original.installed().clone(), original.sources().clone());
        demand.add(&recipe, false, workload.runs);
        for _ in 0..workload.compilations {
            demand.add(&recipe, true, 0);
        }
    }
    for order in builder.accelerators.plan(demand) {
        builder.accelerators.make(&order);
    }
}

pub fn build(
    builder: &Builder,
    program: &Program,
    position: usize,
    text: String,
    is_draft: bool,
) -> Result<Program, BuildFailure> {
    let mut sources = program.sources().with_text(position, text);
    let language = program.language();
    let is_native = matches!(language.grammar(), Some(Grammar::C | Grammar::Cpp));
    // Warnings would crowd the errors out of the compiler's message.
    if is_draft && is_native && !language.has_own_build {
        sources.extra_args.extend(["-w", "-O1"].map(String::from));
    }
    // A harness with calls that do not compile is refused at first, whatever the edit.
    let mut units = program.units().iter();
    let recipe = Recipe {
        takes_first_refusal: units.all(|unit| program.why_unbuilt(&unit.case).is_none()),
        ..Recipe::new(program.installed().clone(), sources)
    };
    builder.build_or_load(recipe, true, &mut BuildInfo::default())
}
