#include <bit>
#include <cstdlib>
#include <vector>

#include "image/codecs.hpp"
#include "io/bytes.hpp"

namespace sinew {
namespace {

constexpr std::size_t file_header_bytes = 14;

/// Versions of the second header are told apart by their size.
constexpr std::uint32_t os2_header_bytes = 12;
constexpr std::uint32_t windows_header_bytes = 40;
constexpr std::uint32_t alpha_header_bytes = 56;
constexpr std::uint32_t newest_header_bytes = 124;

enum class Compression : std::uint32_t {
    none = 0,
    runs_8 = 1,
    runs_4 = 2,
    masks = 3,
    masks_with_alpha = 6
};

struct BmpHeader {
    std::uint32_t pixels_offset = 0;
    std::uint32_t size = 0;
    std::int64_t width = 0;
    std::int64_t height = 0;  ///< Negative if the top row is first.
    unsigned pixel_bits = 0;
    bool run_length = false;
    std::uint32_t colours = 0;  ///< In the palette; 0 for all that `pixel_bits` can name.
    std::array<std::uint32_t, 4> masks{};  ///< Where red, green, blue and alpha are in a pixel.
};

std::array<std::uint32_t, 4> read_masks(ByteReader& reader, const BmpHeader& header,
                                        Compression compression) {
    if (compression == Compression::none || header.run_length) {
        if (header.pixel_bits == 16) return {0x7C00, 0x03E0, 0x001F, 0};
        return {0xFF0000, 0xFF00, 0xFF, header.pixel_bits == 32 ? 0xFF000000 : 0};
    }
    if (compression != Compression::masks && compression != Compression::masks_with_alpha) {
        throw unsupported_image("BMP", "its compression is not run-length");
    }
    const bool has_alpha =
        compression == Compression::masks_with_alpha || header.size >= alpha_header_bytes;
    std::array<std::uint32_t, 4> masks{};
    for (std::size_t i = 0; i < (has_alpha ? 4U : 3U); ++i) {
        masks[i] = reader.read<std::uint32_t>("the BMP colour masks");
    }
    return masks;
}

BmpHeader read_bmp_header(ByteView bytes) {
    constexpr std::string_view what = "the BMP header";
    ByteReader reader(bytes);
    BmpHeader header;
    reader.take(10, 1, what);
    header.pixels_offset = reader.read<std::uint32_t>(what);
    header.size = reader.read<std::uint32_t>(what);
    const bool os2 = header.size == os2_header_bytes;
    header.width = os2 ? reader.read<std::uint16_t>(what) : reader.read<std::int32_t>(what);
    header.height = os2 ? reader.read<std::uint16_t>(what) : reader.read<std::int32_t>(what);
    reader.take(2, 1, what);  // Planes.
    header.pixel_bits = reader.read<std::uint16_t>(what);
    Compression compression = Compression::none;
    if (!os2) {
        compression = Compression{reader.read<std::uint32_t>(what)};
        reader.take(12, 1, what);  // Byte count and resolution.
        header.colours = reader.read<std::uint32_t>(what);
        reader.take(4, 1, what);  // Important colours.
    }
    header.run_length = (compression == Compression::runs_8 && header.pixel_bits == 8) ||
                        (compression == Compression::runs_4 && header.pixel_bits == 4);
    header.masks = read_masks(reader, header, compression);

    if (header.width < 0) throw damaged_image("BMP", "its width is negative");
    if (header.pixel_bits != 24 &&
        (!std::has_single_bit(header.pixel_bits) || header.pixel_bits > 32)) {
        throw damaged_image("BMP", "its pixels are not of 1, 2, 4, 8, 16, 24 or 32 bits");
    }
    return header;
}

/// Empty if pixels hold their own colours.
std::vector<Pixel> read_palette(ByteView bytes, const BmpHeader& header) {
    if (header.pixel_bits > 8) return {};
    const std::uint32_t most = 1U << header.pixel_bits;
    const std::uint32_t count = header.colours == 0 ? most : std::min(header.colours, most);
    const std::size_t entry_bytes = header.size == os2_header_bytes ? 3 : 4;
    ByteReader reader(bytes);
    reader.take(file_header_bytes + header.size, 1, "the BMP header");
    std::vector<Pixel> palette(count);
    for (Pixel& colour : palette) {
        const ByteView entry = reader.take(1, entry_bytes, "the BMP palette");
        colour = {entry[2], entry[1], entry[0], 255};
    }
    return palette;
}

/// Pixels smaller than a byte fill it from its top bit; larger ones are little-endian.
std::uint32_t stored_value(ByteView row, std::size_t x, unsigned bits) {
    const std::uint8_t* at = &row[x * bits / 8];
    if (bits < 8) return (at[0] >> (8 - bits - x * bits % 8)) & ((1U << bits) - 1);
    std::uint32_t value = 0;
    for (unsigned i = 0; i < bits / 8; ++i) value |= std::uint32_t{at[i]} << (8 * i);
    return value;
}

Pixel colour_of(std::uint32_t value, const BmpHeader& header, const std::vector<Pixel>& palette) {
    if (!palette.empty()) {
        if (value >= palette.size()) throw damaged_image("BMP", "a pixel is not in its palette");
        return palette[value];
    }
    return masked_pixel(value, header.masks);
}

template <class Put>
void read_rows(ByteReader& reader, const ImageSize& size, unsigned bits, const Put& put) {
    for (std::size_t row = 0; row < size.height; ++row) {
        const ByteView stored =
            reader.take((size.width * bits + 31) / 32, 4, "a row of BMP pixels");
        for (std::size_t x = 0; x < size.width; ++x) put(x, row, stored_value(stored, x, bits));
    }
}

/// Pairs of bytes: a count and the pixels to repeat, or zero and a command.
template <class Put>
void read_runs(ByteReader& reader, const ImageSize& size, unsigned bits, const Put& put) {
    enum Command { end_row, end_image, skip };  // Any higher counts pixels that are spelt out.
    constexpr std::string_view what = "a run of BMP pixels";
    for (std::size_t x = 0, row = 0; row < size.height;) {
        const ByteView pair = reader.take(2, 1, what);
        if (pair[0] != 0) {
            for (std::size_t i = 0; i < pair[0]; ++i) {
                put(x++, row, stored_value(pair.last(1), i % (8 / bits), bits));
            }
        } else if (pair[1] == end_row) {
            x = 0;
            ++row;
        } else if (pair[1] == end_image) {
            return;
        } else if (pair[1] == skip) {
            x += reader.read<std::uint8_t>(what);
            row += reader.read<std::uint8_t>(what);
        } else {
            const ByteView stored = reader.take((pair[1] * bits + 15) / 16, 2, what);
            for (std::size_t i = 0; i < pair[1]; ++i) put(x++, row, stored_value(stored, i, bits));
        }
    }
}

}  // namespace

bool looks_like_bmp(ByteView bytes) {
    if (bytes.size() < file_header_bytes + 4 || !as_text(bytes).starts_with("BM")) return false;
    const auto size = load<std::uint32_t>(&bytes[file_header_bytes]);
    return size == os2_header_bytes ||
           (size >= windows_header_bytes && size <= newest_header_bytes);
}

Bitmap decode_bmp(ByteView bytes, const Limits& limits) {
    const BmpHeader header = read_bmp_header(bytes);
    const std::vector<Pixel> palette = read_palette(bytes, header);
    ByteReader reader(bytes);
    reader.take(header.pixels_offset, 1, "what precedes the BMP pixels");
    const std::uint64_t left = reader.remaining();
    const ImageSize size{static_cast<std::size_t>(header.width),
                         static_cast<std::size_t>(std::abs(header.height)),
                         header.run_length ? left / 2 * 255 : left * 8 / header.pixel_bits};
    Bitmap bitmap = allocate_bitmap("BMP", size, limits);

    const auto put = [&](std::size_t x, std::size_t row, std::uint32_t value) {
        if (x >= bitmap.width) return;  // Runs may cover a row's padding.
        const std::size_t y = header.height < 0 ? row : bitmap.height - 1 - row;
        set_pixel(bitmap, x, y, colour_of(value, header, palette));
    };
    if (header.run_length) {
        read_runs(reader, size, header.pixel_bits, put);
    } else {
        read_rows(reader, size, header.pixel_bits, put);
    }
    ignore_blank_alpha(bitmap);
    return bitmap;
}

}  // namespace sinew
