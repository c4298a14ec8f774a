//! The bounds that no case reaches although some legal input does, in the problem and in each group.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::verifier::{Verification, Verifier};
use crate::authoring::destination::group_option;
use crate::authoring::findings::UNREADABLE;
use crate::files::{self, paths};
use crate::model::text::shell_word;
use crate::model::{Finding, Result};
use crate::spec::{Remark, Scale, Spec, Validation};

pub fn check_problem(verifier: &Verifier, validations: &[Validation], report: &mut Verification) {
    let problem = verifier.inputs.problem;
    let Some((spec, path)) = verifier.inputs.spec.as_ref().zip(problem.spec.as_ref()) else {
        return;
    };
    for remark in spec.unreached(validations) {
        if let Some((seed, input)) = input_that_reaches(spec, &remark) {
            let (id, bound) = (&problem.id, &remark.text);
            let group = group_option(&verifier.inputs, &input);
            let command = format!(
                "judge gen {id} --set '{bound}' --size tiny --seed {seed} | judge add {id} -{group}"
            );
            let message = format!("no case has {bound}; add one with `{command}`");
            report.findings.push(
                verifier
                    .warning("unreached-bound", path, message)
                    .line(remark.line),
            );
        }
    }
}

/// Also reports a group's spec that cannot be read.
pub fn check_groups(verifier: &Verifier, report: &mut Verification) {
    let problem = verifier.inputs.problem;
    let specs = problem
        .cases
        .iter()
        .flat_map(|case| problem.specs_of_group(&case.group));
    let with_group = |path: PathBuf| {
        let folder = path.parent()?.strip_prefix(&problem.cases_folder).ok()?;
        Some((files::name_of(folder), path))
    };
    for (group, path) in BTreeMap::from_iter(specs.filter_map(with_group)) {
        match unreached_in(verifier, &group) {
            Ok(messages) => {
                let warning = |message| verifier.warning("unreached-bound", &path, message);
                report.findings.extend(messages.into_iter().map(warning));
            }
            Err(error) => {
                report
                    .findings
                    .push(Finding::from_error(&problem.id, UNREADABLE, &error));
                report.unreadable.get_or_insert(error);
            }
        }
    }
}

/// A sentence for each bound that the group adds, and that none of its cases reaches.
fn unreached_in(verifier: &Verifier, group: &str) -> Result<Vec<String>> {
    let (inputs, problem) = (&verifier.inputs, verifier.inputs.problem);
    let Some(spec) = inputs.spec_of_group(group)? else {
        return Ok(Vec::new());
    };
    let outer = inputs.spec_of_group(paths::folder(group))?;
    let inherited = outer
        .as_ref()
        .or(inputs.spec.as_ref())
        .map(|outer| outer.unreached(&[]));
    let cases = problem
        .cases
        .iter()
        .filter(|case| paths::is_within(&case.group, group));
    let validations: Vec<Validation> = cases
        .filter_map(|case| {
            let input = inputs.engine.load_case(problem, case).ok()?.stdin;
            spec.validate(input.open().ok()?).ok()
        })
        .collect();
    let is_own = |remark: &Remark| {
        inherited
            .iter()
            .flatten()
            .all(|other| other.text != remark.text)
    };
    let describe = |remark: Remark| {
        let (seed, _) = input_that_reaches(&spec, &remark)?;
        let (id, bound, name) = (&problem.id, &remark.text, shell_word(group));
        let command = format!(
            "judge gen {id} --group {name} --set '{bound}' --size tiny --seed {seed} --save"
        );
        Some(format!(
            "no case of {group} has {bound}; add one with `{command}`"
        ))
    };
    Ok(spec
        .unreached(&validations)
        .into_iter()
        .filter(is_own)
        .filter_map(describe)
        .collect())
}

fn input_that_reaches(spec: &Spec, bound: &Remark) -> Option<(u64, Vec<u8>)> {
    let pinned = spec.pinned(std::slice::from_ref(&bound.text)).ok()?;
    for seed in 1..=8 {
        let input = pinned.generate(seed, Some(Scale::Tiny)).ok()?;
        let validation = spec.validate(&input[..]).ok()?;
        if !spec.unreached(&[validation]).contains(bound) {
            return Some((seed, input));
        }
    }
    None
}
