#pragma once

#include "formats/steps.hpp"
#include "sinew/pipeline/jobs.hpp"

/// From an edited character to the files of one output, in memory.
namespace sinew {

/// One file to write, with the options for it. Its `clips` are chosen from the edited character's.
struct Target {
    std::filesystem::path path;
    ConvertOptions options;
};

/// Throws `Error` if both have a file of one name and other bytes.
void append_files(FileSet& all, FileSet more);

/// Encodes and measures one output. Its verdict joins that of `conversion`.
FileSet encode_target(Character character, const Target& target, Destination destination,
                      std::span<const Report::Entry> earlier, Report& report,
                      Conversion& conversion);

}  // namespace sinew
