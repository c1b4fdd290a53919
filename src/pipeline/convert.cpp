#include "edit/clips.hpp"
#include "formats/steps.hpp"
#include "formats/table.hpp"
#include "pack/pack.hpp"
#include "pipeline/verify.hpp"
#include "sinew/pipeline/jobs.hpp"
#include "weights/apply.hpp"
#include "weights/extract.hpp"
#include "weights/limit.hpp"

namespace sinew {
namespace {

void combine(Character& character, Character more, Report& report) {
    if (more.weight_sets.empty()) {
        require_more_than_weights(character);
        add_clips(character, std::move(more), report);
    } else if (character.weight_sets.empty()) {
        apply_weight_sets(character, more.weight_sets, report);
    } else {
        for (WeightSet& set : more.weight_sets) character.weight_sets.push_back(std::move(set));
    }
}

void limit_weight_sets(std::vector<WeightSet>& sets, std::size_t most, Report& report) {
    Character stand_in = stand_in_for(sets);
    limit_influences(stand_in, most, report);
    take_weights(sets, std::move(stand_in));
}

Packing measure_packing(const runtime::Asset& asset) {
    Packing packing{asset.file_size, asset.clips.size_bytes()};
    for (const runtime::Clip& clip : asset.clips) {
        packing.clip_bytes += clip.name.size_bytes() + clip.tracks.size_bytes() +
                              clip.constants.size_bytes() + clip.moments.size_bytes() +
                              clip.segments.size_bytes() + clip.keys.size_bytes();
        packing.error = std::max<double>(packing.error, clip.error);
    }
    return packing;
}

}  // namespace

Character load(std::span<const std::filesystem::path> inputs, Report& report,
               const ReadOptions& options) {
    if (inputs.empty()) throw Error(ErrorCode::usage, "there is no input", "Name a file to read.");
    std::vector<std::filesystem::path> others(inputs.begin() + 1, inputs.end());
    Character character = read_with_companions(inputs[0], others, report, options);
    for (const std::filesystem::path& path : others) {
        Character more = read_character(path, report, options);
        std::vector<std::filesystem::path>& files = character.origin.files;
        files.insert(files.end(), more.origin.files.begin(), more.origin.files.end());
        try {
            combine(character, std::move(more), report);
        } catch (const Error& error) {
            throw error.in_file(path);
        }
    }
    return character;
}

Conversion convert(std::span<const std::filesystem::path> inputs,
                   const std::filesystem::path& output, Report& report,
                   const ConvertOptions& options) {
    // A wrong extension should not wait for a long read.
    format_to_write(output);
    if (options.max_influences == 0U) {
        throw Error(ErrorCode::usage, "a point cannot have no influences", "Allow 1 or more.");
    }
    if (options.strict && !options.verify) {
        throw Error(ErrorCode::usage, "--strict needs the check that --no-verify skips",
                    "Give one of them.");
    }
    Character character = load(inputs, report, options.read);
    if (!options.clips.empty()) keep_clips(character, options.clips);
    // What a cut of influences costs is part of the error.
    std::optional<Character> uncut;
    if (options.max_influences && options.verify) uncut = character;
    if (options.max_influences) {
        limit_influences(character, *options.max_influences, report, options.limit_method);
        limit_weight_sets(character.weight_sets, *options.max_influences, report);
    }
    const FileSet files = encode_character(character, output, report, options.write);
    Conversion conversion{character.origin.files};
    if (extension_of(output) == ".sinew")
        conversion.packing = measure_packing(pack::open_asset(files.files.front().bytes));
    if (options.verify)
        conversion.verification =
            verify(uncut ? *uncut : character, files, output, options, report);
    const bool is_refused =
        options.strict && conversion.verification && !conversion.verification->passed;
    if (!is_refused) conversion.files_written = commit(files, character.origin);
    return conversion;
}

}  // namespace sinew
