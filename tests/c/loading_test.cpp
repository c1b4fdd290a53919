#include <glm/gtc/type_ptr.hpp>

#include "c/fixture.hpp"

namespace sinew::test {
namespace {

using CLoading = FileTest;

TEST_F(CLoading, TheBuffersSkinnedAsAShaderWouldAreTheEvaluatorsPoints) {
    const std::filesystem::path sample = project_file("samples/hero.fbx");
    const Playing hero(loaded(sample));
    ASSERT_OK(sinew_animator_advance(hero.animator, 0.25F));
    const auto* palette = got<const sinew_matrix*>(sinew_skinner_pose, hero.skinner, hero.animator);
    const std::vector<Vec3> expected = posed_points(read_character(sample, report), 0, 0.25);

    const sinew_mesh& mesh = *info_of(hero.asset).meshes[0];
    ASSERT_GT(mesh.index_count, 0U);
    for (const std::size_t vertex : std::span(mesh.indices, mesh.index_count)) {
        const Vec4f position(glm::make_vec3(&mesh.positions[3 * vertex]), 1);
        Vec4f posed(0);
        for (std::size_t set = 0; set < mesh.influence_set_count; ++set) {
            const auto& [joints, weights] = mesh.influences[set * mesh.vertex_count + vertex];
            for (int at = 0; at < 4; ++at)
                posed += weights[at] * (glm::make_mat4(palette[joints[at]].elements) * position);
        }
        ASSERT_LT(distance_to(expected, Vec3(posed)), 2e-4);
    }
}

TEST_F(CLoading, DescribesJointsMorphsMaterialsAndClips) {
    Character arm = bending_arm();
    arm.copyright = "CC0";
    arm.images = {{"skin.png", {1, 2, 3}}};
    arm.materials = {{.name = "skin",
                      .base_color = {1, 0.5, 0.25, 1},
                      .roughness = 0.75,
                      .alpha_mode = AlphaMode::blend}};
    arm.materials[0].textures = {
        {.role = TextureRole::emissive, .image = 0, .wrap_v = Wrap::mirror, .uv_offset = {0, 0.5}}};
    arm.meshes[0].face_materials = {0, 0};
    arm.meshes[0].morphs = {{"bulge", 0, {{1, {4}, {{0, 0.125, 0}}}}}};
    arm.clips[0].events = {{"half", 0.5}};
    const Playing playing(opened(arm));
    const sinew_asset_info& info = info_of(playing.asset);

    const sinew_mesh& mesh = *info.meshes[0];
    EXPECT_STREQ(info.node_names[mesh.joints[1].node], "elbow");
    EXPECT_EQ(mesh.joints[1].inverse_bind.elements[12], -1);
    EXPECT_EQ(info.stored_locals[mesh.joints[1].node].translation[0], 1);
    EXPECT_EQ(mesh.parts[0].index_count, 12U);
    EXPECT_EQ(mesh.tangents, nullptr);
    EXPECT_STREQ(mesh.morphs[0]->name, "bulge");
    EXPECT_EQ(mesh.morphs[0]->shapes[0].offsets[1], 0.125F);

    const sinew_material& material = *info.materials[mesh.parts[0].material];
    EXPECT_EQ(material.base_color[2], 0.25F);
    EXPECT_EQ(material.roughness, 0.75F);
    EXPECT_EQ(material.alpha_mode, SINEW_ALPHA_BLEND);
    EXPECT_EQ(material.textures[0].role, SINEW_TEXTURE_EMISSIVE);
    EXPECT_EQ(material.textures[0].wrap_v, SINEW_WRAP_MIRROR);
    EXPECT_EQ(material.textures[0].uv_offset[1], 0.5F);
    EXPECT_EQ(info.images[material.textures[0].image].size, 3U);
    EXPECT_STREQ(info.clips[0]->events[0].name, "half");
    EXPECT_STREQ(info.copyright, "CC0");
}

TEST_F(CLoading, GivesTheSpaceThatIsAskedFor) {
    write_character(bending_arm(), path("arm.glb"), report);
    const sinew_options options{.struct_size = sizeof options,
                                .space = {.metres_per_unit = 0.01, .up = SINEW_PLUS_Z}};
    const Playing arm(loaded(path("arm.glb"), &options));
    EXPECT_EQ(info_of(arm.asset).space.up, SINEW_PLUS_Z);
    EXPECT_LT(distance_to(arm.skinned(), {200, 0, 20}), 1e-3);
}

TEST_F(CLoading, OpensACompressedFileAndItsLevelsOfDetail) {
    const std::array inputs{project_file("samples/hero.fbx")};
    convert(inputs, path("hero.sinew"), report,
            {.write = {.compress = true}, .clips = {"wave"}, .verify = false, .lod = {{0.5}}});
    const Bytes bytes = read_file(path("hero.sinew"));
    const Playing hero(got<sinew_asset*>(sinew_open, bytes.data(), bytes.size()));
    const sinew_instance& instance = *info_of(hero.asset).instances[0];
    ASSERT_EQ(instance.level_count, 2U);
    EXPECT_LE(instance.levels[1]->index_count, instance.levels[0]->index_count / 2);
    sinew_skinner_destroy(got<sinew_skinner*>(sinew_skinner_create, hero.asset, 0, 1));

    sinew_asset* cut = nullptr;
    EXPECT_EQ(sinew_open(bytes.data(), bytes.size() / 2, &cut), SINEW_DAMAGED);
    EXPECT_GE(sinew_last_error()->byte, 0);
}

TEST_F(CLoading, ConvertsToTheDiskWithAVerdict) {
    const std::string input = path_text(project_file("samples/hero.fbx"));
    const std::array inputs{input.c_str()};
    for (const std::uint32_t influences : {0, 1}) {
        const sinew_options options{.struct_size = sizeof options, .max_influences = influences};
        auto* conversion = got<sinew_conversion*>(sinew_convert, inputs.data(), 1,
                                                  path_text(path("héro.glb")).c_str(), &options);
        const auto& info =
            *got<const sinew_conversion_info*>(sinew_conversion_get_info, conversion);
        EXPECT_EQ(info.verified, influences == 0);
        EXPECT_EQ(info.max_mm > 1, influences == 1);
        EXPECT_TRUE(
            std::string(info.verdict).starts_with(influences == 0 ? "verified" : "not verified"));
        EXPECT_EQ(info.outputs[0].name, path_text(path("héro.glb")));
        sinew_conversion_destroy(conversion);
    }
    EXPECT_EQ(listing(), std::vector<std::string>{"héro.glb"});
}

TEST_F(CLoading, ConvertsInMemoryWithLinkedFilesFromTheResolver) {
    std::vector<MemoryFile> files = write_bytes(bending_arm(), "arm.gltf", report);
    const sinew_memory_file input{"arm.gltf", files[0].bytes.data(), files[0].bytes.size()};
    sinew_conversion* conversion = nullptr;
    EXPECT_EQ(sinew_convert_bytes(&input, 1, "arm.fbx", nullptr, &conversion), SINEW_CANNOT_READ);

    sinew_options options{.struct_size = sizeof options, .user = &files.at(1)};
    options.resolver = [](void* user, const char* name, const void** bytes,
                          std::size_t* size) -> int {
        const auto& file = *static_cast<MemoryFile*>(user);
        *bytes = file.bytes.data();
        *size = file.bytes.size();
        return file.name == name;
    };
    ASSERT_OK(sinew_convert_bytes(&input, 1, "arm.fbx", &options, &conversion));
    const auto& info = *got<const sinew_conversion_info*>(sinew_conversion_get_info, conversion);
    EXPECT_EQ(info.verified, 1U);
    EXPECT_STREQ(static_cast<const char*>(info.outputs[0].bytes), "Kaydara FBX Binary  ");
    sinew_conversion_destroy(conversion);
}

TEST_F(CLoading, ACallbackThatCancelsOrThrowsLeavesNoOutput) {
    const std::string input = path_text(project_file("samples/hero.fbx"));
    const std::array inputs{input.c_str()};
    const std::string output = path_text(path("hero.glb"));
    sinew_conversion* conversion = nullptr;
    sinew_options options{.struct_size = sizeof options, .cancel_when = [](void*) { return 1; }};
    EXPECT_EQ(sinew_convert(inputs.data(), 1, output.c_str(), &options, &conversion),
              SINEW_CANCELLED);

    options = {.struct_size = sizeof options, .watch = [](void*, const char*, double) { throw 1; }};
    EXPECT_EQ(sinew_convert(inputs.data(), 1, output.c_str(), &options, &conversion),
              SINEW_INTERNAL);
    EXPECT_TRUE(listing().empty());
}

}  // namespace
}  // namespace sinew::test
