// Runs the planned tests with Catch2, version 2 or 3, and reports each.
#define CATCH_CONFIG_RUNNER
#define CATCH_AMALGAMATED_CUSTOM_MAIN
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#include JUDGE_CATCH

#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <iterator>

#include "events.h"

namespace {

// A status that no student's `exit` is likely to have.
const int REPORTED = 113;

[[noreturn]] void run(const judge::Events &events, const judge::Planned &test) {
    const std::string report = std::string(getenv("TMPDIR")) + "/catch2-report";
    std::vector<const char *> arguments = {"tests", test.selector.c_str(), "-r", "compact", "-o", report.c_str()};
#if !defined(CATCH_VERSION_MAJOR) || CATCH_VERSION_MAJOR < 3
    arguments.insert(arguments.end(), {"-w", "NoTests"});
#endif
    const bool has_passed = Catch::Session().run(static_cast<int>(arguments.size()), arguments.data()) == 0;
    std::ifstream file(report);
    std::string message;
    for (std::string line; getline(file, line);) {
        if (!has_passed && line.rfind("Filters:", 0) != 0 && line.rfind("RNG seed", 0) != 0) message += line + "\n";
    }
    const bool has_thrown = message.find("unexpected exception") < message.find('\n');
    if (message.find("No test cases matched") != std::string::npos) {
        events.end(test.number, "error", "Catch2 does not know this test; an #if may hide it");
    } else {
        events.end(test.number, has_passed ? "pass" : has_thrown ? "error" : "fail", message);
    }
    fflush(nullptr);
    _exit(REPORTED);
}

}  // namespace

// A process can have only one session, so each test gets a process.
int main() {
    const judge::Events events;
    for (const judge::Planned &test : events.plan) {
        if (!test.is_wanted) continue;
        events.start(test.number);
        if (fork() == 0) run(events, test);
        int status = 0;
        wait(&status);
        if (WIFSIGNALED(status)) raise(WTERMSIG(status));
        if (WEXITSTATUS(status) != REPORTED) _exit(WEXITSTATUS(status));
    }
    events.send("done");
    _exit(0);
}
