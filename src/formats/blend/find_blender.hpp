#pragma once

#include <filesystem>

namespace sinew::blend {

/// The first of: `chosen`, `SINEW_BLENDER`, the path, and the usual install folders. A choice that
/// names no program is an error, not a reason to look further. Throws `Error`.
std::filesystem::path find_blender(const std::filesystem::path& chosen);

}  // namespace sinew::blend
