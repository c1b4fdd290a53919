#include "io/image.hpp"

#include <fmt/core.h>

#include "io/bytes.hpp"
#include "io/image_codecs.hpp"
#include "model/messages.hpp"

namespace sinew {

ImageFormat image_format(ByteView bytes) {
    using namespace std::string_view_literals;
    const std::string_view text = as_text(bytes);
    if (text.starts_with("\x89PNG\r\n\x1A\n")) return ImageFormat::png;
    if (text.starts_with("\xFF\xD8\xFF")) return ImageFormat::jpeg;
    // Either byte order, with 32-bit or 64-bit offsets.
    for (const std::string_view signature : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
        if (text.starts_with(signature)) return ImageFormat::tiff;
    }
    if (looks_like_bmp(bytes)) return ImageFormat::bmp;
    if (looks_like_tga(bytes)) return ImageFormat::tga;
    return ImageFormat::unknown;
}

const char* image_extension(ImageFormat format) {
    switch (format) {
        case ImageFormat::png:
            return ".png";
        case ImageFormat::jpeg:
            return ".jpg";
        case ImageFormat::tiff:
            return ".tif";
        case ImageFormat::bmp:
            return ".bmp";
        case ImageFormat::tga:
            return ".tga";
        case ImageFormat::unknown:
            break;
    }
    return "";
}

Bitmap decode_image(ByteView bytes, const Limits& limits) {
    switch (image_format(bytes)) {
        case ImageFormat::png:
            return decode_png(bytes, limits);
        case ImageFormat::jpeg:
            return decode_jpeg(bytes, limits);
        case ImageFormat::tiff:
            return decode_tiff(bytes, limits);
        case ImageFormat::bmp:
            return decode_bmp(bytes, limits);
        case ImageFormat::tga:
            return decode_tga(bytes, limits);
        case ImageFormat::unknown:
            break;
    }
    throw Error(ErrorCode::unknown_format, "the image is not a PNG, JPEG, TIFF, BMP or TGA",
                "Save it as a PNG.");
}

Bitmap allocate_bitmap(std::string_view format, const ImageSize& size, const Limits& limits) {
    if (size.width == 0 || size.height == 0) throw damaged_image(format, "it has no pixels");
    if (size.width > limits.image_pixels / size.height) {
        throw Error(ErrorCode::too_large,
                    fmt::format("the {} image has {} x {} pixels, past the limit of {}", format,
                                size.width, size.height, limits.image_pixels),
                    "Scale it down, or raise Limits::image_pixels.");
    }
    if (size.width > size.room / size.height) {
        throw damaged_image(
            format, fmt::format("it is too short to hold {} x {} pixels", size.width, size.height));
    }
    return {size.width, size.height, Bytes(4 * size.width * size.height)};
}

Error damaged_image(std::string_view format, std::string_view cause) {
    return damaged(fmt::format("the {} image cannot be decoded: {}", format, cause));
}

Error unsupported_image(std::string_view format, std::string_view feature) {
    return {ErrorCode::unsupported,
            fmt::format("the {} image is of a kind that Sinew does not read: {}", format, feature),
            "Save it as a PNG."};
}

void ignore_blank_alpha(Bitmap& bitmap) {
    for (std::size_t i = 3; i < bitmap.rgba.size(); i += 4) {
        if (bitmap.rgba[i] != 0) return;
    }
    for (std::size_t i = 3; i < bitmap.rgba.size(); i += 4) bitmap.rgba[i] = 255;
}

}  // namespace sinew
