#include <map>

#include <fmt/format.h>

#include "geometry/point_cloud.hpp"
#include "image/image.hpp"
#include "outside/outside.hpp"
#include "support/gltf_file.hpp"
#include "support/shipped_characters.hpp"

namespace sinew::test {
namespace {

namespace fs = std::filesystem;

/// Mirrored and moved, with a node that is a joint twice, a point with no weight and in-betweens.
Character awkward_arm() {
    Character arm = bending_arm();
    arm.nodes[0].local = {{1, 2, 3}, turn(40, {0, 1, 0}), {-2, 2, 2}};
    arm.nodes[2].local.translation = {0, 0, -4};
    Mesh& mesh = arm.meshes[0];
    Skin& skin = *mesh.skin;
    skin.joints.push_back({1, Transform{{0, 1, 0}}.matrix(), 2});
    skin.weights[0][0].weight = 0;
    skin.weights[1][0] = {2, 3};
    mesh.morphs = {{"bulge", 0, {{0.5, {1}, {{0, 0, 1}}}, {1, {1}, {{0, 1, 0}}, {{1, 0, 0}}}}},
                   {"nothing", 0, {{}}}};
    arm.clips[0].morph_tracks = {{0, 0, {Interpolation::cubic, {0, 1}, {0, 1}, {0, 0}, {0, 0}}}};
    return arm;
}

Character out_of_range_materials() {
    Character arm = bending_arm();
    arm.images = {{"a b.png", encode_png({1, 1, {1, 2, 3, 4}})}, {"junk.png", {1, 2, 3}}, {"gone"}};
    Material material{"loud", Vec4f(2), -1, 3, {5, 1, -1}, AlphaMode::mask, -1, true, true};
    material.textures = {
        {.role = TextureRole::base_color, .image = 0, .uv_set = 7},
        {.role = TextureRole::occlusion, .image = 0, .strength = 2, .uv_rotation = 1},
        {TextureRole::normal, 0},
        {TextureRole::metallic, 1},
        {TextureRole::emissive, 2}};
    arm.materials = {material};
    Mesh& mesh = arm.meshes[0];
    mesh.face_materials = {0, no_index};
    mesh.uv_sets.clear();
    mesh.tangents.assign(8, Vec4f(0));
    mesh.color_sets = {{"hot", std::vector(8, Vec4f(3))}};
    return arm;
}

std::map<std::string, Character> unusual_characters() {
    std::map<std::string, Character> all{
        {"empty", {}}, {"awkward", awkward_arm()}, {"materials", out_of_range_materials()}};
    const auto arm = [&](const char* name) -> Character& { return all[name] = awkward_arm(); };
    all["only clips"].clips = {{"still", 30, 2}, {"instant", 30, 0}};
    arm("unplaced").instances.clear();
    arm("placed thrice").instances = {{2, 0}, {2, 0, false}, {1, 0}};
    arm("flat").nodes[0].local.scale = Vec3(0.0);

    Character& tagged = arm("tagged");
    tagged.properties = tagged.nodes[0].properties = {{"tag", true}};
    tagged.meshes[0].color_sets = {{"a mask", std::vector(8, Vec4f(3)), true}};
    tagged.clips[0].visibility_tracks = {{0, {Interpolation::step, {0, 0.5}, {0, 1}}}};
    all["only a tag"].properties = {{"tag", true}};

    Mesh& faceless = arm("no faces").meshes[0];
    faceless.faces = {};
    faceless.normals.clear();
    faceless.uv_sets.clear();

    Skin& skin = *arm("many weights").meshes[0].skin;
    skin = {"", SkinningMethod::blended, std::vector(300, skin.joints[0]), {}, std::vector(6, 0.5)};
    std::vector<Influence> row;
    for (Index i = 0; i < 300; i += 23) row.push_back({i, 1.0 / (i + 1) - 0.005});
    for (int point = 0; point < 6; ++point) skin.weights.push_back(row);

    Clip& clip = arm("long").clips[0];
    clip.duration = 100001;
    clip.node_tracks[0].scale = {
        Interpolation::step, {-1, 1e5, 1e5 + 1e-3, 1e5 + 2e-3}, std::vector(4, Vec3(1.0))};
    clip.node_tracks[0].translation = {
        Interpolation::cubic, {1}, {Vec3(1.0)}, {Vec3(1.0)}, {Vec3(1.0)}};
    return all;
}

TEST_F(Outside, TheValidatorFindsAnErrorWhereThereIsOne) {
    put("bad.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 1}]})");
    EXPECT_TRUE(contains(validate_folder(), "UNRESOLVED_REFERENCE"));
}

TEST_F(Outside, TheValidatorAcceptsUnusualCharacters) {
    const auto characters = unusual_characters();
    for (const auto& [name, character] : characters) {
        write_character(character, path(name + ".glb"), report);
        write_character(character, path(name + ".gltf"), report);
    }
    EXPECT_EQ(validate_folder(), fmt::format("{} checked\n", 2 * characters.size()));
}

TEST_F(Outside, TheValidatorAcceptsUnusualCharactersWhenCompressed) {
    auto characters = unusual_characters();
    characters["rich"] = read("source.data", as_text(rich_gltf().glb()));
    for (const auto& [name, character] : characters) {
        write_character(character, path(name + ".glb"), report, {.compress = true});
        write_character(character, path(name + ".gltf"), report, {.compress = true});
    }
    run_script("decompress.mjs", {folder.path()});
    EXPECT_EQ(validate_folder(), fmt::format("{} checked\n", 3 * characters.size()));
}

TEST_F(Outside, TheValidatorAcceptsWhatIsCarriedFromGltf) {
    const Character rich = read("source.data", as_text(rich_gltf().glb()));
    write_character(rich, path("rich.glb"), report);
    write_character(rich, path("rich.gltf"), report);
    EXPECT_EQ(validate_folder(), "2 checked\n");
}

TEST_F(Outside, TheValidatorAcceptsEveryCorpusFile) {
    SKIP_WITHOUT_CORPUS();
    std::size_t count = 0;
    for (const fs::path& file : fs::recursive_directory_iterator(corpus_file(""))) {
        const std::string type = extension_of(file);
        constexpr std::array types{".fbx", ".glb", ".gltf", ".vrm", ".obj", ".ma", ".mesh"};
        if (std::find(types.begin(), types.end(), type) == types.end()) continue;
        try {
            const std::string name = fmt::format("{} {}.glb", count, path_text(file.filename()));
            write_character(read_character(file, report), path(name), report);
            ++count;
        } catch (const Error& error) {
            // The corpus has FBX from before the versions that Sinew reads.
            EXPECT_TRUE(contains(error.what(), "older than 6100"));
        }
    }
    EXPECT_GT(count, 0U);
    EXPECT_EQ(validate_folder(), fmt::format("{} checked\n", count));
}

TEST_F(Outside, ThreeJsPlaysWhatWeWrite) {
    const Character arm = awkward_arm();
    write_character(arm, path("arm.glb"), report);
    for (const double time : {0.3, 0.8}) {
        const std::vector<Vec3> points = three_points(path("arm.glb"), time);
        EXPECT_TRUE(near(points, posed_points(arm, 0, time), 1e-5)) << time;
    }
}

/// The farthest that a point of either is from all those of the other.
double distance_between_clouds(const std::vector<Vec3>& first, const std::vector<Vec3>& second) {
    double farthest = 0;
    for (const auto& [from, to] : {std::tie(first, second), std::tie(second, first)}) {
        const PointCloud cloud(to);
        for (const Vec3& point : from) farthest = std::max(farthest, cloud.nearest(point).distance);
    }
    return farthest;
}

TEST_F(Outside, ThreeJsPlaysWhatWeCompress) {
    const Character arm = awkward_arm();
    write_character(arm, path("arm.glb"), report, {.compress = true});
    for (const double time : {0.3, 0.8}) {
        const std::vector<Vec3> points = three_points(path("arm.glb"), time);
        ASSERT_FALSE(points.empty());
        EXPECT_LE(distance_between_clouds(points, posed_points(arm, 0, time)), 1e-3) << time;
    }
}

TEST_F(Outside, CompressedCharactersAreValidAndPlayAsPlainOnesDo) {
    SKIP_WITHOUT_CORPUS();
    for (const char* name : shipped_characters) {
        const Character character = read_character(corpus_file(name), report);
        const fs::path small = path(path_text(fs::path(name).stem()) + ".glb");
        write_character(character, small, report, {.compress = true});
        // three.js skins with four influences, so it is compared with itself.
        write_character(character, path("plain.glb"), report);
        const std::vector<Vec3> points = three_points(small, 0.41);
        ASSERT_FALSE(points.empty());
        EXPECT_LE(distance_between_clouds(points, three_points(path("plain.glb"), 0.41)), 1e-3)
            << name;
    }
    fs::remove(path("plain.glb"));
    run_script("decompress.mjs", {folder.path()});
    EXPECT_EQ(validate_folder(), fmt::format("{} checked\n", 2 * shipped_characters.size()));
}

}  // namespace
}  // namespace sinew::test
