//! The `[groups]` of `problem.toml`: their cases, limits, points and dependencies.

use std::collections::BTreeSet;

use toml::Spanned;

use super::folder::is_within;
use super::scoring::{Group, Member, Rule};
use super::settings::{GroupScoring, GroupTable, ProblemFile};
use super::{DEFAULT_POINTS, SavedCase};
use crate::files::TomlFile;
use crate::model::{Error, Result, round_score, text};

const MOST_POINTS: f64 = 1e6;

struct Declared<'a> {
    key: &'a Spanned<String>,
    folder: String,
    table: &'a GroupTable,
    cases: Vec<usize>,
    points: Option<f64>,
}

/// Gives the cases their groups' limits. Returns how the problem is scored and what it is worth.
/// The `empty` groups are let pass.
pub fn apply(
    toml: &TomlFile,
    file: &ProblemFile,
    cases: &mut [SavedCase],
    empty: &[String],
) -> Result<(Group, f64)> {
    let declared = declared(toml, file, cases, empty)?;
    for group in &declared {
        for &index in &group.cases {
            let limits = &mut cases[index].settings.limits;
            *limits = group.table.limits.unwrap_or_default().over(*limits);
        }
    }

    for case in cases.iter_mut() {
        let own = case
            .listed()
            .map(|listed| listed.limits)
            .unwrap_or_default();
        case.settings.limits = own.over(case.settings.limits);
    }
    let cases = &*cases;

    // The cases that no points were given to share what is left.
    let has_secrets = cases.iter().any(|case| !case.is_sample);
    let mut shares: Vec<bool> = cases
        .iter()
        .map(|case| !(case.is_only_an_example() && has_secrets))
        .collect();
    declared
        .iter()
        .filter(|group| group.points.is_some())
        .flat_map(|group| &group.cases)
        .for_each(|&i| shares[i] = false);
    let sharers: Vec<usize> = (0..cases.len()).filter(|&index| shares[index]).collect();
    let total = total_points(toml, file, &declared, sharers.len())?;
    let given: f64 = declared.iter().filter_map(|group| group.points).sum();
    let share = (total - given).max(0.0) / total_weight(cases, &sharers)?;
    let worth = |index: usize| {
        if shares[index] {
            share * cases[index].weight()
        } else {
            0.0
        }
    };

    let mut members = Vec::new();
    let mut ungrouped: BTreeSet<usize> = (0..cases.len()).collect();
    for group in &declared {
        let points = group
            .points
            .unwrap_or_else(|| group.cases.iter().map(|&index| worth(index)).sum());
        let rule = match group.table.scoring.unwrap_or_default() {
            GroupScoring::ByCase => Rule::Average,
            GroupScoring::AllOrNothing => Rule::AllOrNothing(points),
            GroupScoring::WeakestCase => Rule::Min,
        };
        // An average of cases that are worth more and less by their weights is the weighted one.
        let mean_weight = total_weight(cases, &group.cases)? / group.cases.len() as f64;
        let member = |&index: &usize| match rule {
            Rule::Average => Member::case(index, points * cases[index].weight() / mean_weight),
            _ => Member::case(index, points),
        };
        ungrouped.retain(|index| group.cases.binary_search(index).is_err());
        members.push(Member::Group(Group {
            name: group.folder.clone(),
            members: group.cases.iter().map(member).collect(),
            rule,
            requires: required_cases(toml, group, &declared, cases, empty)?,
            ..Group::default()
        }));
    }
    members.extend(
        ungrouped
            .into_iter()
            .map(|index| Member::case(index, worth(index))),
    );
    Ok((
        Group {
            members,
            ..Group::default()
        },
        total,
    ))
}

/// The sum of these cases' weights, by which their points are divided.
fn total_weight(cases: &[SavedCase], indices: &[usize]) -> Result<f64> {
    let total: f64 = indices.iter().map(|&index| cases[index].weight()).sum();
    match indices.first().map(|&first| cases[first].place()) {
        Some((file, line)) if total == 0.0 => {
            let error =
                Error::input("every case that shares these points has the weight 0").at(file);
            Err(error
                .line(line.unwrap_or(1))
                .help("give one of them a weight"))
        }
        Some(_) => Ok(total),
        None => Ok(1.0),
    }
}

fn declared<'a>(
    toml: &TomlFile,
    file: &'a ProblemFile,
    cases: &[SavedCase],
    empty: &[String],
) -> Result<Vec<Declared<'a>>> {
    let mut declared: Vec<Declared> = Vec::new();
    for (key, table) in file.groups.iter().flatten() {
        let folder = folder_named(toml, key, cases, empty)?;
        let overlaps = |other: &&Declared| {
            is_within(&folder, &other.folder) || is_within(&other.folder, &folder)
        };
        if let Some(other) = declared.iter().find(overlaps) {
            let message = format!(
                "the groups `{key}` and `{}` have cases in common",
                other.key
            );
            return Err(toml
                .error(key.span(), message)
                .help("give rules to the inner folders or to the outer one"));
        }
        let points = table
            .points
            .as_ref()
            .map(|points| checked_points(toml, points))
            .transpose()?;
        declared.push(Declared {
            key,
            table,
            cases: cases_in(&folder, cases).collect(),
            folder,
            points,
        });
    }
    Ok(declared)
}

fn cases_in<'a>(folder: &'a str, cases: &'a [SavedCase]) -> impl Iterator<Item = usize> + 'a {
    (0..cases.len()).filter(move |&index| is_within(&cases[index].group, folder))
}

/// The two folders that a group's name can mean: without and with `secret/`.
fn meanings(name: &Spanned<String>) -> [String; 2] {
    let typed = text::nfc(name.get_ref().replace('\\', "/").trim_matches('/'));
    let secret = format!("secret/{typed}");
    [typed, secret]
}

/// The folders of the groups that are declared or required, and that hold no case.
pub fn empty(file: &ProblemFile, cases: &[SavedCase]) -> Vec<String> {
    let groups = || file.groups.iter().flatten();
    let required = groups().flat_map(|(_, table)| table.requires.iter().flatten());
    let names = groups().map(|(name, _)| name).chain(required).map(meanings);
    let is_empty = |folders: &[String; 2]| {
        folders
            .iter()
            .all(|folder| cases_in(folder, cases).next().is_none())
    };
    let folder = |[typed, secret]: [String; 2]| match is_within(&typed, "sample")
        || is_within(&typed, "secret")
    {
        true => typed,
        false => secret,
    };
    names.filter(is_empty).map(folder).collect()
}

/// The folder of cases that a group's name means.
fn folder_named(
    toml: &TomlFile,
    name: &Spanned<String>,
    cases: &[SavedCase],
    empty: &[String],
) -> Result<String> {
    let [typed, _] = meanings(name);
    let found = meanings(name)
        .into_iter()
        .find(|name| cases_in(name, cases).next().is_some() || empty.contains(name));
    found.ok_or_else(|| {
        let known: BTreeSet<&str> = cases
            .iter()
            .map(|case| case.group.trim_start_matches("secret/"))
            .collect();
        toml.error(
            name.span(),
            format!("no folder of cases is called `{typed}`"),
        )
        .help(format!(
            "put the group's cases in cases/secret/{typed}/, as `judge add --group {typed}` does"
        ))
        .suggest(&typed, known.into_iter().filter(|name| !name.is_empty()))
    })
}

fn checked_points(toml: &TomlFile, points: &Spanned<f64>) -> Result<f64> {
    match *points.get_ref() {
        points @ 0.0..=MOST_POINTS => Ok(points),
        _ => Err(toml.error(points.span(), format!("points are from 0 to {MOST_POINTS}"))),
    }
}

fn total_points(
    toml: &TomlFile,
    file: &ProblemFile,
    declared: &[Declared],
    sharers: usize,
) -> Result<f64> {
    let stated = file
        .points
        .as_ref()
        .map(|points| checked_points(toml, points))
        .transpose()?;
    let Some(last) = declared
        .iter()
        .rev()
        .find_map(|group| group.table.points.as_ref())
    else {
        return Ok(stated.unwrap_or(DEFAULT_POINTS));
    };
    let given: f64 = declared.iter().filter_map(|group| group.points).sum();
    let total = stated.unwrap_or(if sharers == 0 { given } else { DEFAULT_POINTS });
    if given > total + 1e-6 || sharers == 0 && given < total - 1e-6 {
        let message = format!(
            "the groups' points add up to {}, and the problem is worth {total}",
            round_score(given)
        );
        let span = file.points.as_ref().unwrap_or(last).span();
        return Err(toml
            .error(span, message)
            .help("change the groups' points, or `points` at the top of the file"));
    }
    Ok(total)
}

/// The cases of the groups that `group` requires, and of those that they require.
fn required_cases(
    toml: &TomlFile,
    group: &Declared,
    declared: &[Declared],
    cases: &[SavedCase],
    empty: &[String],
) -> Result<Vec<usize>> {
    let mut folders = BTreeSet::new();
    let mut unread: Vec<&Spanned<String>> = group.table.requires.iter().flatten().collect();
    while let Some(name) = unread.pop() {
        let folder = folder_named(toml, name, cases, empty)?;
        if is_within(&group.folder, &folder) {
            let message = format!("the group `{}` comes to require itself", group.key);
            return Err(toml
                .error(name.span(), message)
                .help("remove this name from `requires`"));
        }
        if folders.insert(folder.clone()) {
            let inside = declared
                .iter()
                .filter(|other| is_within(&other.folder, &folder));
            unread.extend(inside.flat_map(|other| other.table.requires.iter().flatten()));
        }
    }
    Ok(folders
        .iter()
        .flat_map(|folder| cases_in(folder, cases))
        .collect())
}
