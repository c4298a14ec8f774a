//! The teacher's own description of a download's paths, such as `{name}-{student}/{problem}.*`.

use std::collections::HashSet;
use std::str::FromStr;

use regex_lite::Regex;

use super::delivery::{Delivery, Item, Sender, Stamp};
use super::tree::{Node, last_part};
use crate::class::results::Layout;
use crate::files::archive;
use crate::model::{Error, Result, text};

const FIELDS: [(&str, &str); 6] = [
    ("student", "[^/]+?"),
    ("name", "[^/]+?"),
    ("problem", "[^/]+?"),
    (
        "time",
        r"\d{4}[-._]\d\d?[-._]\d\d?(?:[-_ T]\d\d?[-.:_]\d\d(?:[-.:_]\d\d)?)?|\d{8}[-_ T]?\d{4}(?:\d\d)?",
    ),
    ("late", "(?:[-_ ]?late)?"),
    ("file", "[^/]+"),
];

/// A pattern for the paths of a download, compiled to a regular expression.
#[derive(Clone, Debug)]
pub struct Pattern(Regex);

/// What a pattern found at the start of a path. A field that it does not have is empty.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Fields<'a> {
    pub student: &'a str,
    pub name: &'a str,
    pub problem: &'a str,
    pub time: &'a str,
    pub late: bool,
    pub file: &'a str,
    /// The rest of the path, where the pattern ends at a folder or an archive.
    pub below: &'a str,
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(pattern: &str) -> Result<Self, String> {
        let pattern = text::nfc(pattern).replace('\\', "/");
        let (mut rest, mut regex) = (
            pattern.trim_end_matches("/**").trim_end_matches('/'),
            String::new(),
        );
        while let Some(first) = rest.chars().next() {
            let (part, length) = match first {
                '*' if rest.starts_with("**/") => ("(?:.*?/)??".to_owned(), 3),
                '*' => ("[^/]*?".to_owned(), 1),
                '{' => {
                    let name = rest[1..]
                        .split_once('}')
                        .ok_or("the pattern has a `{` without its `}`")?
                        .0;
                    (field(name, &regex)?, name.len() + 2)
                }
                other => (
                    regex_lite::escape(other.encode_utf8(&mut [0; 4])),
                    other.len_utf8(),
                ),
            };
            regex.push_str(&part);
            rest = &rest[length..];
        }
        if !regex.contains("(?P<student>") && !regex.contains("(?P<name>") {
            return Err(
                "the pattern must say where the student is, with {student} or {name}".into(),
            );
        }
        let archives = archive::EXTENSIONS.map(regex_lite::escape).join("|");
        let whole = format!(r"(?is)^{regex}(?:{archives})?(?:/(?P<below>.*))?$");
        Regex::new(&whole)
            .map(Self)
            .map_err(|_| "the pattern is too long".into())
    }
}

fn field(name: &str, so_far: &str) -> Result<String, String> {
    let known = || FIELDS.map(|(name, _)| format!("{{{name}}}")).join(", ");
    let found = FIELDS.iter().find(|(field, _)| *field == name);
    let (_, matches) = found.ok_or_else(|| {
        format!(
            "the pattern has an unknown field {{{name}}}; there are {}",
            known()
        )
    })?;
    match format!("(?P<{name}>") {
        group if so_far.contains(&group) => Err(format!(
            "the pattern has {{{name}}} twice; write * for one of them"
        )),
        group => Ok(format!("{group}{matches})")),
    }
}

impl Pattern {
    /// Cuts a download into deliveries. The pattern may start below wrappers.
    pub(super) fn cut(&self, nodes: &[Node], surroundings: &[String]) -> Result<Vec<Delivery>> {
        let items: Vec<Item> = nodes
            .iter()
            .flat_map(|node| Item::all_of(node, &node.name))
            .collect();
        let wrappers =
            std::iter::successors(lone_folder(nodes), |node| lone_folder(node.children()?));
        let starts: Vec<String> = [String::new()]
            .into_iter()
            .chain(wrappers.map(|node| format!("{}/", node.path)))
            .collect();
        let students = |start: &String| {
            let read = items
                .iter()
                .filter_map(|item| self.read(item.path.strip_prefix(start)?));
            read.map(|fields| (fields.student, fields.name))
                .collect::<HashSet<_>>()
                .len()
        };
        let Some(start) = starts
            .iter()
            .rev()
            .max_by_key(|start| students(start))
            .filter(|start| students(start) > 0)
        else {
            let example = items.iter().find(|item| !item.leaf.is_noise(&item.name));
            let help = example.map_or("the download is empty".into(), |item| {
                format!("its paths look like `{}`", item.path)
            });
            return Err(Error::input("the pattern fits no path in the download").help(help));
        };
        let mut deliveries = Vec::new();
        for item in items {
            let fields = item
                .path
                .strip_prefix(start)
                .and_then(|path| self.read(path));
            let mut delivery = Delivery {
                surroundings: surroundings.to_vec(),
                ..Delivery::default()
            };
            // An empty folder is no hand-in by itself.
            if item.is_empty_folder() && fields.as_ref().is_none_or(|it| it.below.is_empty()) {
                continue;
            }
            let Some(fields) = fields else {
                deliveries.push(Delivery {
                    items: vec![item],
                    ..delivery
                });
                continue;
            };
            let id = if fields.student.is_empty() {
                fields.name
            } else {
                fields.student
            };
            let sender = Sender {
                layout: Layout::Pattern,
                id: id.into(),
                name: fields.name.into(),
                ..Sender::default()
            };
            delivery.senders.push(sender);
            delivery.stamp = Stamp {
                time: compact_time(fields.time).parse().ok(),
                late: fields.late,
                upload: None,
            };
            let parts = [fields.problem, fields.file]
                .into_iter()
                .chain(fields.below.split('/'));
            let mut folders: Vec<String> = parts
                .filter(|part| !part.is_empty())
                .map(str::to_owned)
                .collect();
            let is_named = !fields.below.is_empty() || !fields.file.is_empty();
            let own = if is_named { folders.pop() } else { None };
            let name = own.unwrap_or_else(|| last_part(&item.path).replacen(id, "", 1));
            let name = if name.starts_with('.') && !is_named {
                last_part(&item.path)
            } else {
                &name
            };
            delivery
                .items
                .push(Item::new(&item.path, folders, name, item.leaf.clone()));
            deliveries.push(delivery);
        }
        Ok(deliveries)
    }

    pub(super) fn read<'a>(&self, path: &'a str) -> Option<Fields<'a>> {
        let captures = self.0.captures(path)?;
        let field = |name| captures.name(name).map_or("", |found| found.as_str());
        Some(Fields {
            student: field("student").trim(),
            name: field("name").trim(),
            problem: field("problem"),
            time: field("time"),
            late: !field("late").is_empty(),
            file: field("file"),
            below: field("below"),
        })
    }
}

fn lone_folder(nodes: &[Node]) -> Option<&Node> {
    let mut folders = nodes.iter().filter(|node| node.children().is_some());
    folders.next().filter(|_| folders.next().is_none())
}

/// `202603151020` as `2026-03-15-10-20`; any other time as it is.
fn compact_time(time: &str) -> String {
    if !time.bytes().take(8).all(|byte| byte.is_ascii_digit()) {
        return time.to_owned();
    }
    let digits = time.chars().filter(char::is_ascii_digit).enumerate();
    digits
        .flat_map(|(index, digit)| {
            (index >= 4 && index % 2 == 0)
                .then_some('-')
                .into_iter()
                .chain([digit])
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read<'a>(pattern: &str, path: &'a str) -> Option<Fields<'a>> {
        pattern.parse::<Pattern>().unwrap().read(path)
    }

    #[test]
    fn reads_fields_and_leaves_what_is_below() {
        let fields = read(
            "{name}({student}){late}_{time}",
            "홍길동(007)_LATE_2026-03-15 10.20.zip/a/b.py",
        )
        .unwrap();
        let expected = Fields {
            student: "007",
            name: "홍길동",
            time: "2026-03-15 10.20",
            late: true,
            below: "a/b.py",
            ..Fields::default()
        };
        assert_eq!(fields, expected);
        assert_eq!(
            read("**/hw-{student}/", "x/y/hw-kim.lee/main.c")
                .unwrap()
                .student,
            "kim.lee"
        );
        assert_eq!(read("hw-{student}/{problem}.*", "notes.txt"), None);
    }

    #[test]
    fn names_its_mistakes() {
        for (pattern, words) in [
            ("{id}", "{student}"),
            ("{student", "without"),
            ("*.py", "must say"),
            ("{name}{name}", "twice"),
        ] {
            assert!(
                pattern.parse::<Pattern>().unwrap_err().contains(words),
                "{pattern}"
            );
        }
    }
}
