//! What is compared with what, and what is listed.

use crate::*;

#[test]
fn all_lists_every_pair_with_the_most_similar_first() {
    let bench = honest_class(4, Language::Python);
    hand_in(&bench, "class/t1", 1, Language::Python, &[Disguise::Rename]);
    hand_in(&bench, "class/u1", 1, Language::Java, &[]);
    let all = pairs(&bench, "class --all");
    assert_eq!(all.len(), 6 * 5 / 2);
    let similarities = Vec::from_iter(all.iter().map(|it| it["similarity"].as_f64().unwrap()));
    assert!(similarities.is_sorted_by(|a, b| a >= b));
    assert!(similarities[0] <= 1.0 && similarities[1] < 0.3 && similarities[14] >= 0.0);
    assert_eq!(all[..1], pairs(&bench, "class"));
    assert!(
        all[1..]
            .iter()
            .all(|it| it["suspect"] == false && it["problem"] == "sum")
    );
    assert_eq!(pairs(&bench, "class --all --student t1").len(), 5);
    assert!(!bench.path("grades").exists());
}

#[test]
fn programs_from_outside_are_compared_with_the_class_but_not_with_each_other() {
    let bench = honest_class(4, Language::Python);
    hand_in(
        &bench,
        "2025/s1",
        2,
        Language::Python,
        &generator::DISGUISES,
    );
    bench.write("2025/s2/main.py", python(50));
    bench.write("2025/s3/main.py", python(50));
    bench.write("blog.py", python(3));
    bench.write("online/week 1/stacks/1874.py", python(60));
    bench.write("online/week 1/stacks/2493.py", python(4));
    let found = pairs(
        &bench,
        "class --against 2025 --against blog.py --against online",
    );
    let expected = [
        "s2+2025/s1/main.py",
        "s3+blog.py",
        "s4+online/week 1/stacks/2493.py",
    ];
    assert_eq!(names(&found), expected);
    assert!(found.iter().all(|pair| pair["against"] == true));

    bench.write("notes/todo.txt", "nothing");
    let refused = bench.judge(&["similar", "class", "--against", "notes"]);
    refused
        .exits(2)
        .complains("notes")
        .complains("no programs here");
    bench
        .judge(&["similar", "class", "--against", "absent"])
        .exits(2)
        .complains("absent");
}

#[test]
fn a_program_whose_path_names_no_problem_is_still_compared() {
    let bench = honest_class(4, Language::Python);
    bench.write("problems/product/cases/1.in", "2 3\n");
    bench.write("problems/product/cases/1.out", "6\n");
    bench.write("class/t1/main.py", python(1));
    bench.write("class/amy/sum.py", python(2));
    bench.write("class/bob/sum.py", python(9));
    bench.write("class/bob/product.py", python(9));
    let found = pairs(&bench, "class");
    assert_eq!(names(&found), ["amy+s2", "s1+t1"]);
    let mut problems = Vec::from_iter(found.iter().map(|pair| pair["problem"].as_str()));
    problems.sort();
    assert_eq!(problems, [None, Some("sum")]);
}

#[test]
fn odd_files_are_passed_over_with_a_word() {
    let bench = honest_class(2, Language::C);
    bench.write("class/empty/main.c", "");
    bench.write(
        "class/deep/main.c",
        format!(
            "int main() {{ return {}1{}; }}",
            "(-".repeat(9000),
            ")".repeat(9000)
        ),
    );
    bench.write(
        "class/giant/main.c",
        format!("int t[] = {{{}}};\nint main() {{}}", "1, ".repeat(400_000)),
    );
    run(&bench, "similar class")
        .prints("no pair is suspect")
        .complains("left out giant/main.c");
}
