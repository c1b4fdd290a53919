#include "pipeline/stamps.hpp"

#include <fmt/format.h>

#include "base/messages.hpp"
#include "io/bytes.hpp"
#include "io/files.hpp"
#include "io/paths.hpp"
#include "report/json.hpp"
#include "sinew/version.hpp"

namespace sinew {
namespace fs = std::filesystem;
namespace {

/// All that can change the bytes written, or whether they are.
std::string settings_of(const ConvertOptions& options) {
    const auto& [ranges, renames, trim, root_motion, root, prune, kept, rate, thin, no_meshes,
                 no_controls, meshes, dropped_meshes, mirrors, plant_feet, loops, foot_events,
                 events, root_turn, humanoid] = options.edits;
    const auto& [up, forward, handedness, unit, flip_v] = options.write.space;
    const auto& [width, height, format, channel] = options.write.maps;
    JsonValue all{SINEW_VERSION_STRING,
                  options.clips,
                  or_null(options.max_influences),
                  options.limit_method,
                  options.strict,
                  options.verify ? options.tolerance : -1,
                  trim,
                  root_motion,
                  root,
                  prune,
                  kept,
                  or_null(rate),
                  or_null(thin),
                  no_meshes,
                  no_controls,
                  or_null(up),
                  or_null(forward),
                  or_null(handedness),
                  or_null(unit),
                  flip_v,
                  width,
                  height,
                  format,
                  channel,
                  options.write.book_chapter,
                  or_null(options.write.tolerance),
                  or_null(options.read.input_up),
                  or_null(options.read.input_scale),
                  or_null(options.read.code_page),
                  options.read.bvh_root,
                  options.read.whole_take,
                  path_text(options.read.blender),
                  meshes,
                  dropped_meshes,
                  plant_feet,
                  loops,
                  foot_events,
                  root_turn,
                  options.retarget.when,
                  options.retarget.clips,
                  path_text(options.retarget.map)};
    if (options.write.compress) all.push_back("compress");
    if (humanoid) all.push_back("humanoid");
    if (options.join_meshes) all.push_back("join-meshes");
    if (options.max_joints) all.push_back({"max-joints", *options.max_joints});
    for (const auto& [share, tolerance, influences] : options.lod)
        all.push_back({"lod", share, or_null(tolerance), or_null(influences)});
    if (options.lod_files) all.push_back("lod-files");
    for (const auto& [clip, name] : mirrors) all.push_back({"mirror", clip, name});
    for (const auto& [clip, name, time, in_seconds] : events)
        all.push_back({clip, name, time, in_seconds});
    for (const fs::path& part : options.parts) all.push_back({"part", path_text(part)});
    for (const auto& [file, joint] : options.attachments)
        all.push_back({"attach", path_text(file), joint});
    for (const auto& [name, start, end, in_seconds] : ranges)
        all.push_back({name, start, end, in_seconds});
    for (const auto& [clip, name] : renames) all.push_back({clip, name});
    const auto& [assignments, texture_size, texture_format, tangents] = options.textures;
    for (const auto& [role, file, material] : assignments)
        all.push_back({"texture", role, path_text(file), material});
    if (texture_size) all.push_back({"texture-size", *texture_size});
    if (texture_format) all.push_back({"texture-format", *texture_format});
    if (tangents) all.push_back("tangents");
    if (options.write.external_textures) all.push_back("external-textures");
    for (const fs::path& folder : options.read.search_paths) all.push_back(path_text(folder));
    return all.dump(-1, ' ', false, JsonValue::error_handler_t::replace);
}

/// An output has no time in it, so that two runs leave the same stamps.
std::string state_of(const fs::path& file, bool with_time) {
    const Bytes bytes = read_file(file, {.file_bytes = UINT64_MAX});
    return fmt::format("{} {:08x} {}", bytes.size(), crc32(bytes),
                       with_time ? modification_time(file) : 0);
}

JsonValue states_of(std::span<const fs::path> files, const fs::path& root, bool with_times) {
    JsonValue states = JsonValue::object();
    for (const fs::path& file : files)
        states[path_text(relative_path(file, root))] = state_of(file, with_times);
    return states;
}

bool are_unchanged(const JsonValue& states, const fs::path& root, bool with_times) {
    for (const auto& [name, state] : states.items()) {
        if (state != state_of(root / text_path(name), with_times)) return false;
    }
    return !states.empty();
}

}  // namespace

Stamps::Stamps(fs::path from, fs::path to, const ConvertOptions& options, std::uint32_t file_names)
    : from_(std::move(from)),
      to_(std::move(to)),
      settings_(settings_of(options)),
      file_names_(file_names) {}

fs::path Stamps::path_for(const fs::path& output) const {
    fs::path path = to_ / folder_name / output.lexically_relative(to_);
    return path += ".stamp";
}

std::optional<std::vector<std::string>> Stamps::verdict_if_current(const fs::path& input,
                                                                   const fs::path& output) const {
    try {
        const JsonValue stamp = JsonValue::parse(as_text(read_file(path_for(output))));
        const bool is_current = stamp.at("settings") == settings_ &&
                                stamp.value("file_names", file_names_) == file_names_ &&
                                stamp.at("read").contains(path_text(relative_path(input, from_))) &&
                                are_unchanged(stamp.at("read"), from_, true) &&
                                are_unchanged(stamp.at("written"), to_, false);
        if (!is_current) return std::nullopt;
        return stamp.at("reasons").get<std::vector<std::string>>();
    } catch (const std::exception&) {
        // Whatever is missing or spoiled, converting again mends it.
        return std::nullopt;
    }
}

void Stamps::record(const fs::path& output, const Conversion& conversion,
                    const Report& report) const {
    JsonValue stamp{{"settings", settings_},
                    {"read", states_of(conversion.files_read, from_, true)},
                    {"written", states_of(conversion.files_written, to_, false)},
                    {"reasons", conversion.reasons}};
    for (const Report::Entry& entry : report.entries()) {
        if (entry.id.starts_with("missing-")) stamp["file_names"] = file_names_;
    }
    const std::string text = json_text(stamp);
    make_folders(path_for(output).parent_path());
    write_file(path_for(output), Bytes(text.begin(), text.end()));
}

}  // namespace sinew
