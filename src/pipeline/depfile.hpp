#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace sinew {

/// One rule as Make, Ninja and CMake read it. Throws `Error` at a path that they cannot all spell.
std::string depfile_text(const std::filesystem::path& target,
                         std::span<const std::filesystem::path> sources);

}  // namespace sinew
