//! What `judge list` and `judge show` print in a terminal.

use std::time::Duration;

use console::style;

use super::markdown::markdown;
use super::{Align, Cell, Table, indented, one_line};
use crate::files::paths;
use crate::model::text::{command_line, printable, unix_newlines};
use crate::model::{Clip, FileClip, Locale, Size, Time, round_score};
use crate::report::problem::{
    ProblemListing, ProblemSheet, Sample, SampleDetails, Statement, WiderLimits,
};

fn time_limit(listing: &ProblemListing, locale: Locale) -> String {
    let stated = listing
        .time_ms
        .map(|limit| Time(Duration::from_millis(limit)).to_string());
    stated.unwrap_or_else(|| locale.pick("inferred", "정답 코드로 결정").to_owned())
}

pub fn listings(listings: &[ProblemListing]) -> String {
    use Align::{Left, Right};
    let numbers = ["time", "memory", "points", "samples", "secret"].map(|heading| (heading, Right));
    let mut table = Table::new(
        [("problem", Left), ("title", Left)]
            .into_iter()
            .chain(numbers)
            .chain([("aliases", Left)]),
    );
    for listing in listings {
        table.row([
            listing.id.clone(),
            listing.title.clone(),
            time_limit(listing, Locale::En),
            Size::kib(listing.memory_kib).to_string(),
            round_score(listing.max_score).to_string(),
            listing.sample_cases.to_string(),
            listing.secret_cases.to_string(),
            listing.aliases.join(", "),
        ]);
    }
    table.to_string()
}

pub fn sheet(sheet: &ProblemSheet, locale: Locale, width: usize) -> String {
    let text = sheet
        .statement
        .as_ref()
        .and_then(|statement| statement.text.as_deref())
        .unwrap_or_default();
    // A statement's own heading is the title in its language.
    let heading = text
        .trim_start()
        .strip_prefix("# ")
        .map(|rest| rest.split_once('\n').unwrap_or((rest, "")));
    let (title, text) = heading.unwrap_or((&sheet.listing.title, text));
    let body = match &sheet.statement {
        None => format!(
            "{}\n",
            locale.pick(
                "This problem has no statement.",
                "이 문제에는 지문이 없습니다."
            )
        ),
        Some(Statement {
            text: None, path, ..
        }) => {
            format!("{}: {}\n", locale.pick("Statement", "지문"), one_line(path))
        }
        Some(Statement { path, .. }) if path.ends_with(".md") => markdown(text, width),
        Some(_) => format!("{}\n", printable(text.trim())),
    };
    let title = format!(
        "{} ({})\n",
        style(one_line(title.trim())).bold().underlined(),
        one_line(&sheet.listing.id)
    );
    let mut parts = vec![title, facts(sheet, locale), body];
    for (number, sample) in (1..).zip(&sheet.samples) {
        if let Some(details) = &sample.details {
            parts.extend(listed_sample(number, sample, details, locale));
            continue;
        }
        parts.push(quoted(
            &format!("{} {number}", locale.pick("Sample input", "예제 입력")),
            &sample.input,
        ));
        let title = format!("{} {number}", locale.pick("Sample output", "예제 출력"));
        parts.extend(sample.answer.as_ref().map(|answer| quoted(&title, answer)));
    }
    parts.join("\n")
}

fn listed_sample(
    number: usize,
    sample: &Sample,
    details: &SampleDetails,
    locale: Locale,
) -> Vec<String> {
    let name = one_line(paths::base_name(&sample.name));
    let title = format!("{} {number}: {name}", locale.pick("Sample", "예제"));
    let start = match details.code.is_empty() {
        true => format!("$ {}", details.command),
        false => details.code.clone(),
    };
    let mut parts = vec![format!(
        "{}\n{}\n",
        style(title).bold().underlined(),
        printable(&start)
    )];
    let file = |label: &str, file: &FileClip| {
        quoted(&format!("{label} {}", one_line(&file.name)), &file.content)
    };
    parts.extend(
        details
            .files
            .iter()
            .map(|given| file(locale.pick("Given file", "주어지는 파일"), given)),
    );
    let streams = [
        (locale.pick("Input", "입력"), Some(&sample.input)),
        (locale.pick("Output", "출력"), sample.answer.as_ref()),
        (
            locale.pick("Standard error", "표준 오류"),
            details.stderr.as_ref(),
        ),
    ];
    for (title, clip) in streams {
        parts.extend(
            clip.filter(|clip| !clip.text.is_empty())
                .map(|clip| quoted(title, clip)),
        );
    }
    parts.extend(
        details
            .writes
            .iter()
            .map(|written| file(locale.pick("Written file", "만들어야 하는 파일"), written)),
    );
    if !details.conditions.is_empty() {
        let text = details.conditions.join("\n");
        parts.push(quoted(
            locale.pick("Conditions", "조건"),
            &Clip { text, cut: false },
        ));
    }
    parts
}

fn facts(sheet: &ProblemSheet, locale: Locale) -> String {
    let ProblemSheet {
        listing,
        allowances,
        ..
    } = sheet;
    let mut table = Table::new([("", Align::Left), ("", Align::Left)]);
    let mut fact = |name: &str, value: String| {
        table.row([
            Cell::styled(name, console::Style::new().dim()),
            value.into(),
        ])
    };
    fact(
        locale.pick("limits", "제한"),
        format!(
            "{}, {}",
            time_limit(listing, locale),
            Size::kib(listing.memory_kib)
        ),
    );
    for WiderLimits { languages, limits } in allowances {
        let (time, memory) = (
            Time(Duration::from_millis(limits.time_ms)),
            Size::kib(limits.memory_kib),
        );
        fact("", format!("{time}, {memory} ({})", languages.join(", ")));
    }
    fact(
        locale.pick("points", "배점"),
        round_score(listing.max_score).to_string(),
    );
    if listing.interactive {
        fact(
            locale.pick("kind", "유형"),
            locale.pick("interactive", "인터랙티브").to_owned(),
        );
    }
    if let Some(build) = &sheet.build {
        let lines = build
            .commands
            .iter()
            .map(|words| command_line(words.iter().map(String::as_str)));
        fact(
            locale.pick("build", "빌드"),
            Vec::from_iter(lines).join(" && "),
        );
        if !build.required.is_empty() {
            fact(
                locale.pick("hand in", "제출 파일"),
                build.required.join(", "),
            );
        }
    }
    if let Some(source) = &listing.source {
        fact(locale.pick("source", "출처"), source.clone());
    }
    indented(&table.to_string(), 2)
}

/// A sample with nothing around it, so that it can be copied.
fn quoted(title: &str, clip: &Clip) -> String {
    let more = if clip.cut { "…\n" } else { "" };
    format!(
        "{}\n{}\n{more}",
        style(title).bold(),
        printable(&unix_newlines(&clip.text)).trim_end_matches('\n')
    )
}
