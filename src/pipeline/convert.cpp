#include <fmt/format.h>

#include "animation/clip_time.hpp"
#include "base/messages.hpp"
#include "base/progress.hpp"
#include "formats/table.hpp"
#include "model/weight_rows.hpp"
#include "pipeline/depfile.hpp"
#include "pipeline/encode_target.hpp"
#include "pipeline/loader.hpp"
#include "pipeline/make_levels.hpp"
#include "pipeline/recipe.hpp"
#include "pipeline/steps.hpp"
#include "pipeline/texture_edits.hpp"
#include "report/diff.hpp"
#include "sinew/pipeline/saving.hpp"

namespace sinew {
namespace {

bool wants_one_clip(const Format& format, const ConvertOptions& options) {
    return !options.edits.ranges.empty() || !format.holds.names_clips || format.holds.has_one_clip;
}

void choose_clips(Character& character, const ConvertOptions& options, bool wants_one) {
    if (!options.clips.empty()) {
        keep_clips(character, options.clips);
    } else if (wants_one) {
        std::erase_if(character.clips, std::mem_fn(&Clip::is_excerpt));
    }
}

Character load_clips(std::span<const InputFile> inputs, Report& report,
                     const ConvertOptions& options, bool whole_take, bool wants_one,
                     RetargetJob& job) {
    ConvertOptions own = options;
    own.read.whole_take = whole_take;
    Loader loader(own, job, report);
    Character character = loader.load(inputs);
    // Where there is room for one clip, it is the one that was asked for.
    if (wants_one && options.clips.empty() && options.retarget.when == Retarget::always)
        character.clips.erase(
            character.clips.begin(),
            character.clips.end() -
                static_cast<std::ptrdiff_t>(std::min(job.added_clips, character.clips.size())));
    choose_clips(character, options, wants_one);
    return character;
}

/// Loads the inputs and edits their motion. Ranges count from the start that a file states for its
/// clip, and may reach the keys outside it.
Character load_edited(std::span<const InputFile> inputs, const Format& format, Report& report,
                      const ConvertOptions& options, RetargetJob& job) {
    const Report before = report;
    Character character = load_clips(inputs, report, options, options.read.whole_take,
                                     wants_one_clip(format, options), job);
    Edits edits = options.edits;
    const auto is_outside = [&](const ClipRange& range) {
        const Clip& clip = character.clips[0];
        return range.start < 0 ||
               range.end / (range.in_seconds ? 1 : clip.rate) > clip.duration + 1e-3;
    };
    if (report.count("keys-outside-take") > before.count("keys-outside-take") &&
        character.clips.size() == 1 && std::ranges::any_of(edits.ranges, is_outside)) {
        const double stated_start = character.clips[0].source_start;
        report = before;
        character = load_clips(inputs, report, options, true, true, job);
        const Clip& clip = character.clips.at(0);
        for (ClipRange& range : edits.ranges) {
            const double shift =
                (stated_start - clip.source_start) * (range.in_seconds ? 1 : clip.rate);
            range.start += shift + 1e-9;
            range.end += shift + 1e-9;
        }
    }
    edit_motion(character, edits, report);
    return character;
}

std::vector<Target> targets_of(std::span<const InputFile> inputs,
                               const std::filesystem::path& output, ConvertOptions options) {
    options.clips.clear();
    if (!output.empty()) return {{output, options}};
    std::vector<Target> targets;
    if (!inputs.empty() && is_recipe(inputs[0].path)) {
        for (const Recipe::Output& stated : read_recipe(inputs[0], options.read).outputs) {
            ConvertOptions& own = targets.emplace_back(Target{stated.path, options}).options;
            own.clips = stated.clips;
            own.edits.drop_meshes = own.edits.drop_meshes || stated.drops_meshes;
            own.edits.humanoid = own.edits.humanoid || stated.is_humanoid;
            if (!own.max_influences) own.max_influences = stated.max_influences;
        }
    }
    if (targets.empty())
        throw Error(ErrorCode::usage, "--output is required", "Give -o FILE, or --in-place.");
    return targets;
}

void require_sound_options(const Target& target) {
    const auto& [path, options] = target;
    const Format& format = format_to_write(path);
    space_for(format, options.write.space);
    require_sound_textures(format, options);
    if (options.max_influences == 0U) {
        throw Error(ErrorCode::usage, "a point cannot have no influences", "Allow 1 or more.");
    }
    if (options.max_joints == 0U)
        throw Error(ErrorCode::usage, "a palette cannot have no joints", "Allow 1 or more.");
    if ((options.join_meshes || options.max_joints) && format.holds.is_weights_only) {
        throw Error(ErrorCode::usage, "a file of weights has no meshes to join or split",
                    "Leave out --join-meshes and --max-joints.");
    }
    require_sound_targets(options.lod);
    if (!options.lod.empty() && !options.lod_files && !format.holds.has_levels) {
        throw Error(ErrorCode::usage, "the format cannot hold levels of detail",
                    "Add --lod-files, or write .glb, .gltf, .fbx or .sinew.", {}, path);
    }
    if (options.strict && !options.verify) {
        throw Error(ErrorCode::usage, "--strict needs the check that --no-verify skips",
                    "Give one of them.");
    }
}

/// A recipe may write other formats beside one that compresses.
void require_compressible(std::span<const Target> targets) {
    const auto compresses = [](const Target& target) {
        return format_to_write(target.path).holds.compresses;
    };
    if (targets[0].options.write.compress && std::ranges::none_of(targets, compresses))
        require_compression(format_to_write(targets[0].path));
}

OutputFile map_file(const RetargetJob& job) {
    const std::string text = map_text(job.roles, job.source_roles);
    return {job.options.write_map, Bytes(text.begin(), text.end())};
}

/// A wrong extension or option should not wait for a long read.
std::vector<Target> sound_targets(std::span<const InputFile> inputs,
                                  const std::filesystem::path& output,
                                  const ConvertOptions& options) {
    if (options.edits.drop_meshes && (!options.lod.empty() || options.lod_files))
        throw Error(ErrorCode::usage, "levels of detail need the meshes", "Leave out --no-mesh.");
    std::vector<Target> targets = targets_of(inputs, output, options);
    for (const Target& target : targets) require_sound_options(target);
    require_compressible(targets);
    return targets;
}

/// What a conversion has besides its character and options.
struct Outputs {
    std::vector<Target> targets;
    Destination destination;
    std::vector<Report::Entry> earlier;  ///< Of the report: their losses do not count.
    std::vector<OutputFile> side_files;  ///< Only for the disk.
};

Conversion write_outputs(Character character, const Outputs& outputs, Report& report,
                         const ConvertOptions& options) {
    const auto& [targets, destination, earlier, side_files] = outputs;
    const Origin origin{.files = character.origin.files,
                        .own_file_count = character.origin.own_file_count};
    Conversion conversion{.files_read = origin.files};
    FileSet files;
    for (const Target& target : std::span(targets).first(targets.size() - 1))
        append_files(files,
                     encode_target(character, target, destination, earlier, report, conversion));
    append_files(files, encode_target(std::move(character), targets.back(), destination, earlier,
                                      report, conversion));
    conversion.verified = conversion.reasons.empty();
    if (auto& verification = conversion.verification; verification && !conversion.verified) {
        verification->passed = false;
        if (verification->cause.empty()) verification->cause = conversion.reasons[0];
    }
    if (options.strict && !conversion.verified) return conversion;
    throw_if_cancelled(report);
    const std::filesystem::path& first = targets[0].path;
    if (destination == Destination::memory) {
        conversion.outputs = to_memory_files(std::move(files), first);
        return conversion;
    }
    std::ranges::copy(side_files, std::back_inserter(files.files));
    if (!options.depfile.empty()) add_depfile(options.depfile, first, origin.files, files, report);
    conversion.files_written = commit(files, origin, options.write);
    return conversion;
}

Conversion convert_files(std::span<const InputFile> inputs, const std::filesystem::path& output,
                         Report& report, const ConvertOptions& options, Destination destination) {
    Outputs outputs{sound_targets(inputs, output, options), destination, report.entries()};
    const Format& format = format_to_write(outputs.targets[0].path);
    RetargetJob job;
    Character character;
    try {
        character =
            load_edited(without_textures(inputs, options.textures), format, report, options, job);
    } catch (const Error& error) {
        // A map is most needed where roles were not found.
        if (error.code() == ErrorCode::mismatch && !job.roles.empty() &&
            destination == Destination::disk) {
            std::vector<std::filesystem::path> kept{options.retarget.map};
            for (const InputFile& input : inputs) kept.push_back(input.path);
            write_files({{map_file(job)}}, kept);
        }
        throw;
    }
    assign_textures(character, inputs, options, report);
    if (!options.retarget.write_map.empty()) outputs.side_files.push_back(map_file(job));
    Conversion conversion = write_outputs(std::move(character), outputs, report, options);
    conversion.retargeted = job.clips;
    return conversion;
}

/// An edit seldom keeps the totals, and a scene that keeps its bytes cannot say to divide by them.
void scale_weights_to_one(Character& character) {
    for (Mesh& mesh : character.meshes) {
        for (std::size_t point = 0; mesh.skin && point < mesh.points.size(); ++point) {
            const double total = total_weight(mesh.skin->weights[point]);
            if (total <= negligible_weight || std::abs(total - 1) < 1e-5) continue;
            for (Influence& influence : mesh.skin->weights[point]) influence.weight /= total;
        }
    }
}

Conversion save_to(Character character, const std::filesystem::path& output, Report& report,
                   const ConvertOptions& options, Destination destination) {
    const Outputs outputs{sound_targets({}, output, options), destination};
    validate(character);
    validate_limits(character, options.read.limits);
    const Format& format = format_to_write(output);
    if (format.holds.keeps_source_bytes) scale_weights_to_one(character);
    choose_clips(character, options, wants_one_clip(format, options));
    edit_motion(character, options.edits, report);
    assign_textures(character, {}, options, report);
    return write_outputs(std::move(character), outputs, report, options);
}

}  // namespace

Conversion convert(std::span<const std::filesystem::path> inputs,
                   const std::filesystem::path& output, Report& report,
                   const ConvertOptions& options) {
    return convert_files(on_disk(inputs), output, report, options, Destination::disk);
}

Conversion convert_bytes(std::span<const MemoryFile> inputs, const std::string& output,
                         Report& report, const ConvertOptions& options) {
    return convert_files(in_memory(inputs), text_path(output), report, options,
                         Destination::memory);
}

Conversion save(Character character, const std::filesystem::path& output, Report& report,
                const ConvertOptions& options) {
    return save_to(std::move(character), output, report, options, Destination::disk);
}

Conversion save_bytes(Character character, const std::string& output, Report& report,
                      const ConvertOptions& options) {
    return save_to(std::move(character), text_path(output), report, options, Destination::memory);
}

}  // namespace sinew
