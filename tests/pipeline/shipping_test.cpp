#include "sinew/formats/files.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

using Shipping = FileTest;

TEST_F(Shipping, AllTheOptionsWorkTogether) {
    const std::array inputs{project_file("samples/hero.fbx")};
    for (const char* name : {"a.glb", "a.sinew"}) {
        ConvertOptions options{.write = {.tolerance = 0.002, .compress = true}, .tolerance = 0.002};
        options.textures = {.max_size = 64, .format = TextureFormat::png};
        options.join_meshes = true;
        options.max_joints = 12;
        std::ignore = convert(inputs, path(name), report, options);
        const std::size_t bytes = read_file(path(name)).size();
        options.lod = {{.share = 0.5}};
        const Conversion conversion = convert(inputs, path(name), report, options);
        EXPECT_TRUE(conversion.verified) << describe_verdict(conversion);
        EXPECT_LT(read_file(path(name)).size(), 2 * bytes) << "the levels are compressed too";

        const Character back = read_character(path(name), report);
        EXPECT_GT(back.instances.size(), 1U);
        EXPECT_EQ(back.levels.size(), back.instances.size());
        for (const Instance& instance : back.instances)
            EXPECT_LE(back.meshes[instance.mesh].skin->joints.size(), 12U);
    }
}

}  // namespace
}  // namespace sinew::test
