#include <fmt/format.h>

#include "animation/clip_time.hpp"
#include "base/messages.hpp"
#include "base/progress.hpp"
#include "edit/levels.hpp"
#include "formats/table.hpp"
#include "pack/pack.hpp"
#include "pipeline/depfile.hpp"
#include "pipeline/loader.hpp"
#include "pipeline/make_levels.hpp"
#include "pipeline/recipe.hpp"
#include "pipeline/steps.hpp"
#include "pipeline/verify.hpp"
#include "report/diff.hpp"
#include "sinew/pipeline/jobs.hpp"
#include "weights/matching/extract.hpp"
#include "weights/tools/limit.hpp"

namespace sinew {
namespace {

void limit_weight_sets(std::vector<WeightSet>& sets, std::size_t most, Report& report) {
    Character stand_in = stand_in_for(sets);
    limit_influences(stand_in, most, report);
    take_weights(sets, std::move(stand_in));
}

/// Makes the changes that save room. What they cost is part of the error, so where one will be
/// measured, it returns the character as it was.
std::optional<Character> apply_lossy_options(Character& character, const Format& format,
                                             const ConvertOptions& options, Report& report) {
    Edits edits = options.edits;
    // Packing leaves out keys by itself, and both together would pass the tolerance.
    if (format.holds.is_packed) edits.thin.reset();
    std::optional<Character> whole;
    if (options.verify && (options.max_influences || edits.rate || edits.thin)) whole = character;
    if (options.max_influences) {
        limit_influences(character, *options.max_influences, report, options.limit_method);
        limit_weight_sets(character.weight_sets, *options.max_influences, report);
    }
    edit_storage(character, edits, report);
    // The other edits change the joints as the user asked, so they are no error.
    Report discarded = scratch_report(report);
    edits.rate.reset();
    edits.thin.reset();
    if (whole) edit_storage(*whole, edits, discarded);
    if (edits.drop_meshes) {
        drop_meshes(character, report);
        if (whole) drop_meshes(*whole, discarded);
    }
    return whole;
}

Character load_clips(std::span<const InputFile> inputs, Report& report,
                     const ConvertOptions& options, bool whole_take, bool wants_one_clip,
                     RetargetJob& job) {
    ConvertOptions own = options;
    own.read.whole_take = whole_take;
    Loader loader(own, job, report);
    Character character = loader.load(inputs);
    // Where there is room for one clip, it is the one that was asked for.
    if (wants_one_clip && options.clips.empty() && options.retarget.when == Retarget::always)
        character.clips.erase(
            character.clips.begin(),
            character.clips.end() -
                static_cast<std::ptrdiff_t>(std::min(job.added_clips, character.clips.size())));
    if (!options.clips.empty()) {
        keep_clips(character, options.clips);
    } else if (wants_one_clip) {
        std::erase_if(character.clips, std::mem_fn(&Clip::is_excerpt));
    }
    return character;
}

/// Loads the inputs and edits their motion. Ranges count from the start that a file states for its
/// clip, and may reach the keys outside it.
Character load_edited(std::span<const InputFile> inputs, const Format& format, Report& report,
                      const ConvertOptions& options, RetargetJob& job) {
    const Report before = report;
    const bool wants_one_clip = !options.edits.ranges.empty() || !format.holds.names_clips;
    Character character =
        load_clips(inputs, report, options, options.read.whole_take, wants_one_clip, job);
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

Packing measure_packing(const runtime::Asset& asset) {
    Packing packing{asset.file_size, asset.clips.size_bytes()};
    for (const runtime::Clip& clip : asset.clips) {
        packing.clip_bytes += clip.name.size_bytes() + clip.tracks.size_bytes() +
                              clip.constants.size_bytes() + clip.moments.size_bytes() +
                              clip.segments.size_bytes() + clip.keys.size_bytes();
        packing.error = std::max<double>(packing.error, clip.error * asset.space.metres_per_unit);
    }
    return packing;
}

/// One file to write, with the options for it. Its `clips` are chosen from the edited character's.
struct Target {
    std::filesystem::path path;
    ConvertOptions options;
};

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
    space_for(format_to_write(target.path), target.options.write.space);
    if (target.options.max_influences == 0U) {
        throw Error(ErrorCode::usage, "a point cannot have no influences", "Allow 1 or more.");
    }
    require_sound_targets(target.options.lod);
    if (!target.options.lod.empty() && !target.options.lod_files &&
        !format_to_write(target.path).holds.has_levels) {
        throw Error(ErrorCode::usage, "the format cannot hold levels of detail",
                    "Add --lod-files, or write .glb, .gltf, .fbx or .sinew.", {}, target.path);
    }
    if (target.options.strict && !target.options.verify) {
        throw Error(ErrorCode::usage, "--strict needs the check that --no-verify skips",
                    "Give one of them.");
    }
}

void join_verdicts(Conversion& all, const Conversion& own, const std::string& prefix = {}) {
    for (const std::string& reason : own.reasons) {
        if (std::ranges::count(all.reasons, reason) +
                std::ranges::count(all.reasons, prefix + reason) ==
            0)
            all.reasons.push_back(prefix + reason);
    }
    if (own.verification &&
        (!all.verification || own.verification->diff.max_mm > all.verification->diff.max_mm))
        all.verification = own.verification;
}

void add_levels(Character& character, const ConvertOptions& options, Report& report,
                Conversion& conversion) {
    if (options.lod.empty()) return;
    conversion.levels = make_levels(character, options.lod, report);
    for (const LodResult& level : conversion.levels) {
        if (level.met) continue;
        report.warn("level-missed", describe_miss(level, options.lod[level.level - 1]));
        join_verdicts(conversion,
                      {.reasons = {fmt::format("level {} misses its target", level.level)}});
    }
}

OutputFile map_file(const RetargetJob& job) {
    const std::string text = map_text(job.roles, job.source_roles);
    return {job.options.write_map, Bytes(text.begin(), text.end())};
}

void append_files(FileSet& all, FileSet more) {
    const auto append = [&](auto list) {
        std::ranges::move(more.*list, std::back_inserter(all.*list));
    };
    // Outputs in one folder share their textures.
    std::erase_if(more.files, [&](const OutputFile& file) {
        const auto same = std::ranges::find(all.files, file.path, &OutputFile::path);
        if (same != all.files.end() && same->bytes != file.bytes)
            throw Error(ErrorCode::mismatch, "two outputs would both write this file",
                        "Put them in different folders.", {}, file.path);
        return same != all.files.end();
    });
    append(&FileSet::files);
    append(&FileSet::obsolete);
    append(&FileSet::folders);
    append(&FileSet::links);
}

/// A whole character for each lower level, which leaves `character` with none.
FileSet encode_level_files(Character& character, const Target& target, Destination destination,
                           const Report& report, Conversion& conversion) {
    const auto& [output, options] = target;
    if (character.levels.empty()) {
        throw Error(ErrorCode::usage, "--lod-files has no levels of detail to write",
                    "Add --lod, or name an input that has some.");
    }
    FileSet all;
    for (std::size_t level = 1; level <= count_levels(character); ++level) {
        const Character lower = at_level(character, level);
        const std::filesystem::path path =
            output.parent_path() /
            text_path(level_name(path_text(output.stem()), level) + path_text(output.extension()));
        // The full character's file has the same to report.
        Report discarded = scratch_report(report);
        FileSet files = encode_character(lower, path, discarded, options.write, destination);
        Conversion own;
        if (options.verify) verify(lower, files, path, options, discarded, own);
        join_verdicts(conversion, own, fmt::format("level {}: ", level));
        append_files(all, std::move(files));
    }
    drop_levels(character);
    return all;
}

/// Encodes and measures one output. Its verdict joins that of `conversion`.
FileSet encode_target(Character character, const Target& target, Destination destination,
                      std::span<const Report::Entry> earlier, Report& report,
                      Conversion& conversion) {
    const auto& [output, options] = target;
    const Format& format = format_to_write(output);
    if (!options.clips.empty()) keep_clips(character, options.clips);
    const std::optional<Character> whole = apply_lossy_options(character, format, options, report);
    // A recipe's outputs may leave out the meshes for themselves.
    if (!options.edits.drop_meshes) add_levels(character, options, report, conversion);
    FileSet level_files;
    if (options.lod_files && !options.edits.drop_meshes)
        level_files = encode_level_files(character, target, destination, report, conversion);
    FileSet files = encode_character(character, output, report, options.write, destination);
    if (format.holds.is_packed)
        conversion.packing = measure_packing(pack::open_asset(files.files.front().bytes));
    Conversion own{.reasons = losses_in(report, earlier, options)};
    if (options.verify) {
        const Character& source = whole ? *whole : character;
        const bool keeps_levels = options.lod.empty() && !options.lod_files;
        verify(source, files, output, options, report, own, keeps_levels ? &source : &character);
    } else {
        own.reasons.emplace_back(not_measured);
    }
    join_verdicts(conversion, own);
    append_files(files, std::move(level_files));
    return files;
}

Conversion convert_files(std::span<const InputFile> inputs, const std::filesystem::path& output,
                         Report& report, const ConvertOptions& options, Destination destination) {
    if (options.edits.drop_meshes && (!options.lod.empty() || options.lod_files))
        throw Error(ErrorCode::usage, "levels of detail need the meshes", "Leave out --no-mesh.");
    const std::vector<Target> targets = targets_of(inputs, output, options);
    // A wrong extension should not wait for a long read.
    for (const Target& target : targets) require_sound_options(target);
    const std::filesystem::path& first = targets[0].path;
    const std::vector<Report::Entry> earlier = report.entries();
    RetargetJob job;
    Character character;
    try {
        character = load_edited(inputs, format_to_write(first), report, options, job);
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
    const Origin origin{.files = character.origin.files};
    Conversion conversion{.files_read = origin.files, .retargeted = job.clips};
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
    if (destination == Destination::memory) {
        conversion.outputs = to_memory_files(std::move(files), first);
        return conversion;
    }
    if (!options.retarget.write_map.empty()) files.files.push_back(map_file(job));
    if (!options.depfile.empty()) add_depfile(options.depfile, first, origin.files, files, report);
    conversion.files_written = commit(files, origin, options.write);
    return conversion;
}

}  // namespace

Conversion convert(std::span<const std::filesystem::path> inputs,
                   const std::filesystem::path& output, Report& report,
                   const ConvertOptions& options) {
    return convert_files(on_disk(inputs), output, report, options, Destination::disk);
}

Conversion convert_bytes(std::span<const MemoryFile> inputs, const std::string& output,
                         Report& report, const ConvertOptions& options) {
    std::vector<InputFile> files;
    for (const MemoryFile& file : inputs) files.push_back({text_path(file.name), &file.bytes});
    return convert_files(files, text_path(output), report, options, Destination::memory);
}

}  // namespace sinew
