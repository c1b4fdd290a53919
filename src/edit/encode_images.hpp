#pragma once

#include <optional>
#include <vector>

#include "image/image.hpp"
#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

namespace sinew {

struct ImageEncoding {
    std::optional<unsigned> max_size;
    /// PNG, JPEG or WebP. With none, an image that is resized stays one of those or becomes a PNG.
    std::optional<ImageFormat> format;
    bool allows_webp = true;
    Limits limits;
};

/// Resizes and encodes each image as its roles need. One that already fits keeps its bytes, and so
/// does one that cannot be decoded, with a warning. One whose roles need different results is
/// copied. One with no role is taken for data.
void encode_images(Character& character, const ImageEncoding& encoding, Report& report);

}  // namespace sinew
