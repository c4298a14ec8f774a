//! The inputs at the limits, where the bound itself is no legal value.

use crate::common::Bench;
use crate::judge;

fn problem(spec: &str) -> Bench {
    let bench = Bench::workspace();
    bench.write("problems/p/problem.toml", "title = 'P'\n");
    bench.write("problems/p/input.spec", spec);
    bench
}

#[test]
fn max_and_min_are_the_legal_values_nearest_to_the_bounds() {
    let prime = "p\n---\n24 <= p <= 1000\np is prime\n";
    let primes = "A[3]\n---\n2 <= A <= 1000\nA is prime\n";
    let coprime = "a b\n---\n1 <= a, b <= 1000\ngcd(a, b) = 1\n";
    for (spec, pins, input) in [
        (prime, "p=max", "997\n"),
        (prime, "p=min", "29\n"),
        (primes, "A=max", "997 997 997\n"),
        (coprime, "a=max --set b=max", "1000 999\n"),
    ] {
        let bench = problem(spec);
        for seed in 1..=3 {
            let ran = judge(&bench, &format!("gen p --seed {seed} --set {pins}"));
            assert_eq!(ran.exits(0).stdout, input);
        }
    }
}

#[test]
fn an_end_that_is_out_of_reach_is_refused() {
    let bench = problem("x\n---\n1 <= x <= 9999\ngcd(x, 5000) = 5000\n");
    judge(&bench, "gen p --seed 1 --set x=max")
        .exits(2)
        .complains("--set");
}
