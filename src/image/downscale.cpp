#include <algorithm>
#include <new>

#include "image/image.hpp"

#define STB_IMAGE_RESIZE_STATIC
#define STB_IMAGE_RESIZE_IMPLEMENTATION
// Debian 12 has only the first version of this header, and vcpkg only the second.
#if __has_include(<stb_image_resize2.h>)
#include <stb_image_resize2.h>
#else
// It asserts on its own rounding, at some ratios of sizes.
#define STBIR_ASSERT(condition) static_cast<void>(0)
#include <stb_image_resize.h>
#endif

namespace sinew {

// A box filter does not ring, and reaches no further across the border of a UV shell than it must.
Bitmap downscale(const Bitmap& bitmap, std::size_t max_size, ImageContent content) {
    const std::uint64_t longer = std::max(bitmap.width, bitmap.height);
    if (longer <= max_size) return bitmap;
    const auto scaled = [&](std::uint64_t side) {
        return static_cast<std::size_t>(
            std::max<std::uint64_t>((side * max_size + longer / 2) / longer, 1));
    };
    Bitmap result{scaled(bitmap.width), scaled(bitmap.height), {}};
    result.rgba.resize(4 * result.width * result.height);

    const auto resize = [&](const auto& function, auto... settings) {
        return function(bitmap.rgba.data(), static_cast<int>(bitmap.width),
                        static_cast<int>(bitmap.height), 0, result.rgba.data(),
                        static_cast<int>(result.width), static_cast<int>(result.height), 0,
                        settings...);
    };
    const bool is_color = content == ImageContent::color;
#if __has_include(<stb_image_resize2.h>)
    const bool is_done = resize(stbir_resize, is_color ? STBIR_RGBA : STBIR_4CHANNEL,
                                is_color ? STBIR_TYPE_UINT8_SRGB : STBIR_TYPE_UINT8,
                                STBIR_EDGE_CLAMP, STBIR_FILTER_BOX) != nullptr;
#else
    const bool is_done =
        resize(stbir_resize_uint8_generic, 4, is_color ? 3 : STBIR_ALPHA_CHANNEL_NONE, 0,
               STBIR_EDGE_CLAMP, STBIR_FILTER_BOX,
               is_color ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, nullptr) != 0;
#endif
    if (!is_done) throw std::bad_alloc();
    return result;
}

}  // namespace sinew
