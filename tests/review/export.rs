//! The way back to the students: the platform's zip, and its sheet.

use std::collections::BTreeMap;
use std::fs::File;

use crate::common::assert_shows;
use crate::*;

const WORKSHEET: &str =
    "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),\
Last modified (grade),Feedback comments
Participant 11,홍길동,Submitted,,100.00,-,-,
Participant 12,Bob O_Sample,Submitted,,100.00,-,-,Come and see me
Participant 13,Cho Example,No submission,,100.00,-,-,Results: sum 9/100 (old). Total: 9/100
";

fn unzipped(bench: &Bench) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(File::open(bench.path("feedback.zip")).unwrap()).unwrap();
    let indices = 0..zip.len();
    let entry = |index| {
        let file = zip.by_index(index).unwrap();
        (
            String::from_utf8(file.name_raw().to_vec()).unwrap(),
            std::io::read_to_string(file).unwrap(),
        )
    };
    indices.map(entry).collect()
}

fn moodle_class() -> Bench {
    let bench = class(&[
        ("홍길동_11_assignsubmission_file/sum.sh", HALF),
        ("Bob O_Sample_12_assignsubmission_file/sum.sh", RIGHT),
    ]);
    bench.write("sheet.csv", WORKSHEET);
    bench
}

#[test]
fn moodle_gets_a_page_for_every_participant_and_a_summary_in_its_worksheet() {
    let bench = moodle_class();
    run(
        &bench,
        "grade class --problem sum --roster sheet.csv --fill sheet.csv",
    );
    std::fs::remove_file(bench.path("sheet.csv")).unwrap();
    let review = review(&bench);
    review.edit("11", tick("unclear names")).ok();
    review.set("11", "comment", "a < b, \"so\"\nswap").ok();
    let rows = [
        "11,홍길동,Submitted,45,100.00,-,-,\"Results: sum 45/100 (wrong answer, 50 from the cases, \
         unclear names: −5, a &lt; b, \"\"so\"\" swap). Total: 45/100\"\n",
        "O_Sample,Submitted,100,100.00,-,-,Come and see me\n",
        "No submission,0,100.00,-,-,\"Results: sum 0/100 (no program). Total: 0/100\"\n",
    ];
    assert_shows(bench.read("grades/filled-sheet.csv"), &rows, &[]);

    run(&bench, "export feedback --out feedback.zip").prints("for 3 students; in Moodle");
    let pages = [
        ("Bob OSample_12", "12"),
        ("Cho Example_13", "13"),
        ("홍길동_11", "11"),
    ]
    .map(|(folder, id)| {
        (
            format!("{folder}_assignsubmission_file/feedback.html"),
            bench.read(format!("grades/feedback/{id}.html")),
        )
    });
    assert_eq!(unzipped(&bench), pages.into());
}

#[test]
fn feedback_never_goes_to_whoever_uploaded_another_students_file() {
    let bench = moodle_class();
    bench.write(
        "roster.csv",
        "id,name\n1001,홍길동\n1002,Bob O_Sample\n1003,Cho Example\n",
    );
    bench.write("class/홍길동_11_assignsubmission_file/cho/sum.sh", RIGHT);
    bench.write(
        "mine.csv",
        "student,path\n1003,홍길동_11_assignsubmission_file/cho\n",
    );
    run(
        &bench,
        "grade class --problem sum --roster roster.csv --corrections mine.csv",
    );
    run(&bench, "export feedback").complains("there is no file for 1 student: 1003");
    let zip = unzipped(&bench);
    assert_eq!(zip.len(), 2);
    assert_shows(
        &zip["홍길동_11_assignsubmission_file/feedback.html"],
        &["1001"],
        &["Cho"],
    );
}

#[test]
fn canvas_gets_plain_text_under_the_latest_attachment() {
    let bench = class(&[
        ("kimamy_501_9001_sum.sh", RIGHT),
        ("kimamy_LATE_501_9007_sum-1.sh", HALF),
        ("leebob_502_9002_sum.sh", "#!/bin/sh\necho '<3'\n"),
    ]);
    run(&bench, "grade class --problem sum");
    review(&bench)
        .comment_on_line("501", "sum.sh", 3, "Keep the sign & add.\nThen test.")
        .ok();
    run(&bench, "export feedback").prints("Re-Upload Submissions");
    let zip = unzipped(&bench);
    let names = [
        "student_501_9007_feedback.txt",
        "student_502_9002_feedback.txt",
    ];
    assert_eq!(Vec::from_iter(zip.keys()), names);
    let commented =
        "   3 | echo $((${a#-} + b))\r\n     >> Keep the sign & add.\r\n     >> Then test.\r\n";
    assert_shows(
        &zip[names[0]],
        &["50 / 100", commented, "\nFiles: sum.sh\r\n"],
        &["<", "-5 5", "leebob"],
    );
    assert_shows(&zip[names[1]], &["1 | [<3]"], &["kimamy"]);
}

#[test]
fn any_other_platform_gets_a_page_for_each_student() {
    let bench = graded_class();
    run(&bench, "export feedback --out pages");
    assert_eq!(
        bench.read("pages/bob.html"),
        bench.read("grades/feedback/bob.html")
    );
    bench
        .judge(&["export", "feedback", "--out", "pages"])
        .exits(2)
        .complains("exists already");
    run(&bench, "export feedback grades");
    assert_eq!(
        Vec::from_iter(unzipped(&bench).keys()),
        ["amy.html", "bob.html", "cho.html"]
    );
    let for_moodle = bench.judge(&["export", "feedback", "--platform", "moodle"]);
    for_moodle.exits(2).complains("--platform plain");
}

#[test]
fn a_team_is_marked_together_and_each_member_gets_their_own_page() {
    // The group's id is also the participant id of somebody outside it.
    let bench = class(&[("Team 1_13_assignsubmission_file/sum.sh", HALF)]);
    let sheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)\n\
                 Participant 11,Amy Example,Submitted,Team 1,,100.00,-\n\
                 Participant 12,Bob Sample,Submitted,Team 1,,100.00,-\n\
                 Participant 13,Cho Other,No submission,Team 2,,100.00,-\n";
    bench.write("sheet.csv", sheet);
    run(&bench, "grade class --problem sum --roster sheet.csv");
    let review = review(&bench);
    assert_shows(review.work("11", "sum"), &["the team of 2"], &[]);
    review
        .edit_at(&review.at("11", "sum", "team"), tick("unclear names"))
        .ok();
    assert_eq!(totals(&bench), "11 45, 12 45, 13 0");
    run(&bench, "export feedback");
    let zip = unzipped(&bench);
    for (name, id) in [("Amy Example", 11), ("Bob Sample", 12), ("Cho Other", 13)] {
        let page = &zip[&format!("{name}_{id}_assignsubmission_file/feedback.html")];
        assert_eq!(*page, bench.read(format!("grades/feedback/{id}.html")));
    }
}

#[test]
fn an_export_replaces_an_earlier_one_but_never_the_download() {
    let bench = moodle_class();
    run(&bench, "grade class --problem sum");
    for platform in ["moodle", "plain", "moodle"] {
        run(&bench, &format!("export feedback --platform {platform}"));
    }
    assert_eq!(unzipped(&bench).len(), 2);

    let mut download = zip::ZipWriter::new(File::create(bench.path("hw.zip")).unwrap());
    let (name, options) = (
        "Amy_11_assignsubmission_file/report.pdf",
        zip::write::SimpleFileOptions::default(),
    );
    download.start_file(name, options).unwrap();
    download.finish().unwrap();
    let bytes = || std::fs::read(bench.path("hw.zip")).unwrap();
    let before = bytes();
    let refused = bench.judge(&["export", "feedback", "--out", "hw.zip"]);
    refused.exits(2).complains("choose another name");
    assert_eq!(bytes(), before);
}
