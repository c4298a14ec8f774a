//! What Java needs beyond commands: the file names that `javac` insists on, and the class to start.

use std::fs;
use std::path::Path;

use regex_lite::Regex;
use walkdir::WalkDir;

use super::class_file::{self, MainClass};
use super::interface::{Artifact, Runtime};
use super::{identity_hash, resident};
use crate::files::paths;
use crate::language::command::PATH_LIST_SEPARATOR;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;
use crate::language::syntax::{Grammar, Visibility};

const LONGEST_NAME: usize = 200;
const FLUSHING: &str = include_str!("JudgeFlushing.java");

/// Java, and any language that starts a compiled class.
pub struct Jvm;

impl Runtime for Jvm {
    fn name_files(&self, sources: &mut Sources) {
        for position in 0..sources.files.len() {
            let file = &sources.files[position];
            if file.grammar() != Some(Grammar::Java) {
                continue;
            }
            let outline = file.outline();
            if outline.is_compact && outline.is_complete {
                name_compact_source(sources, position);
            } else if let Some(public) = outline
                .definitions
                .iter()
                .find(|it| it.visibility == Visibility::Public)
            {
                name_after_class(sources, position, &public.symbol.name.clone());
            }
        }
    }

    fn adapt(&self, sources: &mut Sources) {
        let jars = jars(sources);
        if !jars.is_empty() {
            let entries = [vec![".".into()], jars].concat();
            sources.extra_args = vec!["-cp".into(), entries.join(PATH_LIST_SEPARATOR)];
        }
    }

    fn unbuffered(&self, sources: &Sources) -> Option<Sources> {
        let writer =
            r"\bnew\s+(?:java\.io\.)?(BufferedWriter|PrintWriter|BufferedOutputStream)\s*\(";
        let writer = Regex::new(writer).expect("it is valid");
        let rewrite = |text: &str| {
            writer
                .replace_all(text, "new JudgeFlushing.$1(")
                .into_owned()
        };
        let mut copy = sources.rewritten(|text| writer.is_match(text).then(|| rewrite(text)))?;
        let user = sources
            .files
            .iter()
            .find(|file| writer.is_match(&file.text()))?;
        let text = match &*user.outline().package {
            "" => FLUSHING.to_owned(),
            package => format!("package {package};{FLUSHING}"),
        };
        let name = paths::join(user.folder(), "JudgeFlushing.java");
        copy.compiled.push(name.clone());
        copy.files
            .push(SourceFile::verbatim(name, text.into(), Origin::Provided));
        Some(copy)
    }

    /// `javac` knows syntax that the grammar does not, and says which name it wants.
    fn repair(&self, sources: &Sources, message: &str) -> Option<Sources> {
        let mut repaired = sources.clone();
        for line in message.lines() {
            let is_about = |file: &SourceFile| {
                line.trim_start_matches("./")
                    .starts_with(&format!("{}:", file.name))
            };
            let Some(position) = sources.files.iter().position(is_about) else {
                continue;
            };
            if let Some((_, wanted)) = line.split_once("should be declared in a file named ") {
                name_after_class(&mut repaired, position, wanted.trim_end_matches(".java"));
            } else if line.contains("bad file name") {
                name_compact_source(&mut repaired, position);
            }
        }
        (repaired.compiled != sources.compiled).then_some(repaired)
    }

    fn inspect(&self, sources: &Sources, folder: &Path) -> Result<Artifact, String> {
        let files = WalkDir::new(folder)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let classes = files.filter(|entry| {
            entry
                .path()
                .extension()
                .is_some_and(|extension| extension == "class")
        });
        let classes: Vec<Vec<u8>> = classes
            .map(|class| fs::read(class.path()).unwrap_or_default())
            .collect();
        // A class of the course's library may have a `main` for trying it out.
        let is_library = |file: &&SourceFile| {
            file.origin == Origin::Provided && sources.main.as_ref() != Some(&file.name)
        };
        let is_of_library = |class: &[u8]| {
            let library = sources.files.iter().filter(is_library);
            let mut types = library.flat_map(|file| file.outline().exports());
            sources.data.iter().any(|file| file.bytes() == class)
                || class_file::main_class(class)
                    .is_some_and(|main| types.any(|it| it.name == main.outer_name()))
        };
        let has_own_main =
            |class: &Vec<u8>| !is_of_library(class) && class_file::main_class(class).is_some();
        let takes_library = !classes.iter().any(has_own_main);
        let candidates = classes
            .iter()
            .filter(|class| takes_library || !is_of_library(class))
            .filter_map(|class| class_file::main_class(class))
            .collect();
        let main = sources.main_file().filter(|_| sources.files.len() > 1);
        let types = main
            .iter()
            .flat_map(|file| file.outline().exports())
            .map(|symbol| symbol.name.as_str());
        let (class, note) = choose(candidates, &types.collect::<Vec<_>>())?;
        let is_students_choice = main.is_none_or(|file| file.origin == Origin::Submitted);
        let names: Option<Vec<_>> = classes
            .iter()
            .map(|class| class_file::names(class))
            .collect();
        let all_names = |test: fn(&str) -> bool| {
            names
                .as_ref()
                .is_some_and(|all| all.iter().flatten().all(|it| test(it)))
        };
        // The judge's own driver compares collections in any order.
        let is_judged =
            |file: &&SourceFile| file.origin == Origin::Submitted || sources.units.is_none();
        let judged = sources.files.iter().filter(is_judged);
        let code = String::from_iter(judged.map(|file| file.outline().bare_code.as_str()));
        Ok(Artifact {
            class,
            libraries: jars(sources),
            fits_slim_jvm: all_names(class_file::stays_within_base)
                && !identity_hash::may_show_in(&code),
            can_share_runtime: all_names(|name| !resident::java::is_telling(name))
                && !resident::java::prints_stack_trace(&code),
            notes: note.into_iter().filter(|_| is_students_choice).collect(),
            ..Artifact::default()
        })
    }
}

fn jars(sources: &Sources) -> Vec<String> {
    let jars = sources.provided_with(|name| paths::extension(name).eq_ignore_ascii_case("jar"));
    let provided = jars.iter().map(|jar| jar.name.clone());
    provided
        .chain(sources.system_jars.iter().cloned())
        .collect()
}

fn is_identifier(name: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    !name.is_empty() && name.len() < LONGEST_NAME && name.chars().all(is_part)
}

fn name_after_class(sources: &mut Sources, position: usize, class: &str) {
    let file = &sources.files[position];
    if class != file.stem() && is_identifier(class) {
        sources.notes.push(format!(
            "compiled {} as {class}.java, after its public class",
            file.base_name()
        ));
        sources.rename(position, &format!("{class}.java"));
    }
}

/// A compact source's class is named after its file, which must therefore be a free identifier.
fn name_compact_source(sources: &mut Sources, position: usize) {
    let is_free = |name: &&str| {
        let is_used =
            |file: &SourceFile| file.stem() == *name || file.outline().mentions.contains(*name);
        !sources.files.iter().any(is_used)
    };
    let file = &sources.files[position];
    if let Some(name) = ["Main", "CompactMain"].into_iter().find(is_free)
        && file.stem() != "Main"
    {
        let why = "its methods stand outside a class, as Java 25 and later allow";
        sources.notes.push(format!(
            "compiled {} as {name}.java: {why}",
            file.base_name()
        ));
        sources.rename(position, &format!("{name}.java"));
    }
}

/// Picks the class to start. `preferred` names the top-level types of the file that is known to
/// hold it, if one is. Returns a note if there was a choice, or the message for the student if none
/// can be made.
fn choose(
    mut classes: Vec<MainClass>,
    preferred: &[&str],
) -> Result<(String, Option<String>), String> {
    classes.sort_by(|a, b| a.name.cmp(&b.name));
    let names = |classes: &[MainClass]| {
        classes
            .iter()
            .map(|class| &*class.name)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let (all, had_choice) = (names(&classes), classes.len() > 1);
    let preferences: [&dyn Fn(&MainClass) -> bool; 4] = [
        &|class| preferred.contains(&class.outer_name()),
        &|class| class.is_classic,
        &|class| class.name.rsplit('.').next() == Some("Main"),
        &|class| class.is_public && !class.name.contains('$'),
    ];
    for is_preferred in preferences {
        if classes.iter().any(is_preferred) {
            classes.retain(is_preferred);
        }
    }
    match &classes[..] {
        [] => Err("no class has a `public static void main(String[] args)` to start from".into()),
        [one] => Ok((
            one.name.clone(),
            had_choice.then(|| format!("{all} each have a main; ran {}", one.name)),
        )),
        several => Err(format!(
            "more than one class has a main method: {}; keep one, or call the one to run Main",
            names(several)
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_between_mains_is_noted_or_refused() {
        let class = |name: &str, is_public| MainClass {
            name: name.into(),
            is_public,
            is_classic: true,
        };
        let chosen = choose(vec![class("Deque", true), class("hw.Main", false)], &[]);
        assert_eq!(
            chosen,
            Ok((
                "hw.Main".into(),
                Some("Deque, hw.Main each have a main; ran hw.Main".into())
            ))
        );
        assert!(
            choose(vec![class("A", false), class("B", false)], &[])
                .unwrap_err()
                .contains("A, B")
        );
        assert_eq!(
            choose(
                vec![class("Driver", false), class("Main", true)],
                &["Driver"]
            )
            .unwrap()
            .0,
            "Driver"
        );
    }
}
