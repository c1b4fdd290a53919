#pragma once

#include <cstdint>

#include "model/bitmap.hpp"
#include "sinew/model/limits.hpp"

namespace sinew {

enum class ImageFormat { unknown, png, jpeg, tiff, bmp, tga };

/// By content. TGA has no signature, so it is a header that makes sense.
ImageFormat image_format(ByteView bytes);

/// Such as `.png`; empty for an unknown format.
const char* image_extension(ImageFormat format);

/// Throws `Error` if the image is of an unknown format, damaged, or past `limits`.
Bitmap decode_image(ByteView bytes, const Limits& limits = {});

Bytes encode_png(const Bitmap& bitmap);

}  // namespace sinew
