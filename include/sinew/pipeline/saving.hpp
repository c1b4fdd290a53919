#pragma once

#include "sinew/pipeline/jobs.hpp"

/// A conversion in two halves, for a program that edits the character between them.
namespace sinew {

/// As `load`, from memory, as `read_bytes` works.
[[nodiscard]] Character load_bytes(std::span<const MemoryFile> inputs, Report& report,
                                   const ReadOptions& options = {});

/// What `convert` does once it has loaded its inputs, so the options for combining those are
/// ignored. Every loss in `report` counts against the verdict: pass the one that loading filled.
Conversion save(Character character, const std::filesystem::path& output, Report& report,
                const ConvertOptions& options = {});

/// The same to memory, as `convert_bytes` works.
[[nodiscard]] Conversion save_bytes(Character character, const std::string& output, Report& report,
                                    const ConvertOptions& options = {});

}  // namespace sinew
