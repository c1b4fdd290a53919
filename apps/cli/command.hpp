#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sinew/pipeline/jobs.hpp"

namespace sinew::cli {

enum ExitStatus { done = 0, found_fault = 1, wrong_usage = 2, file_failed = 3 };

/// A flag or positional argument, and the variable that it fills. Commands describe themselves
/// with these, so that only `parser.cpp` compiles CLI11.
struct Option {
    std::string names;        ///< Such as `-o,--output`, or a bare word for a positional one.
    std::string placeholder;  ///< What the help shows for its value.
    std::string help;
    std::variant<bool*, unsigned*, std::string*, std::vector<std::string>*,
                 std::optional<std::string>*, std::optional<double>*, std::optional<unsigned>*>
        target;
    bool required = false;
};

struct Command {
    std::string name;  ///< Two words put it in the group that the first names.
    std::string summary;
    std::string details;  ///< Shown after the options: what to know, and examples.
    std::vector<Option> options;
    /// Owns the variables that the options fill. A group has none.
    std::function<ExitStatus(Report&)> run;
};

/// The chosen command with its options filled, or the status to exit with after help or an error.
std::variant<const Command*, ExitStatus> parse(const std::vector<Command>& commands, int argc,
                                               const char* const* argv);

/// Arguments are UTF-8.
std::filesystem::path to_path(const std::string& argument);
std::vector<std::filesystem::path> to_paths(const std::vector<std::string>& arguments);

/// A length such as `0.5mm`, `2cm`, `1m` or `1in`; a bare number is in millimetres.
double to_metres(const std::string& length);

/// The value that `word` names. Throws `Error`, listing the choices, if it names none.
template <class Value>
Value choose(std::string_view flag, std::string_view word,
             std::initializer_list<std::pair<std::string_view, Value>> choices) {
    std::string known;
    for (const auto& [name, value] : choices) {
        if (name == word) return value;
        known.append(known.empty() ? "" : ", ").append(name);
    }
    throw Error(ErrorCode::usage, std::string(flag).append(" cannot be ").append(word),
                "Use one of " + known + ".");
}

LimitMethod to_limit_method(std::string_view flag, std::string_view word);

/// The arguments that every command has.
struct InputArguments {
    std::vector<std::string> inputs;
    std::vector<std::string> search_paths;
    std::optional<unsigned> max_expansion;
    std::string blender;
    std::optional<double> blender_timeout;

    void add_to(
        Command& command,
        const char* inputs_help = "The character, then any files that add clips or weights to it");
    [[nodiscard]] std::vector<std::filesystem::path> paths() const { return to_paths(inputs); }
    [[nodiscard]] ReadOptions read_options() const;
    [[nodiscard]] Character load(Report& report) const;
};

/// The arguments that choose among a format's layouts.
struct LayoutArguments {
    unsigned book_chapter = WriteOptions().book_chapter;
    std::string map_size = "1024";
    std::string map_format = "png";
    std::string map_channel = "luminance";

    void add_to(Command& command);
    [[nodiscard]] WriteOptions write_options() const;
};

void print_written(std::span<const std::filesystem::path> files);

/// Adds `--clip`, `--time` and `--frame`.
void add_moment_options(Command& command, Moment& moment);

Command info_command();
Command convert_command();
Command diff_command();
Command check_command();
Command fix_command();
Command pose_command();
Command render_command();
std::vector<Command> weights_commands();

}  // namespace sinew::cli
