// The judge's plan for a run of tests, and the events by which it hears how they go.
#include <unistd.h>

#include <cstdio>
#include <string>
#include <vector>

namespace judge {

struct Planned {
    int number;
    bool is_wanted;
    std::string selector;
};

// Takes standard output for itself, so that what tests print goes to standard error.
class Events {
    std::string secret;
    int channel = dup(1);

    static std::string read_line() {
        std::string line;
        for (int letter; (letter = getchar()) != EOF && letter != '\n';) line += static_cast<char>(letter);
        return line;
    }

public:
    std::vector<Planned> plan;

    Events() : secret(read_line()) {
        fflush(stdout);
        dup2(2, 1);
        for (std::string line; !(line = read_line()).empty();) {
            plan.push_back({std::stoi(line), line[line.find('\t') + 1] == '1', line.substr(line.rfind('\t') + 1)});
        }
    }

    void send(const std::string &event) const {
        const std::string line = "\n" + secret + " " + event + "\n";
        for (size_t sent = 0; sent < line.size();) {
            const auto length = write(channel, line.data() + sent, line.size() - sent);
            if (length <= 0) return;
            sent += length;
        }
    }

    void start(int number) const { send("start " + std::to_string(number)); }

    void end(int number, const std::string &status, const std::string &message) const {
        std::string digits;
        for (unsigned char part : message.substr(0, 4000)) {
            digits += "0123456789abcdef"[part >> 4];
            digits += "0123456789abcdef"[part & 15];
        }
        send("end " + std::to_string(number) + " " + status + " - " + digits);
    }
};

}  // namespace judge
