#include <algorithm>

#include <fmt/format.h>

#include "animation/clip_time.hpp"
#include "base/messages.hpp"
#include "base/progress.hpp"
#include "base/report_file.hpp"
#include "formats/steps.hpp"
#include "formats/table.hpp"
#include "geometry/normals.hpp"
#include "io/text.hpp"
#include "model/math.hpp"
#include "sinew/model/character.hpp"
#include "sinew/model/limits.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew {
namespace {

template <class Number>
void require(Number found, std::uint64_t limit, std::string_view what, std::string_view name) {
    if (found <= static_cast<Number>(limit)) return;
    throw Error(ErrorCode::too_large,
                fmt::format("it has {} {}, and the limit is {}", found, what, limit),
                fmt::format("If that is meant, raise the limit with --limit {}=N.", name));
}

template <class Named>
void repair_names(std::vector<Named>& items, Input& input) {
    for (Named& item : items) item.name = input.decode(item.name);
}

void repair_names(Character& character, Input& input) {
    repair_names(character.nodes, input);
    repair_names(character.meshes, input);
    repair_names(character.materials, input);
    repair_names(character.images, input);
    repair_names(character.clips, input);
    for (Clip& clip : character.clips) repair_names(clip.events, input);
    for (Mesh& mesh : character.meshes) {
        repair_names(mesh.uv_sets, input);
        repair_names(mesh.color_sets, input);
        repair_names(mesh.morphs, input);
        if (mesh.skin) mesh.skin->name = input.decode(mesh.skin->name);
    }
    for (WeightSet& set : character.weight_sets) {
        set.mesh = input.decode(set.mesh);
        set.skin = input.decode(set.skin);
        for (std::string& joint : set.joints) joint = input.decode(joint);
    }
}

/// Undoes what the reader took the file's space to be, and applies what the user says it is.
void correct_space(Character& character, const Input& input) {
    const ReadOptions& options = input.options();
    if (!options.input_up && !options.input_scale) return;
    const SpaceChange& stated = input.stated_space();
    const EngineSpace truth =
        complete({.up = options.input_up, .metres_per_unit = options.input_scale}, stated.scale);
    SpaceChange change{.scale = truth.metres_per_unit / stated.scale};
    // A turn, and never a mirror: the file's handedness stands.
    const Vec3 up = stated.axes * truth.axes()[1];
    for (const Axis axis :
         {Axis::plus_x, Axis::minus_x, Axis::minus_y, Axis::plus_z, Axis::minus_z}) {
        const Mat3 axes = complete({.up = axis}).axes();
        if (options.input_up && axes[1] == up) change.axes = glm::transpose(axes);
    }
    if (change.axes == Mat3(1.0) && std::abs(change.scale - 1) < 1e-12) return;
    change_space(character, change, change);
    for (WeightSet& set : character.weight_sets) {
        for (Vec3& position : set.positions) position *= change.scale;
    }
    validate(character);
}

Character read_input(Input& input, const Format& format, const Character* subject) {
    if (!format.holds.keeps_source_bytes) input.decode_text();
    Character character = subject != nullptr && format.read_onto != nullptr
                              ? format.read_onto(input, *subject)
                              : format.read(input);
    // A reader that passes over what it cannot read may have taken the cancelling for that.
    throw_if_cancelled(input.report());
    character.origin.format = format.name;
    character.origin.traits = format.holds.traits;
    if (!input.is_in_memory()) character.origin.files = input.files_read();
    character.origin.own_file_count = character.origin.files.size();
    repair_names(character, input);
    for (Clip& clip : character.clips) fit_events(clip);
    validate(character);
    validate_limits(character, input.options().limits);
    for (Mesh& mesh : character.meshes) repair_directions(mesh);
    correct_space(character, input);
    return character;
}

Bytes start_of(const InputFile& file, std::size_t size) {
    if (file.bytes == nullptr) return read_start(file.path, size);
    const ByteView start = ByteView(*file.bytes).first(std::min(size, file.bytes->size()));
    return {start.begin(), start.end()};
}

}  // namespace

void validate_limits(const Character& character, const Limits& limits) {
    require(character.nodes.size(), limits.nodes, "nodes", "nodes");
    const std::vector<std::size_t> depths = node_depths(character.nodes);
    require(depths.empty() ? 0 : std::ranges::max(depths), limits.node_depth, "nodes in one chain",
            "node-depth");

    std::uint64_t placed = 0;
    std::uint64_t stored = 0;
    for (const Instance& instance : character.instances)
        placed += character.meshes[instance.mesh].points.size();
    for (const Mesh& mesh : character.meshes) stored += mesh.points.size();
    require(std::max(placed, stored), limits.points, "points", "points");

    require(character.clips.size(), limits.clips, "clips", "clips");
    for (const Clip& clip : character.clips)
        require(clip.duration, limits.clip_seconds, "seconds in clip " + in_quotes(clip.name),
                "clip-seconds");
}

Character read_character(const std::filesystem::path& path, Report& report,
                         const ReadOptions& options) {
    std::vector<InputFile> none;
    return read_with_companions({path}, none, report, options);
}

Character read_bytes(const MemoryFile& file, Report& report, const ReadOptions& options) {
    std::vector<InputFile> none;
    return read_with_companions({text_path(file.name), &file.bytes}, none, report, options);
}

Character read_with_companions(const InputFile& file, std::vector<InputFile>& others,
                               Report& report, const ReadOptions& options,
                               const Character* subject) {
    const auto& [path, bytes] = file;
    try {
        const ReportFile about(report, path);
        report.progress("reading", 0);
        if (bytes != nullptr) require_file_size(bytes->size(), options.limits);
        Input input(path, bytes != nullptr ? *bytes : read_file(path, options.limits), options,
                    report, bytes != nullptr);
        const Format& format = format_to_read(input.bytes());
        std::erase_if(others, [&](const InputFile& other) {
            constexpr std::size_t signature_size = 64;
            if (!format.holds.has_companions || !format.recognises(start_of(other, signature_size)))
                return false;
            input.add_companion(other.path, other.bytes);
            return true;
        });
        return read_input(input, format, subject);
    } catch (const Error& error) {
        throw error.in_file(path);
    } catch (const std::bad_alloc&) {
        throw Error(ErrorCode::too_large, "there is not enough memory to read it",
                    "Close other programs, or export less to each file.", {}, path);
    }
}

const Format* format_of(const InputFile& file) {
    Bytes start = start_of(file, 65536);
    normalize_encoding(start);
    try {
        return &format_to_read(start);
    } catch (const Error&) {
        return nullptr;
    }
}

bool is_silent_about_space(const InputFile& file) {
    const Format* format = format_of(file);
    return format != nullptr && format->holds.space == SpaceRule::states_nothing;
}

}  // namespace sinew
