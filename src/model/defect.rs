//! What a checking build has seen a C or C++ program do wrong, in a beginner's words.

use serde::{Deserialize, Serialize};

use super::hint::Locale;
use super::text::count;

/// A memory error, a leak or other undefined behaviour. Its numbers can carry a case's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Defect {
    Index { index: i64, length: Option<u64> },
    Overrun { is_write: bool, bytes: Option<u64> },
    OutsideContainer,
    EmptyContainer,
    NullPointer,
    BadPointer,
    Uninitialised,
    UseAfterFree,
    DoubleFree,
    BadFree,
    WrongDelete,
    EndedVariable,
    Overlap,
    DivisionByZero,
    Overflow,
    Shift,
    MissingReturn,
    OtherUndefined,
    EndlessRecursion,
    LargeVariable,
    Leak { blocks: u64, bytes: u64 },
}

impl Defect {
    pub fn text(self, locale: Locale) -> String {
        let (english, korean) = match self {
            Self::Index {
                index,
                length: Some(length),
            } => {
                let last = length.saturating_sub(1);
                return locale.pick(
                    format!("index {index} of an array of {length}, whose indices are 0 to {last}"),
                    format!(
                        "크기가 {length}인 배열의 {index}번 칸에 접근했습니다. 인덱스는 0부터 \
                         {last}까지입니다."
                    ),
                );
            }
            Self::Index { index, .. } => {
                return locale.pick(
                    format!("index {index} is outside the array"),
                    format!("배열에 없는 {index}번 칸에 접근했습니다."),
                );
            }
            Self::Overrun { is_write, bytes } => return overrun(is_write, bytes, locale),
            Self::Leak { blocks, bytes } => {
                let in_english = format!(
                    "memory that was allocated here is never freed; the program lost {} in {}",
                    count(bytes as usize, "byte"),
                    count(blocks as usize, "block")
                );
                let in_korean = format!(
                    "여기서 할당한 메모리를 해제하지 않았습니다. 모두 {blocks}개 블록, \
                     {bytes}바이트가 누수되었습니다."
                );
                return locale.pick(in_english, in_korean);
            }
            Self::OutsideContainer => (
                "an index is outside its vector, string or other container",
                "vector나 string 같은 컨테이너의 범위를 벗어난 인덱스에 접근했습니다.",
            ),
            Self::EmptyContainer => (
                "it takes an element from an empty container; check empty() first",
                "빈 컨테이너에서 원소를 꺼냈습니다. 먼저 empty()를 확인하세요.",
            ),
            Self::NullPointer => (
                "it follows a null pointer, which points to nothing",
                "아무것도 가리키지 않는 널 포인터를 따라갔습니다.",
            ),
            Self::BadPointer => (
                "it uses an invalid address; look for an index far out of range, a pointer that \
                 was never set, a missing & in scanf, or a write to a string in quotes",
                "잘못된 주소에 접근했습니다. 범위를 크게 벗어난 인덱스, 초기화하지 않은 포인터, \
                 scanf에서 빠진 &, 문자열 상수에 쓰는 곳을 찾아보세요.",
            ),
            Self::Uninitialised => (
                "it uses a pointer or a variable that was never given a value",
                "값을 넣지 않은 포인터나 변수를 사용했습니다.",
            ),
            Self::UseAfterFree => (
                "it uses memory that has been freed; take what you need from it before you free it",
                "이미 해제한 메모리를 사용했습니다. 필요한 값은 해제하기 전에 꺼내 두세요.",
            ),
            Self::DoubleFree => (
                "it frees the same memory a second time",
                "같은 메모리를 두 번 해제했습니다.",
            ),
            Self::BadFree => (
                "it frees an address that did not come from malloc or new",
                "malloc이나 new로 받지 않은 주소를 해제했습니다.",
            ),
            Self::WrongDelete => (
                "it frees memory in the wrong way; malloc needs free, new needs delete, new[] \
                 needs delete[], and a base class needs a virtual destructor",
                "할당과 해제의 짝이 맞지 않습니다. malloc은 free로, new는 delete로, new[]는 \
                 delete[]로 해제하고, 기반 클래스의 소멸자는 virtual로 선언하세요.",
            ),
            Self::EndedVariable => (
                "it uses a local variable after its function or block has ended",
                "함수나 블록이 끝나서 사라진 지역 변수를 사용했습니다.",
            ),
            Self::Overlap => (
                "it copies between two places that overlap; use memmove for that",
                "서로 겹치는 영역 사이에서 복사했습니다. 이럴 때는 memmove를 쓰세요.",
            ),
            Self::DivisionByZero => ("division by zero", "0으로 나누었습니다."),
            Self::Overflow => (
                "integer overflow: the result does not fit its type; use a wider one, such as \
                 long long",
                "정수 오버플로입니다. 계산 결과가 자료형의 범위를 넘으므로 long long처럼 더 큰 \
                 자료형을 쓰세요.",
            ),
            Self::Shift => (
                "it shifts by a negative number, or by as many bits as the type has or more",
                "음수만큼, 또는 자료형의 비트 수 이상으로 시프트했습니다.",
            ),
            Self::MissingReturn => (
                "this function ends without returning its value",
                "이 함수가 값을 반환하지 않고 끝났습니다.",
            ),
            Self::OtherUndefined => (
                "undefined behaviour: the language does not say what happens here",
                "정의되지 않은 동작입니다. 여기서 무슨 일이 일어날지는 언어가 보장하지 않습니다.",
            ),
            Self::EndlessRecursion => (
                "recursion without end, or too deep for the stack; check the base case",
                "재귀가 끝나지 않거나 너무 깊습니다. 종료 조건을 확인하세요.",
            ),
            Self::LargeVariable => (
                "this function's local arrays are too large for the stack; check their sizes, or \
                 make them global",
                "이 함수의 지역 배열이 스택에 비해 너무 큽니다. 크기를 확인하거나 전역 변수로 \
                 선언하세요.",
            ),
        };
        locale.pick(english, korean).to_owned()
    }

    pub fn is_leak(self) -> bool {
        matches!(self, Self::Leak { .. })
    }

    /// Whether `check = "memory"` takes points for it. A checking build needs more stack than a
    /// plain one, so running out of that proves nothing.
    pub fn is_memory_error(self) -> bool {
        !self.is_leak() && !matches!(self, Self::EndlessRecursion | Self::LargeVariable)
    }

    /// Whether a program that has it may well crash of it.
    pub fn can_crash(self) -> bool {
        !self.is_leak()
            && !matches!(
                self,
                Self::Overflow | Self::Shift | Self::WrongDelete | Self::OtherUndefined
            )
    }
}

fn overrun(is_write: bool, bytes: Option<u64>, locale: Locale) -> String {
    let (verb, ending) = match is_write {
        true => ("writes", "에 썼습니다"),
        false => ("reads", "을 읽었습니다"),
    };
    let (of_size, sized) = bytes
        .map(|bytes| {
            (
                format!(" of {}", count(bytes as usize, "byte")),
                format!("{bytes}바이트짜리 "),
            )
        })
        .unwrap_or_default();
    locale.pick(
        format!(
            "it {verb} outside an array{of_size}; check the index and the size, and leave room \
             for a string's '\\0'"
        ),
        format!(
            "{sized}배열의 바깥{ending}. 인덱스와 크기를 확인하고, 문자열에는 '\\0' 자리를 \
             남기세요."
        ),
    )
}
