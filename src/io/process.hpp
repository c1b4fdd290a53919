#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/system.hpp"

/// Other programs. All text is UTF-8.
namespace sinew {

struct ProcessRequest {
    std::filesystem::path program;       ///< The file itself: the path is not searched.
    std::vector<std::string> arguments;  ///< Passed as they are, since no shell sees them.
    /// Changes to this process's environment. A variable with no value is removed.
    std::map<std::string, std::optional<std::string>> environment;
    std::chrono::duration<double> time_limit{60};
    std::function<bool()> is_cancelled = [] { return false; };  ///< Ends it as the limit does.
};

struct ProcessResult {
    enum class Ending { exited, crashed, timed_out };

    Ending ending = Ending::exited;
    int status = 0;      ///< The exit status, or the number of the signal or exception.
    std::string output;  ///< The last `kept_output_bytes` of standard output and error together.
};

inline constexpr std::size_t kept_output_bytes = 64 << 10;

/// Runs a program with nothing on its standard input, and waits for it. Whatever it started ends
/// with it. Throws `Error` if it cannot be started.
ProcessResult run_process(const ProcessRequest& request);

/// What parts the folders in `PATH`.
#ifdef _WIN32
inline constexpr char path_separator = ';';
#else
inline constexpr char path_separator = ':';
#endif

bool is_program(const std::filesystem::path& file);

/// Looks in the folders of `PATH`, but never in the working folder, where an input may lie.
std::optional<std::filesystem::path> find_on_path(const std::string& name);

/// Looks in the folder of this process's own program.
std::optional<std::filesystem::path> find_beside_program(const std::string& name);

}  // namespace sinew
