#include "image/image.hpp"
#include "outside/outside.hpp"

namespace sinew::test {
namespace {

TEST_F(Outside, TheValidatorAcceptsEachTextureFormatAndGeneratedTangents) {
    write_file(path("flat.png"), encode_png({1, 1, {128, 128, 255, 255}}));
    for (const std::string output : {"png.glb", "jpeg.glb", "webp.glb", "webp.gltf"}) {
        const Outcome outcome = run_sinew({"convert", project_file("samples/hero.fbx"), "-o",
                                           path(output), "--texture-size", "64", "--texture-format",
                                           output.substr(0, output.find('.')), "--texture",
                                           "normal=" + Word(path("flat.png"))});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
    EXPECT_TRUE(contains(read_text(path("webp.gltf")), "TANGENT"));
    EXPECT_EQ(validate_folder(), "4 checked\n");
}

}  // namespace
}  // namespace sinew::test
