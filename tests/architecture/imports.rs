//! Finds out which source files each file takes names from, following re-exports to where a name is
//! defined.

use std::collections::{BTreeMap, BTreeSet};

/// A module's path from the crate's root, such as `engine::case`. The root is the empty string.
pub type Module = String;

/// One name that a `use` brings in.
struct Import {
    name: String,
    path: Vec<String>,
    is_public: bool,
}

struct File {
    imports: Vec<Import>,
    /// Without comments, strings, unit tests, `mod` lines and `use` lines.
    code: String,
}

/// The files of a crate.
pub struct Crate(BTreeMap<Module, File>);

/// The code of a file, without its comments and its unit tests.
pub fn without_comments(source: &str) -> String {
    let before_tests = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = before_tests
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    lines.map(|line| format!("{line}\n")).collect()
}

/// Adds the names that a tree such as `a::{b, c::d as e}` brings in.
fn flatten(tree: &str, prefix: &[String], is_public: bool, imports: &mut Vec<Import>) {
    let (head, branches) = tree.split_once('{').unwrap_or((tree, ""));
    let (head, alias) = head
        .split_once(" as ")
        .map_or((head, None), |(head, alias)| (head, Some(alias.trim())));
    let segments = head
        .split("::")
        .map(str::trim)
        .filter(|segment| !matches!(*segment, "" | "self"));
    let path: Vec<String> = prefix
        .iter()
        .cloned()
        .chain(segments.map(String::from))
        .collect();
    let Some((branches, _)) = branches.rsplit_once('}') else {
        let name = alias
            .or(path.last().map(String::as_str))
            .unwrap()
            .to_owned();
        return imports.push(Import {
            name,
            path,
            is_public,
        });
    };
    let mut depth = 0;
    let ends_branch = |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth == 0
    };
    for branch in branches
        .split(ends_branch)
        .filter(|branch| !branch.trim().is_empty())
    {
        flatten(branch, &path, is_public, imports);
    }
}

fn child(module: &str, name: &str) -> Module {
    if module.is_empty() {
        name.to_owned()
    } else {
        format!("{module}::{name}")
    }
}

fn without_strings(code: &str) -> String {
    let code = code
        .replace("\\\\", "")
        .replace("'\"'", "")
        .replace("\\\"", "");
    let mut pieces = code.split("r#\"");
    let first = pieces.next().unwrap();
    let code: String = [first]
        .into_iter()
        .chain(pieces.map(|raw| raw.split_once("\"#").map_or(raw, |it| it.1)))
        .collect();
    code.split('"').step_by(2).collect()
}

impl File {
    fn parse(source: &str) -> Self {
        let mut file = Self {
            imports: Vec::new(),
            code: String::new(),
        };
        let code = without_strings(&without_comments(source));
        let mut lines = code.lines().map(str::trim);
        while let Some(line) = lines.next() {
            let is_public = line.starts_with("pub");
            let rest = if is_public {
                line.split_once(' ').map_or("", |(_, rest)| rest)
            } else {
                line
            };
            if let Some(tree) = rest.strip_prefix("use ") {
                let mut tree = tree.to_owned();
                while !tree.ends_with(';') {
                    tree += lines.next().unwrap();
                }
                flatten(
                    tree.trim_end_matches(';'),
                    &[],
                    is_public,
                    &mut file.imports,
                );
            } else if !rest.starts_with("mod ") {
                file.code.extend([line, "\n"]);
            }
        }
        file
    }
}

impl Crate {
    pub fn parse(sources: &BTreeMap<Module, String>) -> Self {
        Self(
            sources
                .iter()
                .map(|(module, source)| (module.clone(), File::parse(source)))
                .collect(),
        )
    }

    /// The module that `path` leads to from `module`, and whether it names an item there and not
    /// the module itself.
    fn resolve(&self, module: &str, path: &[String]) -> Option<(Module, bool)> {
        let mut current = module.to_owned();
        for (index, segment) in path.iter().enumerate() {
            let imported = self
                .0
                .get(&current)?
                .imports
                .iter()
                .find(|import| import.name == *segment);
            current = match (segment.as_str(), imported) {
                ("crate", _) => Module::new(),
                ("super", _) => current
                    .rsplit_once("::")
                    .map_or("", |(parent, _)| parent)
                    .to_owned(),
                ("*", _) => return Some((current, true)),
                _ if self.0.contains_key(&child(&current, segment)) => child(&current, segment),
                (_, Some(import)) if import.path[0] != *segment => {
                    match self.resolve(&current, &import.path)? {
                        (module, false) => module,
                        item => return Some(item),
                    }
                }
                // A first segment that is unknown here belongs to another crate, or to this file.
                _ if index == 0 => return None,
                _ => return Some((current, true)),
            };
        }
        Some((current, false))
    }

    /// For each file, the other files that define the names that it uses. A mere re-export is no
    /// use.
    pub fn dependencies(&self) -> BTreeMap<&Module, BTreeSet<Module>> {
        let is_in_path = |character: char| character.is_alphanumeric() || "_:".contains(character);
        let of_file = |module: &Module, file: &File| {
            let written: BTreeSet<&str> = file
                .code
                .split(|it| !is_in_path(it))
                .map(|it| it.trim_matches(':'))
                .collect();
            let qualified = written.iter().filter(|path| path.contains("::"));
            let qualified = qualified.map(|path| path.split("::").map(String::from).collect());
            let is_used = |import: &&Import| !import.is_public || written.contains(&*import.name);
            let imported = file
                .imports
                .iter()
                .filter(is_used)
                .map(|import| import.path.clone());
            let targets = qualified
                .chain(imported)
                .filter_map(|path: Vec<String>| self.resolve(module, &path));
            targets
                .filter(|(target, is_item)| *is_item && target != module)
                .map(|(target, _)| target)
                .collect()
        };
        self.0
            .iter()
            .map(|(module, file)| (module, of_file(module, file)))
            .collect()
    }
}

/// For each file that lies on a circle, a shortest one through it. None is listed twice.
pub fn circles(dependencies: &BTreeMap<&Module, BTreeSet<Module>>) -> BTreeSet<String> {
    let shortest_through = |start: &Module| {
        let mut routes = std::collections::VecDeque::from([vec![start.clone()]]);
        let mut seen = BTreeSet::new();
        while let Some(mut route) = routes.pop_front() {
            let next = &dependencies[route.last().unwrap()];
            if next.contains(start) {
                let first = (0..route.len()).min_by_key(|&index| &route[index]).unwrap();
                route.rotate_left(first);
                return Some(format!("{} -> {}", route.join(" -> "), route[0]));
            }
            let unseen = next.iter().filter(|module| seen.insert(*module));
            routes.extend(unseen.map(|module| [&route[..], std::slice::from_ref(module)].concat()));
        }
        None
    };
    dependencies
        .keys()
        .filter_map(|module| shortest_through(module))
        .collect()
}
