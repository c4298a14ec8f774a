//! Seeded programs of some 70 lines, written plainly or in disguise. They are only ever parsed.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const FUNCTIONS: usize = 4;
const VARIABLES: usize = 4;
const STATEMENTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    C,
    Cpp,
    Java,
    Python,
    JavaScript,
}

/// What a copier does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Disguise {
    Rename,
    Comments,
    Reorder,
    Split,
    While,
    Flip,
    DeadCode,
}

pub const DISGUISES: [Disguise; 7] = {
    use Disguise::*;
    [Rename, Comments, Reorder, Split, While, Flip, DeadCode]
};

/// Draws the same program from the same seed, whatever its disguises.
struct Writer<'a> {
    random: ChaCha8Rng,
    language: Language,
    disguises: &'a [Disguise],
    text: String,
    depth: usize,
}

/// The name and the text of each file.
pub fn program(seed: u64, language: Language, disguises: &[Disguise]) -> Vec<(String, String)> {
    let mut writer = Writer {
        random: ChaCha8Rng::seed_from_u64(seed),
        language,
        disguises,
        text: String::new(),
        depth: 0,
    };
    let mut functions = Vec::from_iter((0..FUNCTIONS).map(|number| writer.function(number)));
    if writer.does(Disguise::DeadCode) {
        functions.extend((FUNCTIONS..FUNCTIONS + 2).map(|number| writer.function(number)));
    }
    if writer.does(Disguise::Reorder) {
        functions.reverse();
    }
    let calls = (0..FUNCTIONS).map(|number| format!("{}(n)", writer.name("step", number)));
    let sum = Vec::from_iter(calls).join(" + ");
    let moved = if writer.does(Disguise::Split) { 2 } else { 0 };
    let (other, own) = (functions[..moved].concat(), functions[moved..].concat());
    let import = |line| if moved > 0 { line } else { "" };
    let files = match language {
        Language::C | Language::Cpp => [
            (
                if language == Language::C {
                    "main.c"
                } else {
                    "main.cpp"
                },
                format!(
                    "#include <stdio.h>\n{}{own}int main() {{\n    int n;\n    scanf(\"%d\", &n);\n    printf(\"%d\", {sum});\n}}\n",
                    import("#include \"parts.h\"\n")
                ),
            ),
            ("parts.h", other),
        ],
        Language::Java => [
            (
                "Main.java",
                format!(
                    "public class Main {}{{\n{own}public static void main(String[] args) {{\n    \
                     int n = new java.util.Scanner(System.in).nextInt();\n    System.out.println({sum});\n}}\n}}\n",
                    import("extends Parts ")
                ),
            ),
            ("Parts.java", format!("class Parts {{\n{other}}}\n")),
        ],
        Language::Python => [
            (
                "main.py",
                format!(
                    "{}{own}n = int(input())\nprint({sum})\n",
                    import("from parts import *\n")
                ),
            ),
            ("parts.py", other),
        ],
        Language::JavaScript => [
            (
                "main.js",
                format!(
                    "{}{own}const n = Number(require('fs').readFileSync(0));\nconsole.log({sum});\n",
                    import("require('./parts.js');\n")
                ),
            ),
            ("parts.js", other),
        ],
    };
    let files = files.into_iter().take(if moved > 0 { 2 } else { 1 });
    files.map(|(name, text)| (name.to_owned(), text)).collect()
}

impl Writer<'_> {
    fn does(&self, disguise: Disguise) -> bool {
        self.disguises.contains(&disguise)
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    fn name(&self, stem: &str, number: usize) -> String {
        match self.does(Disguise::Rename) {
            true => format!("my_{}{}", &stem[..1], 9 - number),
            false => format!("{stem}{number}"),
        }
    }

    fn variable(&mut self) -> String {
        let number = self.below(VARIABLES);
        self.name("value", number)
    }

    fn expression(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 3 } else { 7 }) {
            0 => self.below(4).to_string(),
            1 | 2 => self.variable(),
            choice => {
                let (left, right) = (self.expression(depth - 1), self.expression(depth - 1));
                format!("({left} {} {right})", ["+", "-", "*", "%"][choice - 3])
            }
        }
    }

    fn comparison(&self, left: &str, operator: usize, right: &str) -> String {
        match self.does(Disguise::Flip) {
            true => format!("{right} {} {left}", [">", ">=", "=="][operator]),
            false => format!("{left} {} {right}", ["<", "<=", "=="][operator]),
        }
    }

    fn line(&mut self, text: &str) {
        let is_python = self.language == Language::Python;
        let indent = if self.does(Disguise::Comments) {
            "\t"
        } else {
            "    "
        }
        .repeat(self.depth);
        if self.does(Disguise::Comments) {
            self.text += &format!(
                "\n{indent}{} 내가 짠 코드\n",
                if is_python { "#" } else { "//" }
            );
        }
        let end = if is_python || text.ends_with(['{', '}']) {
            ""
        } else {
            ";"
        };
        self.text += &format!("{indent}{text}{end}\n");
    }

    fn declare(&mut self, name: &str, value: &str) {
        let kind = match self.language {
            Language::Python => "",
            Language::JavaScript => "let ",
            _ => "int ",
        };
        self.line(&format!("{kind}{name} = {value}"));
    }

    fn block(&mut self, keyword: &str, head: &str, body: impl FnOnce(&mut Self)) {
        let is_python = self.language == Language::Python;
        self.line(&match is_python && !keyword.starts_with("def") {
            true => format!("{keyword} {head}:"),
            false => format!("{keyword}({head}){}", if is_python { ":" } else { " {" }),
        });
        self.depth += 1;
        body(self);
        self.depth -= 1;
        if !is_python {
            self.line("}");
        }
    }

    fn statement(&mut self) {
        if self.does(Disguise::DeadCode) {
            let unused = format!("spare{}", self.text.len());
            self.declare(&unused, &format!("{} * 31 + 7", self.name("value", 0)));
        }
        let body = |writer: &mut Self| (0..2).for_each(|_| writer.statement());
        match self.below(if self.depth > 2 { 1 } else { 4 }) {
            2 => {
                let (left, operator, right) = (self.expression(2), self.below(3), self.variable());
                self.block("if", &self.comparison(&left, operator, &right), body);
            }
            3 => self.counting_loop(body),
            _ => {
                let (target, value) = (self.variable(), self.expression(3));
                self.line(&format!("{target} += {value}"));
            }
        }
    }

    fn counting_loop(&mut self, body: impl FnOnce(&mut Self)) {
        let (counter, end) = (self.name("index", self.depth), self.expression(1));
        let condition = self.comparison(&counter, 0, &end);
        if self.does(Disguise::While) {
            self.declare(&counter, "0");
            return self.block("while", &condition, |writer| {
                body(writer);
                writer.line(&format!("{counter} += 1"));
            });
        }
        let head = match self.language {
            Language::Python => format!("{counter} in range({end})"),
            Language::JavaScript => format!("let {counter} = 0; {condition}; {counter}++"),
            _ => format!("int {counter} = 0; {condition}; {counter}++"),
        };
        self.block("for", &head, body);
    }

    fn function(&mut self, number: usize) -> String {
        let (keyword, parameter) = match self.language {
            Language::Python => ("def", "n"),
            Language::JavaScript => ("function", "n"),
            _ => ("static int", "int n"),
        };
        self.block(
            &format!("{keyword} {}", self.name("step", number)),
            parameter,
            |writer| {
                let names =
                    Vec::from_iter((0..VARIABLES).map(|number| writer.name("value", number)));
                let mut starts =
                    Vec::from_iter(names.iter().map(|name| (name, writer.below(3).to_string())));
                if writer.does(Disguise::Reorder) {
                    starts.reverse();
                }
                starts
                    .iter()
                    .for_each(|(name, start)| writer.declare(name, start));
                (0..STATEMENTS).for_each(|_| writer.statement());
                writer.line(&format!("return n + {}", names.join(" + ")));
            },
        );
        std::mem::take(&mut self.text)
    }
}
