#include <cstdio>

#include "command.hpp"

namespace sinew::cli {
namespace {

void complain(const char* level, const std::string& message) {
    std::fprintf(stderr, "sinew: %s: %s\n", level, printable(message).c_str());
}

void print(const Report& report) {
    for (const Report::Entry& entry : report.entries()) {
        const std::string count = entry.count > 1 ? " (" + std::to_string(entry.count) + ")" : "";
        complain(entry.severity == Severity::warning ? "warning" : "note", entry.message + count);
    }
}

ExitStatus run(int argc, const char* const* argv) {
    const std::vector<Command> commands{info_command(),   convert_command(), pose_command(),
                                        render_command(), diff_command(),    check_command(),
                                        fix_command()};
    const auto chosen = parse(commands, argc, argv);
    if (const auto* status = std::get_if<ExitStatus>(&chosen)) return *status;

    Report report;
    const ExitStatus status = std::get<const Command*>(chosen)->run(report);
    const bool is_printed = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
    print(report);
    if (!is_printed) complain("error", "cannot write to standard output.");
    return is_printed ? status : file_failed;
}

}  // namespace
}  // namespace sinew::cli

int main(int argc, char** argv) {
    using namespace sinew;
    try {
        return cli::run(argc, argv);
    } catch (const Error& error) {
        cli::complain("error", error.what());
        return error.code() == ErrorCode::usage ? cli::wrong_usage : cli::file_failed;
    } catch (const std::exception& error) {
        cli::complain("error", error.what());
        return cli::file_failed;
    }
}
