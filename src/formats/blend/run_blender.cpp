#include <fmt/format.h>

#include "base/messages.hpp"
#include "base/progress.hpp"
#include "formats/blend/blend.hpp"
#include "formats/blend/exporter_sources.hpp"
#include "formats/blend/find_blender.hpp"
#include "formats/blend/neutral.hpp"
#include "io/bytes.hpp"
#include "io/files.hpp"
#include "io/interrupts.hpp"
#include "io/paths.hpp"
#include "io/process.hpp"
#include "io/text.hpp"

namespace sinew::blend {
namespace fs = std::filesystem;
namespace {

constexpr int exporter_failed = 70;

void unpack_exporter(const fs::path& folder) {
    for (const SourceFile& file : exporter_sources()) {
        write_file(folder / "sinew_blender" / file.name,
                   Bytes(file.bytes.begin(), file.bytes.end()));
    }
}

/// A distribution's Blender takes its Python library from the first `python3.x` on the path,
/// which must then be the one installed beside it and not that of pyenv or conda.
std::string path_for(const fs::path& blender) {
    std::string path =
        path_text(canonical_path(blender).value_or(blender).parent_path()) + path_separator;
    if (path_separator == ':') path += "/usr/bin:";
    return path + environment_variable("PATH");
}

/// Flatpak's option that shows a folder to its sandbox, which has a /tmp of its own.
std::string flatpak_share(const fs::path& folder, std::string_view access) {
    std::string option = "--filesystem=";
    for (const char letter : path_text(folder)) {
        if (letter == ':' || letter == '\\') option += '\\';
        option += letter;
    }
    return option.append(access);
}

/// Runs the exporter's modules in one Blender, on one input.
class Launcher {
public:
    explicit Launcher(Input& input)
        : input_(input),
          blender_(find_blender(input.options().blender)),
          blend_(absolute_path(input.path())) {
        unpack_exporter(scratch_.path());
    }

    [[nodiscard]] const fs::path& blender() const { return blender_; }
    [[nodiscard]] fs::path neutral() const { return scratch_.path() / "scene.sinew-scene"; }

    [[nodiscard]] ProcessResult export_scene() const {
        return run("headless", {path_text(blend_)}, {path_text(neutral())});
    }

    /// Words that give both versions if the file's is the later, or else none.
    [[nodiscard]] std::string compare_versions() const {
        const fs::path answer = scratch_.path() / "versions";
        if (run("versions", {}, {path_text(blend_), path_text(answer)}).status != 0) return {};
        return std::string(as_text(read_start(answer, 200)));
    }

private:
    using Words = std::vector<std::string>;

    [[nodiscard]] ProcessRequest bare_request() const {
        const std::optional<fs::path> flatpak = find_on_path("flatpak");
        if (path_text(blender_.filename()) != flatpak_name || !flatpak) return {blender_};
        return {*flatpak,
                {"run", "--die-with-parent", flatpak_share(blend_.parent_path(), ":ro"),
                 flatpak_share(scratch_.path(), ":rw"), std::string(flatpak_name)}};
    }

    /// Opens any `files`, and then calls the module's `run` with `values`.
    [[nodiscard]] ProcessResult run(std::string_view module, const Words& files,
                                    const Words& values) const {
        const std::string scratch = path_text(scratch_.path());
        // Paths come as arguments, so that none is ever quoted as Python.
        const std::string code = fmt::format(
            "import sys; folder, *values = sys.argv[sys.argv.index('--') + 1:]; "
            "sys.path.insert(0, folder); from sinew_blender import {0}; {0}.run(*values)",
            module);
        ProcessRequest request = bare_request();
        // Blender obeys these in order. An absolute path cannot be taken for a flag.
        for (const Words& words :
             {Words{"--background", "--factory-startup", "--disable-autoexec", "-noaudio"}, files,
              Words{"--python-exit-code", std::to_string(exporter_failed), "--python-expr", code,
                    "--", scratch},
              values}) {
            request.arguments.insert(request.arguments.end(), words.begin(), words.end());
        }
        request.environment = {{"PATH", path_for(blender_)}, {"PYTHONHOME", std::nullopt},
                               {"PYTHONPATH", std::nullopt}, {"PYTHONNOUSERSITE", "1"},
                               {"TMPDIR", scratch},          {"TEMP", scratch}};
        request.time_limit = std::chrono::duration<double>(input_.options().blender_seconds);
        request.is_cancelled = [this] { return input_.report().is_cancelled(); };
        ProcessResult result = run_process(request);
        throw_if_cancelled(input_.report());
        return result;
    }

    Input& input_;
    fs::path blender_;
    fs::path blend_;
    ScratchFolder scratch_;
};

/// The last line that tells of an error, or else the last line.
std::string reason_in(std::string_view output) {
    constexpr std::string_view logged_error = "| ERROR ";
    std::string_view last = "it gave no reason";
    std::string_view last_error;
    while (!output.empty()) {
        const std::size_t length = std::min(output.find('\n'), output.size());
        const std::string_view line = trim(output.substr(0, length));
        output.remove_prefix(std::min(length + 1, output.size()));
        if (line.empty() || line.starts_with("Error: script failed") ||
            line.starts_with("Error: Not freed memory") || line == "Blender quit") {
            continue;
        }
        last = line;
        if (line.find("Error") != std::string_view::npos) last_error = line;
        // From 5.0, a report follows a time and a category.
        if (const std::size_t at = line.find(logged_error); at != std::string_view::npos)
            last_error = line.substr(at + logged_error.size());
    }
    std::string_view reason = last_error.empty() ? last : last_error;
    if (reason.starts_with("Error: ")) reason.remove_prefix(reason.find(' ') + 1);
    if (reason.ends_with('.')) reason.remove_suffix(1);
    return to_utf8(reason.substr(0, 500));
}

Error explain(const ProcessResult& result, const Launcher& launcher, double seconds) {
    if (result.ending == ProcessResult::Ending::timed_out) {
        return {ErrorCode::too_large, fmt::format("Blender did not finish in {} seconds", seconds),
                "Allow it longer with --blender-timeout."};
    }
    if (const std::string later = launcher.compare_versions(); !later.empty()) {
        return {ErrorCode::unsupported,
                fmt::format("{} ({}), which cannot open it", later, path_text(launcher.blender())),
                "Install that version or a later one from https://www.blender.org/download/, and "
                "name it with --blender if Sinew does not find it."};
    }
    if (result.ending == ProcessResult::Ending::crashed) {
        return {ErrorCode::damaged,
                fmt::format("Blender crashed on it, with code {}", result.status),
                "The file may be damaged, or from a later Blender: name that one with --blender."};
    }
    const std::string reason = reason_in(result.output);
    if (reason.find("numpy") != std::string::npos) {
        return {ErrorCode::cannot_read, "Blender's Python lacks NumPy: " + reason,
                "On Debian or Ubuntu, run `sudo apt install python3-numpy`."};
    }
    if (result.status == exporter_failed) {
        return {ErrorCode::unsupported, "the export failed in Blender: " + reason,
                "Check that the file opens in Blender, and that Blender is 3.4 or later."};
    }
    return {ErrorCode::damaged,
            fmt::format("{} could not open it: {}", path_text(launcher.blender()), reason),
            "If a later Blender saved it, name that one with --blender. If it is damaged, try the "
            ".blend1 beside it. If it is some other file, compressed, unpack it first."};
}

}  // namespace

Character read(Input& input) {
    if (input.is_in_memory()) {
        throw Error(ErrorCode::unsupported, "Blender opens only a file on the disk",
                    "Save it, and read it by its path.");
    }
    // An interrupt stops Blender and clears up before it ends this program.
    const Uninterrupted uninterrupted;
    input.state_space({z_up_to_y_up, 1});
    const Launcher launcher(input);
    const fs::path neutral = launcher.neutral();
    const ProcessResult result = launcher.export_scene();
    const bool succeeded = result.ending == ProcessResult::Ending::exited && result.status == 0;
    if (!succeeded || !is_file(neutral))
        throw explain(result, launcher, input.options().blender_seconds);

    const Bytes bytes = read_file(neutral, input.options().limits);
    input.budget().earn(bytes.size());
    const NeutralFile file(bytes, neutral_magic, input);
    for (const Json& linked : file.root()["linked"].items()) input.admit(text_path(linked.text()));
    return read_character(file);
}

}  // namespace sinew::blend
