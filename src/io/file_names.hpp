#pragma once

#include <string>
#include <string_view>

namespace sinew {

/// The same for names that some system takes for one: in any letter case, and with accents and
/// Hangul composed as on Windows or taken apart as on macOS.
std::string folded_name(std::string_view name);

}  // namespace sinew
