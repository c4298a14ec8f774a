//! `report.html`, the feedback pages and `judge review` in real Chromium.

mod chromium;
#[path = "../review/client.rs"]
mod client;
#[path = "../common/mod.rs"]
mod common;
mod credit;
#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../similar/generator.rs"]
mod generator;
mod review;
mod similar;

use chromium::Chromium;
use common::{Bench, available};
use serde_json::json;

const MARKUP: &str = "</script><img src=x onerror=alert(1)><script>alert(2)</script><!--\"'&amp;";
const FOLDER: &str = "<img src=x onerror=alert(3)> #%\"'";
const IDS: &str = "#grades tbody th a";
const WRONG: &str = "echo $((${a#-} + b))";
const STUDENTS: usize = 1000;

/// Of a thousand students 1001 is right, 1002 and 1003 hand in one wrong program, and 1004 tries to
/// get markup in. So does a stranger, with the name of a folder.
fn graded_class() -> Bench {
    let bench = Bench::workspace().with_sum_problem();
    let names = [
        "홍길동",
        "성춘향",
        "이몽룡",
        &format!("\"{}\"", MARKUP.replace('"', "\"\"")),
    ]
    .map(str::to_owned);
    let names = names
        .into_iter()
        .chain(std::iter::repeat("Example".to_owned()));
    let rows: String = (1001..)
        .zip(names)
        .take(STUDENTS - 1)
        .map(|(id, name)| format!("{id},{name}\n"))
        .collect();
    bench.write("roster.csv", format!("학번,이름\n{rows}"));
    let hostile = format!("cat <<'END'\n{MARKUP}\nEND\ncat >&2 <<'END'\n{MARKUP}\u{202e}\nEND");
    for (student, line) in [
        ("1001", "echo $((a + b))"),
        ("1002", WRONG),
        ("1003", WRONG),
        ("1004", &hostile),
        (FOLDER, ""),
    ] {
        bench.write(
            format!("class/{student}/sum.sh"),
            format!("#!/bin/sh\nread a b\n{line}\n"),
        );
    }
    bench.write(format!("class/1004/{FOLDER}.ipynb"), "");
    bench
        .judge(&[
            "grade",
            "class",
            "--problem",
            "sum",
            "--roster",
            "roster.csv",
        ])
        .exits(0);
    bench
}

/// One test, because starting the browser costs more than all that it then does.
#[test]
fn the_pages_work_in_chromium() {
    let program = Chromium::find();
    if !available("chromium", program.is_some()) {
        return;
    }
    let bench = graded_class();
    let page = &mut Chromium::start(&program.unwrap());
    page.open(&bench.path("grades/report.html"));
    tells_what_matters(page);
    sorts(page);
    searches_and_opens_details_by_keyboard(page);
    keeps_markup_as_text(page);
    goes_back_to_where_it_came_from(page);
    fits_a_phone_and_follows_dark_mode(page);

    page.open(&bench.path("grades/feedback/1004.html"));
    assert!(page.texts("samp").iter().any(|text| text.contains(MARKUP)));
    assert_eq!(
        page.eval("document.querySelectorAll('img, script').length"),
        0
    );
    assert_eq!(
        page.eval("document.documentElement.scrollWidth <= innerWidth"),
        true
    );
    assert!(page.complaints().is_empty(), "{:#?}", page.complaints());
}

#[test]
fn partial_credit_is_given_in_chromium() {
    let program = Chromium::find();
    if available("chromium", program.is_some()) {
        credit::a_group_gets_partial_credit(&program.unwrap());
    }
}

#[test]
fn a_class_is_marked_in_chromium() {
    let program = Chromium::find();
    if available("chromium", program.is_some()) {
        review::a_class_is_marked(&program.unwrap());
    }
}

#[test]
fn a_wide_report_is_searched_read_and_printed() {
    let program = Chromium::find();
    if !available("chromium", program.is_some()) {
        return;
    }
    let bench = Bench::workspace();
    let name = format!("Nguyễn Văn Đức{}", " Example".repeat(6));
    bench.write(
        "roster.csv",
        format!("id,name\n20260020,홍길동\n20260021,{name}\n20260022,심청\n"),
    );
    for problem in (1..=8).map(|number| format!("a-problem-with-a-long-name-{number}")) {
        bench.write(format!("problems/{problem}/cases/1.in"), "\n");
        bench.write(format!("problems/{problem}/cases/1.out"), "1\n");
        for student in ["20260020", "20260021"] {
            let program = format!("#!/bin/sh\n{}", "#\n".repeat(60));
            bench.write(format!("class/{student}/{problem}.sh"), program);
        }
    }
    bench
        .judge(&["grade", "class", "--roster", "roster.csv"])
        .exits(0);
    let page = &mut Chromium::start(&program.unwrap());
    page.open(&bench.path("grades/report.html"));
    let total_is_in_sight =
        "document.querySelector('tbody .total').getBoundingClientRect().right <= innerWidth";
    assert_eq!(page.eval(total_is_in_sight), true);

    page.press("/");
    for (typed, found) in [
        ("2026-0020", "20260020"),
        ("20260020_홍길동", "20260020"),
        ("nguyen duc", "20260021"),
    ] {
        page.retype(typed);
        assert_eq!(page.texts(IDS), [found], "{typed}");
    }
    page.reload();
    assert_eq!(page.texts(IDS), ["20260021"]);

    page.resize(700, 1000);
    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    assert_eq!(page.eval(total_is_in_sight), true);
    assert_eq!(
        page.eval("document.querySelector('details:not([open]) .items').checkVisibility()"),
        true
    );
    page.call("Emulation.setEmulatedMedia", json!({"media": ""}));

    page.resize(360, 740);
    page.click("tr:not([hidden]) .work:nth-of-type(3) a");
    page.until("document.querySelector('#detail-body').scrollTop > 0");
    let edge = |selector: &str, side: &str| {
        format!("document.querySelector('{selector}').getBoundingClientRect().{side}")
    };
    let gap = format!(
        "{} - {}",
        edge("[data-problem$=\"2\"]", "top"),
        edge(".who", "bottom")
    );
    assert!((0.0..40.0).contains(&page.eval(&gap).as_f64().unwrap()));

    // Every one of the 8 × 61 lines needs its place on the paper.
    let pdf = page.call("Page.printToPDF", json!({"pageRanges": "9"}));
    assert!(pdf["data"].is_string());
    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    let is_cut = "[...document.querySelectorAll('dialog, #detail-body, .source')].some(it => it.scrollHeight > it.clientHeight + 1)";
    assert_eq!(page.eval(is_cut), false);
    assert_eq!(page.texts("main"), [""; 0]);
}

fn goes_back_to_where_it_came_from(page: &mut Chromium) {
    let place = |page: &mut Chromium| {
        page.call("Page.getNavigationHistory", json!({}))["currentIndex"].take()
    };
    let before = place(page);
    for _ in 0..3 {
        page.click("tr[data-student='1004'] .work a");
        page.until("document.querySelector('dialog').open");
        page.press("j");
        page.press("Escape");
        page.until("location.hash === ''");
    }
    assert_eq!(place(page), before);
}

fn tells_what_matters(page: &mut Chromium) {
    let concerns = page.texts("#attention summary b");
    for concern in [
        "1 extra file not graded",
        "995 scores pending",
        "1 student not on the roster",
        "1 set of identical sources",
    ] {
        assert!(
            concerns.iter().any(|title| title == concern),
            "{concerns:?}"
        );
    }
    assert_eq!(page.texts(".rates th")[0], "secret/2 alone catches 2");
    assert_eq!(page.texts(".mistake a"), ["1002 성춘향", "1003 이몽룡"]);
    assert_eq!(page.texts(".mistake mark"), ["0", "10"]);
}

fn sorts(page: &mut Chromium) {
    assert_eq!(page.texts(IDS).len(), 50);
    page.click("thead .total button");
    page.click("thead .total button");
    assert_eq!(page.texts(IDS)[..3], ["1001", "1002", "1003"]);
    assert_eq!(page.texts("[aria-sort=descending]"), ["Total / 100"]);
    page.click("thead .total button");
    page.click("#more");
    assert_eq!(page.texts(IDS)[STUDENTS - 3..], ["1002", "1003", "1001"]);
}

fn searches_and_opens_details_by_keyboard(page: &mut Chromium) {
    page.press("/");
    // As macOS may paste it: decomposed.
    page.retype("\u{1100}\u{1175}\u{11af}동");
    assert_eq!(page.texts(IDS), ["1001"]);
    page.retype("no such student");
    assert_eq!(page.texts("#nobody"), ["No student matches."]);
    page.retype("wa identical");
    assert_eq!(page.texts(IDS), ["1002", "1003"]);

    // Past the filter and the four headings.
    (0..6).for_each(|_| page.press("Tab"));
    page.press("Enter");
    page.until("document.querySelector('dialog').open");
    assert_eq!(page.texts("#detail-title"), ["1002 성춘향"]);
    assert!(page.texts("dialog .source")[0].contains("${a#-}"));
    assert_eq!(page.texts("dialog mark"), ["0", "10"]);
    assert!(page.texts("dialog summary.case")[0].contains(" ms"));
    page.press("j");
    assert_eq!(page.texts("#detail-title"), ["1003 이몽룡"]);
    page.press("Escape");
    page.until("location.hash === '' && document.activeElement.textContent === '1003'");
}

fn keeps_markup_as_text(page: &mut Chromium) {
    page.press("/");
    page.retype("onerror");
    assert_eq!(page.texts(IDS), ["1004", FOLDER]);
    page.click("tr[data-student='1004'] .work a");
    page.until("document.querySelector('dialog').open");
    assert_eq!(page.texts("#detail-title"), [format!("1004 {MARKUP}")]);
    assert!(page.texts("dialog .source")[0].contains(MARKUP));
    assert!(
        page.texts("dialog samp")
            .contains(&format!("{MARKUP}\\u{{202e}}"))
    );
    assert_eq!(
        page.eval("document.querySelectorAll('img, dialog script').length"),
        0
    );
    page.click("#close");
    page.until("location.hash === ''");

    page.click("tr[data-student^='%3Cimg'] a");
    page.until("document.querySelector('dialog').open");
    assert_eq!(page.texts("#detail-title"), [FOLDER]);
    page.eval("history.back()");
    page.until("!document.querySelector('dialog').open");
}

fn fits_a_phone_and_follows_dark_mode(page: &mut Chromium) {
    page.resize(360, 740);
    let overflows = "[document.documentElement, document.querySelector('.scroller')].some(it => it.scrollWidth > it.clientWidth)";
    assert_eq!(page.eval(overflows), false);
    let mut red_of_page = |scheme: &str| {
        page.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        page.eval("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
            .as_u64()
            .unwrap()
    };
    assert!(red_of_page("light") > 200 && red_of_page("dark") < 50);
}
