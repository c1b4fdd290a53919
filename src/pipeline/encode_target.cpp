#include "pipeline/encode_target.hpp"

#include <fmt/format.h>

#include "avatar/expressions.hpp"
#include "avatar/t_pose.hpp"
#include "base/messages.hpp"
#include "base/progress.hpp"
#include "edit/draws.hpp"
#include "edit/levels.hpp"
#include "formats/table.hpp"
#include "pack/pack.hpp"
#include "pipeline/make_levels.hpp"
#include "pipeline/steps.hpp"
#include "pipeline/texture_edits.hpp"
#include "pipeline/verify.hpp"
#include "report/diff.hpp"
#include "weights/matching/extract.hpp"
#include "weights/tools/limit.hpp"
#include "weights/tools/rows.hpp"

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
    if (format.holds.is_packed || (format.holds.compresses && options.write.compress))
        edits.thin.reset();
    const auto loses_influences = [&](const Mesh& mesh) {
        return mesh.skin && options.max_influences &&
               most_influences(mesh.skin->weights) > *options.max_influences;
    };
    // Their errors were measured with all the influences.
    if (options.lod.empty() && std::ranges::any_of(character.meshes, loses_influences))
        drop_outdated_levels(character, report);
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

/// Compression gets what the other lossy options have left of the tolerance.
WriteOptions options_to_write(const Character& character, const std::optional<Character>& whole,
                              const Format& format, const ConvertOptions& options,
                              const Report& report) {
    WriteOptions write = options.write;
    if (!write.compress || !format.holds.compresses || (format.holds.is_packed && !whole))
        return write;
    const double tolerance = write.tolerance.value_or(options.tolerance);
    write.tolerance = tolerance;
    if (!whole || whole->nodes.empty()) return write;
    const double spent =
        diff(*whole, character, {.tolerance = tolerance, .quick = true, .report = &report}).max_mm /
        1000;
    // If they have left nothing, verification says so.
    if (spent < tolerance) write.tolerance = tolerance - spent;
    return write;
}

/// The clips' size is that in memory, once any compression is undone.
Packing measure_packing(ByteView file) {
    Budget budget({.expansion_bytes = UINT64_MAX});
    const Bytes plain = pack::decompress_file(file, budget);
    const runtime::Asset& asset = pack::open_asset(plain.empty() ? file : plain);
    Packing packing{file.size(), asset.clips.size_bytes()};
    for (const runtime::Clip& clip : asset.clips) {
        packing.clip_bytes += clip.name.size_bytes() + clip.tracks.size_bytes() +
                              clip.constants.size_bytes() + clip.moments.size_bytes() +
                              clip.segments.size_bytes() + clip.keys.size_bytes();
        packing.error = std::max<double>(packing.error, clip.error * asset.space.metres_per_unit);
    }
    return packing;
}

/// Joins and splits meshes. That must move nothing, so `whole` keeps them as they were.
void regroup_meshes(Character& character, const Format& format, const ConvertOptions& options,
                    std::optional<Character>& whole, Report& report) {
    if ((!options.join_meshes && !options.max_joints) || character.instances.empty()) return;
    drop_outdated_levels(character, report);
    if (whole) drop_levels(*whole);
    if (options.verify && !whole) whole = character;
    std::set<Index> vrm_nodes;
    if (format.holds.needs_t_pose) vrm_nodes = avatar::nodes_with_own_mesh_settings(character);
    if (options.join_meshes) join_by_material(character, report, vrm_nodes);
    if (!options.max_joints) return;
    for (const Instance& instance : character.instances) {
        const Mesh& mesh = character.meshes[instance.mesh];
        if (!vrm_nodes.contains(instance.node) || palette_size(mesh) <= *options.max_joints)
            continue;
        report.lose(
            "vrm-left-out",
            fmt::format(
                "only the first piece of {} keeps its own VRM expressions and first-person setting",
                in_quotes(mesh.name)));
    }
    split_by_palette(character, *options.max_joints, report);
}

/// Changes that the output's convention asks for, and that are no error: it is measured after them.
void meet_convention(Character& character, const Format& format, const Target& target,
                     Report& report) {
    try {
        if (format.holds.needs_t_pose) avatar::stand_in_t_pose(character, report);
    } catch (const Error& error) {
        throw error.in_file(target.path);
    }
    if (target.options.write.space.forward) avatar::face_forward(character, report);
    if (avatar::faces_backward(character) && !format.holds.is_weights_only)
        report.note("vrm-facing", "it still faces -Z, as VRM 0.x does; --forward +z rotates it");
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

/// A whole character for each lower level, which leaves `character` with none.
FileSet encode_level_files(Character& character, const Target& target, Destination destination,
                           const Report& report, Conversion& conversion) {
    const auto& [output, options] = target;
    if (character.levels.empty()) {
        throw Error(ErrorCode::usage, "--lod-files has no levels of detail to write",
                    "Add --lod, or name an input that has some and leave its meshes as they are.");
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

}  // namespace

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

FileSet encode_target(Character character, const Target& target, Destination destination,
                      std::span<const Report::Entry> earlier, Report& report,
                      Conversion& conversion) {
    const auto& [output, options] = target;
    const Format& format = format_to_write(output);
    if (!options.clips.empty()) keep_clips(character, options.clips);
    meet_convention(character, format, target, report);
    if (!options.edits.drop_meshes) encode_textures(character, format, options, report);
    std::optional<Character> whole = apply_lossy_options(character, format, options, report);
    regroup_meshes(character, format, options, whole, report);
    const WriteOptions write = options_to_write(character, whole, format, options, report);
    // A recipe's outputs may leave out the meshes for themselves.
    if (!options.edits.drop_meshes) add_levels(character, options, report, conversion);
    FileSet level_files;
    if (options.lod_files && !options.edits.drop_meshes)
        level_files = encode_level_files(character, target, destination, report, conversion);
    FileSet files = encode_character(character, output, report, write, destination);
    if (format.holds.is_packed) conversion.packing = measure_packing(files.files.front().bytes);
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

}  // namespace sinew
