#pragma once

#include "io/files.hpp"
#include "sinew/pipeline/jobs.hpp"

namespace sinew {

/// What a conversion has lost so far, one reason for each kind in each file. `earlier` is what the
/// report held before it began.
std::vector<std::string> losses_in(const Report& report, std::span<const Report::Entry> earlier,
                                   const ConvertOptions& options);

/// Reads back `files`, of which `output` is the main one, and compares them with `source`. It sets
/// `conversion.verification` if they can be measured, and adds to `conversion.reasons`. `report`
/// tells what the writer lost. The levels of detail are compared with those of `with_levels`, if it
/// is given.
void verify(const Character& source, const FileSet& files, const std::filesystem::path& output,
            const ConvertOptions& options, Report& report, Conversion& conversion,
            const Character* with_levels = nullptr);

}  // namespace sinew
