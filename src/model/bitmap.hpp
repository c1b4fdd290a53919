#pragma once

#include <cstddef>

#include "sinew/model/basics.hpp"

namespace sinew {

/// Decoded pixels: red, green, blue and straight alpha, a byte each, with the top row first.
struct Bitmap {
    std::size_t width = 0;
    std::size_t height = 0;
    Bytes rgba;
};

}  // namespace sinew
