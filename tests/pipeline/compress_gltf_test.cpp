#include <algorithm>
#include <cmath>

#include "support/support.hpp"

namespace sinew::test {
namespace {

/// A wavy sheet `size` long, on a chain of six joints that all share each point. It has a morph,
/// colours, tangents and UVs beyond 0 to 1, and its clip has a key on each frame.
Character rippling_sheet(double size = 1) {
    constexpr Index joints = 6;
    constexpr Index side = 24;
    Character sheet;
    Mesh& mesh = sheet.meshes.emplace_back();
    Skin& skin = mesh.skin.emplace();
    Clip& clip = sheet.clips.emplace_back(Clip{"ripple", 30, 2});
    for (Index joint = 0; joint < joints; ++joint) {
        const Vec3 step(size / joints, 0, 0);
        sheet.nodes.push_back({"joint" + std::to_string(joint),
                               joint == 0 ? no_index : joint - 1,
                               {step},
                               NodeKind::bone});
        skin.joints.push_back({joint, Transform{-step * (joint + 1.0)}.matrix(), joint});
        NodeTrack& track = clip.node_tracks.emplace_back(NodeTrack{joint});
        for (int frame = 0; frame <= 60; ++frame) {
            track.rotation.times.push_back(frame / 30.0);
            track.rotation.values.push_back(
                turn(25 * std::sin(frame / 9.0 + joint), {0, 0.6, 0.8}));
        }
        track.translation = {Interpolation::linear, track.rotation.times, std::vector(61, step)};
    }
    sheet.nodes.push_back({"sheet"});
    sheet.instances = {{joints, 0}};

    MorphShape bump;
    for (Index point = 0; point < side * side; ++point) {
        const Vec2 place = Vec2(point % side, glm::floor(point / double{side})) / double{side};
        mesh.points.push_back(size *
                              Vec3(place.x, 0.05 * std::sin(7 * place.x + place.y), 0.3 * place.y));
        std::vector<Influence> row;
        for (Index joint = 0; joint < joints; ++joint)
            row.push_back({joint, std::exp(-std::abs(joints * place.x - joint))});
        skin.weights.push_back(row);
        if (point % side > 0 && point > side)
            mesh.faces.push_back({point, point - side, point - side - 1, point - 1});
        if (point >= side) continue;
        bump.points.push_back(point);
        bump.offsets.emplace_back(0, 0.1 * size * place.x, 0);
    }
    mesh.morphs = {{"bump", 0, {bump}}};
    clip.morph_tracks = {{0, 0, {Interpolation::linear, {0, 0.7, 2}, {0, 0.937, 0.1}}}};
    mesh.uv_sets.resize(1);
    mesh.color_sets.resize(1);
    for (const Index point : mesh.faces.items()) {
        const Vec3f place(mesh.points[point] / size);
        mesh.normals.push_back(glm::normalize(Vec3f(place.y, 1, 0)));
        mesh.tangents.emplace_back(0, 0, 1, -1);
        mesh.uv_sets[0].uvs.emplace_back(9 * place.x - 4, 20 * place.z);
        mesh.color_sets[0].colors.emplace_back(place.x, place.z, 0.3, 1);
    }
    return sheet;
}

class CompressGltf : public FileTest {
protected:
    /// Expects the result to be the same by a full comparison.
    Character compressed(const Character& source, double tolerance = 1e-3,
                         const char* name = "small.glb") {
        write_character(source, path(name), report, {.tolerance = tolerance, .compress = true});
        Character back = read_character(path(name), report);
        const Diff found = diff(source, back, {.tolerance = tolerance});
        EXPECT_TRUE(found.is_same()) << found.differences[0].message;
        EXPECT_LE(found.max_mm, 1000 * tolerance);
        return back;
    }

    Outcome convert_sheet(const std::string& output, std::vector<Word> words) {
        write_character(rippling_sheet(), path("sheet.glb"), report);
        words.insert(words.begin(),
                     {"convert", path("sheet.glb"), "-o", path(output), "--compress"});
        return run_sinew(words);
    }
};

TEST_F(CompressGltf, ALooserToleranceGivesASmallerFile) {
    write_character(rippling_sheet(), path("plain.glb"), report);
    std::uintmax_t last = std::filesystem::file_size(path("plain.glb"));
    for (const double tolerance : {1e-5, 1e-4, 1e-3}) {
        compressed(rippling_sheet(), tolerance);
        const std::uintmax_t size = std::filesystem::file_size(path("small.glb"));
        EXPECT_LT(size, last) << tolerance;
        last = size;
    }
}

TEST_F(CompressGltf, HoldsTheToleranceAtAnySize) {
    for (const double size : {0.002, 0.1, 30.0, 500.0}) {
        SCOPED_TRACE(size);
        compressed(rippling_sheet(size));
    }
}

TEST_F(CompressGltf, WritesTextToo) {
    compressed(rippling_sheet(), 1e-3, "small.gltf");
    EXPECT_TRUE(contains(read_text(path("small.gltf")), "EXT_meshopt_compression"));
}

TEST_F(CompressGltf, LeavesOutChannelsThatHoldTheStoredValue) {
    Character sheet = rippling_sheet();
    sheet.clips[0].node_tracks[2].translation.values.assign(61, Vec3(0.2, 0, 0));
    const Character back = compressed(sheet);
    for (const NodeTrack& track : back.clips[0].node_tracks)
        EXPECT_EQ(track.translation.times.size(), track.node == 2 ? 1U : 0U);
    EXPECT_EQ(back.clips[0].duration, 2);
}

TEST_F(CompressGltf, LeavesOutKeysOnAStraightLine) {
    Character sheet = rippling_sheet();
    Keys<Vec3>& keys = sheet.clips[0].node_tracks[0].translation;
    keys = {};
    for (int key = 0; key <= 600; ++key) {
        keys.times.push_back(key / 300.0);
        keys.values.emplace_back(key / 100.0, 0, 0);
    }
    EXPECT_EQ(compressed(sheet).clips[0].node_tracks[0].translation.times.size(), 2U);
}

TEST_F(CompressGltf, KeepsStepsSplinesAndVisibility) {
    Character sheet = rippling_sheet();
    Clip& clip = sheet.clips[0];
    clip.node_tracks[1].rotation.interpolation = Interpolation::step;
    const std::vector<Vec3> slopes{{0.31, 0, 0}, {0, -0.77, 0}};
    // Its ends are the stored value, but it strays between them.
    clip.node_tracks[2].scale = {Interpolation::cubic, {0, 2}, {Vec3(1), Vec3(1)}, slopes, slopes};
    const std::vector<Quat> still(2, Quat(0, 0, 0, 0));
    clip.node_tracks[3].rotation = {
        Interpolation::cubic, {0, 2}, {turn(10, {1, 0, 0}), -turn(80, {0, 1, 0})}, still, still};
    clip.visibility_tracks = {{0, {Interpolation::step, {0, 0.5, 1}, {1, 0, 1}}}};
    const Clip back = compressed(sheet).clips[0];
    EXPECT_EQ(back.node_tracks[1].rotation.interpolation, Interpolation::step);
    EXPECT_EQ(back.node_tracks[2].scale.interpolation, Interpolation::cubic);
    EXPECT_EQ(back.visibility_tracks.size(), 1U);
}

TEST_F(CompressGltf, AddsNoNodeForRigidMeshesThatAreScaledAndPlacedTwice) {
    Character sheet = rippling_sheet();
    sheet.meshes.push_back(sheet.meshes[0]);
    sheet.meshes[1].skin.reset();
    sheet.nodes.push_back({"large", 3, {{0, 1, 0}, turn(30, {1, 0, 0}), Vec3(20)}});
    sheet.nodes.push_back({"little", 5, {{0, -1, 0}, turn(0, {1, 0, 0}), Vec3(0.5)}});
    sheet.instances.insert(sheet.instances.end(), {{7, 1}, {8, 1}});
    const Character back = compressed(sheet);
    ASSERT_EQ(back.nodes.size(), sheet.nodes.size());
    for (std::size_t node = 0; node < back.nodes.size(); ++node) {
        EXPECT_EQ(back.nodes[node].name, sheet.nodes[node].name);
        EXPECT_EQ(back.nodes[node].parent, sheet.nodes[node].parent);
    }
}

TEST_F(CompressGltf, KeepsCloseLayersApart) {
    Character sheet = rippling_sheet();
    Mesh& decal = sheet.meshes.emplace_back(sheet.meshes[0]);
    for (Vec3& point : decal.points) point.y += 4e-5;
    for (Vec2f& uv : decal.uv_sets[0].uvs) uv += 0.5F;
    sheet.nodes.push_back({"decal"});
    sheet.instances.push_back({7, 1});
    const Character back = compressed(sheet);
    for (const Vec3& point : back.meshes[0].points)
        EXPECT_EQ(std::ranges::count(back.meshes[1].points, point), 0);
}

TEST_F(CompressGltf, SeparateTrianglesKeepTheirPlaces) {
    Character soup;
    soup.nodes = {{"soup"}};
    soup.instances = {{0, 0}};
    Mesh& mesh = soup.meshes.emplace_back();
    // Mirrored pairs of triangles, which meet at their edges but differ in colour.
    mesh.color_sets.resize(1);
    for (Index face = 0; face < 40; ++face) {
        const double x = face * 7 % 20;
        const double y = face < 20 ? 0 : 1;
        mesh.points.insert(mesh.points.end(), {{x, y, 0}, {x + 1, y, 0}, {x + y, 1 - y, 0}});
        mesh.faces.push_back({3 * face, 3 * face + 1, 3 * face + 2});
        mesh.color_sets[0].colors.resize(3 * face + 3, Vec4f(static_cast<float>(face) / 40));
    }
    EXPECT_EQ(compressed(soup).meshes[0].points.size(), 120U);
}

TEST_F(CompressGltf, AToleranceThatCannotBeMetIsSaid) {
    const Outcome outcome =
        run_sinew({"convert", project_file("samples/hero.fbx"), "-o", path("small.glb"),
                   "--compress", "--tolerance", "0.000001mm", "--strict"});
    EXPECT_NE(outcome.status, 0);
    EXPECT_TRUE(contains(outcome.out + outcome.err, "not verified"));
    EXPECT_FALSE(std::filesystem::exists(path("small.glb")));
}

TEST_F(CompressGltf, SharesTheToleranceWithOtherLossyOptions) {
    const Outcome outcome = convert_sheet(
        "small.glb", {"--thin", "--resample", "24", "--tolerance", "4mm", "--strict"});
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST_F(CompressGltf, IsRefusedByOtherFormats) {
    EXPECT_TRUE(contains(convert_sheet("small.fbx", {}).err, "cannot be compressed"));
    EXPECT_FALSE(std::filesystem::exists(path("small.fbx")));
}

}  // namespace
}  // namespace sinew::test
