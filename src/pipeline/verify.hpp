#pragma once

#include "io/files.hpp"
#include "sinew/pipeline/jobs.hpp"

namespace sinew {

/// Reads back `files`, of which `output` is the main one, and compares them with `source`.
/// `report` tells what the writer lost. Nothing if they hold no surface or joint to compare, or,
/// with a warning, if they cannot be read back.
std::optional<Verification> verify(const Character& source, const FileSet& files,
                                   const std::filesystem::path& output,
                                   const ConvertOptions& options, Report& report);

}  // namespace sinew
