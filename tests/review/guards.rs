//! Only the page itself is answered, and only about its own folder.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::common::assert_shows;
use crate::*;

#[test]
fn a_request_needs_the_secret_the_host_and_the_origin() {
    let bench = graded_class();
    let review = review(&bench);
    assert!(review.host.starts_with("127.0.0.1:") && review.secret.len() == 32);
    assert_ne!(review.secret, crate::review(&bench).secret);
    let (host, own) = (
        format!("Host: {}", review.host),
        format!("/{}/", review.secret),
    );
    let is_turned_away = |method, path: &str, headers: &[&str], body: &str| {
        let reply = review.send(method, path, headers, body);
        reply.status == 403 && !reply.body.contains("amy")
    };
    let (short, wrong) = (
        format!("/{}/", &review.secret[..31]),
        format!("/{:032}/", 0),
    );
    for path in ["/", "//", "/state", &short, &wrong] {
        assert!(is_turned_away("GET", path, &[&host], ""), "{path}");
    }
    for headers in [
        &[][..],
        &["Host: site.example"],
        &["Host: 127.0.0.1.site.example:80"],
        &[&host, "Origin: http://site.example"],
    ] {
        assert!(is_turned_away("GET", &own, headers, ""), "{headers:?}");
    }
    let edit =
        json!({"work": {"at": review.at("amy", "sum", "student"), "edit": tick("unclear names")}});
    for origin in [
        "Accept: */*",
        "Origin: null",
        "Origin: http://site.example",
        "Origin: http://127.0.0.1:1",
    ] {
        let path = format!("{own}edit");
        assert!(
            is_turned_away("POST", &path, &[&host, origin], &edit.to_string()),
            "{origin}"
        );
    }
    assert_eq!(totals(&bench), "amy 100, bob 50, cho 50");

    // As through a tunnel.
    let page = review.send("GET", &own, &["Host: localhost:8123"], "");
    assert_shows(
        &page.head,
        &["frame-ancestors 'none'", "script-src 'self'", "no-store"],
        &["Access-Control"],
    );
    assert_shows(page.ok(), &["amy"], &[]);
}

#[test]
fn no_path_leads_to_a_file_and_what_is_written_is_private() {
    let bench = graded_class();
    let outside = bench.write("outside.txt", "not for the page");
    let review = review(&bench);
    for page in [
        "../outside.txt",
        "%2e%2e/outside.txt",
        "results.json",
        "file?path=../outside.txt",
        &format!("file?path={}", outside.display()),
        "feedback?student=../../outside.txt",
        "work?student=amy&problem=../outside.txt",
    ] {
        let reply = review.get(page);
        assert!([404, 422].contains(&reply.status), "{page}: {reply:?}");
    }
    assert_shows(
        review.get("file?path=amy/sum.sh").head,
        &["text/plain", "nosniff"],
        &["html"],
    );
    review.set("amy", "score", "1").ok();
    run(&bench, "export feedback");
    for path in [
        "grades/marks.json",
        "grades/.record/edits.jsonl",
        "feedback.zip",
    ] {
        assert_eq!(
            bench.path(path).metadata().unwrap().permissions().mode() & 0o077,
            0,
            "{path}"
        );
    }
}

#[test]
fn it_says_why_it_cannot_start() {
    let refusal = |bench: &Bench, more: &[&str]| {
        bench
            .judge(&[&["review", "--no-open"], more].concat())
            .exits(2)
    };
    refusal(&Bench::new(), &[]).complains("run `judge grade` first");
    let bench = graded_class();
    let running = review(&bench);
    let port = running.host.split(':').nth(1).unwrap();
    refusal(&bench, &["--port", port]).complains("choose another with --port");

    bench.write("problems/one/cases/1.in", "\n");
    bench.write("problems/one/cases/1.out", "1\n");
    bench.write("hw2/dan/one.sh", "#!/bin/sh\necho 1\n");
    run(&bench, "grade hw2 --problem one");
    refusal(&bench, &[]).complains("grades or grades/one");
    let second = Review::start(bench.command(&["review", "grades/one"]));
    let edit = json!({"kind": "score", "value": "7", "was": ""});
    second
        .edit_at(&second.at("dan", "one", "student"), edit)
        .ok();
    second.post(json!("grade_again")).ok();
    assert_shows(bench.read("grades/one/gradebook.csv"), &["dan,,7,7"], &[]);
    assert_eq!(totals(&bench), "amy 100, bob 50, cho 50");
}
