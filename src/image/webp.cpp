#include <memory>

#include <webp/decode.h>
#include <webp/encode.h>

#include "image/codecs.hpp"

namespace sinew {

Bitmap decode_webp(ByteView bytes, const Limits& limits) {
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(bytes.data(), bytes.size(), &features) != VP8_STATUS_OK)
        throw damaged_image("WebP", "its header is cut short or wrong");
    if (features.has_animation != 0) throw unsupported_image("WebP", "it is animated");
    Bitmap bitmap{
        static_cast<std::size_t>(features.width), static_cast<std::size_t>(features.height), {}};
    // A plain colour of any size takes a few bytes, so the file's length sets no bound.
    check_image_size("WebP", {bitmap.width, bitmap.height, UINT64_MAX}, limits);

    // libwebp's own buffer is touched only as it is filled, so a false header costs no memory.
    const std::unique_ptr<std::uint8_t, decltype(&WebPFree)> pixels(
        WebPDecodeRGBA(bytes.data(), bytes.size(), &features.width, &features.height), WebPFree);
    if (!pixels || static_cast<std::size_t>(features.width) != bitmap.width ||
        static_cast<std::size_t>(features.height) != bitmap.height)
        throw damaged_image("WebP", "its pixels are cut short or wrong");
    bitmap.rgba.assign(pixels.get(), pixels.get() + 4 * bitmap.width * bitmap.height);
    return bitmap;
}

Bytes encode_webp(const Bitmap& bitmap, ImageContent content) {
    if (bitmap.width > WEBP_MAX_DIMENSION || bitmap.height > WEBP_MAX_DIMENSION)
        throw unencodable_image("WebP", "a side has more than 16383 pixels");
    WebPConfig config{};
    WebPPicture picture{};
    if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0)
        throw unencodable_image("WebP", "libwebp is of another version");
    // Lossy WebP always subsamples chroma, which would mix the channels of data.
    config.lossless = content == ImageContent::data ? 1 : 0;
    config.quality = content == ImageContent::data ? 25 : 90;  // When lossless, it is the effort.
    config.use_sharp_yuv = 1;
    config.exact = 1;  // Filtering shows the colours of clear texels.

    WebPMemoryWriter writer{};
    WebPMemoryWriterInit(&writer);
    const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> written(
        &writer, WebPMemoryWriterClear);
    const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> imported(&picture,
                                                                            WebPPictureFree);
    picture.use_argb = 1;
    picture.width = static_cast<int>(bitmap.width);
    picture.height = static_cast<int>(bitmap.height);
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = written.get();
    if (WebPPictureImportRGBA(imported.get(), bitmap.rgba.data(), 4 * picture.width) == 0 ||
        WebPEncode(&config, imported.get()) == 0)
        throw unencodable_image("WebP", "it is too large");
    return {writer.mem, writer.mem + writer.size};
}

}  // namespace sinew
