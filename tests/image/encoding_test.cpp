#include "image/image.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

/// Smooth, with an alpha that reaches 0.
Bitmap ramps(std::size_t width, std::size_t height) {
    Bitmap bitmap{width, height, {}};
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) {
            for (const std::size_t value : {x, y, x + y, x * y})
                bitmap.rgba.push_back(static_cast<std::uint8_t>(value));
        }
    }
    return bitmap;
}

TEST(Downscale, AveragesColorInLinearLightAndDataAsItIs) {
    const Bitmap stripes{2, 1, {0, 0, 0, 255, 254, 254, 254, 255}};
    EXPECT_EQ(downscale(stripes, 1, ImageContent::color).rgba, (Bytes{187, 187, 187, 255}));
    EXPECT_EQ(downscale(stripes, 1, ImageContent::data).rgba, (Bytes{127, 127, 127, 255}));
}

TEST(Downscale, KeepsTheColorOfClearPixelsOutOfOpaqueOnes) {
    const Bitmap edge{2, 1, {254, 0, 0, 254, 0, 254, 0, 0}};
    EXPECT_EQ(downscale(edge, 1, ImageContent::color).rgba, (Bytes{254, 0, 0, 127}));
    EXPECT_EQ(downscale(edge, 1, ImageContent::data).rgba, (Bytes{127, 127, 0, 127}));
}

TEST(Downscale, KeepsProportionsAndAPlainColorAndNeverEnlarges) {
    for (std::size_t size = 1; size < 110; ++size) {
        const Bitmap result =
            downscale({7, 101, Bytes(std::size_t{4} * 7 * 101, 90)}, size, ImageContent::color);
        EXPECT_EQ(result.height, std::min<std::size_t>(size, 101));
        EXPECT_EQ(result.width,
                  std::max(std::lround(7.0 * static_cast<double>(result.height) / 101), 1L));
        EXPECT_EQ(result.rgba, Bytes(4 * result.width * result.height, 90)) << size;
    }
}

TEST(Webp, DataAndAlphaAreExactAndColorIsNear) {
    const Bitmap source = ramps(33, 20);
    EXPECT_EQ(decode_image(encode_webp(source, ImageContent::data)).rgba, source.rgba);
    const Bytes lossy = decode_image(encode_webp(source, ImageContent::color)).rgba;
    ASSERT_EQ(lossy.size(), source.rgba.size());
    for (std::size_t at = 0; at < lossy.size(); ++at)
        ASSERT_NEAR(lossy[at], source.rgba[at], at % 4 == 3 ? 0 : 8);
}

TEST(Webp, ObeysTheLimitAndRefusesAFileThatIsCutShort) {
    for (const ImageContent content : {ImageContent::color, ImageContent::data}) {
        const Bytes file = encode_webp(ramps(8, 8), content);
        EXPECT_EQ(error_from([&] { decode_image(file, {.image_pixels = 63}); }).code(),
                  ErrorCode::too_large);
        for (std::size_t size = 12; size + 2 < file.size(); ++size)
            EXPECT_EQ(error_from([&] { decode_image(ByteView(file).first(size)); }).code(),
                      ErrorCode::damaged);
    }
}

}  // namespace
}  // namespace sinew::test
