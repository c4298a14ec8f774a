//! `report.html` and the feedback pages in real Chromium.

mod chromium;
#[path = "../common/mod.rs"]
mod common;

use chromium::Chromium;
use common::{Bench, available};
use serde_json::json;

const MARKUP: &str = "</script><img src=x onerror=alert(1)><script>alert(2)</script><!--\"'&amp;";
const FOLDER: &str = "<img src=x onerror=alert(3)> #%\"'";
const IDS: &str = "#grades tbody th a";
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
    let wrong = "echo $((${a#-} + b))";
    for (student, line) in [
        ("1001", "echo $((a + b))"),
        ("1002", wrong),
        ("1003", wrong),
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
    assert!(page.texts("dialog code")[0].contains("${a#-}"));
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
    assert!(page.texts("dialog code")[0].contains(MARKUP));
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
