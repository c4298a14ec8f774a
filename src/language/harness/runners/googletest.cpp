// Runs the planned tests with GoogleTest, and reports each.
#include <gtest/gtest.h>

#include "events.h"

namespace {

// The instances of a test that takes values or types have more parts in their names.
const judge::Planned *planned(const judge::Events &events, const testing::TestInfo &test) {
    const std::string suite = std::string("/") + test.test_suite_name() + "/", name = test.name();
    for (const judge::Planned &known : events.plan) {
        const size_t dot = known.selector.find('.');
        const bool is_in_suite = suite.find("/" + known.selector.substr(0, dot) + "/") != std::string::npos;
        if (is_in_suite && known.selector.substr(dot + 1) == name.substr(0, name.find('/'))) return &known;
    }
    return nullptr;
}

struct Listener : testing::EmptyTestEventListener {
    const judge::Events &events;

    explicit Listener(const judge::Events &events) : events(events) {}

    void OnTestProgramStart(const testing::UnitTest &all) override {
        for (int suite = 0; suite < all.total_test_suite_count(); suite++) {
            for (int index = 0; index < all.GetTestSuite(suite)->total_test_count(); index++) {
                const testing::TestInfo &test = *all.GetTestSuite(suite)->GetTestInfo(index);
                if (!planned(events, test)) events.send(std::string("stray ") + test.test_suite_name() + "." + test.name());
            }
        }
    }

    void OnTestStart(const testing::TestInfo &test) override {
        if (const judge::Planned *known = planned(events, test)) events.start(known->number);
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        const judge::Planned *known = planned(events, test);
        const testing::TestResult &result = *test.result();
        std::string message = result.Skipped() ? "the test was skipped\n" : "";
        for (int index = 0; index < result.total_part_count(); index++) {
            const testing::TestPartResult &part = result.GetTestPartResult(index);
            if (!part.failed()) continue;
            std::string words = part.message();
            for (size_t at; (at = words.find('\n')) != std::string::npos;) {
                words.replace(at, words.find_first_not_of("\n ", at) - at, " ");
            }
            message += words + "\n";
            if (part.file_name()) message += std::string("  at ") + part.file_name() + ":" + std::to_string(part.line_number()) + "\n";
        }
        const bool has_thrown = message.rfind("C++ exception", 0) == 0 || message.rfind("Unknown C++ exception", 0) == 0;
        if (known) events.end(known->number, result.Passed() ? "pass" : has_thrown ? "error" : "fail", message);
    }
};

}  // namespace

int main() {
    const judge::Events events;
    std::string filter = "--gtest_filter=none";
    for (const judge::Planned &test : events.plan) {
        if (!test.is_wanted) continue;
        const size_t dot = test.selector.find('.');
        const std::string suite = test.selector.substr(0, dot), name = test.selector.substr(dot);
        filter += ":" + suite + name + ":*/" + suite + name + "/*:" + suite + name + "/*:" + suite + "/*" + name;
    }
    std::string program = "tests";
    char *arguments[] = {program.data(), filter.data(), nullptr};
    int count = 2;
    testing::InitGoogleTest(&count, arguments);
    testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Listener(events));
    const int status = RUN_ALL_TESTS();
    events.send("done");
    fflush(nullptr);
    _exit(status);
}
