//! Why a file was not graded, in words for its student.
//!
//! The teacher's reason can name other students and says what the teacher should do, so no part of it
//! is passed on.

use crate::class::results::SET_ASIDE;
use crate::model::Locale;

/// Words of the teacher's reason, and what the student reads in English and in Korean.
const REASONS: [(&[&str], &str, &str); 13] = [
    (
        &[SET_ASIDE],
        "The teacher has set it aside.",
        "채점자가 채점 대상에서 제외했습니다.",
    ),
    (
        &["the archive is empty"],
        "The archive is empty.",
        "압축 파일이 비어 있습니다.",
    ),
    (
        &["locked with a password"],
        "It is locked with a password.",
        "암호가 걸려 있어 열 수 없습니다.",
    ),
    (
        &["the archive is broken", "cannot be unpacked"],
        "The archive is broken and cannot be opened.",
        "압축 파일이 손상되어 열 수 없습니다.",
    ),
    (
        &["cannot be opened here"],
        "This kind of archive cannot be opened. Use zip.",
        "열 수 없는 압축 형식입니다. zip으로 제출하세요.",
    ),
    (
        &["more than", "larger than"],
        "It is too large, or holds too many files or folders.",
        "너무 크거나, 파일 또는 폴더가 너무 많습니다.",
    ),
    (
        &["not used: "],
        "Another of your programs was graded for that problem.",
        "그 문제는 함께 제출한 다른 프로그램으로 채점했습니다.",
    ),
    (
        &["the assignment takes"],
        "The assignment does not accept its language.",
        "이 과제에서 허용하지 않는 언어입니다.",
    ),
    (
        &["nothing tells its language"],
        "Its name has no extension that tells its language.",
        "확장자가 없어 어떤 언어인지 알 수 없습니다.",
    ),
    (
        &["which is not being graded"],
        "It is for a problem that is not in this assignment.",
        "이 과제에 없는 문제의 프로그램입니다.",
    ),
    (
        &["its path names", "its name says"],
        "Its name does not tell which problem it is for.",
        "파일 이름으로는 어느 문제의 답인지 알 수 없습니다.",
    ),
    (
        &[
            "not a program",
            "without its source",
            "text box",
            "it was typed",
        ],
        "It is not the source file of a program.",
        "프로그램의 소스 파일이 아닙니다.",
    ),
    (
        &["a link, which", "not a regular file"],
        "It is a link or a special file, not the file itself.",
        "파일 자체가 아니라 링크 또는 특수 파일입니다.",
    ),
];

pub fn for_student(reason: &str, locale: Locale) -> &'static str {
    let fits = |words: &[&str]| words.iter().any(|words| reason.contains(words));
    match REASONS.iter().find(|(words, ..)| fits(words)) {
        Some(&(_, english, korean)) => locale.pick(english, korean),
        None => locale.pick(
            "It could not be read as a program. Ask your teacher.",
            "프로그램으로 읽을 수 없었습니다. 채점자에게 문의하세요.",
        ),
    }
}
