//! The judge's own messages and notes in Korean, for the students' pages.
//!
//! Results store them in English, so they are recognised by their wording. What a compiler, a checker
//! or a program said is nobody's to translate, and stays as it is.

use std::borrow::Cow;

use crate::model::Locale;

/// In the English, `{}` is a value and `{*}` is a message in turn. The Korean numbers them from 0.
/// The first phrase that fits is taken.
const PHRASES: &[(&str, &str)] = &[
    // Outputs.
    (
        "{*} (the output is shown without its prompts)",
        "{0} (입력 안내 문구를 뺀 출력입니다)",
    ),
    (
        "{*}; `{}` does not count as a prompt",
        "{0}. 입력 안내 문구로 보지 않는 줄: `{1}`",
    ),
    ("standard error: {*}", "표준 오류: {0}"),
    (
        "line {}, token {}: expected nothing more, got {}",
        "{0}번째 줄 {1}번째 값: 출력이 끝나야 하는데 {2} 출력",
    ),
    (
        "line {}, token {}: expected {}, got {}",
        "{0}번째 줄 {1}번째 값: 예상 {2}, 실제 {3}",
    ),
    (
        "line {}: the tokens are right but not their spacing: expected {*}, got {*}",
        "{0}번째 줄: 값은 맞지만 공백이 다릅니다. 예상: {1}, 실제: {2}",
    ),
    (
        "the output is empty; expected {}",
        "출력이 없습니다. 예상: {0}",
    ),
    (
        "the output ends early; expected {} (line {} of the answer)",
        "출력이 일찍 끝났습니다. 예상: {0} (정답의 {1}번째 줄)",
    ),
    (
        "number {}: expected {*}, got {*}",
        "{0}번째 수: 예상 {1}, 실제 {2}",
    ),
    (
        "at offset {}: expected {}, got {}",
        "오프셋 {0}: 예상 {1}, 실제 {2}",
    ),
    (
        "expected {} bytes, got {}; they agree as far as both go",
        "예상 {0}바이트, 실제 {1}바이트 (겹치는 부분은 같습니다)",
    ),
    ("no more numbers", "수가 더 없음"),
    ("the end of the output", "출력 끝"),
    ("a line break", "줄바꿈"),
    ("a space", "공백"),
    ("a tab", "탭"),
    ("a carriage return", "캐리지 리턴"),
    ("a control character", "제어 문자"),
    ("the next token", "다음 값"),
    (
        "`{}` was not found after {}",
        "{1} 뒤에서 찾지 못한 내용: `{0}`",
    ),
    ("`{}` was not found", "찾지 못한 내용: `{0}`"),
    (
        "nothing matches {}",
        "다음 패턴과 맞는 부분이 없습니다: {0}",
    ),
    (
        "the checker rejected the output",
        "채점 프로그램이 오답으로 판정했습니다",
    ),
    (
        "the test gave {} of its points",
        "이 테스트 점수의 {0}만 받았습니다",
    ),
    ("{} of {} points: {}", "{1}점 중 {0}점: {2}"),
    ("{} of {} points", "{1}점 중 {0}점"),
    (
        "exit status {}, but {*} was expected",
        "종료 코드: 예상 {1}, 실제 {0}",
    ),
    ("one other than 0", "0이 아닌 값"),
    (
        "the program did not write {}",
        "프로그램이 {0} 파일을 만들지 않았습니다",
    ),
    (
        "{} is not a plain file that can be read",
        "{0}: 읽을 수 있는 일반 파일이 아닙니다",
    ),
    // Calls and tests.
    ("{*}, but it should raise {}", "{0} (예상: {1} 예외)"),
    ("{*}, but {} was expected", "{0} (예상: {1})"),
    ("returned {}", "{0} 반환"),
    ("raised {}", "{0} 예외 발생"),
    (
        "exited with status {} before the call returned",
        "함수가 반환하기 전에 종료 코드 {0}(으)로 끝났습니다",
    ),
    (
        "exited with status {} before the test ended",
        "테스트가 끝나기 전에 종료 코드 {0}(으)로 끝났습니다",
    ),
    (
        "the framework did not run this test; its file may not load, or an #if may hide it",
        "이 테스트가 실행되지 않았습니다. 파일을 불러오지 못했거나 #if에 가려졌을 수 있습니다",
    ),
    // Endings.
    ("used more than {} of memory", "메모리 제한 {0} 초과"),
    ("used more than {} of CPU time", "CPU 시간 제한 {0} 초과"),
    ("printed more than {}", "출력 제한 {0} 초과"),
    (
        "wrote more than {}, with standard error and files counted",
        "출력 제한 {0} 초과 (표준 오류와 파일 포함)",
    ),
    ("ran out of memory: {*}", "메모리 부족: {0}"),
    (
        "idle: stopped after {}, with only {} of CPU time used",
        "대기 상태로 {0} 뒤에 중단됨 (CPU 사용 {1})",
    ),
    (
        "still talking with the interactor after {}",
        "{0} 뒤에도 질의가 끝나지 않았습니다",
    ),
    (
        "had more than {} processes or {} threads",
        "프로세스 {0}개 또는 스레드 {1}개 제한 초과",
    ),
    (
        "filled its folder, or made more than {} files",
        "폴더 용량 또는 파일 {0}개 제한 초과",
    ),
    ("made too many sockets", "소켓을 너무 많이 만들었습니다"),
    (
        "aimed a signal at a process that is not its own",
        "다른 프로세스에 시그널을 보내려고 했습니다",
    ),
    ("{} (exit status {})", "{0} (종료 코드 {1})"),
    ("exit status {}", "종료 코드 {0}"),
    ("signal {}", "시그널 {0}"),
    ("SIG{} ({*})", "SIG{0} ({1})"),
    ("segmentation fault", "잘못된 메모리 접근"),
    ("aborted", "비정상 종료"),
    ("arithmetic error", "산술 오류"),
    ("bus error", "버스 오류"),
    ("illegal instruction", "잘못된 명령"),
    ("trap", "트랩"),
    ("killed", "강제 종료"),
    ("terminated", "종료 요청"),
    ("interrupted", "중단"),
    ("alarm", "알람"),
    ("wrote to a closed pipe", "닫힌 파이프에 씀"),
    ("forbidden system call", "금지된 시스템 호출"),
    ("wrote too large a file", "너무 큰 파일을 씀"),
    // Builds.
    (
        "the compiler was stopped: {*}\n{}",
        "컴파일러가 중단되었습니다: {0}\n{1}",
    ),
    ("the compiler failed: {*}", "컴파일 실패: {0}"),
    (
        "this problem takes at most {} of code",
        "이 문제의 코드 크기 제한은 {0}입니다",
    ),
    (
        "this problem takes {}, not {}",
        "이 문제에 쓸 수 있는 언어: {0} (제출한 언어: {1})",
    ),
    (
        "this problem's tests are for {}, and no such source was handed in",
        "이 문제의 테스트에 필요한 {0} 소스가 없습니다",
    ),
    (
        "this problem calls functions, so it needs their source",
        "함수를 호출하는 문제이므로 소스 코드가 필요합니다",
    ),
    (
        "a required file is missing: {}\nthe submission has: {}",
        "필수 파일이 없습니다: {0}\n제출한 파일: {1}",
    ),
    (
        "required files are missing: {}\nthe submission has: {}",
        "필수 파일이 없습니다: {0}\n제출한 파일: {1}",
    ),
    (
        "the build ended well, but it left no file `{}` to run; {*}",
        "빌드는 끝났지만 실행할 `{0}` 파일이 없습니다. {1}",
    ),
    ("it made no program", "만들어진 프로그램이 없습니다"),
    ("it made `{}`", "만들어진 파일: `{0}`"),
    // Notes.
    ("converted CRLF line ends", "CRLF 줄바꿈을 변환했습니다"),
    ("converted from {}", "{0} 인코딩을 변환했습니다"),
    ("removed a byte order mark", "BOM을 제거했습니다"),
    (
        "{} is not saved as its coding line says, and was converted",
        "{0}: coding 줄과 실제 인코딩이 달라 변환했습니다",
    ),
    (
        "compiled {} as {}, after its public class",
        "public 클래스 이름에 맞춰 컴파일했습니다: {0} → {1}",
    ),
    (
        "compiled {} as {}: its methods stand outside a class, as Java 25 and later allow",
        "메서드가 클래스 밖에 있어(Java 25 이상) 이름을 바꿔 컴파일했습니다: {0} → {1}",
    ),
    (
        "included {}, which some versions of GCC include by themselves",
        "일부 GCC가 자동으로 포함하는 {0} 헤더를 포함했습니다",
    ),
    ("took {} for {}", "{1} 대신 {0} 파일을 썼습니다"),
    ("read {} as {}", "파일 이름을 바꿔 읽었습니다: {0} → {1}"),
    (
        "used the problem's own {}",
        "문제에서 제공하는 {0} 파일을 썼습니다",
    ),
    (
        "left out {} and {} more, which the program does not use",
        "프로그램이 쓰지 않는 파일은 뺐습니다: {0} 외 {1}개",
    ),
    (
        "left out {}, which the program does not use",
        "프로그램이 쓰지 않는 파일은 뺐습니다: {0}",
    ),
    (
        "left out {}, which would change the tests",
        "테스트를 바꿀 수 있는 파일은 뺐습니다: {0}",
    ),
    (
        "left out {}, which an earlier build made",
        "이전 빌드가 만든 파일은 뺐습니다: {0}",
    ),
    (
        "left out {}, as the problem's cases use that name",
        "테스트가 쓰는 파일과 이름이 같아 뺐습니다: {0}",
    ),
    (
        "moved the classes from {*} to {*}",
        "클래스를 옮겼습니다: {0} → {1}",
    ),
    ("the package {}", "{0} 패키지"),
    ("no package", "기본 패키지"),
    (
        "did not run the statements that try {} out, from line {} on",
        "{0}의 {1}번째 줄부터 있는 시험용 코드는 실행하지 않았습니다",
    ),
    ("the cases expect {}", "테스트에 필요한 선언: {0}"),
    (
        "matched to this problem by the teacher",
        "채점자가 이 문제의 제출물로 지정했습니다",
    ),
    (
        "graded for {}, because it passes the samples of that problem only",
        "{0} 문제의 예제만 통과하므로 그 문제로 채점했습니다",
    ),
    (
        "graded for {}, where it passes the most cases",
        "테스트를 가장 많이 통과하는 {0} 문제로 채점했습니다",
    ),
    (
        "graded for {}, which no other file is for",
        "다른 제출물이 없는 {0} 문제로 채점했습니다",
    ),
    (
        "graded for {}, as another attempt at it",
        "{0} 문제에 다시 제출한 것으로 보고 채점했습니다",
    ),
    (
        "nothing tells which attempt at {} is the latest, so the best counts",
        "{0} 문제의 마지막 제출물을 알 수 없어 가장 높은 점수를 반영했습니다",
    ),
    // A message about one of the student's files.
    ("{}: {*}", "{0}: {1}"),
    // Last, because a difference in one of those files ends in the same way.
    ("{*}; expected `{}`", "{0}. 필요한 선언: `{1}`"),
];

/// Deeper than any of the judge's messages. A program's own text could otherwise nest without end.
const DEEPEST: usize = 4;

/// `message` in the reader's language, as far as it is the judge's own.
pub fn in_locale(message: &str, locale: Locale) -> Cow<'_, str> {
    match locale {
        Locale::En => message.into(),
        Locale::Ko => translated(message, DEEPEST).map_or(message.into(), Cow::Owned),
    }
}

fn translated(message: &str, depth: usize) -> Option<String> {
    let depth = depth.checked_sub(1)?;
    PHRASES.iter().find_map(|(english, korean)| {
        let values = values_in(message, english)?;
        // A name before a colon is a file's only if it is one word.
        if *english == "{}: {*}" && values[0].0.contains(' ') {
            return None;
        }
        let mut pieces = korean.split('{');
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let (index, rest) = piece.split_once('}')?;
            let &(value, is_message) = values.get(index.parse::<usize>().ok()?)?;
            let inner = is_message.then(|| translated(value, depth)).flatten();
            text += inner.as_deref().unwrap_or(value);
            text += rest;
        }
        Some(text)
    })
}

/// What stands in `message` for each of the phrase's holes, and whether that is a message in turn.
fn values_in<'a>(message: &'a str, phrase: &str) -> Option<Vec<(&'a str, bool)>> {
    let mut pieces = phrase.split('{').peekable();
    let mut rest = message.strip_prefix(pieces.next()?)?;
    let mut values = Vec::new();
    while let Some(piece) = pieces.next() {
        let (hole, words) = piece.split_once('}')?;
        let (value, after) = match pieces.peek() {
            Some(_) => rest.split_once(words)?,
            None => (rest.strip_suffix(words)?, ""),
        };
        values.push((value, hole == "*"));
        rest = after;
    }
    rest.is_empty().then_some(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_judges_words_are_translated_and_nobody_elses() {
        let table = [
            (
                "line 2, token 3: expected `{1}`, got `4`",
                "2번째 줄 3번째 값: 예상 `{1}`, 실제 `4`",
            ),
            (
                "out.txt: the output is empty; expected `1`",
                "out.txt: 출력이 없습니다. 예상: `1`",
            ),
            (
                "ValueError: bad (exit status 1)",
                "ValueError: bad (종료 코드 1)",
            ),
            (
                "SIGSEGV (segmentation fault)",
                "SIGSEGV (잘못된 메모리 접근)",
            ),
            ("returned 3, but 4 was expected", "3 반환 (예상: 4)"),
            ("a.c:1: error: expected ';'", "a.c:1: error: expected ';'"),
        ];
        for (english, korean) in table {
            assert_eq!(in_locale(english, Locale::Ko), korean);
        }
    }

    #[test]
    fn every_phrase_is_reached_and_keeps_its_values() {
        for (english, korean) in PHRASES {
            let (mut message, mut expected) = (english.replace("{*}", "{}"), korean.to_string());
            for index in 0..english.matches('{').count() {
                assert!(korean.contains(&format!("{{{index}}}")), "{english}");
                message = message.replacen("{}", &format!("v{index}"), 1);
                expected = expected.replace(&format!("{{{index}}}"), &format!("v{index}"));
            }
            assert_eq!(in_locale(&message, Locale::Ko), expected);
        }
    }
}
