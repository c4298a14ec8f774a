use proptest::prelude::*;

use super::line::tokens;
use super::*;

/// An output has `|` at each ask, or `$` at an ask that finds no input. Runs differ in their input.
fn dialogue(run: usize, marked: &str) -> Dialogue {
    let mut dialogue = Dialogue::default();
    for byte in marked.bytes() {
        let start = dialogue.input.len();
        match byte {
            b'|' => dialogue.input.extend(format!("{run}\n").bytes()),
            b'$' => {}
            _ => {
                dialogue.printed.push(byte);
                continue;
            }
        }
        let ask = (dialogue.printed.len(), start..dialogue.input.len());
        dialogue.asks.push(ask);
    }
    dialogue
}

fn words() -> AnswerWords {
    let mut words = AnswerWords::default();
    words.add(b"EMPTY Not found Sum: 7");
    words
}

/// Whether the first of some outputs, with `#` between two, can be read as `answer`.
fn reads_as(marked: &str, answer: &str) -> bool {
    let mut runs = marked.split('#').enumerate().map(|(n, it)| dialogue(n, it));
    let mut judged = runs.next().unwrap();
    judged.others = Some(runs.map(Arc::new).collect());
    let readings = judged.readings(answer.as_bytes(), &words());
    readings
        .iter()
        .any(|reading| tokens(reading).eq(tokens(answer.as_bytes())))
}

#[test]
fn prompts_go_and_answers_stay() {
    for (marked, answer) in [
        ("Enter two numbers: |3\n", "3"),
        ("첫째 수를 입력하세요\n|둘째 수를 입력하세요\n|3\n", "3"),
        ("n? |1번째 수: |2번째 수: |3", "3"),
        ("How many\n|Enter item 1\n|Enter item 2\n|3", "3"),
        ("> |5 > |6> |", "5 6"),
        (
            "1. push\n2. pop\n\n> |EMPTY\n1. push\n2. pop\n\n> |",
            "EMPTY",
        ),
        ("Welcome\nName: |Hello, Kim\n", "Welcome Hello, Kim"),
        (
            "Enter the names\n|Hello, Kim\n|Hello, Lee\n|",
            "Hello, Kim Hello, Lee",
        ),
        ("|Enter the rest: |3\nPress Enter$", "3"),
        ("Enter a\n> |Enter b\n> |3", "3"),
        ("Name: |Age: |Name: Kim Age: 3", "Name: Kim Age: 3"),
        ("a\n|b\n|3#a\n|b\n|4", "3"),
        (
            "n\n|Enter 2 of them\n||3#n\n|Enter 1 of them\n|#n\n|Enter 3 of them\n|||",
            "3",
        ),
        (
            "All\n|||The key\n|3#All\n||The key\n|#All\n|The key\n|",
            "3",
        ),
        (
            "> |--\nHow much\n? |> |--\nHow much\n? |3#> |--\nHow much\n? |",
            "3",
        ),
        (
            "Name: |Last Name: |3#Name: |Last Name: |#Name: |Last Name: |",
            "3",
        ),
    ] {
        assert!(reads_as(marked, answer), "{marked}");
    }
}

#[test]
fn a_wrong_answer_stays_wrong() {
    for (marked, answer) in [
        ("Enter: |The sum is 3\n", "3"),
        ("Enter: |13|", "3"),
        ("1 2 3 4 5 |", "3"),
        ("> |-1\n> |3\n", "3"),
        ("> |Oh no\n> |3\n", "3"),
        ("Enter them\n|Not found\n|3\n", "3"),
        ("Enter them\n|Sum: 8\n|Sum: 3\n", "Sum: 3"),
        ("Enter them\n|Error\n|3\n", "3"),
        ("|Oh no\n|3\n", "3"),
        ("0\n|4\n|3\n", "3"),
        ("Enter them\n||Oh no\n|3\n", "3"),
        ("Enter them\n||Oh no!|3\n", "3"),
        ("Enter them\n|Oh no\n|3\n#Enter them\n||4", "3"),
        ("Enter them\n> |Oh no\n> |3\n#Enter them\n> |> |4", "3"),
        ("Enter them\n|Oh no\n||3\n#Enter them\n|Oh no\n||4", "3"),
        ("Enter them\n|7 is prime\n|4 is prime\n|3\n", "3"),
        (
            "Enter them\n|Error 5\n|3#Enter them\n|It is 8\n|It is 4\n|",
            "3",
        ),
        ("Enter it\n|3\nIt is prime\n$", "3"),
        ("a: |Oh no\nb: |3#a: |Oh no\nb: |4#a: |b: |5", "3"),
        ("a: |got 1\nb: |3#a: |got 2\nb: |4#a: |got 5\nb: |5", "3"),
    ] {
        assert!(!reads_as(marked, answer), "{marked}");
    }
}

#[test]
fn a_reference_gives_no_answer_in_doubt() {
    for (marked, answer) in [
        ("a: |b: |3", Ok("3")),
        ("n: |It is odd\nn: |", Ok("It is odd\n")),
        ("Hi\n1. go\n> |It is odd\n1. go\n> |", Ok("It is odd\n")),
        ("|It is odd\n|", Ok("It is odd\n")),
        ("Enter them\n|5\n|Not here\n|", Ok("5\nNot here\n")),
        ("Enter a\n|Enter b\n|3", Err("Enter b\n")),
        ("Enter a\n> |Enter b\n> |3", Err("Enter b\n")),
    ] {
        let expected = answer.map(Vec::from).map_err(str::as_bytes);
        assert_eq!(dialogue(0, marked).answer(&words()), expected, "{marked}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_number_is_lost_or_made(
        prompt in "[a-z가]{1,5} [a-z]{1,5}[:?>]( |\n)",
        replies in prop::collection::vec(prop::collection::vec(-9..99_i32, 0..3), 1..5),
        missing in 0..9_usize,
    ) {
        let lines = |numbers: &[i32]| -> String { numbers.iter().map(|it| format!("{it}\n")).collect() };
        let marked: String = replies.iter().map(|reply| format!("{prompt}|{}", lines(reply))).collect();
        let mut numbers = replies.concat();
        prop_assert!(reads_as(&marked, &lines(&numbers)));
        if !numbers.is_empty() {
            numbers.remove(missing % numbers.len());
            prop_assert!(!reads_as(&marked, &lines(&numbers)));
        }
    }
}
