#include <algorithm>

#include "formats/steps.hpp"
#include "formats/table.hpp"
#include "io/interrupts.hpp"
#include "weights/extract.hpp"

namespace sinew {

FileSet encode_character(const Character& character, const std::filesystem::path& path,
                         Report& report, const WriteOptions& options) {
    try {
        const Format& format = format_to_write(path);
        validate(character);
        if (!format.takes_weight_sets) require_more_than_weights(character);
        Output output{path, options, report, {}, space_for(format, options.space)};
        if (format.space == SpaceRule::fixed || output.space == EngineSpace()) {
            format.write(character, output);
        } else {
            Character moved = character;
            enter_space(moved, output.space);
            format.write(moved, output);
        }
        return std::move(output.set);
    } catch (const Error& error) {
        throw error.in_file(path);
    }
}

std::vector<std::filesystem::path> commit(const FileSet& files, const Origin& origin,
                                          const WriteOptions& options) {
    // The files that go with an input, such as its buffers, are replaced along with it.
    const bool replaces_source = options.in_place && !origin.files.empty() &&
                                 std::ranges::any_of(files.files, [&](const OutputFile& file) {
                                     return is_same_file(file.path, origin.files[0]);
                                 });
    write_files(files, replaces_source ? std::span<const std::filesystem::path>() : origin.files);
    std::vector<std::filesystem::path> written;
    written.reserve(files.files.size());
    for (const OutputFile& file : files.files) written.push_back(file.path);
    return written;
}

std::vector<std::filesystem::path> write_character(const Character& character,
                                                   const std::filesystem::path& path,
                                                   Report& report, const WriteOptions& options) {
    return commit(encode_character(character, path, report, options), character.origin, options);
}

void guard_files_against_interrupts() {
    install_interrupt_handlers();
}

}  // namespace sinew
