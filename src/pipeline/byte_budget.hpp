#pragma once

#include "sinew/check/check.hpp"

namespace sinew {

/// The finding if the files that the character was read from have more than `limit` bytes.
std::optional<Finding> check_byte_budget(const Character& character, std::uint64_t limit,
                                         const Report& report);

}  // namespace sinew
