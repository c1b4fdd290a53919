#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sinew/check/check.hpp"

namespace sinew {

/// The most that a character may cost. Hidden meshes count, and each instance of a mesh.
struct AssetBudget {
    std::optional<std::uint64_t> triangles;
    std::optional<std::uint64_t> joints;      ///< In the palette of any one mesh.
    std::optional<std::uint64_t> influences;  ///< On any one point.
    std::optional<std::uint64_t> draws;       ///< One for each material of each mesh.
    std::optional<std::uint64_t> bytes;       ///< Of all `Origin::files`, as they are on the disk.
};

/// An error for each limit that is passed, with a rule such as `budget-draws` and a
/// `Finding::budget`. `report` can cancel. Throws `Error` with `ErrorCode::usage` at a limit of 0,
/// or at one on the bytes of a character that was not read from the disk.
[[nodiscard]] std::vector<Finding> check_budget(const Character& character,
                                                const AssetBudget& budget,
                                                const Report& report = {});

}  // namespace sinew
