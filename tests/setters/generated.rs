//! Several inputs at once, and cases that are kept as commands.

use std::fs;
use std::io::Read;

use super::*;

const LIST: &str = "problems/max/cases/secret/generated.toml";

/// `max` with two cases that are made on demand, and a cache of its own.
fn with_generated_cases() -> Bench {
    let bench = bench().with_own_cache();
    judge(
        &bench,
        "gen max --seed 1 --set N=200 --count 2 --name big --save --on-demand",
    )
    .exits(0)
    .prints("added secret/big-2");
    bench
}

fn forget(bench: &Bench) {
    fs::remove_dir_all(bench.cache().join("v1/cases")).unwrap();
}

#[test]
fn count_makes_files_or_cases_from_one_seed_after_another() {
    let bench = bench();
    judge(&bench, "gen max --count 3")
        .exits(2)
        .complains("--out FOLDER");
    judge(&bench, "gen max --seed 5 --count 3 --out new")
        .exits(0)
        .prints("wrote new/7.in");
    assert_eq!(
        bench.read("new/6.in"),
        judge(&bench, "gen max --seed 6").stdout
    );
    judge(&bench, "gen max --seed 4 --count 2 --out new")
        .exits(2)
        .complains("5.in");
    assert!(!bench.path("new/4.in").exists());
    judge(&bench, "gen max --seed 5 --count 3 --save")
        .exits(0)
        .prints("3 cases added");
    assert_eq!(
        bench.read("problems/max/cases/secret/2.in"),
        bench.read("new/6.in")
    );
}

#[test]
fn a_command_is_graded_like_the_files_that_it_makes() {
    let (bench, stored) = (with_generated_cases(), super::bench());
    judge(
        &stored,
        "gen max --seed 1 --set N=200 --count 2 --name big --save",
    )
    .exits(0);
    assert_eq!(
        bench
            .path("problems/max/cases/secret")
            .read_dir()
            .unwrap()
            .count(),
        1
    );
    forget(&bench);
    let graded = [&bench, &stored].map(|bench| {
        bench.write("hw/amy/max.sh", LARGEST);
        bench.write("hw/bob/max.sh", "#!/bin/sh\necho 5\n");
        judge(bench, "grade hw").exits(0);
        let results: Value = serde_json::from_str(&bench.read("grades/results.json")).unwrap();
        let each = results["results"].as_array().unwrap().iter().map(verdicts);
        (
            Vec::from_iter(each),
            results["problems"][0]["cases_hash"].clone(),
        )
    });
    assert_eq!(graded[0].0, ["AC AC AC", "AC WA WA"]);
    assert_eq!(graded[0], graded[1]);
    judge(&bench, &format!("run max {REFERENCE} --no-cache")).exits(0);
    judge(&bench, "verify max").exits(0).prints("3 cases");
    judge(&bench, "gen max --seed 1 --set N=200 --save")
        .exits(1)
        .prints("the same as that of secret/big");
    judge(&bench, "gen max --name big --save")
        .exits(1)
        .prints("there is a case `big` already");
}

#[test]
fn an_autograder_gets_the_files_and_a_handout_nothing() {
    let bench = with_generated_cases();
    bench.write_executable("stand-in", "#!/bin/sh\n");
    judge(&bench, "export gradescope max --no-cache --binary stand-in").exits(0);
    let mut zip =
        zip::ZipArchive::new(fs::File::open(bench.path("autograder.zip")).unwrap()).unwrap();
    let mut input = String::new();
    for at in 0..zip.len() {
        let mut file = zip.by_index(at).unwrap();
        let name = file.enclosed_name().unwrap();
        assert!(!name.ends_with("generated.toml"));
        if name.ends_with("secret/big.in") {
            file.read_to_string(&mut input).unwrap();
        }
    }
    assert_eq!(input, judge(&bench, "gen max --seed 1 --set N=200").stdout);
    judge(&bench, "export handout max").exits(0);
    assert!(
        bench
            .path("handout/problems/max/cases/sample/1.in")
            .exists()
    );
    assert!(!bench.path("handout/problems/max/cases/secret").exists());
}

#[test]
fn a_case_that_comes_out_otherwise_stops_grading_until_it_is_accepted() {
    let changes = [
        (
            "problems/max/input.spec",
            "-1000 <= A <= 1000",
            "-9 <= A <= 9",
            "the input of secret/big",
        ),
        (
            REFERENCE,
            "echo $most",
            "echo $most; [ $n = 3 ] || echo more",
            "the answer of secret/big",
        ),
    ];
    for (path, old, new, complaint) in changes {
        let bench = with_generated_cases();
        bench.write("hw/amy/max.sh", LARGEST);
        bench.write(path, bench.read(path).replace(old, new));
        // The cache still has the case as it was recorded, but verify makes it afresh.
        judge(&bench, "run max hw/amy/max.sh").exits(0);
        judge(&bench, "verify max --fix").exits(1).prints(complaint);
        forget(&bench);
        judge(&bench, "run max hw/amy/max.sh")
            .exits(2)
            .complains(complaint)
            .complains("generated.toml:3");
        judge(&bench, "grade hw")
            .exits(2)
            .complains("judge reanswer max");
        assert!(!bench.path("grades/gradebook.csv").exists());
        judge(&bench, "reanswer max")
            .exits(0)
            .prints("2 of 3 cases changed");
        judge(&bench, &format!("run max {REFERENCE}")).exits(0);
    }
}

#[test]
fn an_edited_command_or_a_damaged_cache_is_noticed() {
    let bench = with_generated_cases();
    for entry in bench.cache().join("v1/cases").read_dir().unwrap() {
        fs::write(entry.unwrap().path().join("files/case.out"), "junk\n").unwrap();
    }
    assert_eq!(verdicts(&bench.result("max", REFERENCE)), "AC AC AC");
    bench.write(LIST, bench.read(LIST).replace("seed = 2", "seed = 3"));
    judge(&bench, &format!("run max {REFERENCE}"))
        .exits(2)
        .complains("the input of secret/big-2");
}

#[test]
fn a_generator_takes_arguments_and_a_list_may_be_written_by_hand() {
    let bench = bench();
    bench.write("problems/max/problem.toml", "generator = 'gen.sh'\n");
    bench.write(
        "problems/max/gen.sh",
        "#!/bin/sh\necho $2; seq -s ' ' $1 $(($1 + $2 - 1))\n",
    );
    assert_eq!(judge(&bench, "gen max --seed 7 -- 3").stdout, "3\n7 8 9\n");
    judge(&bench, "gen max --size max -- 3")
        .exits(2)
        .complains("steer an input.spec");

    bench.write(
        LIST,
        "# rising\n[[case]]\nname = 'up'\nseed = 1\nargs = ['200']\n",
    );
    judge(&bench, &format!("run max {REFERENCE}"))
        .exits(2)
        .complains("has no checksums");
    judge(&bench, "verify max --fix")
        .exits(0)
        .prints("fixed: problems/max/cases/secret/generated.toml");
    assert!(bench.read(LIST).starts_with("# rising\n"));
    assert_eq!(verdicts(&bench.result("max", REFERENCE)), "AC AC");

    bench.write("problems/max/cases/secret/input.spec", "N <= 100\n");
    judge(&bench, "verify max")
        .exits(1)
        .prints("the case secret/up cannot be made")
        .prints("N = 200 breaks `N <= 100`");
}

#[test]
fn what_cannot_be_made_twice_is_not_kept_as_a_command() {
    let bench = bench();
    bench.write("problems/max/problem.toml", "generator = 'gen.sh'\n");
    bench.write(
        "problems/max/gen.sh",
        "#!/bin/sh\necho 16; echo $(od -An -N16 -tu1 /dev/urandom)\n",
    );
    judge(&bench, "gen max --save --on-demand")
        .exits(2)
        .complains("two runs of the generator");
    judge(&bench, "gen max --save --on-demand --group sample")
        .exits(2)
        .complains("always files");
    assert!(!bench.path(LIST).exists());
}

#[test]
fn mistakes_in_the_list_are_shown_in_place() {
    let bench = bench();
    case(&bench, "secret/1", "1\n1\n", "1\n");
    let mistakes = [
        ("name = '1'\nseed = 1", "another case called `secret/1`"),
        ("name = '../x'\nseed = 1", "could not be a file's"),
        ("name = 'x'\nseed = 1\ninput = 'abc'", "this is no checksum"),
        ("name = 'x'\nseed = 1\nsize = 'huge'", "huge"),
        (
            "name = 'x'\nseed = 1\nset = ['N = 999']",
            "the case secret/x cannot be made",
        ),
    ];
    for (table, complaint) in mistakes {
        bench.write(LIST, format!("[[case]]\n{table}\n"));
        judge(&bench, &format!("run max {REFERENCE}"))
            .exits(2)
            .complains(complaint)
            .complains("generated.toml:");
    }
}
