#include "base/build_options.hpp"
#include "image/codecs.hpp"

namespace sinew {

Bitmap decode_webp(ByteView /*bytes*/, const Limits& /*limits*/) {
    throw built_without("WebP", "SINEW_WEBP", "Save the image as a PNG");
}

Bytes encode_webp(const Bitmap& /*bitmap*/, ImageContent /*content*/) {
    throw built_without("WebP", "SINEW_WEBP", "Write PNG or JPEG textures");
}

}  // namespace sinew
