//! Giving a group of near misses partial credit.

use std::path::Path;

use crate::MARKUP;
use crate::chromium::Chromium;
use crate::client::Review;
use crate::common::{Bench, assert_shows, have};

pub fn a_group_gets_partial_credit(program: &Path) {
    if !have(&["python3"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem();
    for (student, remark) in [("amy", MARKUP), ("bob", "mine")] {
        let source = format!("a, b = map(int, input().split())\nprint(a - b) # {remark}\n");
        bench.write(format!("class/{student}/sum.py"), source);
    }
    bench.judge(&["grade", "class", "--near-misses"]).exits(0);
    let review = Review::start(bench.command(&["review"]));
    let page = &mut Chromium::start(program);
    page.go_to(&review.address);
    assert_eq!(
        page.texts(".near-miss ins")[0],
        format!("+ print(a + b) # {MARKUP}")
    );

    for (typed, score) in [("70%", 70), ("55", 55)] {
        page.click(".credit input");
        page.retype(typed);
        page.click(".credit button");
        let has_score =
            format!("document.querySelectorAll('.work[data-score=\"{score}\"]').length === 2");
        let is_saved = "document.querySelector('#status').textContent.startsWith('Saved')";
        page.until(&format!("{has_score} && {is_saved}"));
    }
    assert_shows(
        bench.read("grades/gradebook.csv"),
        &["55,55,sum: partial credit (55)"],
        &["70"],
    );
    review.stop();
}
