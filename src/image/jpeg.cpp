#include <algorithm>
#include <cstdio>  // jpeglib.h uses FILE without declaring it.
#include <cstdlib>

#include <jpeglib.h>
// This numbers its messages by the settings in jpeglib.h, so it comes second.
#include <jerror.h>

#include "image/codecs.hpp"

namespace sinew {
namespace {

/// Huffman coding spends at least a bit on each block of 8 x 8 pixels.
constexpr std::uint64_t most_pixels_a_byte = 8ULL * 64;

/// A progressive scan can take a few bytes and yet visit every pixel. Real files have about ten.
constexpr int most_scans = 100;

ErrorTrap& trap_of(j_common_ptr jpeg) {
    return *static_cast<ErrorTrap*>(jpeg->client_data);
}

void on_error(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    trap_of(jpeg).fail(message.data());
}

/// Where data is missing, libjpeg only warns, and makes up grey pixels.
void on_message(j_common_ptr jpeg, int /*level*/) {
    const int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC) {
        on_error(jpeg);
    }
}

void on_progress(j_common_ptr jpeg) {
    if (reinterpret_cast<j_decompress_ptr>(jpeg)->input_scan_number > most_scans) {
        trap_of(jpeg).fail("it has too many scans");
    }
}

/// libjpeg's state for one image.
struct Decoder {
    Decoder() {
        jpeg.err = jpeg_std_error(&errors);
        jpeg.client_data = &trap;
        errors.error_exit = on_error;
        errors.emit_message = on_message;
        progress.progress_monitor = on_progress;
    }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    ~Decoder() { jpeg_destroy_decompress(&jpeg); }

    ErrorTrap trap;
    jpeg_error_mgr errors{};
    jpeg_progress_mgr progress{};
    jpeg_decompress_struct jpeg{};
};

/// The same for writing, into a buffer that grows.
struct Encoder {
    Encoder() {
        jpeg.err = jpeg_std_error(&errors);
        jpeg.client_data = &trap;
        errors.error_exit = on_error;
    }
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    ~Encoder() {
        // Only this brings `buffer` up to date, if an error cut the work short.
        if (jpeg.dest != nullptr) jpeg.dest->term_destination(&jpeg);
        jpeg_destroy_compress(&jpeg);
        std::free(buffer);
    }

    ErrorTrap trap;
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{};
    unsigned char* buffer = nullptr;
    unsigned long size = 0;
};

/// JPEG stores inks as Photoshop does, with 255 for none.
void inks_to_light(Bitmap& bitmap) {
    for (std::size_t i = 0; i < bitmap.rgba.size(); i += 4) {
        std::uint8_t* pixel = &bitmap.rgba[i];
        for (int c = 0; c < 3; ++c)
            pixel[c] = to_byte(std::uint64_t{pixel[c]} * pixel[3], 255ULL * 255);
        pixel[3] = 255;
    }
}

/// `samples` are grey or RGBA. `configure` changes the default settings.
template <class Configure>
Bytes compress_jpeg(std::size_t width, std::size_t height, ByteView samples, J_COLOR_SPACE space,
                    const Configure& configure) {
    Encoder encoder;
    jpeg_compress_struct& jpeg = encoder.jpeg;
    const int channels = space == JCS_GRAYSCALE ? 1 : 4;
    Bytes row(width * channels);
    const bool written = encoder.trap.attempt([&] {
        jpeg_create_compress(&jpeg);
        jpeg_mem_dest(&jpeg, &encoder.buffer, &encoder.size);
        jpeg.image_width = static_cast<JDIMENSION>(width);
        jpeg.image_height = static_cast<JDIMENSION>(height);
        jpeg.input_components = channels;
        jpeg.in_color_space = space;
        jpeg_set_defaults(&jpeg);
        configure(jpeg);
        jpeg_start_compress(&jpeg, TRUE);
        for (std::size_t y = 0; y < height; ++y) {
            std::ranges::copy(samples.subspan(y * row.size(), row.size()), row.begin());
            JSAMPROW start = row.data();
            jpeg_write_scanlines(&jpeg, &start, 1);
        }
        jpeg_finish_compress(&jpeg);
    });
    if (!written) throw unencodable_image("JPEG", encoder.trap.message());
    return {encoder.buffer, encoder.buffer + encoder.size};
}

}  // namespace

Bitmap decode_jpeg(ByteView bytes, const Limits& limits) {
    Decoder decoder;
    jpeg_decompress_struct& jpeg = decoder.jpeg;
    const bool has_header = decoder.trap.attempt([&] {
        jpeg_create_decompress(&jpeg);
        jpeg.progress = &decoder.progress;
        jpeg_mem_src(&jpeg, bytes.data(), static_cast<unsigned long>(bytes.size()));
        jpeg_read_header(&jpeg, TRUE);
    });
    if (!has_header) throw damaged_image("JPEG", decoder.trap.message());

    Bitmap bitmap = allocate_bitmap(
        "JPEG", {jpeg.image_width, jpeg.image_height, bytes.size() * most_pixels_a_byte}, limits);
    const bool has_inks = jpeg.num_components == 4;
    jpeg.out_color_space = has_inks ? JCS_CMYK : JCS_EXT_RGBA;
    const bool has_pixels = decoder.trap.attempt([&] {
        jpeg_start_decompress(&jpeg);
        for (std::size_t y = 0; y < bitmap.height; ++y) {
            JSAMPROW row = &bitmap.rgba[4 * y * bitmap.width];
            jpeg_read_scanlines(&jpeg, &row, 1);
        }
    });
    if (!has_pixels) throw damaged_image("JPEG", decoder.trap.message());
    if (has_inks) inks_to_light(bitmap);
    return bitmap;
}

Bytes encode_jpeg(const Bitmap& bitmap, ImageContent content) {
    return compress_jpeg(bitmap.width, bitmap.height, bitmap.rgba, JCS_EXT_RGBA, [&](auto& jpeg) {
        jpeg_set_quality(&jpeg, content == ImageContent::color ? 90 : 95, TRUE);
        jpeg.optimize_coding = TRUE;
        // Sampling brightness no more often than hue turns chroma subsampling off.
        if (content == ImageContent::data)
            jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
    });
}

Bytes encode_grey_jpeg(const GreyImage& image) {
    Bytes samples;
    samples.reserve(image.grey.size());
    for (const std::uint16_t grey : image.grey) samples.push_back(to_byte(grey, 0xFFFF));
    return compress_jpeg(image.width, image.height, samples, JCS_GRAYSCALE,
                         [](auto& jpeg) { jpeg_set_quality(&jpeg, 100, TRUE); });
}

}  // namespace sinew
