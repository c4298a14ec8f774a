//! A right program is accepted at every level, whatever it uses of the system.

use crate::common::{Bench, has_level, have};

#[track_caller]
fn is_accepted_everywhere(name: &str, source: &str) {
    let bench = Bench::workspace().with_sum_problem();
    bench.write(name, source);
    for level in ["namespaces", "landlock", "none"]
        .into_iter()
        .filter(|level| has_level(level))
    {
        let result = bench
            .judge(&["run", "sum", name, "--sandbox", level, "--format", "json"])
            .json();
        assert_eq!(result["results"][0]["verdict"], "AC", "{level}: {result:#}");
    }
}

#[test]
fn python_has_a_pool_and_a_manager_with_every_start_method() {
    if !have(&["python3"]) {
        return;
    }
    let source = r#"import multiprocessing
if __name__ == "__main__":
    context = multiprocessing.get_context("METHOD")
    with context.Pool(2) as pool, context.Manager() as manager:
        total = context.Value("i", sum(manager.list(pool.map(int, input().split()))))
    print(total.value)
"#;
    for method in ["fork", "forkserver", "spawn"] {
        is_accepted_everywhere("pool.py", &source.replace("METHOD", method));
    }
}

#[test]
fn c_has_tmpfile() {
    if !have(&["gcc"]) {
        return;
    }
    let source = r#"#include <stdio.h>
int main(void) {
    int a, b;
    FILE *note = tmpfile();
    scanf("%d %d", &a, &b);
    fprintf(note, "%d", a + b);
    rewind(note);
    fscanf(note, "%d", &a);
    printf("%d\n", a);
}"#;
    is_accepted_everywhere("note.c", source);
}

#[test]
fn files_that_were_removed_and_closed_leave_their_room() {
    if !have(&["gcc"]) {
        return;
    }
    let source = r#"#include <stdio.h>
int main(void) {
    static char block[20 << 20];
    int a, b;
    scanf("%d %d", &a, &b);
    FILE *kept = tmpfile();
    fprintf(kept, "%d", a + b), fflush(kept);
    for (int round = 0; round < 5; round++) {
        FILE *note = tmpfile();
        if (!fwrite(block, sizeof block, 1, note) || fclose(note)) return 1;
    }
    rewind(kept);
    printf("%s\n", fgets(block, 9, kept));
}"#;
    is_accepted_everywhere("rounds.c", source);
}

#[test]
fn a_script_can_make_and_start_a_program_in_tmp() {
    let source = r#"#!/bin/sh -e
folder=$(mktemp -d /tmp/judge-test-XXXXXX)
read a b
printf '#!/bin/sh\necho %s\n' $((a + b)) > "$folder/first"
chmod +x "$folder/first"
touch -d 2001-01-01 "$folder/first"
cd "$folder"
cp -p first second
[ "$(date -r second +%Y)" = 2001 ]
"$folder/second"
rm -r "$folder"
"#;
    is_accepted_everywhere("make.sh", source);
}

#[test]
fn both_sides_of_an_interaction_have_their_own_tmp() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write(
        "problems/sum/problem.toml",
        "[checker]\nkind = 'testlib'\nprogram = 'ask.sh'\ninteractive = true\n",
    );
    let own_note = "#!/bin/sh -e\n[ ! -e /tmp/judge-test-note ]\n";
    let asking =
        "cat $1 > /tmp/judge-test-note; cat /tmp/judge-test-note; read sum; [ $sum = $(cat $3) ]";
    bench.write("problems/sum/ask.sh", format!("{own_note}{asking}\n"));
    let answering = "read a b; echo $((a + b)) > /tmp/judge-test-note; cat /tmp/judge-test-note";
    bench.write("answer.sh", format!("{own_note}{answering}\n"));
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| has_level(level))
    {
        bench
            .judge(&["run", "sum", "answer.sh", "--sandbox", level])
            .exits(0);
    }
}

#[test]
fn uninitialised_memory_prints_the_same_in_every_run_and_gets_its_hint() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem();
    // What a buffer that was never terminated holds: an address on the stack, left by an earlier
    // call.
    let source = r#"#include <stdio.h>
#include <string.h>
int main(void) {
    char text[16] = "3", *address = text;
    memcpy(text + 1, &address, sizeof address);
    fwrite(text, 1, 7, stdout);
}"#;
    bench.write("junk.c", source);
    let mut hashes = Vec::new();
    for level in ["namespaces", "landlock", "none"]
        .into_iter()
        .filter(|level| has_level(level))
    {
        for cache in [&[][..], &["--no-cache"]] {
            let args = [
                &[
                    "run",
                    "sum",
                    "junk.c",
                    "--sandbox",
                    level,
                    "--format",
                    "json",
                ],
                cache,
            ]
            .concat();
            let case = bench.judge(&args).json()["results"][0]["cases"][0].take();
            assert_eq!(
                [&case["verdict"], &case["hint"]],
                ["WA", "uninitialised-memory"],
                "{case:#}"
            );
            hashes.push(case["evidence"]["output_hash"].to_string());
        }
    }
    let can_fix = bench
        .command_of("setarch")
        .args(["-R", "true"])
        .status()
        .is_ok_and(|status| status.success());
    if crate::common::available("way to fix addresses", can_fix) {
        assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{hashes:?}");
    }
}
