#pragma once

#include <string>
#include <string_view>

namespace sinew {

std::string percent_encode(std::string_view file_name);

/// A `%` that two hexadecimal digits do not follow stands for itself.
std::string percent_decode(std::string_view uri);

}  // namespace sinew
