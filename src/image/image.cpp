#include "image/image.hpp"

#include <fmt/format.h>

#include "base/messages.hpp"
#include "image/codecs.hpp"
#include "io/bytes.hpp"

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
    if (text.starts_with("DDS |\0\0\0"sv)) return ImageFormat::dds;
    if (text.starts_with("RIFF") && text.substr(0, 12).find("WEBP", 8) == 8)
        return ImageFormat::webp;
    if (looks_like_iff(bytes)) return ImageFormat::iff;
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
        case ImageFormat::iff:
            return ".iff";
        case ImageFormat::dds:
            return ".dds";
        case ImageFormat::webp:
            return ".webp";
        case ImageFormat::unknown:
            break;
    }
    return "";
}

bool has_alpha(const Bitmap& bitmap) {
    for (std::size_t at = 3; at < bitmap.rgba.size(); at += 4) {
        if (bitmap.rgba[at] != 255) return true;
    }
    return false;
}

bool may_have_alpha(ByteView bytes) {
    const ImageFormat format = image_format(bytes);
    // A WebP that is one lossy chunk has no place for alpha.
    if (format == ImageFormat::webp) return !as_text(bytes).substr(12).starts_with("VP8 ");
    if (format != ImageFormat::png)
        return format != ImageFormat::jpeg && format != ImageFormat::unknown;
    // A PNG has a channel of alpha, or a chunk of transparent colours before its pixels.
    constexpr std::size_t color_type = 25;
    if (bytes.size() > color_type && (bytes[color_type] & 4U) != 0) return true;
    for (std::uint64_t at = 8; at + 8 <= bytes.size();
         at += std::uint64_t{12} + load<std::uint32_t>(&bytes[at], std::endian::big)) {
        if (as_text(bytes.subspan(at + 4, 4)) == "tRNS") return true;
    }
    return false;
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
        case ImageFormat::iff:
            return decode_iff(bytes, limits);
        case ImageFormat::dds:
            return decode_dds(bytes, limits);
        case ImageFormat::webp:
            return decode_webp(bytes, limits);
        case ImageFormat::unknown:
            break;
    }
    throw Error(ErrorCode::unknown_format,
                "the image is not a PNG, JPEG, WebP, TIFF, BMP, TGA, DDS or Maya IFF",
                "Save it as a PNG.");
}

GreyImage decode_grey(ByteView bytes, const Limits& limits) {
    const ImageFormat format = image_format(bytes);
    std::optional<GreyImage> deep;
    if (format == ImageFormat::png) deep = decode_deep_png(bytes, limits);
    if (format == ImageFormat::tiff) deep = decode_deep_tiff(bytes, limits);
    if (deep) return std::move(*deep);

    const Bitmap bitmap = decode_image(bytes, limits);
    GreyImage image{bitmap.width, bitmap.height, {}, {}};
    std::vector<std::uint16_t> row(4 * bitmap.width);
    for (std::size_t y = 0; y < bitmap.height; ++y) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = static_cast<std::uint16_t>(257 * bitmap.rgba[y * row.size() + i]);
        }
        append_grey_row(image, row, 4);
    }
    return image;
}

void append_grey_row(GreyImage& image, std::span<const std::uint16_t> samples,
                     std::size_t channels) {
    const bool has_alpha = channels % 2 == 0;
    const std::size_t start = image.grey.size();
    image.grey.reserve(image.width * image.height);
    image.grey.resize(start + image.width);
    if (has_alpha) image.alpha.resize(start + image.width);
    for (std::size_t x = 0; x < image.width; ++x) {
        const std::uint16_t* pixel = &samples[x * channels];
        image.grey[start + x] =
            channels < 3 ? pixel[0]
                         : static_cast<std::uint16_t>(
                               (30 * pixel[0] + 59 * pixel[1] + 11 * pixel[2] + 50) / 100);
        if (has_alpha) image.alpha[start + x] = pixel[channels - 1];
    }
}

std::vector<std::uint16_t> grey_row(const GreyImage& image, std::size_t y) {
    const auto grey = std::span(image.grey).subspan(y * image.width, image.width);
    if (image.alpha.empty()) return {grey.begin(), grey.end()};
    std::vector<std::uint16_t> row(2 * image.width);
    for (std::size_t x = 0; x < image.width; ++x) {
        row[2 * x] = grey[x];
        row[2 * x + 1] = image.alpha[y * image.width + x];
    }
    return row;
}

void check_image_size(std::string_view format, const ImageSize& size, const Limits& limits) {
    if (size.width == 0 || size.height == 0) throw damaged_image(format, "it has no pixels");
    if (size.width > limits.image_pixels / size.height) {
        throw Error(ErrorCode::too_large,
                    fmt::format("the {} image has {} x {} pixels, past the limit of {}", format,
                                size.width, size.height, limits.image_pixels),
                    "Scale it down. For weight maps, --limit image-pixels=N raises the limit.");
    }
    if (size.width > size.room / size.height) {
        throw damaged_image(
            format, fmt::format("it is too short to hold {} x {} pixels", size.width, size.height));
    }
    // With a raised limit, the pixels' bytes could pass what 32 bits count.
    if (size.width > PTRDIFF_MAX / 4 / size.height) throw std::bad_alloc();
}

Bitmap allocate_bitmap(std::string_view format, const ImageSize& size, const Limits& limits) {
    check_image_size(format, size, limits);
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

Error unencodable_image(std::string_view format, std::string_view cause) {
    return {ErrorCode::cannot_write,
            fmt::format("the {} image cannot be encoded: {}", format, cause),
            "Choose a smaller size."};
}

void ignore_blank_alpha(Bitmap& bitmap) {
    for (std::size_t i = 3; i < bitmap.rgba.size(); i += 4) {
        if (bitmap.rgba[i] != 0) return;
    }
    for (std::size_t i = 3; i < bitmap.rgba.size(); i += 4) bitmap.rgba[i] = 255;
}

}  // namespace sinew
