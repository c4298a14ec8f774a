//! The language on well-known exercises. A file in `tests/specs` holds a spec, then inputs, each
//! after a line `=== legal` or `=== LINE:COLUMN MESSAGE`.

mod constraints;
mod generation;

use std::path::Path;

use proptest::prelude::*;

use super::stream::FormatIssue;
use super::validation::Violation;
use super::*;

struct Exercise {
    name: String,
    text: String,
    spec: Spec,
    inputs: Vec<(String, String)>,
}

fn spec(text: &str) -> Spec {
    Spec::from_bytes(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn exercises() -> Vec<Exercise> {
    let files =
        std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/specs")).unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.sort();
    assert!(paths.len() >= 20);
    let load = |path: &Path| {
        let text = std::fs::read_to_string(path).unwrap();
        let mut sections = text.split("=== ");
        let text = sections.next().unwrap().to_owned();
        let inputs = sections
            .map(|section| section.split_once('\n').unwrap())
            .map(|(a, b)| (a.into(), b.into()));
        Exercise {
            name: path.display().to_string(),
            spec: spec(&text),
            text,
            inputs: inputs.collect(),
        }
    };
    paths.iter().map(|path| load(path)).collect()
}

fn ruling(spec: &Spec, input: impl AsRef<[u8]>) -> String {
    match spec.validate(input.as_ref()).unwrap().violation {
        Some(Violation {
            line,
            column,
            message,
        }) => format!("{line}:{column} {message}"),
        None => "legal".into(),
    }
}

/// Finds failing whatever `fails` says, and checks that all it is offered is legal.
struct Pretend<'a, F> {
    spec: &'a Spec,
    fails: F,
    width: usize,
    smallest: Vec<u8>,
    runs: usize,
}

impl<F: Fn(&[u8]) -> bool> Oracle for Pretend<'_, F> {
    fn width(&self) -> usize {
        self.width
    }

    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Result<Option<usize>, Stop> {
        inputs
            .iter()
            .for_each(|input| assert_eq!(ruling(self.spec, input), "legal"));
        self.runs += inputs.len();
        let found = inputs.iter().position(|input| (self.fails)(input));
        found.inspect(|&at| self.smallest = inputs[at].clone());
        Ok(found)
    }
}

fn shrunk(
    spec: &Spec,
    input: &[u8],
    width: usize,
    fails: impl Fn(&[u8]) -> bool,
) -> (String, usize) {
    let mut oracle = Pretend {
        spec,
        fails,
        width,
        smallest: input.to_vec(),
        runs: 0,
    };
    spec.shrink(input, &mut oracle);
    (String::from_utf8(oracle.smallest).unwrap(), oracle.runs)
}

fn numbers(input: &[u8]) -> Vec<i128> {
    str::from_utf8(input)
        .unwrap()
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect()
}

fn generated(spec: &Spec, pins: &[&str], seed: u64, scale: Scale) -> Vec<u8> {
    let pins: Vec<String> = pins.iter().map(|pin| pin.to_string()).collect();
    spec.pinned(&pins)
        .unwrap()
        .generate(seed, Some(scale))
        .unwrap()
}

const FIREBALLS: &str = include_str!("../../problems/fireballs/input.spec");

#[test]
fn exercises_accept_and_refuse_their_inputs() {
    for exercise in exercises() {
        assert!(exercise.spec.unbounded().is_empty(), "{}", exercise.name);
        for (expected, input) in &exercise.inputs {
            assert_eq!(
                &ruling(&exercise.spec, input),
                expected,
                "{}",
                exercise.name
            );
        }
    }
}

#[test]
fn all_that_is_generated_or_shrunk_is_legal_and_clean() {
    for Exercise { name, spec, .. } in exercises() {
        let mut different = std::collections::HashSet::new();
        for seed in 0..30 {
            let scale = if seed == 0 {
                Scale::Medium
            } else {
                [Scale::Tiny, Scale::Small][seed as usize % 2]
            };
            let input = spec
                .generate(seed, Some(scale))
                .unwrap_or_else(|error| panic!("{name} {seed}: {error}"));
            let validation = spec.validate(&input[..]).unwrap();
            assert_eq!(
                (validation.violation, validation.format_issues),
                (None, Vec::new()),
                "{name} {seed}"
            );
            if seed % 10 == 2 {
                let by_chance = |input: &[u8]| blake3::hash(input).as_bytes()[0] < 100;
                assert_eq!(
                    shrunk(&spec, &input, 1, by_chance).0,
                    shrunk(&spec, &input, 3, by_chance).0,
                    "{name} {seed}"
                );
            }
            if seed % 10 == 1 {
                let smallest = shrunk(&spec, &input, 1, |_| true).0;
                assert!(
                    smallest.split_whitespace().count() <= 10,
                    "{name} {seed}:\n{smallest}"
                );
            }
            different.insert(input);
        }
        assert!(different.len() >= 12, "{name}");
    }
}

#[test]
fn a_seed_gives_the_same_input_everywhere() {
    assert_eq!(
        String::from_utf8(generated(&spec(FIREBALLS), &["M=2"], 7, Scale::Small)).unwrap(),
        "8 2 911\n3 8 1000 429 7\n6 4 1000 1000 7\n"
    );
}

#[test]
fn pins_reach_back_to_earlier_values() {
    let fireballs = spec(FIREBALLS);
    assert_eq!(
        numbers(&generated(&fireballs, &["M=2500"], 1, Scale::Tiny))[..2],
        [50, 2500]
    );
    assert_eq!(
        numbers(&generated(
            &fireballs,
            &["N=7", "M=max", "K=min"],
            1,
            Scale::Tiny
        ))[..3],
        [7, 49, 1]
    );
    assert_eq!(
        numbers(&generated(&fireballs, &["r=50", "M>0"], 1, Scale::Tiny))[3],
        50
    );
    let refusal = fireballs.pinned(&["N=51".into()]).unwrap_err().to_string();
    assert_eq!(
        refusal,
        "--set:1: no input can meet this and the other constraints; it contradicts `4 <= N <= 50`"
    );
}

#[test]
fn dense_lists_and_tight_sums_are_generated() {
    let complete =
        spec("N M\nrepeat M { u v }\n---\nN = 30\nM >= 0\nsimple connected graph (u, v) on N");
    assert_eq!(numbers(&generated(&complete, &[], 3, Scale::Max))[1], 435);
    let tests = spec(
        "T\nrepeat T { N; A[N] }\n---\n1 <= T <= 50\n1 <= N <= 300\n0 <= A <= 1\nsum(N) <= 300",
    );
    for seed in 0..4 {
        let all = numbers(&generated(&tests, &[], seed, Scale::Max));
        assert_eq!(all.len() as i128, 1 + all[0] + 300);
    }
}

#[test]
fn shrinking_keeps_counts_and_labels_consistent() {
    let list = spec("N\nA[N]\n---\n1 <= N <= 1000\n0 <= A <= 10^9");
    let has_twins = |input: &[u8]| {
        numbers(input)[1..]
            .windows(2)
            .any(|pair| pair[0] == pair[1] && pair[0] > 0)
    };
    assert_eq!(
        shrunk(&list, b"6\n5 81 7340 7340 2 99\n", 2, has_twins).0,
        "2\n1 1\n"
    );
    let (long, runs) = shrunk(&list, &generated(&list, &[], 1, Scale::Max), 1, |input| {
        numbers(input)[0] >= 777
    });
    assert_eq!(numbers(long.as_bytes())[0], 777);
    assert!(runs < 700, "{runs}");

    let tree = spec("N\nrepeat N-1 { u v }\n---\n1 <= N <= 100\ntree (u, v) on N");
    let has_fork = |input: &[u8]| {
        (1..=100).any(|v| numbers(input)[1..].iter().filter(|&&end| end == v).count() > 2)
    };
    let large = (0..)
        .map(|seed| generated(&tree, &["N=25"], seed, Scale::Small))
        .find(|input| has_fork(input))
        .unwrap();
    assert!(shrunk(&tree, &large, 2, has_fork).0.starts_with("4\n"));

    let permutation = spec("N\nP[N]\n---\n1 <= N <= 100\npermutation P");
    let falls_twice = |input: &[u8]| {
        numbers(input)[1..]
            .windows(3)
            .any(|three| three[0] > three[1] && three[1] > three[2])
    };
    assert_eq!(
        shrunk(&permutation, b"8\n2 5 8 6 3 1 4 7\n", 2, falls_twice).0,
        "3\n3 2 1\n"
    );
}

#[test]
fn untidy_files_are_legal_with_a_warning() {
    use FormatIssue::*;
    let spec = spec("N\nS\n---\n1 <= N <= 9\nS over [가-힣]");
    let utf16: Vec<u8> = "\u{feff}1\r\n풍선\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved: [(&[u8], &[FormatIssue]); 5] = [
        (
            "\u{feff}1\r\n풍선\r\n".as_bytes(),
            &[ByteOrderMark, CarriageReturns],
        ),
        ("1 \n풍선".as_bytes(), &[TrailingBlanks, NoLastNewline]),
        ("1\n풍선\n\n \n".as_bytes(), &[BlankLinesAtEnd]),
        (&utf16, &[Encoding, CarriageReturns]),
        (b"1\n\xc7\xb3\xbc\xb1\n", &[Encoding]),
    ];
    for (input, expected) in saved {
        let validation = spec.validate(input).unwrap();
        assert_eq!(validation.violation, None);
        assert_eq!(
            validation
                .format_issues
                .iter()
                .map(|(issue, _)| *issue)
                .collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn lines_and_values_may_straddle_the_buffer() {
    let spec = spec("until EOF { x }\n---\n1 <= x <= 999");
    assert_eq!(
        ruling(&spec, "123\r\n".repeat(40_000) + "1000\r\n"),
        "40001:1 x = 1000 breaks `1 <= x <= 999`"
    );
}

#[test]
fn unreached_bounds_are_named() {
    let spec = spec("N\nA[N]\n---\n1 <= N <= 1000\n-N <= A < N");
    let read = |input: &str| spec.validate(input.as_bytes()).unwrap();
    let texts = |inputs: &[Validation]| {
        spec.unreached(inputs)
            .into_iter()
            .map(|remark| remark.text)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        texts(&[read("2\n0 0\n")]),
        ["N = 1", "N = 1000", "A = -N", "A = N - 1"]
    );
    assert_eq!(texts(&[read("1\n0\n"), read("2\n0 -2\n")]), ["N = 1000"]);
}

#[test]
fn mistakes_are_shown_in_place() {
    let mistakes = [
        (
            "N\n---\n1 <= n <= 5",
            "n",
            "the layout has no `n`; did you mean `N`?",
        ),
        ("N\n1 <= N <= 5", "<=", "constraints go below a line `---`"),
        ("A[N]\nN", "A[N]", "`N` is not known at this point"),
        ("N\nA1 ... AN", "...", "write N values on a line as `A[N]`"),
        ("N\nrepeat N {\n  x\n---\nN > 0", "{", "never closed"),
        (
            "N\nA[N]\n---\ndistnct A",
            "distnct",
            "did you mean `distinct`?",
        ),
        (
            "N\n---\n1 <= N <= 5\nN > 9",
            "N > 9",
            "it contradicts `1 <= N <= 5`",
        ),
        (
            "N\nrepeat N { r c }\n---\ndistinct r, c",
            "distinct r, c",
            "write `(a, b)` for pairs",
        ),
        ("S\n---\nS over [a-z]\n1 <= S <= 9", "1 <= S", "len(S)"),
        ("N\nA[N]\nK\n---\nA <= K", "A <= K", "use `max(A)`"),
        (
            "N\nrepeat N { u v }\n---\ntree (u, v)",
            "tree (u, v)",
            "add `on N`",
        ),
        ("N N", "N", "already the name of another value"),
        ("N\n---\nN <= 10^100", "10^100", "too large"),
    ];
    for (text, marked, advice) in mistakes {
        let error = Spec::from_bytes(text.as_bytes()).unwrap_err();
        let excerpt = error.excerpt.as_ref().unwrap();
        assert_eq!(&excerpt.text[excerpt.span.clone()], marked, "{error}");
        assert!(error.to_string().contains(advice), "{error}");
    }
    assert!(Spec::from_bytes(format!("N\n---\n{}N", "(".repeat(300)).as_bytes()).is_err());
    assert!(Spec::from_bytes("repeat 1 {\n".repeat(5000).as_bytes()).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_specs_and_inputs_never_panic(at in any::<prop::sample::Index>(), gone in 0..4usize, put in "[-0-9a-cNi (){}\\[\\]<=|,\"\n^*/.]{0,3}") {
        let damaged = |text: &str| {
            let mut letters: Vec<char> = text.chars().collect();
            let at = at.index(letters.len());
            letters.splice(at..(at + gone).min(letters.len()), put.chars());
            letters.into_iter().collect::<String>()
        };
        for exercise in exercises() {
            ruling(&exercise.spec, damaged(&exercise.inputs[0].1));
            match Spec::from_bytes(damaged(&exercise.text).as_bytes()) {
                Ok(spec) => drop(ruling(&spec, &exercise.inputs[0].1)),
                Err(error) => prop_assert!(error.line.is_some()),
            }
        }
    }
}
