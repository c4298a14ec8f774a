//! Common causes of a failure. A hint is fixed text, so it can carry nothing of a secret case.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A language that the judge can address students in.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Locale {
    #[default]
    En,
    Ko,
}

impl Locale {
    pub fn pick<T>(self, english: T, korean: T) -> T {
        match self {
            Self::En => english,
            Self::Ko => korean,
        }
    }
}

/// A likely cause of a failure, which a student is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hint {
    ReadsFile,
    Prompt,
    ExtraOutput,
    NoOutput,
    OnlyPrompts,
    NotAPrompt,
    ReadsAhead,
    MicrosoftFunctions,
    WindowsHeader,
    MissingModule,
    DeepRecursion,
    BadMemoryAccess,
    IndexOutOfRange,
    DivisionByZero,
    InputFormat,
    ExitStatus,
    Idle,
    Flush,
    NotReading,
    EndlessQueries,
    UninitialisedMemory,
    NegativeZero,
    /// No run gets it now, but stored results hold it.
    FixedTempPath,
    Forbidden,
    /// A source or an answer is too short to show its encoding, and that may have cost the case.
    Encoding,
}

impl Hint {
    pub fn text(self, locale: Locale) -> &'static str {
        let (english, korean) = match self {
            Self::ReadsFile => (
                "the program opens a file such as input.txt; read standard input and print to \
                 standard output instead",
                "input.txt 같은 파일을 열고 있습니다. 표준 입력에서 읽고 표준 출력으로 쓰세요.",
            ),
            Self::Prompt => (
                "the output holds a prompt such as \"Enter N:\"; print only the answer",
                "\"N 입력:\" 같은 안내 문구가 출력에 들어 있습니다. 답만 출력하세요.",
            ),
            Self::ExtraOutput => (
                "the answer is there, with extra text around it; remove debug output or send it \
                 to standard error",
                "답 외의 내용이 함께 출력되었습니다. 디버그 출력은 지우거나 표준 오류로 보내세요.",
            ),
            Self::NoOutput => (
                "nothing was printed; check that the answer goes to standard output and that a \
                 buffered writer is flushed",
                "아무것도 출력되지 않았습니다. 답을 표준 출력으로 쓰는지, 버퍼를 flush하는지 \
                 확인하세요.",
            ),
            Self::OnlyPrompts => (
                "all that the program printed came before a read, and was left out as a prompt; \
                 read the input first, and then print the answer",
                "출력한 내용이 모두 입력을 읽기 전에 나와서 안내 문구로 보고 제외했습니다. 입력을 \
                 먼저 읽은 다음 답을 출력하세요.",
            ),
            Self::NotAPrompt => (
                "a line between two reads was compared as a part of the answer; if it is a \
                 prompt, print it as one line that ends in \": \", with no line break",
                "입력과 입력 사이에 출력한 줄을 답의 일부로 비교했습니다. 안내 문구라면 \": \"로 \
                 끝나는 한 줄로, 줄바꿈 없이 출력하세요.",
            ),
            Self::ReadsAhead => (
                "a scanf format that ends in \\n or a space waits for the next input, so the next \
                 prompt comes too late; write \"%d\" and not \"%d\\n\"",
                "scanf 형식이 \\n이나 공백으로 끝나면 다음 입력까지 기다리므로 다음 안내 문구가 \
                 늦게 나옵니다. \"%d\\n\" 대신 \"%d\"를 쓰세요.",
            ),
            Self::MicrosoftFunctions => (
                "scanf_s and the other _s functions exist only in Visual Studio; use scanf, with \
                 #define _CRT_SECURE_NO_WARNINGS there",
                "scanf_s 등 _s 함수는 Visual Studio 전용입니다. scanf를 쓰고, Visual Studio에서는 \
                 #define _CRT_SECURE_NO_WARNINGS를 넣으세요.",
            ),
            Self::WindowsHeader => (
                "conio.h, windows.h, stdafx.h and pch.h exist only on Windows; remove them and \
                 calls such as getch()",
                "conio.h, windows.h, stdafx.h, pch.h는 Windows 전용입니다. 이 헤더와 getch() 같은 \
                 호출을 지우세요.",
            ),
            Self::MissingModule => (
                "the program imports a module that is not there; use the standard library, and \
                 hand in every file of your own",
                "없는 모듈을 불러오고 있습니다. 표준 라이브러리만 쓰고, 직접 만든 파일은 모두 \
                 제출하세요.",
            ),
            Self::DeepRecursion => (
                "the recursion is too deep; check its base case (in Python, also \
                 sys.setrecursionlimit)",
                "재귀가 너무 깊습니다. 종료 조건을 확인하세요. Python에서는 \
                 sys.setrecursionlimit도 확인하세요.",
            ),
            Self::BadMemoryAccess => (
                "invalid memory access; look for an index out of range, a null pointer, or taking \
                 from an empty container",
                "잘못된 메모리 접근입니다. 범위를 벗어난 인덱스, 널 포인터, 빈 컨테이너에서 \
                 꺼내는 곳을 찾아보세요.",
            ),
            Self::IndexOutOfRange => (
                "an index is out of range; check the smallest and largest sizes, and remainders \
                 of negative numbers",
                "인덱스가 범위를 벗어났습니다. 가장 작은 입력과 가장 큰 입력, 음수의 나머지 \
                 연산을 확인하세요.",
            ),
            Self::DivisionByZero => (
                "division or remainder by zero; check a size that can become 0",
                "0으로 나누거나 나머지를 구했습니다. 크기가 0이 되는 경우를 확인하세요.",
            ),
            Self::InputFormat => (
                "the program reads its input in another layout than the statement gives, or reads \
                 past its end",
                "문제에 적힌 형식과 다르게 입력을 읽거나, 입력이 끝난 뒤에도 읽고 있습니다.",
            ),
            Self::ExitStatus => (
                "the output is right, but the program must end with status 0; in C and C++, end \
                 `int main` with `return 0`",
                "출력은 맞지만 종료 코드가 0이어야 합니다. C와 C++에서는 `int main`을 `return \
                 0`으로 끝내세요.",
            ),
            Self::Idle => (
                "the program was waiting, not computing; look for a sleep, a pause or a deadlock",
                "프로그램이 계산하지 않고 기다리고 있었습니다. sleep, pause, 교착 상태가 있는지 \
                 찾아보세요.",
            ),
            Self::Flush => (
                "both sides were waiting for each other; flush standard output after every line \
                 that you print",
                "양쪽이 서로를 기다리고 있었습니다. 한 줄을 출력할 때마다 표준 출력을 flush하세요.",
            ),
            Self::NotReading => (
                "the program did not read what the interactor sent; read each reply before you \
                 print the next line",
                "인터랙터가 보낸 내용을 읽지 않았습니다. 다음 줄을 출력하기 전에 응답을 읽으세요.",
            ),
            Self::EndlessQueries => (
                "the program was still asking when its time ran out; check that it stops once it \
                 knows the answer",
                "시간이 끝날 때까지 질문을 계속했습니다. 답을 알아낸 뒤에 멈추는지 확인하세요.",
            ),
            Self::UninitialisedMemory => (
                "the output holds bytes that are not text, as uninitialised memory does; end \
                 every string with '\\0', and give each variable a value. Such a program can seem \
                 right on another machine",
                "출력에 글자가 아닌 바이트가 있습니다. 초기화하지 않은 메모리를 출력한 것 \
                 같습니다. 문자열은 '\\0'으로 끝내고 변수는 초기화하세요. 이런 프로그램은 다른 \
                 컴퓨터에서는 맞게 보일 수 있습니다.",
            ),
            Self::NegativeZero => (
                "a zero was printed with a minus sign; a tiny negative number rounds to -0.0, so \
                 print 0 for it",
                "0 앞에 마이너스 부호가 출력되었습니다. 아주 작은 음수는 -0.0으로 반올림되므로 \
                 0으로 바꿔서 출력하세요.",
            ),
            Self::FixedTempPath => (
                "/tmp and /dev/shm are closed at this sandbox level; put files in the current \
                 folder or in $TMPDIR",
                "이 샌드박스 수준에서는 /tmp와 /dev/shm을 쓸 수 없습니다. 파일은 현재 폴더나 \
                 $TMPDIR에 만드세요.",
            ),
            Self::Encoding => (
                "the source or the expected answer is not saved as UTF-8, and its few letters can \
                 be read in two ways; save it as UTF-8",
                "소스 파일이나 정답 파일이 UTF-8이 아니고 글자가 적어서 두 가지로 읽힐 수 \
                 있습니다. UTF-8로 저장하세요.",
            ),
            Self::Forbidden => (
                "the sandbox refused something: the network, other files and other processes are \
                 out of reach",
                "샌드박스가 막은 동작이 있습니다. 네트워크, 다른 파일, 다른 프로세스에는 접근할 \
                 수 없습니다.",
            ),
        };
        locale.pick(english, korean)
    }
}
