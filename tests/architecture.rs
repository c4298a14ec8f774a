//! Imports point one way, and only the top layers print.

use std::fs;

use regex_lite::Regex;
use walkdir::WalkDir;

const FROM_TOP: &str = "cli report exchange authoring class search engine workspace problem check spec solvers store language sandbox files model";

#[test]
fn a_module_uses_only_those_below_it() {
    let (used, printing) = (Regex::new(r"crate::(\w+)").unwrap(), Regex::new(r"\be?print(ln)?!|io::stdout\(").unwrap());
    let layers: Vec<&str> = FROM_TOP.split(' ').collect();
    let mut faults = Vec::new();
    for (height, layer) in layers.iter().enumerate() {
        let files = WalkDir::new(format!("{}/src/{layer}", env!("CARGO_MANIFEST_DIR"))).into_iter();
        let paths = files.map(|entry| entry.unwrap().into_path());
        for path in paths.filter(|path| path.extension().is_some_and(|it| it == "rs")) {
            let code = fs::read_to_string(&path).unwrap();
            let upward = used.captures_iter(&code).filter(|found| !layers[height..].contains(&&found[1]));
            faults.extend(upward.map(|found| format!("{path:?} uses {}", &found[0])));
            faults.extend((height > 1 && printing.is_match(&code)).then(|| format!("{path:?} prints")));
        }
    }
    assert_eq!(faults, [""; 0]);
}
