
#include "formats/usd/package.hpp"
#include "image/image.hpp"
#include "io/bytes.hpp"
#include "openusd.hpp"

namespace sinew::test {
namespace {

/// With two materials, and a texture in most roles.
Character painted_arm() {
    Character arm = bending_arm();
    const Bitmap pixels{1, 1, {10, 20, 30, 128}};
    arm.images = {{"a@b.png", encode_png(pixels)},
                  {"A@B.jpg", encode_jpeg(pixels, ImageContent::data)},
                  {"c.webp", encode_webp(pixels, ImageContent::data)},
                  {"missing.png"}};
    Material skin{"skin 1",  {1, 0.5, 0.25, 0.75}, 0.5,  0.25,
                  {1, 1, 0}, AlphaMode::mask,      0.25, true};
    skin.textures = {
        {TextureRole::base_color, 0, 1, Wrap::clamp, Wrap::mirror, false, 1, {2, 3}, 0.5, {4, 5}},
        {TextureRole::normal, 1},
        {TextureRole::metallic_roughness, 2},
        {TextureRole::emissive, 3}};
    arm.materials = {skin, {.name = "skin 1", .double_sided = true}};
    arm.meshes[0].face_materials = {0, 1};
    arm.meshes[0].uv_sets.push_back({"light map", std::vector<Vec2f>(8)});
    arm.meshes[0].uv_sets[1].uvs[1] = {1, 1};
    arm.meshes[0].color_sets = {{"tint", std::vector<Vec4f>(8, Vec4f(0.5))},
                                {"mask", std::vector<Vec4f>(8, Vec4f(1)), true}};
    return arm;
}

class UsdWrite : public FileTest {
protected:
    /// Holds the file to OpenUSD, and returns it as it is read back.
    Character round_trip(const Character& character, double tolerance = 2e-5) {
        write_character(character, path("a.usdz"), report);
        expect_checker_passes(path("a.usdz"));
        expect_openusd_agrees(path("a.usdz"), character, tolerance);
        Character back = read_character(path("a.usdz"), report);
        const Diff found = diff(character, back, {.tolerance = 5 * tolerance, .quick = true});
        EXPECT_TRUE(found.is_same()) << describe(found);
        return back;
    }
};

TEST_F(UsdWrite, PacksTheLayerFirstAndEachMemberOnA64ByteBoundary) {
    const Character arm = painted_arm();
    const Bytes package = write_bytes(arm, "a.usdz", report).at(0).bytes;
    EXPECT_EQ(package, write_bytes(arm, "b.usdz", report).at(0).bytes);
    const std::string_view text = as_text(package);
    EXPECT_EQ(text.find("#usda 1.0"), 64U);
    EXPECT_EQ(text.find(as_text(arm.images[0].bytes)) % 64, 0U);
    EXPECT_EQ(text.find(as_text(arm.images[1].bytes)) % 64, 0U);
    EXPECT_TRUE(contains(text, "@textures/c.png@"));
    EXPECT_EQ(report.count("texture-left-out"), 2U);
}

TEST_F(UsdWrite, MakesAPackageInWhichAnyCutOrChangeOfContentShows) {
    Bytes package = usd::make_package(
        std::vector<MemoryFile>{{"a.usda", Bytes(9, 1)}, {"b.png", Bytes(70, 2)}});
    usd::check_package(package);
    for (std::size_t size = 0; size < package.size(); ++size) {
        EXPECT_EQ(error_from([&] { usd::check_package(ByteView(package).first(size)); }).code(),
                  ErrorCode::damaged);
    }
    ++package.at(128);
    EXPECT_TRUE(contains(error_from([&] { usd::check_package(package); }).what(), "b.png"));
}

TEST_F(UsdWrite, WritesTheFirstClipThatMovesAndReportsTheRest) {
    Character arm = bending_arm();
    arm.clips.insert(arm.clips.begin(), Clip{"empty"});
    EXPECT_TRUE(
        contains(as_text(write_bytes(arm, "a.usda", report).at(0).bytes), R"("name":"bend")"));
    EXPECT_EQ(report.count("clips-left-out"), 1U);
}

TEST_F(UsdWrite, HoldsTheRetargetedClipAndNotTheCharactersOwn) {
    ASSERT_EQ(
        run_sinew({"retarget", project_file("samples/hero.fbx"), "--from",
                   project_file("samples/moves/jacks.bvh"), "-o", path("a.usda"), "--no-verify"})
            .status,
        0);
    EXPECT_TRUE(read_text(path("a.usda")).find("jacks") != std::string::npos);
}

TEST_F(UsdWrite, SucceedsWithNoOpenUsdButIsNotVerified) {
    SKIP_ON_WINDOWS("there is no `env`");
    const auto run = [&](const Word& input, const Word& output) {
        return run_program({"env", "SINEW_USD=" + path("none").string(), sinew_program(), "convert",
                            input, "--clip", "walk", "-o", output});
    };
    const Outcome written = run(project_file("samples/hero.fbx"), path("a.usdz"));
    EXPECT_EQ(written.status, 0);
    EXPECT_TRUE(
        contains(written.out, "not verified: the output could not be measured: reading USD takes"));
    const Outcome refused = run(path("a.usdz"), path("a.glb"));
    EXPECT_EQ(refused.status, 3);
    EXPECT_TRUE(contains(refused.err, "./dev test --usd"));
}

TEST_F(UsdWrite, KeepsNamesThatAreNoIdentifiersAndWhatUsdHasNoPlaceFor) {
    SKIP_WITHOUT_OPENUSD();
    Character arm = bending_arm();
    arm.nodes[0].name = "mixamorig:腰/'\"\\\n1";
    arm.nodes[1].name = "";
    arm.nodes[2].name = "{Skeleton\t7";
    arm.nodes[1].properties = arm.properties = arm.meshes[0].properties = {{"side", "l'eft"}};
    arm.meshes[0].morphs.assign(2, {"1 あ", 0, {{1, {0}, {Vec3(1)}}}});
    arm.copyright = "© \"someone\"";
    arm.clips[0].loops = true;
    arm.clips[0].events = {{"step", 0.5}};
    const Character back = round_trip(arm);
    ASSERT_EQ(back.nodes.size(), 3U);
    for (Index node = 0; node < 3; ++node) {
        EXPECT_EQ(back.nodes[node].name, arm.nodes[node].name);
        EXPECT_EQ(back.nodes[node].properties, arm.nodes[node].properties);
    }
    EXPECT_EQ(back.meshes.at(0).name, "arm");
    EXPECT_EQ(back.meshes[0].morphs.at(1).name, "1 あ");
    EXPECT_EQ(back.meshes[0].properties, arm.properties);
    EXPECT_EQ(back.properties, arm.properties);
    EXPECT_EQ(back.copyright, arm.copyright);
    EXPECT_EQ(back.clips.at(0).name, "bend");
    EXPECT_EQ(back.clips[0].events, arm.clips[0].events);
    EXPECT_TRUE(back.clips[0].loops);
}

TEST_F(UsdWrite, KeepsSkinsThatWereBoundInDifferentPosesOnOneSkeleton) {
    SKIP_WITHOUT_OPENUSD();
    Character arm = bending_arm();
    for (const Vec3& scale : {Vec3(1), Vec3(1, 0, 1), Vec3(-2)}) {
        Mesh other = arm.meshes[0];
        other.skin->joints[1].inverse_bind =
            Transform{{-1, 1, 0}, turn(40, {1, 0, 0}), scale}.matrix();
        arm.instances.push_back({2, static_cast<Index>(arm.meshes.size())});
        arm.meshes.push_back(other);
    }
    arm.meshes[1].skin->method = SkinningMethod::dual_quaternion;
    const Character back = round_trip(arm);
    EXPECT_EQ(back.nodes[back.meshes.at(1).skin->joints.at(1).node].name, "elbow");
}

TEST_F(UsdWrite, NormalizesWeightsAndKeepsUnweightedPointsAndRigidParts) {
    SKIP_WITHOUT_OPENUSD();
    Character arm = bending_arm();
    arm.nodes[2].local.translation = {0, 0, 3};
    Mesh prop = arm.meshes[0];
    prop.skin.reset();
    arm.meshes[0].skin->weights[0][0].weight = 0;
    arm.meshes[0].skin->weights[1][0].weight = 3;
    arm.meshes.push_back(prop);
    arm.nodes.push_back({"sword", 1, {{1, 0, 0}, turn(30, {0, 1, 0}), {-1, 2, 1}}});
    arm.nodes.push_back({"floor", no_index, {.scale = {1, 3, 1}}});
    arm.nodes.push_back({"sheared", 4, {.rotation = turn(30, {0, 0, 1})}});
    arm.instances.insert(arm.instances.end(), {{3, 1}, {5, 1, false}});
    arm.clips[0].visibility_tracks = {{2, {Interpolation::step, {0, 0.5}, {0, 1}}}};
    arm.clips[0].node_tracks.push_back(
        {5, {}, {}, {Interpolation::linear, {0, 1}, {Vec3(1), {1, -1, 2}}}});
    const Character back = round_trip(arm);
    EXPECT_FALSE(back.meshes.at(1).skin);
    EXPECT_EQ(back.nodes[back.instances.at(1).node].name, "sword");
}

TEST_F(UsdWrite, KeepsStillScalesExactlyAndReportsTheRoundingOfOthers) {
    SKIP_WITHOUT_OPENUSD();
    Character arm = bending_arm();
    arm.nodes[0].local.scale = Vec3(1.0004);
    arm.nodes[1].local.scale = {1.0004, 0.01, 1};
    round_trip(arm, 1e-6);
    EXPECT_EQ(report.count("half-precision"), 0U);
    arm.clips[0].node_tracks[0].scale = {Interpolation::linear, {0, 1}, {Vec3(1), Vec3(1.0004)}};
    round_trip(arm, 5e-4);
    EXPECT_EQ(report.count("half-precision"), 1U);
}

TEST_F(UsdWrite, FollowsStepAndCubicKeysAndInBetweens) {
    SKIP_WITHOUT_OPENUSD();
    Character arm = bending_arm();
    arm.clips[0].node_tracks[0].translation = {
        Interpolation::step, {0, 0.515}, {{1, 0, 0}, {1, 1, 0}}};
    arm.clips[0].node_tracks.push_back({0,
                                        {Interpolation::cubic,
                                         {0, 1},
                                         {Vec3(0), Vec3(0)},
                                         {Vec3(1), Vec3(1)},
                                         {Vec3(1), Vec3(1)}}});
    arm.meshes[0].morphs = {
        {"swell", 0.3, {{-0.5, {0}, {{0, 0, 1}}}, {0.6, {1, 2}, {Vec3(0.1), Vec3(0.2)}}}},
        {"far", 1, {{2, {5}, {{0, 1, 0}}}}}};
    arm.clips[0].morph_tracks = {{0, 0, {Interpolation::linear, {0, 1}, {-1, 1.5}}}};
    round_trip(arm, 2e-4);
}

TEST_F(UsdWrite, KeepsMaterialsAndSetsInBothKindsOfFile) {
    SKIP_WITHOUT_OPENUSD();
    const Character arm = painted_arm();
    for (const char* name : {"a.usdz", "a b.usda"}) {
        write_character(arm, path(name), report);
        expect_checker_passes(path(name));
        const Character back = read_character(path(name), report);
        const Mesh& mesh = back.meshes.at(0);
        EXPECT_EQ(mesh.face_materials, arm.meshes[0].face_materials);
        EXPECT_EQ(mesh.uv_sets.at(1).name, "light map");
        EXPECT_EQ(mesh.uv_sets[1].uvs, arm.meshes[0].uv_sets[1].uvs);
        EXPECT_EQ(mesh.color_sets.at(0).colors, arm.meshes[0].color_sets[0].colors);
        EXPECT_TRUE(mesh.color_sets.at(1).is_data);

        const auto values = [](const Material& material) {
            const Texture& map = material.textures.at(0);
            return std::tuple(material.name, material.base_color, material.metallic,
                              material.roughness, material.emissive, material.alpha_mode,
                              material.alpha_cutoff, material.double_sided, map.uv_set, map.wrap_u,
                              map.wrap_v, map.uv_scale, map.uv_offset,
                              std::round(map.uv_rotation * 1e4));
        };
        const Material& skin = back.materials.at(0);
        EXPECT_TRUE(values(skin) == values(arm.materials[0]));
        ASSERT_EQ(skin.textures.size(), 3U);
        EXPECT_EQ(back.images[skin.texture(TextureRole::normal)->image].bytes, arm.images[1].bytes);
        EXPECT_EQ(
            decode_image(back.images[skin.texture(TextureRole::metallic_roughness)->image].bytes)
                .rgba,
            (Bytes{10, 20, 30, 128}));
    }
}

}  // namespace
}  // namespace sinew::test
