//! Lists the tests in a teacher's file, without running it.

use std::collections::HashSet;
use std::ops::Range;

use regex_lite::Regex;

use super::framework::Framework;
use crate::language::syntax::{self, Declaration, Grammar};

/// The most cases that one `parametrize`d test is divided into.
const MOST_INSTANCES: usize = 1000;
const DEEPEST_INHERITANCE: usize = 8;
const JUNIT_TESTS: [&str; 5] = [
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
];

/// One test as its file shows it.
#[derive(Clone, Debug, Default)]
pub struct FoundTest {
    /// What people call it.
    pub name: String,
    /// What its runner finds it by.
    pub selector: String,
    /// Empty for a test that is inherited from another file.
    pub whole: Range<usize>,
    /// Between its braces.
    pub body: Range<usize>,
    pub is_disabled: bool,
    /// The argument of Gradescope's `@weight` or `@partial_credit`, as it is written.
    pub weight: Option<String>,
    /// Whether Gradescope's `@visibility` shows it to students at once, if it has one.
    pub is_visible: Option<bool>,
}

/// `others` are the suite's other sources, from which a class may inherit tests.
pub fn discover(framework: Framework, text: &str, others: &[&str]) -> Vec<FoundTest> {
    let mut tests = match framework {
        Framework::Pytest | Framework::Unittest => {
            python(framework, &Classes::read(text, others, Grammar::Python))
        }
        Framework::Junit => junit(text, &Classes::read(text, others, Grammar::Java)),
        Framework::Googletest => macros(text, "TEST|TEST_F|TEST_P|TYPED_TEST", of_googletest),
        Framework::Catch2 => macros(
            text,
            "TEST_CASE|SCENARIO|TEST_CASE_METHOD|TEMPLATE_TEST_CASE",
            of_catch2,
        ),
    };
    // Of two functions with one name, Python keeps the later.
    let mut seen = HashSet::new();
    tests.reverse();
    tests.retain(|test| seen.insert(test.selector.clone()));
    tests.reverse();
    tests
}

/// The text with these tests taken out. The other lines keep their numbers.
pub fn without_tests(framework: Framework, text: &str, mut places: Vec<Range<usize>>) -> String {
    places.sort_by_key(|place| place.start);
    places.dedup();
    let filler = if framework.language() == "python" {
        "pass"
    } else {
        ""
    };
    let mut text = text.to_owned();
    for place in places.into_iter().rev().filter(|place| !place.is_empty()) {
        let line_breaks = "\n".repeat(text[place.clone()].matches('\n').count());
        text.replace_range(place, &format!("{filler}{line_breaks}"));
    }
    text
}

/// The declarations of one file, and then those of the others, which have no place in it.
struct Classes {
    all: Vec<Declaration>,
    own: usize,
}

impl Classes {
    fn read(text: &str, others: &[&str], grammar: Grammar) -> Self {
        let mut all = syntax::declarations(text, grammar);
        let own = all.len();
        let is_local =
            |base: &String| base.ends_with("TestCase") || all.iter().any(|it| it.name == *base);
        if !all.iter().flat_map(|it| &it.bases).all(is_local) {
            let foreign = others
                .iter()
                .flat_map(|other| syntax::declarations(other, grammar));
            all.extend(foreign.map(|it| Declaration {
                whole: 0..0,
                body: 0..0,
                ..it
            }));
        }
        Self { all, own }
    }

    fn own(&self) -> &[Declaration] {
        &self.all[..self.own]
    }

    /// A class, and then those that it comes to extend.
    fn lineage<'a>(&'a self, class: &'a Declaration) -> Vec<&'a Declaration> {
        let mut lineage = vec![class];
        for next in 0..DEEPEST_INHERITANCE {
            let bases = lineage.get(next).map_or(&[][..], |class| &class.bases);
            let find = |base: &String| {
                self.all
                    .iter()
                    .find(|it| it.is_type && base.rsplit('.').next() == Some(&it.name))
            };
            lineage.extend(bases.iter().filter_map(find).collect::<Vec<_>>());
        }
        lineage
    }

    /// A class's methods. Those that it inherits come first.
    fn methods<'a>(&'a self, class: &'a Declaration) -> Vec<&'a Declaration> {
        let of = |class: &'a Declaration| {
            let is_its = move |it: &&Declaration| {
                !it.is_type && it.owners.split_last() == Some((&class.name, &class.owners))
            };
            self.all
                .iter()
                .filter(is_its)
                .filter(move |it| it.whole.is_empty() == class.whole.is_empty())
        };
        self.lineage(class).into_iter().rev().flat_map(of).collect()
    }

    fn extends_test_case(&self, class: &Declaration) -> bool {
        self.lineage(class)
            .iter()
            .flat_map(|it| &it.bases)
            .any(|base| base.ends_with("TestCase"))
    }
}

fn python(framework: Framework, classes: &Classes) -> Vec<FoundTest> {
    let is_pytest = framework == Framework::Pytest;
    let is_test =
        |it: &&Declaration| it.name.starts_with("test") && it.annotation("fixture").is_none();
    let mut tests = Vec::new();
    for declared in classes.own() {
        let is_named_so = |name: &String| name.starts_with("Test");
        let is_for_pytest = is_pytest
            && declared
                .owners
                .iter()
                .chain([&declared.name])
                .all(is_named_so);
        if declared.is_type
            && (is_for_pytest
                || (declared.owners.is_empty() && classes.extends_test_case(declared)))
        {
            let methods = classes.methods(declared).into_iter().filter(is_test);
            tests.extend(methods.flat_map(|method| python_instances(Some(declared), method)));
        } else if is_pytest && !declared.is_type && declared.owners.is_empty() && is_test(&declared)
        {
            tests.extend(python_instances(None, declared));
        }
    }
    tests
}

fn python_instances(class: Option<&Declaration>, function: &Declaration) -> Vec<FoundTest> {
    let path = class
        .iter()
        .flat_map(|class| class.owners.iter().chain([&class.name]));
    let path: Vec<&str> = path.chain([&function.name]).map(String::as_str).collect();
    let marks = || {
        function
            .annotations
            .iter()
            .chain(class.iter().flat_map(|class| &class.annotations))
    };
    let argument = |name: &str| {
        marks()
            .find(|mark| mark.name == name)
            .map(|mark| &mark.argument)
    };
    let test = FoundTest {
        name: path.join("."),
        selector: path.join("::"),
        whole: function.whole.clone(),
        body: function.body.clone(),
        is_disabled: argument("skip").is_some(),
        weight: argument("weight").or(argument("partial_credit")).cloned(),
        is_visible: argument("visibility").map(|word| word.trim_matches(['"', '\'']) == "visible"),
    };
    let tables = marks()
        .filter(|mark| mark.name == "parametrize")
        .filter_map(|mark| mark.rows);
    let count = tables.fold(1, usize::saturating_mul);
    if !(2..=MOST_INSTANCES).contains(&count) {
        return vec![test];
    }
    let instance = |index: usize| FoundTest {
        name: format!("{}[{}]", test.name, index + 1),
        selector: format!("{}#{index}/{count}", test.selector),
        ..test.clone()
    };
    (0..count).map(instance).collect()
}

fn junit(text: &str, classes: &Classes) -> Vec<FoundTest> {
    let package = syntax::outline(text, Some(Grammar::Java)).package;
    let is_off = |it: &Declaration| {
        it.annotation("Disabled")
            .or(it.annotation("Ignore"))
            .is_some()
    };
    let mut tests = Vec::new();
    for class in classes
        .own()
        .iter()
        .filter(|it| it.is_type && !it.has_modifier("abstract") && it.has_modifier("class"))
    {
        let path: Vec<&str> = class
            .owners
            .iter()
            .chain([&class.name])
            .map(String::as_str)
            .collect();
        let binary_name = [package.clone(), path.join("$")].join(".");
        let is_test = |it: &&Declaration| {
            JUNIT_TESTS.iter().any(|name| it.annotation(name).is_some())
                || (it.name.starts_with("test")
                    && it.parameters == 0
                    && classes.extends_test_case(class))
        };
        tests.extend(
            classes
                .methods(class)
                .into_iter()
                .filter(is_test)
                .map(|method| FoundTest {
                    name: format!("{}.{}", path.join("."), method.name),
                    selector: format!("{}#{}", binary_name.trim_start_matches('.'), method.name),
                    whole: method.whole.clone(),
                    body: inside(&method.body),
                    is_disabled: is_off(method) || is_off(class),
                    ..FoundTest::default()
                }),
        );
    }
    tests
}

fn inside(brackets: &Range<usize>) -> Range<usize> {
    if brackets.len() < 2 {
        0..0
    } else {
        brackets.start + 1..brackets.end - 1
    }
}

/// Finds the tests that a macro with a block after it defines. A grammar cannot parse those.
fn macros(
    text: &str,
    names: &str,
    describe: fn(&str, &str) -> Option<FoundTest>,
) -> Vec<FoundTest> {
    let outline = syntax::outline(text, Some(Grammar::Cpp));
    let pattern = |text: &str| Regex::new(text).expect("it is valid");
    // A string in a macro's arguments can escape the parse, and so can a brace in a character.
    let literals = pattern(r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'"#);
    let literals: Vec<_> = literals
        .find_iter(&outline.bare_code)
        .map(|it| it.range())
        .collect();
    let bare = syntax::blanked(&outline.bare_code, &literals);
    let test = |found: regex_lite::Captures| {
        let (name, opening) = (found.get(1)?, found.get(0)?.end() - 1);
        let arguments = bracketed(&bare, opening)?;
        let gap = bare[arguments.end..].find(|c: char| !c.is_whitespace())?;
        let body = bracketed(&bare, arguments.end + gap)?;
        Some(FoundTest {
            whole: name.start()..body.end,
            body: inside(&body),
            ..describe(name.as_str(), &outline.code[inside(&arguments)])?
        })
    };
    pattern(&format!(r"(?m)(?:^|[;{{}}])[ \t]*({names})\s*\("))
        .captures_iter(&bare)
        .filter_map(test)
        .collect()
}

/// From the bracket at `start` to the one that closes it.
fn bracketed(code: &str, start: usize) -> Option<Range<usize>> {
    let brackets = [b"()", b"{}"]
        .into_iter()
        .find(|pair| pair[0] == code.as_bytes()[start])?;
    let mut depth = 0;
    let length = code[start..].bytes().position(|byte| {
        depth += i32::from(byte == brackets[0]) - i32::from(byte == brackets[1]);
        depth == 0
    })?;
    Some(start..start + length + 1)
}

fn of_googletest(_macro: &str, arguments: &str) -> Option<FoundTest> {
    let (suite, test) = arguments.split_once(',')?;
    let name = format!("{}.{}", suite.trim(), test.trim());
    Some(FoundTest {
        is_disabled: name.starts_with("DISABLED_") || name.contains(".DISABLED_"),
        selector: name.clone(),
        name,
        ..FoundTest::default()
    })
}

fn of_catch2(macro_name: &str, arguments: &str) -> Option<FoundTest> {
    let literal = Regex::new(r#""((?:[^"\\]|\\.)*)""#).expect("it is valid");
    let mut texts = literal
        .captures_iter(arguments)
        .map(|found| found[1].replace("\\\"", "\"").replace("\\\\", "\\"));
    let (name, tags) = (texts.next()?, texts.next().unwrap_or_default());
    let escaped: String = name
        .chars()
        .flat_map(|c| {
            "\\,[]*\"~"
                .contains(c)
                .then_some('\\')
                .into_iter()
                .chain([c])
        })
        .collect();
    Some(FoundTest {
        selector: match macro_name {
            "SCENARIO" => format!("Scenario: {escaped}"),
            "TEMPLATE_TEST_CASE" => format!("{escaped} - *"),
            _ => escaped,
        },
        is_disabled: tags.contains("[.") || tags.contains("[!hide]"),
        name,
        ..FoundTest::default()
    })
}
