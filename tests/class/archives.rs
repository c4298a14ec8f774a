//! Archives as Windows and macOS pack them, and as nobody should.

use encoding_rs::EUC_KR;
use tar::EntryType;
use unicode_normalization::UnicodeNormalization;

use crate::common::have;
use crate::packing::{Member, crc, member, tar_gz, zip};
use crate::*;

/// The reasons that are listed for `archive`, handed in beside a sound student who must not suffer
/// from it.
fn reasons(name: &str, archive: Vec<u8>) -> Vec<String> {
    let bench = course();
    bench.write(
        "class.zip",
        zip([member(name, archive), member("sound/sum.py", RIGHT)]),
    );
    let plan = planned(&bench, "class.zip");
    assert!(matches(&plan).contains(&"sound sum".into()), "{plan:#}");
    assert_eq!(lines(&plan, "students", "id"), ["odd", "sound"]);
    lines(&plan, "unmatched", "reason")
}

#[test]
fn names_are_read_however_they_were_packed() {
    let cp949 = |name: &str| EUC_KR.encode(name).0.into_owned();
    let path = "홍길동/두 수의 합.py";
    let unicode_path = [&[1][..], &crc(b"___/_.py").to_le_bytes(), path.as_bytes()].concat();
    let extra = [
        &[0x75, 0x70, unicode_path.len() as u8, 0][..],
        &unicode_path,
    ]
    .concat();
    let table = [
        (member(cp949(path), RIGHT), "홍길동"),
        (member(cp949("홍길동\\sum.py"), RIGHT), "홍길동"),
        (member(path, RIGHT), "홍길동"),
        (
            Member {
                flags: 1 << 11,
                ..member(path.nfd().collect::<String>(), RIGHT)
            },
            "홍길동",
        ),
        (
            Member {
                extra,
                ..member("___/_.py", RIGHT)
            },
            "홍길동",
        ),
    ];
    for (packed, student) in table {
        let bench = course();
        bench.write("class.zip", zip([packed, member("__MACOSX/._a", "")]));
        assert_eq!(
            matches(&planned(&bench, "class.zip")),
            [format!("{student} sum")]
        );
    }
}

#[test]
fn all_of_an_archives_names_decide_their_encoding() {
    // In CP949, 홍 is valid UTF-8 too.
    for (label, students) in [("euc-kr", ["성춘향", "홍"]), ("cp1252", ["Jörg", "Müller"])] {
        let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
        let bench = course();
        bench.write(
            "class.zip",
            zip(students.map(|name| member(encoding.encode(&format!("{name}/sum.py")).0, RIGHT))),
        );
        assert_eq!(
            lines(&planned(&bench, "class.zip"), "results", "student"),
            students
        );
    }
}

#[test]
fn xz_bzip2_and_7z_archives_are_opened() {
    if !have(&["python3", "tar", "xz", "bzip2", "7z"]) {
        return;
    }
    let bench = course();
    // The document is left in the archive, and lies before the program in 7z's one stream.
    bench.write("work/a report.pdf", "%PDF".repeat(500));
    bench.write("work/두 수의 합.py", RIGHT);
    let pack = "mkdir class && tar cJf class/amy.tar.xz work && tar cjf class/bob.tar.bz2 work && \
                7z a class/cy.7z work && 7z a -psecret class/di.7z work && 7z a class.7z class";
    assert!(
        bench
            .command_of("sh")
            .args(["-c", pack])
            .env("LC_ALL", "C.UTF-8")
            .output()
            .unwrap()
            .status
            .success()
    );
    for source in ["class", "class.7z --out again"] {
        let results = graded(&bench, source);
        assert_eq!(
            scores(&results),
            ["amy sum AC 100", "bob sum AC 100", "cy sum AC 100"]
        );
        assert!(
            lines(&results, "missing", "student pending")[0]
                .ends_with("di.7z: locked with a password")
        );
    }
}

#[test]
fn archives_nest_and_are_known_by_their_bytes() {
    let bench = course();
    let inner = tar_gz(&[(EntryType::Regular, "./hw/sum.py", RIGHT)]);
    let students = zip([
        member("kim.zip", zip([member("again.TGZ", &inner)])),
        member("lee.zip", &inner),
        member("park/", ""),
    ]);
    bench.write("download.zip", zip([member("submissions.zip", students)]));
    let plan = planned(&bench, "download.zip");
    assert_eq!(
        lines(&plan, "results", "submission"),
        [
            "submissions.zip/kim.zip/again.TGZ/hw/sum.py",
            "submissions.zip/lee.zip/hw/sum.py"
        ]
    );
    assert_eq!(lines(&plan, "missing", "student"), ["park"]);
}

#[test]
fn no_path_or_link_leads_outside() {
    let outside = tempfile::tempdir().unwrap();
    let (folder, target) = (
        outside.path().to_str().unwrap(),
        format!("{}/sum.py", outside.path().display()),
    );
    let climbing = format!("{}{target}", "../".repeat(12));
    let link = Member {
        mode: 0o120_777,
        ..member("link", folder)
    };
    let members = [
        member(&target, RIGHT),
        member(&climbing, RIGHT),
        member(climbing.replace('/', "\\"), RIGHT),
        link,
    ];
    let listed = reasons(
        "odd.zip",
        zip(members.into_iter().chain([member("link/sum.py", RIGHT)])),
    );
    assert_eq!(
        listed
            .iter()
            .filter(|reason| reason.contains("leads outside"))
            .count(),
        3,
        "{listed:?}"
    );
    assert!(
        listed.iter().any(|reason| reason.contains("a link")),
        "{listed:?}"
    );
    let entries = [
        (EntryType::Symlink, "link", folder),
        (EntryType::Regular, "link/sum.py", RIGHT),
        (EntryType::Link, "hard.py", &target),
        (EntryType::Fifo, "pipe.py", ""),
        (EntryType::Regular, &climbing, RIGHT),
    ];
    assert_eq!(reasons("odd.tar.gz", tar_gz(&entries)).len(), 4);
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_broken_archive_is_listed_with_its_reason() {
    let whole = zip([member("sum.py", RIGHT)]);
    let mut flipped = whole.clone();
    flipped[40] ^= 0x10;
    let table = [
        (whole[..whole.len() / 2].to_vec(), "broken"),
        (Vec::new(), "empty"),
        (zip([]), "empty"),
        (flipped, "damaged"),
        (b"Rar!\x1a\x07".to_vec(), "RAR"),
        (
            zip([Member {
                flags: 1,
                ..member("sum.py", RIGHT)
            }]),
            "password",
        ),
        (
            zip([member("d/".repeat(40) + "sum.py", RIGHT)]),
            "folders deep",
        ),
        (zip([member("n".repeat(300) + ".py", RIGHT)]), "too long"),
        (
            (0..6).fold(whole.clone(), |inner, _| zip([member("in.zip", inner)])),
            "nested more than 4 deep",
        ),
    ];
    for (archive, words) in table {
        let listed = reasons("odd.zip", archive);
        assert!(
            matches!(&listed[..], [reason] if reason.contains(words)),
            "{words}: {listed:?}"
        );
    }
}

#[test]
fn limits_hold_against_the_bytes_that_come_out() {
    // Many gzip members make one stream, so a bomb costs nothing to build.
    let gzip = |bytes: &[u8]| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        std::io::Write::write_all(&mut packer, bytes).unwrap();
        packer.finish().unwrap()
    };
    let mut header = tar::Header::new_gnu();
    header.set_path("sum.py").unwrap();
    header.set_size(8 << 30);
    header.set_cksum();
    let bomb = [gzip(header.as_bytes()), gzip(&[0; 1 << 20]).repeat(8 << 10)].concat();
    assert_eq!(
        reasons("odd.tar.gz", bomb),
        ["the archive unpacks to more than 128 MB"]
    );

    let liar = zip([Member {
        claimed: Some(10),
        ..member("sum.py", vec![b'#'; 1 << 16])
    }]);
    assert!(reasons("odd.zip", liar)[0].contains("damaged"));
}

#[test]
fn an_archive_of_too_many_files_is_refused() {
    let mut header = tar::Header::new_gnu();
    header.set_path("a.png").unwrap();
    header.set_size(0);
    header.set_cksum();
    let bench = class_of(&["sound/sum.py"]);
    bench.write("class/odd.tar", header.as_bytes().repeat(50_001));
    let plan = planned(&bench, "class");
    assert_eq!(
        lines(&plan, "unmatched", "student reason"),
        ["odd the archive holds more than 50000 files"]
    );
    assert_eq!(matches(&plan), ["sound sum"]);
}
