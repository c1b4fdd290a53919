#include <fmt/format.h>

#include "base/messages.hpp"
#include "base/progress.hpp"
#include "formats/usd/package.hpp"
#include "formats/usd/stage.hpp"
#include "formats/usd/usd.hpp"
#include "io/files.hpp"
#include "io/interrupts.hpp"
#include "io/paths.hpp"
#include "io/process.hpp"
#include "io/text.hpp"

namespace sinew::usd {
namespace fs = std::filesystem;
namespace {

// The exit statuses of sinew-usd.
constexpr int openusd_refused = 65;
constexpr int openusd_out_of_memory = 66;

Error no_openusd(std::string cause) {
    return {ErrorCode::cannot_read, std::move(cause),
            "In Sinew's source, `./dev test --usd` builds it with OpenUSD from conda-forge. Put it "
            "beside this program or on the path, or name it with SINEW_USD."};
}

fs::path find_openusd() {
    if (const std::string named = environment_variable("SINEW_USD"); !named.empty()) {
        if (is_program(text_path(named))) return absolute_path(text_path(named));
        throw no_openusd(
            fmt::format("reading USD takes sinew-usd, and SINEW_USD names no program: {}", named));
    }
    std::optional<fs::path> found = find_beside_program("sinew-usd");
    if (!found) found = find_on_path("sinew-usd");
    if (!found) throw no_openusd("reading USD takes the program sinew-usd, which was not found");
    return *found;
}

/// Runs sinew-usd, which can open only the copies of layers that it is given. It answers with the
/// further layers that it needs, so those come through the `Input` as any linked file does.
class Composer {
public:
    explicit Composer(Input& input) : input_(input) {
        add_layer(path_text(input.path().filename()), input.path(), input.bytes());
    }

    /// The flat stage, which has no prims yet if it has requests.
    Bytes compose() {
        write_file(scratch_.path() / "layers", Bytes(list_.begin(), list_.end()));
        const Limits& limits = input_.options().limits;
        const double allowance = std::min(1e15, static_cast<double>(limits.expansion_bytes) +
                                                    static_cast<double>(limits.expansion_ratio) *
                                                        static_cast<double>(bytes_given_));
        ProcessRequest request{find_openusd(),
                               {path_text(scratch_.path()), fmt::format("{:.0f}", allowance)}};
        // A studio's plug-ins would fetch layers that are named by a URI, from anywhere.
        request.environment = {{"PXR_AR_DISABLE_PLUGIN_URI_RESOLVERS", "1"},
                               {"PXR_AR_DISABLE_PLUGIN_RESOLVER", std::nullopt},
                               {"TF_ENV_SETTING_ALERTS_ENABLED", "0"}};
        // A minute, and more for a large file. The same limit raises both time and memory.
        request.time_limit = std::chrono::duration<double>(std::max(60.0, allowance / (4 << 20)));
        request.is_cancelled = [this] { return input_.report().is_cancelled(); };
        const ProcessResult result = run_process(request);
        throw_if_cancelled(input_.report());
        if (result.ending != ProcessResult::Ending::exited || result.status != 0)
            throw explain(result);
        return read_file(scratch_.path() / "stage", {.file_bytes = UINT64_MAX});
    }

    void answer(const std::string& request) {
        const std::optional<fs::path> found = input_.find_linked(request);
        if (!found) {
            input_.report().lose("missing-layer",
                                 fmt::format("cannot find the layer {} in the input's folder tree: "
                                             "name its folder with --search-path",
                                             in_quotes(request)));
            add_answer(request, {});
        } else if (const auto known = copies_.find(resolved_path(*found)); known != copies_.end()) {
            add_answer(request, known->second);
        } else {
            Bytes bytes = input_.read_linked(*found);
            normalize_encoding(bytes);
            add_layer(request, *found, bytes);
        }
    }

    /// A message of OpenUSD's on one line, with the names of the layers for those of their copies.
    [[nodiscard]] std::string in_users_terms(std::string_view message) const {
        std::string text = to_utf8(utf8_prefix(trim(message), 600));
        for (const auto& [path, copy] : copies_) {
            for (std::size_t at = 0; (at = text.find(copy.file, at)) != std::string::npos;
                 at += copy.name.size())
                text.replace(at, copy.file.size(), copy.name);
        }
        // Its parser names a rule of its grammar in C++.
        constexpr std::string_view mismatch = "parse error matching";
        if (const std::size_t at = text.find(mismatch); at != std::string::npos)
            text.replace(at, text.find(" at '", at) - at, "a syntax error");
        // It describes a stage by an address in memory.
        const std::size_t stage = text.find(" on stage with rootLayer");
        if (const std::size_t end = text.find("session.usda@", stage); end != std::string::npos)
            text.erase(stage, text.find('@', end) + 1 - stage);
        std::ranges::replace(text, '\n', ' ');
        if (text.ends_with('.')) text.pop_back();
        return text;
    }

private:
    struct Copy {
        std::string file;
        std::string name;  ///< Relative to the input's folder.
    };

    void add_layer(const std::string& request, const fs::path& path, ByteView bytes) {
        const std::string_view extension = layer_extension(bytes);
        try {
            if (extension.empty()) throw damaged("it is not a USD layer", Place::at_byte(0));
            if (extension == ".usdz") check_package(bytes);
        } catch (const Error& error) {
            throw error.in_file(path);
        }
        Copy copy{fmt::format("copy{}{}", copies_.size(), extension), request};
        if (!copies_.empty() && !input_.is_in_memory()) {
            const fs::path folder = absolute_path(input_.path()).parent_path();
            copy.name = path_text(relative_path(path.parent_path(), folder) / path.filename());
            std::ranges::replace(copy.name, '\\', '/');
        }
        Bytes content(bytes.begin(), bytes.end());
        // OpenUSD does not take carriage returns alone for the ends of lines.
        if (extension == ".usda" && std::ranges::count(content, '\n') == 0)
            std::ranges::replace(content, '\r', '\n');
        write_file(scratch_.path() / copy.file, std::move(content));
        bytes_given_ += bytes.size();
        add_answer(request, copy);
        copies_[resolved_path(path)] = copy;
    }

    void add_answer(const std::string& request, const Copy& copy) {
        for (const std::string& text : {request, copy.file, copy.name}) list_.append(text) += '\0';
    }

    [[nodiscard]] Error explain(const ProcessResult& result) const {
        const bool is_late = result.ending == ProcessResult::Ending::timed_out;
        if (result.ending == ProcessResult::Ending::crashed)
            return damaged(fmt::format("OpenUSD crashed on it, with code {}", result.status));
        if (is_late || result.status == openusd_out_of_memory) {
            return {ErrorCode::too_large,
                    fmt::format("OpenUSD takes far more {} than a file of this size can need",
                                is_late ? "time" : "memory"),
                    "If the file is sound, raise the limit with --max-expansion."};
        }
        if (result.status == openusd_refused)
            return damaged("OpenUSD cannot read it: " + in_users_terms(result.output));
        return no_openusd("sinew-usd does not run: " + in_users_terms(result.output));
    }

    Input& input_;
    ScratchFolder scratch_;
    std::map<fs::path, Copy> copies_;
    std::string list_;
    std::uint64_t bytes_given_ = 0;
};

/// OpenUSD drops a primvar whose indices do not fit. Only those of UsdSkel move the character.
void report_warning(const std::string& text, Report& report) {
    if (text.starts_with("For primvar") && text.find("primvars:skel:") == std::string::npos) {
        report.warn("skipped-primvar", "OpenUSD warns: " + text);
    } else {
        report.lose("composition", "OpenUSD warns: " + text);
    }
}

}  // namespace

Character read(Input& input) {
    // An interrupt stops OpenUSD and clears up before it ends this program.
    const Uninterrupted uninterrupted;
    const std::size_t missing_before = input.report().count("missing-layer");
    Composer composer(input);
    for (std::uint64_t depth = 0; depth <= input.options().limits.nesting; ++depth) {
        const Bytes bytes = composer.compose();
        const NeutralFile file(bytes, stage_magic, input);
        const std::vector<Json> requests = file.root()["requests"].items();
        for (const Json& request : requests) composer.answer(std::string(request.text()));
        if (!requests.empty()) continue;

        // A missing layer is reported already, and much follows from it.
        if (input.report().count("missing-layer") == missing_before) {
            for (const Json& warning : file.root()["warnings"].items())
                report_warning(composer.in_users_terms(warning.text()), input.report());
        }
        return read_stage(file);
    }
    throw Error(
        ErrorCode::too_large,
        fmt::format("its layers are nested more than {} deep", input.options().limits.nesting),
        "If that is meant, raise the limit with --limit nesting=N.");
}

}  // namespace sinew::usd
