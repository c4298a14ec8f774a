//! What a copier does to hide it.

use crate::generator::DISGUISES;
use crate::*;

#[test]
fn no_disguise_hides_a_copy_in_any_language() {
    use Language::*;
    for language in [C, Cpp, Java, Python, JavaScript] {
        let bench = honest_class(10, language);
        let alone = DISGUISES.iter().map(std::slice::from_ref);
        for (seed, disguises) in (1..).zip(alone.chain([&DISGUISES[..]])) {
            hand_in(&bench, &format!("class/t{seed}"), seed, language, disguises);
        }
        let found = pairs(&bench, "class");
        let planted = Vec::from_iter((1..=8).map(|seed| format!("s{seed}+t{seed}")));
        assert_eq!(names(&found), planted, "{language:?}");
        for pair in &found {
            assert!(
                pair["similarity"].as_f64() > Some(0.85),
                "{language:?}: {pair}"
            );
        }
    }
}

#[test]
fn many_copies_of_one_program_do_not_hide_each_other() {
    let bench = honest_class(14, Language::Java);
    for (number, disguise) in DISGUISES.into_iter().enumerate() {
        hand_in(
            &bench,
            &format!("class/t{number}"),
            1,
            Language::Java,
            &[disguise],
        );
    }
    let found = pairs(&bench, "class");
    assert_eq!(found.len(), 8 * 7 / 2, "{:?}", names(&found));
    assert!(found.iter().all(|pair| pair["cluster"] == 1));
    run(&bench, "similar class").prints("sum: s1, t0, t1, t2, t3, t4, t5, t6\n");
}

const ORIGINAL: &str = r#"#include <bits/stdc++.h>
using namespace std;
int tree[4005], n;

void add(int at, int amount) {
    for (; at <= n; at += at & -at) tree[at] += amount;
}

// 절반씩 줄여 가며 찾느다
int kth(int k) {
    int at = 0;
    for (int step = 1 << 11; step > 0; step >>= 1) {
        if (at + step <= n && tree[at + step] < k) {
            at += step;
            k -= tree[at];
        }
    }
    return at + 1;
}

int main() {
    cin >> n;
    vector<int> paper(n + 1);
    for (int i = 1; i <= n; i++) {
        cin >> paper[i];
        add(i, 1);
    }
    int postion = 0;
    for (int left = n; left >= 1; left--) {
        int popped = kth(postion + 1);
        add(popped, -1);
        cout << popped << ' ';
        if (left == 1) break;
        int move = paper[popped] > 0 ? paper[popped] - 1 : paper[popped];
        postion = ((postion + move) % (left - 1) + left - 1) % (left - 1);
    }
}
"#;

const COPY: &str = r#"#include <iostream>
#include <vector>
long long bit[5000]; long long N;
long long unusedGcd(long long a, long long b) { return b == 0 ? a : unusedGcd(b, a % b); }
long long find(long long want)
{
    // 절반씩 줄여 가며 찾느다
    long long s = 1 << 11;
    long long p = 0;
    long long debug = want * 2;
    while (0 < s)
    {
        if (N >= p + s && want > bit[s + p]) { p = p + s; want = want - bit[p]; }
        s >>= 1;
    }
    return 1 + p;
}
void update(long long p, long long d)
{
    while (N >= p) { bit[p] += d; p += p & -p; }
}
int main()
{
    long long postion = 0;
    std::cin >> N;
    std::vector<long long> v(N + 1);
    long long j = 1;
    while (N >= j) { std::cin >> v[j]; update(j, 1); ++j; }
    long long rest = N;
    while (1 <= rest)
    {
        long long who = find(1 + postion);
        update(who, -1);
        std::cout << who << ' ';
        if (false) { std::cout << "never"; }
        if (1 == rest) break;
        long long m = 0 < v[who] ? v[who] - 1 : v[who];
        postion = ((postion + m) % (rest - 1) + rest - 1) % (rest - 1);
        rest -= 1;
    }
}
"#;

#[test]
fn a_copy_is_shown_with_its_regions_and_what_only_the_two_share() {
    let bench = honest_class(5, Language::Cpp);
    bench.write("class/amy/a.cpp", ORIGINAL);
    bench.write(
        "class/bob/b.cpp",
        encoding_rs::EUC_KR.encode(&COPY.replace('\n', "\r\n")).0,
    );
    let found = pairs(&bench, "class");
    assert_eq!(names(&found), ["amy+bob"]);
    let covers = |lines: &Value, line: u64| {
        (lines["start"].as_u64()..=lines["end"].as_u64()).contains(&Some(line))
    };
    let regions = found[0]["regions"].as_array().unwrap();
    for (a, b) in [(6, 20), (13, 13), (35, 38)] {
        let is_it = |region: &Value| covers(&region["a"], a) && covers(&region["b"], b);
        assert!(regions.iter().any(is_it), "{a} and {b} in {regions:?}");
    }
    assert!(!regions.iter().any(|region| covers(&region["b"], 4)));
    run(&bench, "similar class")
        .prints("nobody else has the comment `절반씩 줄여 가며 찾느다`")
        .prints("nobody else has the name `postion`");
}

#[test]
fn a_copy_that_does_not_compile_is_found() {
    let slips = [
        ("int main()\n{", "int main()\n"),
        ("return 1 + p;\n}", "return 1 + p\n"),
        (
            "long long find(long long want)",
            "long long find(long long want",
        ),
        ("std::cin >> N;", "std::cin >> \"N;"),
        ("int main()", "int mian()"),
    ];
    for (right, wrong) in slips {
        let bench = honest_class(5, Language::Cpp);
        bench.write("class/amy/a.cpp", ORIGINAL);
        bench.write("class/bob/b.cpp", COPY.replace(right, wrong));
        assert_eq!(suspects(&bench, "class"), "amy+bob", "{wrong}");
    }
    for (language, right, wrong) in [
        (
            Language::Java,
            "void main(String[] args) {",
            "void main(String[] args",
        ),
        (Language::Java, "public class Main {", "public Main"),
        (Language::Python, "):\n", ")\n"),
        (Language::JavaScript, "}\nfunction", "function"),
    ] {
        let bench = honest_class(5, language);
        let (name, text) = generator::program(1, language, &[Disguise::Rename]).remove(0);
        assert!(text.contains(right));
        bench.write(format!("class/t1/{name}"), text.replacen(right, wrong, 1));
        assert_eq!(suspects(&bench, "class"), "s1+t1", "{wrong}");
        // With the slip wherever it can be, the copy need not be suspect, but it still comes first.
        bench.write(format!("class/t1/{name}"), text.replace(right, wrong));
        assert_eq!(
            names(&pairs(&bench, "class --all")[..1]),
            ["s1+t1"],
            "{wrong}"
        );
    }
}

#[test]
fn a_language_without_a_grammar_is_compared_by_its_tokens() {
    let bench = Bench::workspace().with_sum_problem();
    let write = |student: &str, seed, disguises: &[Disguise]| {
        let text = generator::program(seed, Language::JavaScript, disguises)
            .remove(0)
            .1;
        bench.write(
            format!("class/{student}/main.kt"),
            text.replace("function", "fun"),
        );
    };
    (1..=6).for_each(|seed| write(&format!("s{seed}"), seed, &[]));
    write(
        "t2",
        2,
        &[Disguise::Rename, Disguise::Comments, Disguise::Reorder],
    );
    assert_eq!(suspects(&bench, "class"), "s2+t2");
}

#[test]
fn other_spellings_of_one_thing_are_the_same() {
    let spellings = [
        (
            Language::C,
            "int f(struct N *p) { while (p != NULL) p = p->next; if (p == NULL) return 1; return p->v; }",
            "int f(struct N *q) { while (q) q = (*q).next; if (!q) return 1; return (*q).v; }",
            "f(0);",
        ),
        (
            Language::JavaScript,
            "function f(id) { const a = {id, next: null}; return a.next.id + a.id; }",
            "function f(x) { const b = {v: x, nx: null}; return b.nx.v + b.v; }",
            "f(0);",
        ),
    ];
    for (language, one, other, call) in spellings {
        let bench = honest_class(3, language);
        let name = generator::program(1, language, &[]).remove(0).0;
        let main = if language == Language::C {
            format!("int main() {{ {call} }}")
        } else {
            call.into()
        };
        bench.write(format!("class/amy/{name}"), format!("{one}\n{main}\n"));
        bench.write(format!("class/bob/{name}"), format!("{other}\n{main}\n"));
        let closest = &pairs(&bench, "class --all")[0];
        assert!(
            closest["a"] == "amy" && closest["similarity"] == 1.0,
            "{closest}"
        );
    }
}
