use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// The answer on which all of a problem's solvers agree, or the error that all of them give.
fn agreed(problem: &str, input: impl AsRef<[u8]>) -> Result<String, String> {
    let mut outcomes = for_problem(problem).map(|solver| match (solver.solve)(input.as_ref()) {
        Ok(answer) => Ok(String::from_utf8(answer).unwrap()),
        Err(error) => Err(format!("line {}: {error}", error.line.unwrap())),
    });
    let first = outcomes.next().unwrap();
    outcomes.for_each(|other| assert_eq!(other, first));
    first
}

#[test]
fn known_answers() {
    let known = [
        ("balloons", "5\n3 2 1 -3 -1\n", "1 4 5 3 2\n"),
        ("balloons", "3\n-1 1 1\n", "1 3 2\n"),
        ("balloons", "1\n-1\n", "1\n"),
        ("fireballs", "4 2 1\n1 1 5 2 2\n1 4 7 1 6\n", "8\n"),
        ("fireballs", "4 2 2\n1 1 5 2 2\n1 4 7 1 6\n", "8\n"),
        ("fireballs", "4 2 3\n1 1 5 2 2\n1 4 7 1 6\n", "0\n"),
        (
            "fireballs",
            "7 5 3\n1 3 5 2 4\n2 3 5 2 6\n5 2 9 1 7\n6 2 1 3 5\n4 4 2 4 2\n",
            "9\n",
        ),
        ("fireballs", "4 2 2\n1 1 3 1 2\n1 3 3 1 6\n", "4\n"),
        ("fireballs", "4 2 1\n1 1 1 1 1\n3 2 1 1 4\n", "0\n"),
        ("fireballs", "4 0 1\n", "0\n"),
    ];
    for (problem, input, answer) in known {
        assert_eq!(agreed(problem, input).as_deref(), Ok(answer), "{input}");
    }
}

#[test]
fn reads_input_as_windows_saves_it() {
    let utf16: Vec<u8> = "\u{feff}3\r\n-1 1 1\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(agreed("balloons", utf16).as_deref(), Ok("1 3 2\n"));
    assert_eq!(
        agreed("balloons", "\u{feff}3 \r\n-1\t1 1").as_deref(),
        Ok("1 3 2\n")
    );
}

#[test]
fn illegal_input_is_refused_with_its_line_and_a_remedy() {
    let illegal = [
        (
            "balloons",
            "",
            "line 1: the input ends where N should be; the input is N, then N integers",
        ),
        (
            "balloons",
            "1001",
            "line 1: N is 1001, which is out of range; N must be from 1 to 1000",
        ),
        (
            "balloons",
            "99999999999",
            "line 1: N is 99999999999, which is out of range",
        ),
        ("balloons", "2\n1 0\n", "line 2: balloon 2 holds 0"),
        (
            "balloons",
            "2\n1 -3\n",
            "line 2: a balloon's number is -3, which is out of range",
        ),
        (
            "balloons",
            "2\n1 1.5\n",
            "line 2: a balloon's number is `1.5`, which is not an integer",
        ),
        (
            "balloons",
            "1\n1\n\n7\n",
            "line 4: `7` comes after the input's end",
        ),
        (
            "fireballs",
            "4 17 1\n",
            "line 1: M is 17, which is out of range; M must be from 0 to 16",
        ),
        ("fireballs", "4 1 1\n1 1 1 1 8\n", "line 2: d is 8"),
        (
            "fireballs",
            "4 2 1\n1 1 1 1 1\n\n",
            "line 2: the input ends where r should be",
        ),
        (
            "fireballs",
            "4 2 1\n1 2 1 1 1\n1 2 1 1 1\n",
            "line 3: a second fireball starts at row 1, column 2",
        ),
    ];
    for (problem, input, complaint) in illegal {
        let error = agreed(problem, input).unwrap_err();
        assert!(error.starts_with(complaint), "{error}");
    }
}

#[test]
fn finds_solvers_by_name() {
    assert_eq!(find("balloons").unwrap().name, "fenwick");
    assert_eq!(find("balloons/deque").unwrap().name, "deque");
    assert_eq!(
        find("firebals").unwrap_err().help.as_deref(),
        Some("did you mean `fireballs`?")
    );
    assert_eq!(
        find("balloons/dequeue").unwrap_err().help.as_deref(),
        Some("did you mean `balloons/deque`?")
    );
    assert!(
        SOLVERS
            .iter()
            .all(|solver| for_problem(solver.problem).count() >= 2)
    );
}

fn joined(numbers: &[i32]) -> String {
    numbers.iter().map(|number| format!("{number} ")).collect()
}

fn rings() -> impl Strategy<Value = Vec<i32>> {
    prop_oneof![20 => 1..=40, 1 => 990..=1000]
        .prop_flat_map(|n: i32| vec(prop_oneof![-n..=-1, 1..=n], n as usize))
}

fn fireball_inputs() -> impl Strategy<Value = String> {
    let small_or_any = || prop_oneof![1..=9, 1..=1000];
    prop_oneof![20 => 4..=9, 1 => 4..=50].prop_flat_map(move |n: i32| {
        let cell = proptest::option::of((small_or_any(), small_or_any(), 0..=7));
        (vec(cell, (n * n) as usize), 1..=20).prop_map(move |(cells, moves)| {
            let placed = (0..)
                .zip(cells)
                .filter_map(|(at, cell)| Some((at / n + 1, at % n + 1, cell?)));
            let lines: Vec<String> = placed
                .map(|(r, c, (m, s, d))| joined(&[r, c, m, s, d]))
                .collect();
            format!("{n} {} {moves}\n{}\n", lines.len(), lines.join("\n"))
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn balloon_solvers_agree_on_a_permutation(ring in rings()) {
        let answer = agreed("balloons", format!("{}\n{}\n", ring.len(), joined(&ring))).unwrap();
        let mut popped: Vec<usize> = answer.split_whitespace().map(|name| name.parse().unwrap()).collect();
        popped.sort();
        prop_assert!(popped.into_iter().eq(1..=ring.len()));
    }

    #[test]
    fn fireball_solvers_agree(input in fireball_inputs()) {
        prop_assert!(agreed("fireballs", input).is_ok());
    }

    #[test]
    fn solvers_agree_on_anything(numbers in vec(-1..6, 0..14), tail in vec(any::<u8>(), 0..3)) {
        for problem in ["balloons", "fireballs"] {
            let outcome = agreed(problem, [joined(&numbers).as_bytes(), &tail].concat());
            prop_assert!(outcome.map_or_else(|error| error.contains("; "), |answer| answer.ends_with('\n')));
        }
    }
}
