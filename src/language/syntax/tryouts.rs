//! Finds the top-level statements of a Python file with which a student tries its functions out.
//!
//! Such a statement reads input, opens a file, prints, or calls what is being tested. It is kept all the same if
//! it sets a name that a function uses, unless it needs input for that.

use std::collections::BTreeSet;
use std::ops::Range;

use tree_sitter::Node;

use super::grammar::Grammar;
use super::place::children;

const DEFINITIONS: [&str; 6] = [
    "function_definition",
    "class_definition",
    "decorated_definition",
    "import_statement",
    "import_from_statement",
    "future_import_statement",
];
const READERS: [&str; 4] = ["input", "sys.stdin.read", "stdin.read", "open(0"];
const FILLERS: [&str; 6] = ["append", "extend", "add", "insert", "update", "setdefault"];
const SHOWS_OR_ENDS: [&str; 9] = [
    "open", "print", "exit", "quit", "main", "testmod", "pprint", "assert", "write",
];

type Names<'a> = BTreeSet<&'a str>;

/// What a piece of code does with names.
#[derive(Default)]
struct Usage<'a> {
    mentioned: Names<'a>,
    /// Those that it assigns, or whose items or attributes it assigns.
    bound: Names<'a>,
    /// The containers that it adds items to.
    filled: Names<'a>,
    declared_global: Names<'a>,
    /// The last parts of the names that it calls.
    called: Names<'a>,
    reads_input: bool,
    defines: bool,
}

impl<'a> Usage<'a> {
    fn of(root: Node<'a>, text: &'a str) -> Self {
        let mut usage = Self::default();
        let source = |node: Node| text.get(node.byte_range()).unwrap_or_default();
        let mut unread = vec![(root, false)];
        while let Some((node, is_target)) = unread.pop() {
            let field = |name| node.child_by_field_name(name);
            match node.kind() {
                "identifier" => {
                    usage.mentioned.insert(source(node));
                    usage.bound.extend(is_target.then(|| source(node)));
                }
                "call" => {
                    let callee = field("function").map_or("", source);
                    usage.called.extend(callee.rsplit('.').next());
                    let filled = callee
                        .rsplit_once('.')
                        .filter(|(_, method)| FILLERS.contains(method));
                    usage.filled.extend(
                        filled.and_then(|(container, _)| container.split(['.', '[']).next()),
                    );
                    let is_reader = |reader: &&str| {
                        source(node).starts_with(*reader)
                            && (reader.contains(['.', '(']) || callee == *reader)
                    };
                    usage.reads_input |= READERS.iter().any(is_reader);
                }
                "for_statement" | "for_in_clause" => {
                    usage.reads_input |=
                        field("right").is_some_and(|it| source(it).ends_with("stdin"))
                }
                "attribute" => usage.reads_input |= source(node) == "sys.argv",
                "assert_statement" => _ = usage.called.insert("assert"),
                "global_statement" => usage
                    .declared_global
                    .extend(children(node).into_iter().map(source)),
                kind => usage.defines |= DEFINITIONS.contains(&kind),
            }
            for child in children(node) {
                let is_target = match node.kind() {
                    "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => {
                        field("left") == Some(child)
                    }
                    "attribute" if field("attribute") == Some(child) => continue,
                    "subscript" => is_target && field("value") == Some(child),
                    "parameters" | "as_pattern_target" => true,
                    _ => is_target,
                };
                unread.push((child, is_target));
            }
        }
        usage
    }
}

/// The names at the top level that the functions below `node` use.
fn add_globals<'a>(node: Node<'a>, text: &'a str, globals: &mut Names<'a>) {
    let mut unread = vec![node];
    while let Some(node) = unread.pop() {
        match node.kind() {
            "function_definition" => {
                let usage = Usage::of(node, text);
                let parameters = node
                    .child_by_field_name("parameters")
                    .map(|it| Usage::of(it, text).mentioned);
                // `memo[n] = 1` binds no local name, so only plain assignments are taken away.
                let body = text.get(node.byte_range()).unwrap_or_default();
                let is_local = |name: &&str| {
                    let is_assigned = usage.bound.contains(name)
                        && !body.contains(&format!("{name}["))
                        && !body.contains(&format!("{name}."));
                    let is_plainly_assigned = body.contains(&format!(" {name} = "))
                        && !body.contains(&format!(".{name} = "));
                    (is_assigned
                        || is_plainly_assigned
                        || parameters
                            .iter()
                            .any(|all| all.contains(name) && !body.contains(&format!("={name}"))))
                        && !usage.declared_global.contains(name)
                };
                globals.extend(usage.mentioned.iter().filter(|name| !is_local(name)));
            }
            "identifier" => globals.extend(text.get(node.byte_range())),
            _ => unread.extend(children(node)),
        }
    }
}

/// The places of those statements. `tested` has the names that the teacher's code uses.
pub fn tryouts(text: &str, tested: &BTreeSet<String>) -> Vec<Range<usize>> {
    let Some(tree) = Grammar::Python
        .parse(text)
        .filter(|tree| !tree.root_node().has_error())
    else {
        return Vec::new();
    };
    let (definitions, statements): (Vec<Node>, Vec<Node>) = children(tree.root_node())
        .into_iter()
        .partition(|node| DEFINITIONS.contains(&node.kind()));
    let mut globals = Names::new();
    definitions
        .iter()
        .for_each(|node| add_globals(*node, text, &mut globals));
    let (own, readers) = own_functions(&definitions, text);
    let usages = Vec::from_iter(
        statements
            .iter()
            .map(|statement| Usage::of(*statement, text)),
    );
    let needed = needed_statements(&usages, globals.clone());
    let mut lost = Names::new();
    let mut found = Vec::new();
    for ((statement, usage), sets_needed) in statements.into_iter().zip(usages).zip(needed) {
        let source = text.get(statement.byte_range()).unwrap_or_default();
        let is_guarded = statement.kind() == "if_statement"
            && source
                .lines()
                .next()
                .is_some_and(|line| line.contains("__name__"));
        let needs_input = usage.reads_input || !usage.called.is_disjoint(&readers);
        let needs_lost = usage.mentioned.iter().any(|name| {
            lost.contains(name)
                && (!usage.bound.contains(name) || statement.kind() != "for_statement")
        });
        let is_trial = |name: &&str| {
            SHOWS_OR_ENDS.contains(name)
                || (own.contains(name) && (tested.contains(*name) || name.starts_with("test")))
        };
        let is_dropped =
            needs_input || needs_lost || (usage.called.iter().any(is_trial) && !sets_needed);
        if source.starts_with("sys.std") && usage.called.contains("open") {
            found.push(statement.byte_range());
        } else if is_dropped && !is_guarded && !usage.defines {
            found.push(statement.byte_range());
            lost.extend(
                usage
                    .bound
                    .iter()
                    .filter(|name| !sets_needed || !globals.contains(*name)),
            );
        } else {
            lost.retain(|name| !usage.bound.contains(name));
        }
    }
    found
}

/// For each statement, whether it sets a name that a function or a later such statement uses.
fn needed_statements<'a>(usages: &[Usage<'a>], mut needed: Names<'a>) -> Vec<bool> {
    let mut flags = vec![false; usages.len()];
    for (flag, usage) in flags.iter_mut().zip(usages).rev() {
        *flag = !usage.bound.is_disjoint(&needed) || !usage.filled.is_disjoint(&needed);
        if *flag && !usage.reads_input {
            needed.extend(usage.mentioned.difference(&usage.bound));
        }
    }
    flags
}

/// The names of the file's functions and classes, and of those among them that come to read input.
fn own_functions<'a>(definitions: &[Node<'a>], text: &'a str) -> (Names<'a>, Names<'a>) {
    let named = definitions.iter().filter_map(|node| {
        let inner = node.child_by_field_name("definition").unwrap_or(*node);
        let name = inner
            .child_by_field_name("name")
            .filter(|_| inner.kind().ends_with("definition"))?;
        Some((text.get(name.byte_range())?, Usage::of(*node, text)))
    });
    let functions: Vec<(&str, Usage)> = named.collect();
    let mut readers = Names::new();
    loop {
        let reads =
            |(_, usage): &&(&str, Usage)| usage.reads_input || !usage.called.is_disjoint(&readers);
        let grown: Names = functions
            .iter()
            .filter(reads)
            .map(|(name, _)| *name)
            .collect();
        if grown.len() == readers.len() {
            return (functions.iter().map(|(name, _)| *name).collect(), readers);
        }
        readers = grown;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_no_function_needs_is_a_tryout() {
        let lines = [
            ("import sys", false),
            ("sys.setrecursionlimit(10**6)", false),
            ("input = sys.stdin.readline", false),
            ("memo = {}", false),
            ("memo[0] = 1", false),
            (
                "def fib(n):\n    result = memo[n] + LIMIT\n    return result",
                false,
            ),
            ("def fill(): memo[1] = 1", false),
            ("def ask(): return int(input())", false),
            ("sys.stdin = open('input.txt')", true),
            ("sys.setrecursionlimit(10**7)", false),
            ("unused = open('C:/data.txt')", true),
            ("size = int(sys.argv[1])", true),
            ("file = open('words.txt')", false),
            (
                "for word in file:\n    memo.setdefault(word)\n    print(word)",
                false,
            ),
            ("fill()", false),
            ("LIMIT = fib(0)", false),
            ("n = ask()", true),
            ("twice = 2 * n", true),
            ("result = fib(90)", true),
            ("print(result)", true),
            ("for line in sys.stdin: pass", true),
            ("while True:\n    try: input()\n    except: pass", true),
            ("assert fib(1) == 1", true),
            ("if __name__ == '__main__': print(ask())", false),
        ];
        let text = lines.map(|(line, _)| line).join("\n");
        let found = tryouts(&text, &["fib".to_owned()].into());
        let dropped = lines
            .iter()
            .filter(|(_, is_dropped)| *is_dropped)
            .map(|(line, _)| *line);
        assert_eq!(
            Vec::from_iter(found.into_iter().map(|range| &text[range])),
            Vec::from_iter(dropped)
        );
    }
}
