#pragma once

#include "io/files.hpp"
#include "sinew/formats/files.hpp"

/// Reading and writing in their separate steps, for the pipeline.
namespace sinew {

/// A file on the disk or, with `bytes`, in memory.
struct InputFile {
    std::filesystem::path path;
    const Bytes* bytes = nullptr;
};

/// As `read_character`. A format that spreads a character over several files also takes from
/// `others` those that are its own, and they are removed from the list. Given a `subject`, weight
/// maps are sampled for its points, one image at a time, and a motion is baked on its rig.
Character read_with_companions(const InputFile& file, std::vector<InputFile>& others,
                               Report& report, const ReadOptions& options,
                               const Character* subject = nullptr);

/// An encoded character is for one of these. On the disk, a writer heeds what is there already.
enum class Destination { disk, memory };

/// The two halves of `write_character`: making the files in memory, and putting them on the disk.
FileSet encode_character(const Character& character, const std::filesystem::path& path,
                         Report& report, const WriteOptions& options, Destination destination);
std::vector<std::filesystem::path> commit(const FileSet& files, const Origin& origin,
                                          const WriteOptions& options);

/// With `main` first.
std::vector<MemoryFile> to_memory_files(FileSet files, const std::filesystem::path& main);

/// Without what corrects a file's space.
inline ReadOptions uncorrected(ReadOptions options) {
    options.input_up.reset();
    options.input_scale.reset();
    return options;
}

struct Format;

/// By how the file starts. Null if that is of no format.
const Format* format_of(const InputFile& file);

/// Whether the file starts as one of a format that states no axes or unit.
bool is_silent_about_space(const InputFile& file);

}  // namespace sinew
