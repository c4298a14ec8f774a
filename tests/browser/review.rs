//! Marking a class with the keyboard and the mouse.

use std::path::Path;

use serde_json::json;

use crate::chromium::Chromium;
use crate::client::Review;
use crate::common::{Bench, assert_shows, have};
use crate::{MARKUP, WRONG};

const IDLE: &str = "document.querySelector('#detail-body').ariaBusy === 'false'";

/// 1001 is right but late, 1002 and 1003 make one mistake, and 1004's file names no problem.
fn graded_class() -> Bench {
    let bench = Bench::workspace().with_sum_problem();
    let terms = "[assignments.hw]\nproblems = [\"sum\", \"one\"]\nlate = { percent = 10 }\n\
                 deadline = \"2026-03-15 23:59 +09:00\"\nroster = \"roster.csv\"\n\
                 [[assignments.hw.rubric]]\nname = \"unclear names\"\ncost = 5\n";
    bench.write("judge.toml", terms);
    bench.write(
        "roster.csv",
        "학번,이름\n1001,홍길동\n1002,성춘향\n1003,이몽룡\n1004,심청\n",
    );
    bench.write("problems/one/cases/1.in", "\n");
    bench.write("problems/one/cases/1.out", "1\n");
    let wrong = |header: &str| format!("#!/bin/sh\nread a b\n{WRONG}\n# {header}\n");
    for (student, day, name, text) in [
        (
            1001,
            16,
            "sum.py",
            "# 1001 홍길동\nprint(sum(map(int, input().split())))\n".into(),
        ),
        (1002, 15, "sum.sh", wrong(MARKUP)),
        (1003, 15, "sum.sh", wrong("mine")),
        (1004, 15, "sum_one.sh", "#!/bin/sh\necho 7\n".into()),
        (1004, 15, "one.sh", "#!/bin/sh\necho 1\n".into()),
    ] {
        bench.write(
            format!("class/hw_{student}_attempt_2026-03-{day}-10-00-00_{name}"),
            text,
        );
    }
    bench.write("class/stray/old.sh", "#!/bin/sh\necho 1\n");
    bench.judge(&["grade", "class"]).exits(0);
    bench
}

pub fn a_class_is_marked(program: &Path) {
    if !have(&["python3"]) {
        return;
    }
    opens_at_the_line_of_the_crash(&mut Chromium::start(program));
    let bench = graded_class();
    let review = Review::start(bench.command(&["review"]));
    let page = &mut Chromium::start(program);
    page.go_to(&review.address);
    marks_by_keyboard(page, &bench);
    marks_a_group_and_reuses_a_comment(page, &bench);
    keeps_what_was_typed_when_another_tab_was_first(page, &review);
    places_a_stray_file(page);
    takes_no_stray_word_for_commands(page, &bench);
    hides_names_and_fits_a_phone(page, &review);

    let is_expected = |event: &&serde_json::Value| {
        let (asked, logged) = (&event["params"]["request"], &event["params"]["entry"]);
        let is_own = |url: &serde_json::Value| {
            url.as_str()
                .is_some_and(|it| it.starts_with(&review.address))
        };
        is_own(&asked["url"])
            || (is_own(&logged["url"]) && logged["text"].to_string().contains("422"))
    };
    let mut complaints = page.complaints();
    complaints.retain(|event| !is_expected(event));
    assert!(complaints.is_empty(), "{complaints:#?}");
    review.stop();
    page.until("document.querySelector('#notices').textContent.includes('has ended')");
    shows_what_could_not_be_saved(page);
}

/// Waits until the dialog shows this student with this score.
fn shows(page: &mut Chromium, student: &str, score: &str) {
    let reads = |selector: &str| format!("document.querySelector('{selector}')?.textContent");
    let (title, points) = (reads("#detail-title"), reads("dialog .points b"));
    page.until(&format!(
        "{IDLE} && {title}.startsWith('{student}') && {points} === '{score}'"
    ));
}

fn enter(page: &mut Chromium, key: &str, text: &str) {
    page.press(key);
    page.retype(text);
    page.press("Enter");
}

fn marks_by_keyboard(page: &mut Chromium, bench: &Bench) {
    page.press("n");
    shows(page, "1001", "90");
    assert_eq!(page.texts(".source .remark"), ["# 1001 홍길동"]);
    page.press("w");
    shows(page, "1001", "100");
    page.press("1");
    shows(page, "1001", "95");
    enter(page, "a", "-2.5");
    shows(page, "1001", "92.5");
    page.press("u");
    shows(page, "1001", "95");

    page.press("ArrowDown");
    page.press("ArrowDown");
    enter(page, "c", "Name the two numbers.");
    page.until("document.querySelector('.source li:nth-child(2) .line-comment') && !document.querySelector('.editor')");
    page.press("m");
    page.retype("never mind");
    page.press("Escape");
    assert_eq!(
        page.eval("[document.querySelector('dialog').open, comment.value]"),
        json!([true, ""])
    );

    page.reload();
    shows(page, "1001", "95");
    assert_eq!(page.texts(".line-comment"), ["Name the two numbers."]);
    page.press("r");
    shows(page, "1002", "50");
    assert_shows(
        bench.read("grades/gradebook.csv"),
        &["1001,홍길동,95,"],
        &[],
    );
}

fn marks_a_group_and_reuses_a_comment(page: &mut Chromium, bench: &Bench) {
    assert!(page.texts(".source")[0].contains(MARKUP));
    page.press("g");
    page.press("i");
    page.retype(MARKUP);
    page.press("Tab");
    page.retype("10%");
    page.press("Enter");
    shows(page, "1002", "40");
    page.press("m");
    page.retype("two");
    assert_eq!(page.texts("#suggestions li"), ["Name the two numbers."]);
    page.press("ArrowDown");
    page.press("Enter");
    page.until("document.querySelector('.standing .comment')");
    page.press("j");
    shows(page, "1003", "40");
    assert_eq!(
        page.eval("[scope.value, comment.value]"),
        json!(["student", "Name the two numbers."])
    );

    page.click("#rubric li:nth-child(2) .cost");
    page.retype("20");
    // Leaving a field saves it, and the click that leaves it counts too.
    page.click("#rubric li:nth-child(1) [type=checkbox]");
    shows(page, "1003", "25");
    assert_shows(
        bench.read("grades/gradebook.csv"),
        &["1002,성춘향,30,", "1003,이몽룡,25,"],
        &[],
    );
    assert_eq!(
        page.eval("document.querySelectorAll('img, dialog script').length"),
        0
    );
}

fn keeps_what_was_typed_when_another_tab_was_first(page: &mut Chromium, review: &Review) {
    page.press("s");
    page.retype("61");
    review.set("1003", "score", "60").ok();
    shows(page, "1003", "60");
    assert_eq!(page.eval("document.activeElement.value"), "61");
    page.press("Enter");
    page.until("score.defaultValue === '60'");
    assert_shows(
        &page.texts("#trouble")[0],
        &["changed elsewhere", "Not saved: 61"],
        &[],
    );
    page.press("s");
    page.press("Enter");
    shows(page, "1003", "61");
    page.press("Escape");
    page.until("location.hash === '' && document.querySelector('[data-student=\"1003\"] .work').dataset.score === '61'");
}

fn takes_no_stray_word_for_commands(page: &mut Chromium, bench: &Bench) {
    let marks = bench.read("grades/marks.json");
    page.eval("location.hash = '#/1003/one'");
    shows(page, "1003", "0");
    assert_eq!(page.texts(".tabs [aria-current]"), ["one 0"]);
    // Missing work has no line to comment on, and these letters would undo, step and review.
    for key in ["c", "j", "u", "r", "y"] {
        page.press(key);
    }
    assert_shows(&page.texts("#trouble")[0], &["is ignored"], &[]);
    page.press("Escape");
    page.press("?");
    assert_eq!(page.texts("#keys").len(), 1);
    page.press("Escape");
    assert!(page.texts("#keys, #trouble").is_empty());
    assert_eq!(page.eval("location.hash"), "#/1003/one");

    enter(page, "s", "9");
    shows(page, "1003", "9");
    let ctrl_z = json!({"type": "keyDown", "key": "z", "modifiers": 2});
    page.call("Input.dispatchKeyEvent", ctrl_z);
    shows(page, "1003", "0");
    assert_eq!(bench.read("grades/marks.json"), marks);

    // The only work that is left at a problem does not hold N.
    page.eval("location.hash = '#/1004/one'");
    shows(page, "1004", "100");
    page.press("r");
    shows(page, "1002", "100");
    page.press("n");
    shows(page, "1003", "61");
    page.press("Escape");
    page.until("location.hash === ''");
}

fn shows_what_could_not_be_saved(page: &mut Chromium) {
    let is_ticked = "document.querySelector('#rubric [type=checkbox]').checked";
    assert_eq!(page.eval(is_ticked), true);
    enter(page, "m", "A long comment.");
    page.press("1");
    page.until(is_ticked);
    page.press("j");
    page.until("document.querySelector('#status').textContent === 'Not done'");
    assert_shows(
        &page.texts("#trouble")[0],
        &["has ended", "Not saved: A long comment."],
        &[],
    );
}

fn places_a_stray_file(page: &mut Chromium) {
    let form = "form:has([value^=stray])";
    page.eval("document.querySelectorAll('#attention details').forEach(it => it.open = true)");
    page.click(&format!("{form} [name=student]"));
    page.retype("성춘향");
    page.eval(&format!(
        "document.querySelector('{form} select').value = 'one'"
    ));
    page.press("Enter");
    page.until("document.querySelector('[data-student=\"1002\"] .total').textContent === '130'");
    page.until("document.querySelector('#placed')");
}

fn hides_names_and_fits_a_phone(page: &mut Chromium, review: &Review) {
    page.click("#anonymous");
    page.go_to(&review.address);
    page.eval("location.hash = '#/1001/sum'");
    shows(page, "1001", "95");
    let legible = "(() => { const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); let all = '';
        while (texts.nextNode()) { const it = texts.currentNode.parentElement;
          if (it.checkVisibility() && getComputedStyle(it).fontSize !== '0px') all += texts.currentNode.data; }
        return all; })()";
    assert_shows(
        page.eval(legible),
        &["Name the two numbers."],
        &["1001", "1002", "홍길동", "성춘향"],
    );
    let numbers =
        "[...document.querySelectorAll('.mistake .identity')].map(it => it.dataset.number)";
    assert_eq!(page.eval(numbers), json!(["2", "3"]));

    page.resize(360, 740);
    let overflows = "[document.documentElement, ...document.querySelectorAll('#detail-body, #bar')].some(it => it.scrollWidth > it.clientWidth)";
    assert_eq!(page.eval(overflows), false);
}

fn opens_at_the_line_of_the_crash(page: &mut Chromium) {
    let bench = Bench::workspace().with_sum_problem();
    bench.write(
        "class/amy/sum.py",
        format!("{}print(1 // 0)\n", "pass\n".repeat(200)),
    );
    bench
        .judge(&["grade", "class", "--problem", "sum"])
        .exits(0);
    let review = Review::start(bench.command(&["review"]));
    page.resize(1280, 800);
    page.go_to(&format!("{}#/amy/sum", review.address));
    shows(page, "amy", "0");
    let is_in_sight = "{ const line = document.querySelector('[data-here]'), box = line.getBoundingClientRect();
        line.textContent.includes('1 // 0') && line.contains(document.elementFromPoint(box.x + 80, box.y + 5)) }";
    assert_eq!(page.eval(is_in_sight), true);
}
