#pragma once

#include <array>
#include <csetjmp>
#include <cstdint>
#include <optional>
#include <string_view>

#include "image/image.hpp"
#include "sinew/model/error.hpp"
#include "sinew/model/limits.hpp"

namespace sinew {

bool looks_like_bmp(ByteView bytes);
bool looks_like_tga(ByteView bytes);
bool looks_like_iff(ByteView bytes);

Bitmap decode_png(ByteView bytes, const Limits& limits);
Bitmap decode_jpeg(ByteView bytes, const Limits& limits);
Bitmap decode_tiff(ByteView bytes, const Limits& limits);
Bitmap decode_bmp(ByteView bytes, const Limits& limits);
Bitmap decode_tga(ByteView bytes, const Limits& limits);
Bitmap decode_iff(ByteView bytes, const Limits& limits);
Bitmap decode_dds(ByteView bytes, const Limits& limits);
Bitmap decode_webp(ByteView bytes, const Limits& limits);

/// Nothing unless the image has 16 bits a sample, in a plain layout.
std::optional<GreyImage> decode_deep_png(ByteView bytes, const Limits& limits);
std::optional<GreyImage> decode_deep_tiff(ByteView bytes, const Limits& limits);

/// Adds a row of grey, grey and alpha, RGB or RGBA: 1 to 4 `channels`.
void append_grey_row(GreyImage& image, std::span<const std::uint16_t> samples,
                     std::size_t channels);
/// A row's grey, by turns with its alpha if there is any.
std::vector<std::uint16_t> grey_row(const GreyImage& image, std::size_t y);

/// What an image's header claims, and the most pixels that the file's bytes could encode.
struct ImageSize {
    std::size_t width;
    std::size_t height;
    std::uint64_t room;
};

/// Throws unless `size` is believable and allowed.
void check_image_size(std::string_view format, const ImageSize& size, const Limits& limits);

/// Transparent black pixels, once the size is checked.
Bitmap allocate_bitmap(std::string_view format, const ImageSize& size, const Limits& limits);

Error damaged_image(std::string_view format, std::string_view cause);
Error unsupported_image(std::string_view format, std::string_view feature);
Error unencodable_image(std::string_view format, std::string_view cause);

using Pixel = std::array<std::uint8_t, 4>;

inline void set_pixel(Bitmap& bitmap, std::size_t x, std::size_t y, const Pixel& pixel) {
    std::uint8_t* out = &bitmap.rgba[4 * (y * bitmap.width + x)];
    for (const std::uint8_t channel : pixel) *out++ = channel;
}

/// Stretches 0..`most` over 0..255.
inline std::uint8_t to_byte(std::uint64_t value, std::uint64_t most) {
    return static_cast<std::uint8_t>((value * 255 + most / 2) / most);
}

/// `masks` say where red, green, blue and alpha are in `value`. With no alpha it is opaque.
inline Pixel masked_pixel(std::uint32_t value, const std::array<std::uint32_t, 4>& masks) {
    Pixel pixel{0, 0, 0, 255};
    for (std::size_t i = 0; i < 4; ++i) {
        if (masks[i] != 0) pixel[i] = to_byte(value & masks[i], masks[i]);
    }
    return pixel;
}

/// Many programs fill the spare byte of a 32-bit BMP or TGA with zero, not meaning "invisible".
void ignore_blank_alpha(Bitmap& bitmap);

/// libpng and libjpeg report an error by calling a function that must not return. An exception
/// cannot portably pass through C, so that function jumps back to here.
class ErrorTrap {
public:
    /// False if `calls` failed. The jump runs no destructors, so `calls` must own nothing.
    template <class Calls>
    [[nodiscard]] bool attempt(const Calls& calls) {
        if (setjmp(landing_) != 0) return false;
        calls();
        return true;
    }

    [[noreturn]] void fail(std::string_view message) {
        length_ = message.copy(message_.data(), message_.size());
        std::longjmp(landing_, 1);
    }

    [[nodiscard]] std::string_view message() const { return {message_.data(), length_}; }

private:
    std::jmp_buf landing_{};
    std::array<char, 200> message_{};
    std::size_t length_ = 0;
};

}  // namespace sinew
