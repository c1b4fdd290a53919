#include <algorithm>

#include "base/progress.hpp"
#include "base/report_file.hpp"
#include "edit/levels.hpp"
#include "edit/vrm_properties.hpp"
#include "formats/steps.hpp"
#include "formats/table.hpp"
#include "io/interrupts.hpp"
#include "io/system.hpp"
#include "weights/matching/extract.hpp"

namespace sinew {
namespace {

template <class Item>
std::size_t count_properties(const std::vector<Item>& items) {
    std::size_t count = 0;
    for (const Item& item : items) count += item.properties.size();
    return count;
}

void report_metadata(const Character& character, Report& report) {
    if (!character.copyright.empty()) {
        report.warn("copyright-left-out",
                    "the format has no place for the copyright, so give this "
                    "credit elsewhere: " +
                        in_quotes(character.copyright));
    }
    report.note("properties-left-out", "left out custom properties, which the format cannot hold",
                character.properties.size() + count_properties(character.nodes) +
                    count_properties(character.meshes) + count_properties(character.materials) +
                    count_properties(character.clips));
}

void report_visibility(const Character& character, Report& report) {
    for (const Clip& clip : character.clips) {
        report.warn("visibility-left-out", "left out visibility keys, which the format cannot hold",
                    clip.visibility_tracks.size());
    }
}

void report_events(const Character& character, Report& report) {
    for (const Clip& clip : character.clips) {
        report.warn("events-left-out",
                    "left out events and loop flags, which the format cannot hold",
                    clip.events.size() + (clip.loops ? 1 : 0));
    }
}

}  // namespace

FileSet encode_character(const Character& character, const std::filesystem::path& path,
                         Report& report, const WriteOptions& options, Destination destination) {
    try {
        const ReportFile about(report, path);
        const Format& format = format_to_write(path);
        require_place_for_images(format, options);
        validate(character);
        if (!format.holds.has_levels && !character.levels.empty()) {
            if (!format.holds.is_weights_only)
                report.warn("levels-left-out",
                            "left out levels of detail, which the format cannot hold: --lod-files "
                            "writes a file for each",
                            count_levels(character));
            return encode_character(at_level(character, 0), path, report, options, destination);
        }
        if (!format.holds.has_vrm_settings && !format.holds.is_weights_only &&
            scene_property(character, vrm_settings_name) != nullptr) {
            report.note("vrm-left-out",
                        "left out VRM's roles, expressions, springs and constraints");
            Character plain = character;
            remove_vrm_settings(plain);
            return encode_character(plain, path, report, options, destination);
        }
        if (!format.holds.takes_weight_sets) require_more_than_weights(character);
        Output output{path,
                      options,
                      report,
                      {},
                      space_for(format, options.space),
                      destination == Destination::disk};
        report.progress("writing", 0);
        if (format.holds.space == SpaceRule::fixed || output.space == EngineSpace()) {
            format.write(character, output);
        } else {
            Character moved = character;
            enter_space(moved, output.space);
            format.write(moved, output);
        }
        if (!format.holds.has_metadata) report_metadata(character, report);
        if (!format.holds.has_visibility_keys) report_visibility(character, report);
        if (!format.holds.has_events && !format.holds.is_weights_only)
            report_events(character, report);
        if (const Format* source = format_of(character);
            source != nullptr && source->report_record != nullptr &&
            source->report_record != format.report_record && !format.holds.is_weights_only)
            source->report_record(character, report);
        throw_if_cancelled(report);
        return std::move(output.set);
    } catch (const Error& error) {
        throw error.in_file(path);
    }
}

std::vector<std::filesystem::path> commit(const FileSet& files, const Origin& origin,
                                          const WriteOptions& options) {
    const bool replaces_source = options.in_place && !origin.files.empty() &&
                                 std::ranges::any_of(files.files, [&](const OutputFile& file) {
                                     return is_same_file(file.path, origin.files[0]);
                                 });
    std::vector<std::filesystem::path> kept = origin.files;
    if (replaces_source) {
        // The files that go with an input, such as its buffers, are replaced along with it.
        auto own = std::span(origin.files);
        if (origin.own_file_count > 0) own = own.first(std::min(origin.own_file_count, own.size()));
        std::erase_if(kept, [&](const std::filesystem::path& path) {
            return std::ranges::any_of(own,
                                       [&](const auto& one) { return is_same_file(path, one); });
        });
    }
    write_files(files, kept);
    std::vector<std::filesystem::path> written;
    written.reserve(files.files.size());
    for (const OutputFile& file : files.files) written.push_back(file.path);
    return written;
}

std::vector<std::filesystem::path> write_character(const Character& character,
                                                   const std::filesystem::path& path,
                                                   Report& report, const WriteOptions& options) {
    return commit(encode_character(character, path, report, options, Destination::disk),
                  character.origin, options);
}

std::vector<MemoryFile> to_memory_files(FileSet files, const std::filesystem::path& main) {
    std::ranges::stable_partition(files.files,
                                  [&](const OutputFile& file) { return file.path == main; });
    std::vector<MemoryFile> all;
    for (OutputFile& file : files.files)
        all.push_back({path_text(file.path), std::move(file.bytes)});
    return all;
}

std::vector<MemoryFile> write_bytes(const Character& character, const std::string& name,
                                    Report& report, const WriteOptions& options) {
    const std::filesystem::path path = text_path(name);
    return to_memory_files(encode_character(character, path, report, options, Destination::memory),
                           path);
}

void use_utf8_console() {
    prepare_console();
}

void switch_to_program(const std::string& name, char** arguments) {
    replace_process(name, arguments);
}

void guard_files_against_interrupts() {
    install_interrupt_handlers();
}

}  // namespace sinew
