#pragma once

#include <cstdint>

#include "model/bitmap.hpp"
#include "sinew/model/limits.hpp"

namespace sinew {

enum class ImageFormat { unknown, png, jpeg, tiff, bmp, tga, iff, dds, webp };

/// By content. TGA has no signature, so it is a header that makes sense.
ImageFormat image_format(ByteView bytes);

/// Such as `.png`; empty for an unknown format.
const char* image_extension(ImageFormat format);

/// False if the header alone shows that the image is opaque, or if it is of an unknown format.
bool may_have_alpha(ByteView bytes);

/// Whether any pixel is less than opaque.
bool has_alpha(const Bitmap& bitmap);

/// Throws `Error` if the image is of an unknown format, damaged, or past `limits`.
Bitmap decode_image(ByteView bytes, const Limits& limits = {});

Bytes encode_png(const Bitmap& bitmap);

/// Colour may lose the detail of hue that the eye misses. In data, each channel counts alike.
enum class ImageContent { color, data };

/// Without the alpha.
Bytes encode_jpeg(const Bitmap& bitmap, ImageContent content);
/// Data and alpha are lossless.
Bytes encode_webp(const Bitmap& bitmap, ImageContent content);

/// Averages over each new pixel's area, so that the longer side is at most `max_size`. Colour is
/// averaged in linear light, and weighted by its alpha.
Bitmap downscale(const Bitmap& bitmap, std::size_t max_size, ImageContent content);

/// An image as numbers, 16 bits each, with the top row first. A byte widens to 257 times itself.
struct GreyImage {
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<std::uint16_t> grey;
    std::vector<std::uint16_t> alpha;  ///< One for each pixel, or none.
};

/// As `decode_image`, but colours become their luminance, and a PNG or TIFF keeps all 16 bits.
GreyImage decode_grey(ByteView bytes, const Limits& limits = {});

Bytes encode_grey_png(const GreyImage& image);
Bytes encode_grey_tiff(const GreyImage& image);
/// At 8 bits and the highest quality, without the alpha.
Bytes encode_grey_jpeg(const GreyImage& image);

}  // namespace sinew
