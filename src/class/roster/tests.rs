use rust_xlsxwriter::{Format, Workbook};

use super::*;
use crate::model::Result;

fn read(bytes: impl AsRef<[u8]>) -> Result<Roster> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Roster::read(file.path())
}

fn listed(bytes: impl AsRef<[u8]>) -> Vec<String> {
    read(bytes)
        .unwrap()
        .entries
        .iter()
        .map(|entry| format!("{} {}", entry.id, entry.name))
        .collect()
}

fn found(roster: &Roster, identifiers: Identifiers) -> String {
    match roster.find(&identifiers) {
        RosterMatch::ById(entry) => format!("id {}", entry.id),
        RosterMatch::ByName(entry) => format!("name {}", entry.id),
        RosterMatch::Unsure(entries) => format!("unsure {}", entries.len()),
        RosterMatch::Nobody => "nobody".into(),
    }
}

#[test]
fn reads_a_roster_however_it_was_saved() {
    let plain = "학번,이름\n00260001,홍길동\n20260002,성춘향\n";
    let saved: [Vec<u8>; 12] = [
        plain.into(),
        plain.replace("20260002", "2.0260002E+07").into(),
        plain.replace("20260002", "20.260.002").into(),
        encoding_rs::EUC_KR.encode(plain).0.into(),
        format!("\u{feff}{}", plain.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "sep=;\r\n자료구조, 2분반\r\n이름;자료구조\r\n;;\r\nNo;성 명;학번(ID)\r\n1;홍길동;'00260001\r\n2;성춘향;20260002.0\r\n합계;2;\r\n".into(),
        "ID,Student Number,Name\n1,=\"00260001\",홍길동\nID,Student Number,Name\n2,\"20,260,002\",성춘향\n".into(),
        "00260001,홍길동\n20260002,성춘향".into(),
        "번호,이름\n00260001,홍길동\n20260002,성춘향".into(),
        "이름,성,ID 번호\n길동,홍,00260001\n춘향,성,２０２６０００２".into(),
        "Last Name,First Name,Username,Student ID\n홍,길동,hong,00260001\n성,춘향,seong,20260002\n".into(),
        format!("{plain}20260002,성춘향\n* printed on 1 March,\n").into(),
    ];
    for bytes in saved {
        assert_eq!(
            listed(&bytes),
            ["00260001 홍길동", "20260002 성춘향"],
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn reads_every_section_of_a_workbook_with_the_zeros_that_it_shows() {
    let mut book = Workbook::new();
    book.add_worksheet()
        .write(0, 0, "Name")
        .unwrap()
        .write(1, 0, "Data Structures")
        .unwrap();
    for (number, name) in [(260_001, "홍길동"), (20_260_002, "성춘향")] {
        let sheet = book.add_worksheet();
        sheet
            .write_row(2, 1, ["학번", "성명"])
            .unwrap()
            .write(3, 2, name)
            .unwrap();
        sheet
            .write_with_format(3, 1, number, &Format::new().set_num_format("00000000"))
            .unwrap();
    }
    assert_eq!(
        listed(book.save_to_buffer().unwrap()),
        ["00260001 홍길동", "20260002 성춘향"]
    );
}

#[test]
fn refuses_what_would_mix_students_up() {
    for (text, complaint) in [
        (
            "학번,이름\n1001,홍길동\n1001,성춘향\n",
            ":3: `1001` is 성춘향 here, but 홍길동 on line 2",
        ),
        ("이름\n홍길동\n홍길동\n", ":3: `홍길동` is on line 2 too"),
        (
            "학번,이름\n2.02603E+11,홍길동\n",
            ":2: `2.02603E+11` is a number that a spreadsheet has rounded",
        ),
        (
            "학번,이름,학번,이름\n1,가,2,나\n",
            ":1: two columns are headed `학번`",
        ),
        ("학번,이름\n", "there are no students"),
        ("a,b\n1,2\n", "no column of student numbers"),
        ("", "no column of student numbers"),
        ("<html><table>", "this is a web page"),
        ("PK\x03\x04", "the workbook cannot be read"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_student_without_a_number_is_not_dropped_in_silence() {
    let roster = read("학번,이름\n1001,홍길동\n,성춘향\n").unwrap();
    assert_eq!(
        roster.notes,
        ["line 3 of the roster (`성춘향`) has no student number and was skipped"]
    );
    assert_eq!(
        listed("성,이름,학번\n계,월향,1001\n계,,1\n"),
        ["1001 계월향"]
    );
}

#[test]
fn finds_students_in_free_text_and_never_guesses() {
    let roster = read(
        "학번,이름,email\n20260001,홍길동,hong@example.edu\n20260002,김철수A,\n20260003,김철수B,\n\
         0042,\"Doe, Jane\",\n2026-00005,성춘향,\n",
    );
    let roster = roster.unwrap();
    for (label, expected) in [
        ("20260001", "id 20260001"),
        ("hw1_홍길동(20260001)", "id 20260001"),
        ("20260001홍길동", "id 20260001"),
        ("HONG", "id 20260001"),
        ("42", "id 0042"),
        ("2026-00005_과제", "id 2026-00005"),
        ("20260003_김철수", "id 20260003"),
        ("길동 홍", "name 20260001"),
        ("홍길동_2346", "name 20260001"),
        ("Jane Doe", "name 0042"),
        ("doejane", "name 0042"),
        ("김철수B", "name 20260003"),
        ("김철수", "unsure 2"),
        ("20260002_홍길동", "unsure 2"),
        ("20269999_홍길동", "unsure 1"),
        ("20260001_20260002", "unsure 2"),
        ("Jane Doe Smith", "nobody"),
        ("homework_42", "nobody"),
        ("", "nobody"),
    ] {
        assert_eq!(
            found(
                &roster,
                Identifiers {
                    label,
                    ..Identifiers::default()
                }
            ),
            expected,
            "{label}"
        );
    }
}

#[test]
fn a_platforms_id_is_compared_with_its_own_column_only() {
    let canvas = "Student,ID,SIS User ID,Section\n    Points Possible,,,\n\"Doe, Jane\",1002,1001,A\n\
                  \"Doe, John\",1001,1002,A\n\"Student, Test\",9,,A\n";
    let roster = read(canvas).unwrap();
    assert_eq!((roster.entries.len(), roster.notes.len()), (2, 0));
    assert_eq!(
        found(
            &roster,
            Identifiers {
                platform_id: Some("1001"),
                ..Identifiers::default()
            }
        ),
        "id 1002"
    );
    assert_eq!(
        found(
            &roster,
            Identifiers {
                platform_id: Some("1003"),
                label: "doejane",
                ids: &[]
            }
        ),
        "unsure 1"
    );
    assert_eq!(
        listed("식별자,이름\n참여자 77,홍길동\n참여자78,성춘향\n"),
        ["77 홍길동", "78 성춘향"]
    );
}
