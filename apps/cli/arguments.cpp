#include <cstdio>
#include <sstream>

#include "command.hpp"

namespace sinew::cli {

std::filesystem::path to_path(const std::string& argument) {
    return std::u8string(argument.begin(), argument.end());
}

std::vector<std::filesystem::path> to_paths(const std::vector<std::string>& arguments) {
    std::vector<std::filesystem::path> paths;
    paths.reserve(arguments.size());
    for (const std::string& argument : arguments) paths.push_back(to_path(argument));
    return paths;
}

LimitMethod to_limit_method(std::string_view flag, std::string_view word) {
    return choose<LimitMethod>(flag, word,
                               {{"fit", LimitMethod::fit}, {"largest", LimitMethod::largest}});
}

double to_metres(const std::string& length) {
    const std::size_t unit_at = length.find_last_of("0123456789.") + 1;
    const std::string unit = length.substr(unit_at);
    std::istringstream digits(length.substr(0, unit_at));
    digits.imbue(std::locale::classic());
    double amount = -1;
    if (digits >> amount && digits.eof() && amount >= 0) {
        if (unit.empty() || unit == "mm") return amount / 1000;
        if (unit == "cm") return amount / 100;
        if (unit == "m") return amount;
        if (unit == "in") return amount * 0.0254;
    }
    throw Error(ErrorCode::usage, length + " is not a length",
                "Give a length such as 0.5mm, 2cm, 1m or 1in.");
}

void InputArguments::add_to(Command& command, const char* inputs_help) {
    command.options.insert(
        command.options.end(),
        {{"inputs", "FILE", inputs_help, &inputs, true},
         {"--search-path", "FOLDER", "Also look here for textures and other linked files",
          &search_paths},
         {"--max-expansion", "MB", "Memory that a small file may unpack to (default 256)",
          &max_expansion},
         {"--blender", "PROGRAM",
          "The Blender that opens a .blend (default: SINEW_BLENDER, or search)", &blender},
         {"--blender-timeout", "SECONDS", "Stop Blender after this long (default 600)",
          &blender_timeout}});
}

ReadOptions InputArguments::read_options() const {
    ReadOptions options;
    options.search_paths = to_paths(search_paths);
    if (max_expansion) options.limits.expansion_bytes = std::uint64_t{*max_expansion} << 20U;
    options.blender = to_path(blender);
    options.blender_seconds = blender_timeout.value_or(options.blender_seconds);
    if (!(options.blender_seconds > 0)) {
        throw Error(ErrorCode::usage, "--blender-timeout is not above zero", "Give it in seconds.");
    }
    return options;
}

Character InputArguments::load(Report& report) const {
    return sinew::load(paths(), report, read_options());
}

void print_written(std::span<const std::filesystem::path> files) {
    for (const std::filesystem::path& file : files) {
        const std::u8string name = file.u8string();
        std::printf("wrote %s\n", printable(std::string(name.begin(), name.end())).c_str());
    }
}

void add_moment_options(Command& command, Moment& moment) {
    command.options.insert(
        command.options.end(),
        {{"--clip", "CLIP", "A clip's name, or its number from 0", &moment.clip},
         {"--time", "SECONDS", "Time from the clip's start", &moment.seconds},
         {"--frame", "N", "Instead of --time: N divided by the clip's rate", &moment.frame}});
}

}  // namespace sinew::cli
