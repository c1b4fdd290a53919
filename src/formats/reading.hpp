#pragma once

#include "sinew/formats/files.hpp"

namespace sinew {

/// As `read_character`. A format that spreads a character over several files also takes from
/// `others` those that are its own, and they are removed from the list.
Character read_with_companions(const std::filesystem::path& path,
                               std::vector<std::filesystem::path>& others, Report& report,
                               const ReadOptions& options);

}  // namespace sinew
