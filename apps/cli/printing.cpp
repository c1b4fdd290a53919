#include <cstdio>

#include "command.hpp"

namespace sinew::cli {

void print_written(std::span<const std::filesystem::path> files) {
    for (const std::filesystem::path& file : files)
        std::printf("wrote %s\n", printable(to_text(file)).c_str());
}

void complain(const char* level, const std::string& message) {
    std::fprintf(stderr, "sinew: %s: %s\n", level, printable(message).c_str());
}

void print_report(const Report& report, const std::string& prefix) {
    for (const Report::Entry& entry : report.entries()) {
        std::string line = prefix + entry.message;
        if (entry.count > 1) line += " (" + std::to_string(entry.count) + ")";
        complain(entry.severity == Severity::warning ? "warning" : "note", line);
    }
}

}  // namespace sinew::cli
