#include "edit/clips.hpp"
#include "formats/steps.hpp"
#include "formats/table.hpp"
#include "pack/pack.hpp"
#include "pipeline/depfile.hpp"
#include "pipeline/edit_steps.hpp"
#include "pipeline/verify.hpp"
#include "sinew/pipeline/jobs.hpp"
#include "weights/extract.hpp"
#include "weights/limit.hpp"

namespace sinew {
namespace {

void limit_weight_sets(std::vector<WeightSet>& sets, std::size_t most, Report& report) {
    Character stand_in = stand_in_for(sets);
    limit_influences(stand_in, most, report);
    take_weights(sets, std::move(stand_in));
}

/// Makes the changes that save room. What they cost is part of the error, so where one will be
/// measured, it returns the character as it was.
std::optional<Character> economise(Character& character, const Format& format,
                                   const ConvertOptions& options, Report& report) {
    Edits edits = options.edits;
    // Packing leaves out keys by itself, and both together would pass the tolerance.
    if (format.extension == ".sinew") edits.thin.reset();
    std::optional<Character> whole;
    if (options.verify && (options.max_influences || edits.rate || edits.thin)) whole = character;
    if (options.max_influences) {
        limit_influences(character, *options.max_influences, report, options.limit_method);
        limit_weight_sets(character.weight_sets, *options.max_influences, report);
    }
    edit_storage(character, edits, report);
    if (edits.drop_meshes) {
        Report unheard;
        drop_meshes(character, report);
        if (whole) drop_meshes(*whole, unheard);
    }
    return whole;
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

}  // namespace

Conversion convert(std::span<const std::filesystem::path> inputs,
                   const std::filesystem::path& output, Report& report,
                   const ConvertOptions& options) {
    // A wrong extension should not wait for a long read.
    const Format& format = format_to_write(output);
    space_for(format, options.write.space);
    if (options.max_influences == 0U) {
        throw Error(ErrorCode::usage, "a point cannot have no influences", "Allow 1 or more.");
    }
    if (options.strict && !options.verify) {
        throw Error(ErrorCode::usage, "--strict needs the check that --no-verify skips",
                    "Give one of them.");
    }
    Character character = load(inputs, report, options.read);
    if (!options.clips.empty()) keep_clips(character, options.clips);
    edit_motion(character, options.edits, report);
    const std::optional<Character> whole = economise(character, format, options, report);
    FileSet files = encode_character(character, output, report, options.write);
    Conversion conversion{character.origin.files};
    if (extension_of(output) == ".sinew")
        conversion.packing = measure_packing(pack::open_asset(files.files.front().bytes));
    if (options.verify)
        conversion.verification =
            verify(whole ? *whole : character, files, output, options, report);
    const bool is_refused =
        options.strict && conversion.verification && !conversion.verification->passed;
    if (is_refused) return conversion;
    if (!options.depfile.empty()) {
        const std::string rule = depfile_text(output, character.origin.files);
        // First, so that it is no newer than the output.
        files.files.insert(files.files.begin(), {options.depfile, Bytes(rule.begin(), rule.end())});
    }
    conversion.files_written = commit(files, character.origin, options.write);
    return conversion;
}

}  // namespace sinew
