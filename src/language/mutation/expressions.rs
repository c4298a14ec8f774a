//! Edits within an expression: its operators, numbers, subscripts and calls.

use tree_sitter::Node;

use super::edit::Slip::{self, Boundary, Capacity, Name, OffByOne, Omission, Operator};
use super::tree::{Collector, ancestors, is_condition, is_field, operands, parent_kind};
use crate::language::syntax::Grammar;

/// Each operator, what students write for it, and what else a repair may need in its place.
#[rustfmt::skip]
const OPERATORS: &[(&str, &[&str], &[&str])] = &[
    ("<", &["<=", ">"], &[">=", "==", "!="]), ("<=", &["<", "=="], &[">=", ">"]),
    (">", &[">=", "<"], &["<=", "==", "!="]), (">=", &[">", "=="], &["<=", "<"]),
    ("==", &["!=", ">=", "<="], &["<", ">"]), ("!=", &["==", ">", "<"], &["<=", ">="]),
    ("+", &["-"], &["*"]), ("-", &["+"], &[]), ("*", &["+"], &["/", "-"]),
    ("/", &["%"], &["*"]), ("//", &["%", "/"], &["*"]), ("%", &["/"], &[]), ("**", &["*"], &[]),
    ("+=", &["=", "-="], &["*="]), ("-=", &["+="], &["="]), ("*=", &["+="], &["="]),
    ("/=", &["%="], &[]), ("//=", &["%="], &[]), ("%=", &["/="], &[]),
    ("=", &[], &["+="]), ("++", &["--"], &[]), ("--", &["++"], &[]),
    ("&&", &["||"], &[]), ("||", &["&&"], &[]), ("and", &["or"], &[]), ("or", &["and"], &[]),
    ("&", &["|"], &["&&"]), ("|", &["&"], &["||"]), ("^", &["|"], &[]),
    ("in", &["not in"], &[]), ("not in", &["in"], &[]),
    ("is", &["is not"], &["=="]), ("is not", &["is"], &["!="]),
];
/// Words of which each is mistaken for the other.
#[rustfmt::skip]
const OPPOSITES: &[[&str; 2]] = &[
    ["true", "false"], ["True", "False"], ["min", "max"], ["floor", "ceil"], ["any", "all"],
    ["front", "back"], ["push_front", "push_back"], ["pop_front", "pop_back"], ["first", "second"],
    ["lower_bound", "upper_bound"], ["bisect_left", "bisect_right"], ["pop", "popleft"],
    ["append", "appendleft"], ["addFirst", "addLast"], ["removeFirst", "removeLast"],
    ["pollFirst", "pollLast"], ["peekFirst", "peekLast"], ["getFirst", "getLast"], ["poll", "peek"],
    ["lower", "upper"], ["MAX_VALUE", "MIN_VALUE"], ["INT_MAX", "INT_MIN"], ["left", "right"],
    ["next", "prev"],
];
/// Pairs whose exchange is no test of the cases, but may be a repair.
const REPAIRS: &[[&str; 2]] = &[
    ["print", "println"],
    ["abs", "fabs"],
    ["next", "nextLine"],
    ["int", "float"],
];
const OPERATIONS: [&str; 7] = [
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "assignment_expression",
    "augmented_assignment",
    "update_expression",
];

pub fn collect(found: &mut Collector, node: Node) {
    match node.kind() {
        _ if !node.is_named() => operator(found, node),
        "number_literal" | "decimal_integer_literal" | "integer" | "preproc_arg" => {
            number(found, node)
        }
        "binary_expression" | "binary_operator" | "boolean_operator" => operation(found, node),
        "unary_expression" | "unary_operator" | "not_operator" => {
            if let [operand] = operands(node)[..] {
                found.replace(node, found.text(operand), Omission, 4);
            }
        }
        "subscript_expression" | "array_access" | "subscript" => subscript(found, node),
        "call_expression" | "method_invocation" | "call" => call(found, node),
        "true" | "false" | "identifier" | "field_identifier" => word(found, node),
        _ => {}
    }
}

fn operator(found: &mut Collector, token: Node) {
    let (sign, Some(parent)) = (token.kind(), token.parent()) else {
        return;
    };
    let is_assignment = found.is_python() && parent.kind() == "assignment";
    if !OPERATIONS.contains(&parent.kind()) && !is_assignment {
        return;
    }
    if found.is_repair {
        match sign {
            "=" if ancestors(token).any(is_condition) => found.replace(token, "==", Operator, 1),
            "==" if parent_kind(parent) == "expression_statement" => {
                found.replace(token, "=", Operator, 1)
            }
            "/" if found.is_python() => found.replace(token, "//", Operator, 1),
            "/" => found.replace(token, "* 1.0 /", Operator, 4),
            "*" if found.is_native() => found.replace(token, "* 1LL *", Slip::Width, 5),
            "*" if found.grammar == Grammar::Java => found.replace(token, "* 1L *", Slip::Width, 5),
            _ => {}
        }
    }
    let Some((_, usual, rare)) = OPERATORS.iter().find(|(it, ..)| *it == sign) else {
        return;
    };
    // Text can be added but not subtracted, and a pointer or a truth has no order.
    let is_no_number = |side: &Node| {
        side.kind().starts_with("string")
            || ["null", "NULL", "nullptr", "None", "true", "false"].contains(&found.text(*side))
            || found.text(*side).ends_with("end()")
    };
    let has_numbers = !operands(parent).iter().any(is_no_number);
    let rare = rare.iter().filter(|_| found.is_repair).map(|it| (*it, 6));
    let others: Vec<_> = usual.iter().map(|it| (*it, 3)).chain(rare).collect();
    for (other, rank) in others {
        let is_boundary = sign.starts_with(['<', '>'])
            && other.trim_end_matches('=') == sign.trim_end_matches('=');
        match other {
            _ if is_boundary => found.replace(token, other, Boundary, 1),
            "/" if found.is_python() && sign == "%" => found.replace(token, "//", Operator, rank),
            _ if has_numbers || ["==", "!=", "is", "is not"].contains(&other) => {
                found.replace(token, other, Operator, rank)
            }
            _ => {}
        }
    }
}

fn number(found: &mut Collector, node: Node) {
    let text = found.text(node).trim_end();
    let digits = text.trim_end_matches(['l', 'L', 'u', 'U']);
    let range = node.start_byte()..node.start_byte() + digits.len();
    let plain = digits.replace(['_', '\''], "");
    let whole = plain.parse::<i64>().ok().map(i128::from);
    let power = || Some(10i128.pow(plain.strip_prefix("1e")?.parse().ok().filter(|n| *n < 19)?));
    let Some(value) = whole.or_else(power) else {
        return;
    };
    let is_size = ancestors(node)
        .take(2)
        .any(|it| ["array_declarator", "dimensions_expr"].contains(&it.kind()));
    let is_repair = found.is_repair;
    let mut put = |value: i128, slip, rank| {
        found.replace_range(node, range.clone(), value.to_string(), slip, rank)
    };
    if value >= 100 || (is_size && value >= 10) {
        put(if is_repair { value * 10 } else { value / 10 }, Capacity, 1);
        if !is_repair {
            put(value / 2, Capacity, 3);
        }
    }
    if whole.is_some() && (is_repair || !is_size) {
        put(value + 1, OffByOne, 2);
    }
    // `n - 1` becomes `n` by losing a side, and never `n - 0`.
    if whole.is_some() && (!is_size || (value != 0 && !is_repair)) && !is_step(found, node) {
        // A bare minus could join the one before it.
        let lower = if value == 0 {
            "(-1)".into()
        } else {
            (value - 1).to_string()
        };
        let is_joined = found.source[..range.start].ends_with('-') || text != digits;
        let lower = if is_joined {
            &lower[..]
        } else {
            lower.trim_matches(['(', ')'])
        };
        let range = if value == 0 { node.byte_range() } else { range };
        found.replace_range(node, range, lower, OffByOne, 2);
    }
    if is_repair && value > 1 && !is_size {
        found.replace(node, "0", OffByOne, 7);
        found.replace(node, "1", OffByOne, 7);
    }
}

/// Whether it is the `1` of `n + 1` or `n - 1`.
fn is_step(found: &Collector, node: Node) -> bool {
    let sign = node.prev_sibling().map_or("", |it| found.text(it));
    found.text(node) == "1" && parent_kind(node).starts_with("binary") && ["+", "-"].contains(&sign)
}

/// One side is forgotten: a term, a `%`, or half of a condition.
fn operation(found: &mut Collector, node: Node) {
    let ([left, right], Some(sign)) = (&operands(node)[..], node.child_by_field_name("operator"))
    else {
        return;
    };
    let kept = match sign.kind() {
        "&&" | "||" | "and" | "or" => vec![left, right],
        "+" | "-" | "*" | "%" | "/" | "//" => vec![left],
        _ => Vec::new(),
    };
    let rank = if is_step(found, *right) { 2 } else { 4 };
    for side in kept {
        found.replace(node, found.text(*side), Omission, rank);
    }
    if found.is_repair && ["<", "<=", ">", ">=", "=="].contains(&sign.kind()) {
        shift(found, *right, 6);
    }
}

fn subscript(found: &mut Collector, node: Node) {
    fn parts(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
        match operands(node)[..] {
            [array, list] if list.kind() == "subscript_argument_list" => {
                Some((array, *operands(list).first()?))
            }
            [array, index] => Some((array, index)),
            _ => None,
        }
    }
    let Some((array, index)) = parts(node) else {
        return;
    };
    match index.kind() {
        "slice" => operands(index)
            .into_iter()
            .for_each(|end| shift(found, end, 4)),
        _ => shift(found, index, 4),
    }
    if let Some((_, row)) = parts(array).filter(|_| array.kind() == node.kind()) {
        swap(found, node, row, index);
    }
}

fn call(found: &mut Collector, node: Node) {
    let Some(list) = node.child_by_field_name("arguments") else {
        return;
    };
    let callee = &found.source[node.start_byte()..list.start_byte()];
    let name = callee
        .rsplit(['.', ':', '>'])
        .next()
        .unwrap_or_default()
        .trim();
    let arguments = operands(list);
    match (name, &arguments[..]) {
        ("range" | "substring" | "substr" | "charAt" | "at", _) => {
            arguments.iter().for_each(|end| shift(found, *end, 2))
        }
        ("abs" | "fabs" | "sorted" | "reversed" | "set", [only]) => {
            found.replace(node, found.text(*only), Omission, 5)
        }
        ("min" | "max", [_, _]) => {
            for side in &arguments {
                found.replace(node, found.text(*side), Omission, 5);
            }
        }
        ("scanf", [_, targets @ ..]) if found.is_repair => {
            for target in targets
                .iter()
                .filter(|it| it.kind() != "pointer_expression")
            {
                found.replace(*target, format!("&{}", found.text(*target)), Omission, 1);
            }
        }
        _ if found.is_repair => {
            for pair in arguments
                .windows(2)
                .filter(|pair| pair[0].kind() == pair[1].kind())
            {
                swap(found, node, pair[0], pair[1]);
            }
            for &argument in &arguments {
                match argument.kind() {
                    "pointer_expression" => {
                        let bare = found.text(argument).trim_start_matches('&');
                        found.replace(argument, bare, Omission, 3)
                    }
                    "identifier" => shift(found, argument, 7),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

fn word(found: &mut Collector, node: Node) {
    let text = found.text(node);
    let is_member = match parent_kind(node) {
        "method_invocation" => is_field(node, "name"),
        "field_access" | "field_expression" => is_field(node, "field"),
        "attribute" => is_field(node, "attribute"),
        "call" | "call_expression" | "qualified_identifier" => true,
        _ => node.kind() != "field_identifier" && !text.starts_with(char::is_lowercase),
    };
    // Only a variable of that type can take the result.
    let mut declarations = ancestors(node).filter(|it| it.kind().ends_with("_declaration"));
    if found.is_repair
        && text == "nextInt"
        && declarations
            .next()
            .is_some_and(|it| found.text(it).contains("long"))
    {
        found.replace(node, "nextLong", Slip::Width, 3);
    }
    let is_truth = ["true", "false"].contains(&node.kind()) && !is_condition(node);
    let repairs = REPAIRS.iter().filter(|_| found.is_repair);
    let pairs: Vec<_> = OPPOSITES.iter().chain(repairs).collect();
    for pair in pairs.into_iter().filter(|_| is_member || is_truth) {
        if let Some(at) = pair.iter().position(|it| *it == text) {
            // These are fields of the program's own, which must have both.
            let is_own = ["left", "right", "next", "prev"].contains(&pair[1 - at]);
            let is_foreign = found.is_python() && pair[1 - at] == "println";
            if !is_foreign && (!is_own || found.source.contains(pair[1 - at])) {
                found.replace(node, pair[1 - at], Name, 3);
            }
        }
    }
}

/// One more and one less. A number has these edits already.
pub fn shift(found: &mut Collector, node: Node, rank: u8) {
    const SIMPLE: [&str; 11] = [
        "identifier",
        "binary_operator",
        "binary_expression",
        "call",
        "call_expression",
        "method_invocation",
        "field_access",
        "field_expression",
        "attribute",
        "subscript",
        "subscript_expression",
    ];
    let text = found.text(node);
    let ends_in_number = operands(node).last().is_some_and(|last| {
        node.kind().starts_with("binary")
            && found.text(*last).parse::<u64>().is_ok()
            && text[..last.start_byte() - node.start_byte()]
                .trim_end()
                .ends_with(['+', '-'])
    });
    if SIMPLE.contains(&node.kind()) && !ends_in_number {
        for step in ["+ 1", "- 1"] {
            found.replace(node, format!("{text} {step}"), OffByOne, rank);
        }
    }
}

/// Exchanges two parts of `outer`, of which `first` comes first.
fn swap(found: &mut Collector, outer: Node, first: Node, second: Node) {
    let between = &found.source[first.end_byte()..second.start_byte()];
    let swapped = [found.text(second), between, found.text(first)].concat();
    found.replace_range(
        outer,
        first.start_byte()..second.end_byte(),
        swapped,
        Name,
        4,
    );
}
