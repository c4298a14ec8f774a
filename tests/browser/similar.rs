//! `similar.html`, as a teacher shows it to a student.

use serde_json::json;

use crate::MARKUP;
use crate::chromium::Chromium;
use crate::common::{Bench, available};
use crate::generator::{self, DISGUISES, Language};

#[test]
fn a_region_leads_to_its_match_and_a_print_names_only_the_open_pair() {
    let program = Chromium::find();
    if !available("chromium", program.is_some()) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem();
    for (student, seed, disguises) in [
        ("amy", 1, &[][..]),
        ("bob", 1, &DISGUISES[..]),
        ("cho", 2, &[]),
        ("dan", 2, &[]),
        ("eve", 3, &[]),
    ] {
        for (name, text) in generator::program(seed, Language::Java, disguises) {
            let comment = if seed == 1 { MARKUP } else { "" };
            bench.write(
                format!("class/{student}/{name}"),
                format!("// {comment}\n{text}"),
            );
        }
    }
    bench
        .judge(&["similar", "class", "--out", "similar.html"])
        .exits(0);
    let page = &mut Chromium::start(&program.unwrap());
    page.open(&bench.path("similar.html"));
    let mut clusters = page.texts("h2");
    let own = 1 + clusters.iter().position(|it| it == "sum amy, bob").unwrap();
    clusters.sort();
    assert_eq!(clusters, ["sum amy, bob", "sum cho, dan"]);

    page.eval(&format!("location.hash = 'evidence-{own}'"));
    page.until("document.querySelectorAll('details[open]').length === 1");
    assert!(
        page.texts(".shared code")
            .iter()
            .any(|it| it.contains("<script>alert(2)"))
    );
    page.click(&format!("#pair-{own}-1-0-1"));
    page.until(&format!(
        "document.querySelector(':target')?.id === 'pair-{own}-1-1-1'"
    ));
    let is_seen = "(it => { const box = it.getBoundingClientRect(); \
                   return document.elementFromPoint(box.x + 8, box.y + 8) === it; })(document.querySelector(':target'))";
    assert_eq!(page.eval(is_seen), true);

    page.resize(360, 700);
    assert_eq!(
        page.eval("document.documentElement.scrollWidth <= innerWidth"),
        true
    );
    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    let printed = page.eval("document.body.innerText").to_string();
    assert!(
        printed.contains("amy and bob") && !printed.contains("cho and"),
        "{printed}"
    );
    assert_eq!(
        page.eval("document.querySelectorAll('img, script').length"),
        0
    );
    assert!(page.complaints().is_empty(), "{:#?}", page.complaints());
}
