//! Unit tests for C++.

use crate::*;

fn calc(half: &str) -> String {
    format!(
        "#include <cstdlib>\nint add(int a, int b) {{ return a + b; }}\n{half}\nint main() {{ return 1; }}\n"
    )
}

#[test]
fn one_failure_in_googletest_costs_one_case() {
    if !has_framework("GoogleTest") {
        return;
    }
    let tests = "#include <gtest/gtest.h>
#include \"calc.h\"
static int quarter(int n) { return half(half(n)); }
TEST(Calc, Adds) { EXPECT_EQ(add(1, 2), 3); }
TEST(Calc, Quarters) { EXPECT_EQ(quarter(8), 2); }
TEST(Calc, DISABLED_Off) { FAIL(); }
int main(int argc, char **argv) { testing::InitGoogleTest(&argc, argv); return RUN_ALL_TESTS(); }
";
    let bench = suite(
        "googletest",
        &[
            ("tests/calc_test.cpp", tests),
            ("provided/calc.h", "int add(int, int);\nint half(int);\n"),
        ],
    );
    check(
        &bench,
        &[
            (
                "right.cpp",
                &calc("int half(int n) { return n / 2; }"),
                "AC AC",
            ),
            ("wrong.cpp", &calc("int half(int n) { return n; }"), "AC WA"),
            ("exits.cpp", &calc("int half(int n) { exit(0); }"), "AC RE"),
            ("missing.cpp", &calc(""), "AC CE"),
        ],
    );
}

#[test]
fn a_fixtures_helper_costs_only_the_tests_that_use_it() {
    if !has_framework("GoogleTest") {
        return;
    }
    let tests = "#include <gtest/gtest.h>
#include \"bag.h\"
struct Fresh : testing::Test {
    Bag bag;
    void SetUp() override { bag.size(); } void checkEmpty() { EXPECT_TRUE(bag.empty()); }
};
struct Full : testing::Test {
    Bag bag;
    void SetUp() override { bag.add(1); }
};
TEST_F(Fresh, IsEmpty) { checkEmpty(); }
TEST_F(Fresh, HasNoSize) { EXPECT_EQ(bag.size(), 0); }
TEST_F(Full, Exists) { SUCCEED(); }
";
    let bench = suite("googletest", &[("tests/bag_test.cpp", tests)]);
    check(
        &bench,
        &[(
            "bag.h",
            "struct Bag { int size() { return 0; } };",
            "CE AC CE",
        )],
    );
}

#[test]
fn one_failure_in_catch2_costs_one_case() {
    if !has_framework("Catch2") {
        return;
    }
    let tests = "#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#include \"calc.hpp\"
TEST_CASE(\"halves, exactly\", \"[calc]\") { REQUIRE(half(8) == 4); }
TEST_CASE(\"adds\") { SECTION(\"small\") { CHECK(add(1, 2) == 3); } }
";
    check(
        &suite("catch2", &[("tests/tests.cpp", tests)]),
        &[
            ("wrong.hpp", &calc("int half(int n) { return n; }"), "WA AC"),
            (
                "crashes.cpp",
                &calc("int half(int n) { abort(); }"),
                "RE AC",
            ),
        ],
    );
}
