//! Runs what the manual shows. Each page gets a fresh workspace.
//!
//! A block after `<!-- file: PATH -->` is written there. In a `console` block, each `$` line is
//! run, and must exit with 0 or with what its `# exits N` says. The lines below it must appear in
//! what it prints, with any times and sizes; `...` stands for what is left out. `<!-- needs:
//! PROGRAM... -->` names the page's toolchains. Of the `judge` commands in an `sh` block, the usage
//! is checked.

mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{Bench, JUDGE, Ran, have, repository};
use regex_lite::Regex;

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(repository("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    docs.chain([repository("README.md")])
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .collect()
}

/// Without what differs from run to run, or with the width of that.
fn steady(text: &str) -> String {
    let unmeasured = Regex::new(r"[\d.]+ (ms|s|KB|MB)\b")
        .unwrap()
        .replace_all(text, "N");
    unmeasured.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn run_session(bench: &Bench, page: &Path, session: &str) {
    for step in format!("\n{session}").split("\n$ ").skip(1) {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let status = line
            .split_once("# exits ")
            .map_or(0, |(_, status)| status.parse().unwrap());
        let path = format!(
            "{}:{}",
            Path::new(JUDGE).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut shell = bench.command_of("bash");
        let ran = Ran::from(
            shell
                .args(["-o", "pipefail", "-c", line])
                .env("PATH", path)
                .output()
                .unwrap(),
        );
        let printed = steady(&format!("{}\n{}", ran.stdout, ran.stderr));
        let absent = shown
            .lines()
            .flat_map(|line| line.split("..."))
            .find(|part| !printed.contains(&steady(part)));
        let Ran { stdout, stderr, .. } = &ran;
        assert!(
            ran.status == Some(status) && absent.is_none(),
            "{page:?}: {line}\nlacks {absent:?}, {:?}\n{stdout}{stderr}",
            ran.status
        );
    }
}

/// A command on files that only the reader has must get past its arguments, to the first file that
/// is absent.
fn check_usage(bench: &Bench, page: &Path, line: &str) {
    let Some(args) = line
        .strip_prefix("judge ")
        .filter(|args| !args.starts_with("init"))
    else {
        return;
    };
    let output = bench
        .command_of("sh")
        .args(["-c", &format!("\"$0\" --workspace absent {args}"), JUDGE])
        .output();
    let said = Ran::from(output.unwrap()).stderr;
    assert!(
        said.starts_with("error: ") && !said.contains("--help"),
        "{page:?}: {line}\n{said}"
    );
}

fn run_page(page: &Path) {
    let text = fs::read_to_string(page).unwrap();
    let needs = text
        .split_once("<!-- needs: ")
        .and_then(|(_, rest)| rest.split_once(" -->"));
    if !needs.is_none_or(|(programs, _)| have(&programs.split(' ').collect::<Vec<_>>())) {
        return;
    }
    let bench = Bench::new();
    bench.judge(&["init"]).exits(0);
    let block = Regex::new(r"(?s)(?:<!-- file: ([^\n]*) -->\n)?```(\w*)\n(.*?)```").unwrap();
    for found in block.captures_iter(&text) {
        match found.get(1) {
            Some(path) => drop(bench.write(path.as_str(), &found[3])),
            None if &found[2] == "console" => run_session(&bench, page, &found[3]),
            None if &found[2] == "sh" => found[3]
                .lines()
                .for_each(|line| check_usage(&bench, page, line)),
            None => {}
        }
    }
}

#[test]
fn every_command_that_is_shown_does_what_is_shown() {
    let fails = |page: &PathBuf| std::panic::catch_unwind(|| run_page(page)).is_err();
    assert_eq!(
        pages().into_iter().filter(fails).collect::<Vec<_>>(),
        [""; 0].map(PathBuf::from)
    );
}

#[test]
fn every_option_that_is_named_exists_and_every_option_is_in_the_reference() {
    let bench = Bench::new();
    let help = |words: &[&str]| bench.judge(&[words, &["--help"]].concat()).exits(0).stdout;
    let listed = |help: &str| {
        let lines = help
            .split_once("Commands:\n")
            .map_or("", |(_, rest)| rest.split("\n\n").next().unwrap())
            .lines();
        let names = lines
            .filter(|line| !line.starts_with("   "))
            .filter_map(|line| line.split_whitespace().next());
        names
            .filter(|name| *name != "help")
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let mut all_help = String::new();
    let reference = fs::read_to_string(repository("docs/commands.md")).unwrap();
    for command in listed(&help(&[])) {
        let own = help(&[&command]);
        assert!(
            reference.contains(&format!("`judge {command}")),
            "commands.md lacks {command}"
        );
        all_help.extend(
            listed(&own)
                .iter()
                .map(|inner| help(&[&command, inner]))
                .chain([own]),
        );
    }
    let option = Regex::new(r"--[a-z][a-z-]+").unwrap();
    for known in option
        .find_iter(&all_help)
        .map(|found| found.as_str())
        .filter(|&it| it != "--help")
    {
        assert!(reference.contains(known), "commands.md lacks {known}");
    }
    let command = Regex::new(r"\bjudge [a-z]+ [^`|\n]*").unwrap();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for named in command
            .find_iter(&text)
            .flat_map(|found| option.find_iter(found.as_str()))
        {
            assert!(
                all_help.contains(named.as_str()),
                "{page:?} names {}",
                named.as_str()
            );
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    for page in pages() {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() {
                page.clone()
            } else {
                page.with_file_name(&found[1])
            };
            assert!(target.exists(), "{page:?}: {}", &found[0]);
            let Some(anchor) = found.get(2) else { continue };
            let slug = |heading: &str| {
                heading
                    .trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(['.', ',', '\''], "")
            };
            let text = fs::read_to_string(target).unwrap();
            assert!(
                text.lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor.as_str()),
                "{page:?}: {}",
                &found[0]
            );
        }
    }
}
