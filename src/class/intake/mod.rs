//! From an assignment's downloads to students and their programs, without running anything.
//!
//! Every file ends in exactly one place: in a program, in `unmatched` or in `ignored`. The steps,
//! in order: `unpacked` reads a download and cuts it into deliveries, `download` sets it beside the
//! earlier ones, `ownership` finds the students, `handin` sorts their files into programs and names
//! each one's problem, and `attempts` says which of several programs can count.

mod assembly;
mod attempts;
mod catalog;
mod choice;
mod delivery;
pub mod download;
mod groups;
mod handin;
mod identity;
mod label;
mod layout;
mod lists;
mod matching;
mod noise;
mod ownership;
mod pattern;
mod pending;
mod person;
mod placed;
mod platform;
mod platform_level;
mod program;
mod projects;
mod rules;
mod sections;
mod sorted;
mod staging;
mod tree;
mod unpacked;

pub use catalog::Catalog;
pub use download::Download;
pub use groups::is_like_a_group;
pub use label::is_full_korean_name;
pub use lists::ClassLists;
pub use ownership::Ownership;
pub use pattern::Pattern;
pub use placed::{Naming, Placed};
pub use platform::{PlatformName, canvas_shifted, parse_name};
pub use program::{Program, Work};
pub use rules::Rules;
pub use sorted::Intake;
pub use tree::Leaf;
pub use unpacked::{Reading, Unpacked};

/// Reads a name from a download in every way that the intake can, for the fuzzer.
#[cfg(any(fuzzing, test))]
pub fn read_name(name: &str) {
    let mut catalog = Catalog::default();
    catalog.add("balloons", ["2346", "풍선 터뜨리기", "1", "two sum"], true);
    if let Some(read) = platform::parse_name(name) {
        assert!(name.ends_with(read.file));
        platform::canvas_shifted(name, &read);
        platform::without_canvas_suffix(read.file);
    }
    let stem = crate::files::words::split_extension(name).0;
    for label in [
        label::of_file(stem, &catalog),
        label::of_bundle(stem, &catalog),
    ] {
        assert!(label.number.is_none_or(|number| name.contains(&number)));
    }
    catalog.is_only_a_problem(name);
    let _ = (
        name.parse::<crate::workspace::assignment::Moment>(),
        name.parse::<Pattern>()
            .map(|pattern| pattern.read(name).is_some()),
    );
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_name_is_read(name in "([_. ()é-]|2346|20260001|풍선|터뜨리기|홍길동|v|1|Ab|\\{name\\}|\\PC){0,12}") {
        read_name(name.as_str());
    }
}
