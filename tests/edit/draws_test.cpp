#include "edit/draws.hpp"

#include <set>

#include "edit/space.hpp"
#include "model/weight_rows.hpp"
#include "support/bodies.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

/// Adds a triangle with no skin, on a node of its own under `parent`. Returns its mesh.
Mesh& add_rigid_part(Character& character, const std::string& name, Index parent,
                     const Transform& local = {}) {
    character.nodes.push_back({name, parent, local});
    character.instances.push_back({static_cast<Index>(character.nodes.size() - 1),
                                   static_cast<Index>(character.meshes.size())});
    const double z = 0.3 * static_cast<double>(character.meshes.size() + 1);
    character.meshes.push_back({.name = name, .points = {{0, 0, z}, {0.2, 0, z}, {0, 0.3, z}}});
    character.meshes.back().faces.push_back({0, 1, 2});
    return character.meshes.back();
}

/// Adds a copy of the first mesh, further along Z.
Mesh& add_sleeve(Character& character, const std::string& name = "sleeve") {
    Mesh& mesh = add_rigid_part(character, name, no_index);
    mesh = character.meshes[0];
    mesh.name = name;
    for (Vec3& point : mesh.points) point.z += 0.1 * static_cast<double>(character.meshes.size());
    return mesh;
}

void add_keyed_morph(Character& character, Index mesh, const std::string& name, double end) {
    std::vector<Morph>& morphs = character.meshes[mesh].morphs;
    character.clips[0].morph_tracks.push_back(
        {mesh, static_cast<Index>(morphs.size()), {.times = {0, 1}, .values = {0, end}}});
    morphs.push_back({name, 0, {{1, {1}, {{0, 0.05, 0.02}}}}});
}

testing::AssertionResult is_unmoved(const Character& before, const Character& after) {
    validate(after);
    const Diff found = diff(before, after, {.tolerance = 1e-9});
    if (found.is_same()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << describe(found);
}

class JoinMeshes : public FileTest {
protected:
    /// Joins a copy of the arm, which must then move and shade as it did.
    Character joined() {
        Character result = arm;
        join_by_material(result, report);
        EXPECT_TRUE(is_unmoved(arm, result));
        return result;
    }

    void expect_apart(std::string_view reason) {
        EXPECT_EQ(joined().instances.size(), 2U);
        ASSERT_EQ(report.count("meshes-apart"), 1U);
        EXPECT_TRUE(contains(report.entries()[0].message, reason));
    }

    Character arm = bending_arm();
    Index elbow = node_named(arm, "elbow");
};

TEST_F(JoinMeshes, ARigidPartGetsFullWeightOnItsNode) {
    add_rigid_part(arm, "shield", elbow, {{0.5, 0, 0}, turn(30, {0, 1, 0}), {2, 1, 3}});
    const Character result = joined();
    ASSERT_EQ(result.meshes.size(), 1U);
    const Skin& skin = result.meshes[0].skin.value();
    ASSERT_EQ(skin.weights[6].size(), 1U);
    EXPECT_EQ(skin.joints[skin.weights[6][0].joint].node, node_named(result, "shield"));
    EXPECT_TRUE(near(posed_points(result, 0, 0.7), posed_points(arm, 0, 0.7), 1e-12));
    EXPECT_TRUE(contains(report.entries().back().message, "1 draw, from 2"));
}

TEST_F(JoinMeshes, AMirroredInstanceKeepsItsFacesOutward) {
    add_rigid_part(arm, "left", elbow).normals.assign(3, {0, 0, 1});
    arm.nodes.push_back({"right", elbow, {.scale = {1, 1, -1}}});
    arm.instances.push_back({node_named(arm, "right"), 1});
    const Character result = joined();
    ASSERT_EQ(count_draws(result), 1U);
    const Mesh& mesh = result.meshes[0];
    EXPECT_EQ(std::vector(mesh.faces[3].begin(), mesh.faces[3].end()), (std::vector{9U, 11U, 10U}));
    EXPECT_TRUE(near(Vec3(mesh.normals.back()), {0, 0, -1}));
}

TEST_F(JoinMeshes, SkinsInOtherSpacesShareTheirJoints) {
    Mesh& sleeve = add_sleeve(arm);
    const Mat4 space = Transform{{1, 2, 3}, turn(40, {1, 0, 0}), Vec3(100)}.matrix();
    transform_mesh(sleeve, space);
    for (Joint& joint : sleeve.skin.value().joints) joint.inverse_bind *= glm::inverse(space);
    EXPECT_EQ(palette_size(joined().meshes.at(0)), 2U);
}

TEST_F(JoinMeshes, ASecondBindForAJointGoesOnAChild) {
    add_sleeve(arm).skin.value().joints[1].inverse_bind[3].y += 0.05;
    const Character result = joined();
    std::set<Index> nodes;
    for (const Joint& joint : joints_of(result.meshes.at(0))) nodes.insert(joint.node);
    EXPECT_EQ(count_draws(result), 1U);
    EXPECT_EQ(nodes.size(), 3U);
}

TEST_F(JoinMeshes, UnweightedPointsStillFollowTheirNode) {
    add_sleeve(arm).skin.value().weights[0][0].weight = 0;
    arm.nodes.back().parent = elbow;
    EXPECT_EQ(count_draws(joined()), 1U);
}

TEST_F(JoinMeshes, OnlyNodesThatDoNothingAreRemoved) {
    add_sleeve(arm);
    add_sleeve(arm, "cuff");
    arm.nodes.push_back({"socket", node_named(arm, "cuff")});
    std::vector<std::string> names;
    for (const Node& node : joined().nodes) names.push_back(node.name);
    EXPECT_EQ(names, (std::vector<std::string>{"shoulder", "elbow", "skin", "cuff", "socket"}));
}

TEST_F(JoinMeshes, EachMaterialIsDrawnOnce) {
    arm.materials = {{"red"}, {"green"}, {"blue"}, {"gold"}};
    arm.meshes[0].face_materials = {0, 1};
    add_sleeve(arm).face_materials = {1, 2};
    add_rigid_part(arm, "stud", elbow).face_materials = {2};
    add_rigid_part(arm, "ring", elbow).face_materials = {3};
    const Character result = joined();
    EXPECT_EQ(count_draws(result), 4U);
    EXPECT_FALSE(result.meshes.at(0).skin) << "the ring shares nothing";
}

TEST_F(JoinMeshes, MorphsOfOneNameAndKeysBecomeOne) {
    add_sleeve(arm);
    add_keyed_morph(arm, 0, "flex", 1);
    add_keyed_morph(arm, 1, "crease", 0.3);
    add_keyed_morph(arm, 1, "flex", 1);
    const Character result = joined();
    EXPECT_EQ(result.meshes.at(0).morphs.size(), 2U);
    EXPECT_EQ(result.clips[0].morph_tracks.size(), 2U);
}

TEST_F(JoinMeshes, MorphsOfOneNameWithOtherKeysStayApart) {
    add_sleeve(arm);
    add_keyed_morph(arm, 0, "flex", 1);
    add_keyed_morph(arm, 1, "flex", 0.5);
    expect_apart("morphs");
}

TEST_F(JoinMeshes, WhatOnlyOneHasIsFilledIn) {
    Mesh& part = add_rigid_part(arm, "badge", elbow);
    part.normals.assign(3, {0, 0, 1});
    part.tangents.assign(3, {1, 0, 0, 1});
    part.uv_sets = {{"a", {3, Vec2f(0.5F)}}, {"b", {3, Vec2f(0.25F)}}};
    part.color_sets = {{"tint", {3, Vec4f(0.5F)}}};
    const Mesh mesh = joined().meshes.at(0);
    EXPECT_EQ(mesh.color_sets.at(0).colors.front(), Vec4f(1));
    EXPECT_EQ(mesh.uv_sets.at(1).uvs.back(), Vec2f(0.25F));
    EXPECT_EQ(mesh.tangents.size(), 11U);
}

TEST_F(JoinMeshes, TangentsAreNotMadeUpUnderANormalMap) {
    arm.images = {{"bumps.png"}};
    arm.materials = {{.textures = {{TextureRole::normal, 0}}}};
    arm.meshes[0].face_materials = {0, 0};
    add_sleeve(arm).tangents.assign(8, {1, 0, 0, 1});
    expect_apart("tangents");
}

TEST_F(JoinMeshes, SkinningMethodsStayApartButTakeRigidParts) {
    arm.meshes[0].skin.value().method = SkinningMethod::dual_quaternion;
    add_sleeve(arm).skin.value().method = SkinningMethod::linear;
    add_rigid_part(arm, "shield", elbow, {.scale = {1, 2, 3}});
    expect_apart("methods");
}

TEST_F(JoinMeshes, AMeshThatAClipHidesStaysApart) {
    add_sleeve(arm);
    add_sleeve(arm, "cuff");
    arm.clips[0].visibility_tracks = {{1, {Interpolation::step, {0, 0.5}, {1, 1}}},
                                      {2, {Interpolation::step, {0, 0.5}, {1, 0}}}};
    expect_apart("hidden");
}

TEST_F(JoinMeshes, APartThatAClipMirrorsStaysApart) {
    add_rigid_part(arm, "flag", elbow);
    arm.clips[0].node_tracks.push_back(
        {.node = node_named(arm, "flag"),
         .scale = {Interpolation::step, {0, 0.5}, {Vec3(1), Vec3(-1, 1, 1)}}});
    expect_apart("mirrored");
}

TEST_F(JoinMeshes, StillRigidPartsAloneJoinToo) {
    arm = {};
    add_rigid_part(arm, "seat", no_index, {{1, 0, 0}});
    add_rigid_part(arm, "back", 0, {.rotation = turn(90, {1, 0, 0})});
    EXPECT_EQ(count_draws(joined()), 1U);
}

using SplitMeshes = FileTest;

TEST_F(SplitMeshes, EveryPaletteFitsAndNothingMoves) {
    Character whole = tentacle(40, 6, 20, 3);
    add_keyed_morph(whole, 0, "bulge", 1);
    whole.clips[0].visibility_tracks = {{0, {Interpolation::step, {0, 0.5}, {1, 0}}}};
    for (std::size_t most = 4; most < 20; most += 3) {
        Character split = whole;
        split_by_palette(split, most, report);
        EXPECT_TRUE(is_unmoved(whole, split));
        std::size_t points = 0;
        for (const Mesh& piece : split.meshes) {
            EXPECT_LE(palette_size(piece), most);
            points += piece.points.size();
        }
        // Along a chain, each cut repeats one ring and the three joints on it.
        EXPECT_LE(split.meshes.size(), (17 + most - 4) / (most - 3)) << most;
        EXPECT_EQ(points, 6 * (40 + split.meshes.size() - 1)) << most;
        EXPECT_EQ(split.clips[0].morph_tracks.size(), 1U) << "one piece has the morph's point";
    }
}

TEST_F(SplitMeshes, UnusedJointsLeaveBeforeAnythingIsCut) {
    Character arm = bending_arm();
    arm.nodes.push_back({"finger", 1});
    arm.meshes[0].skin.value().joints.push_back({node_named(arm, "finger")});
    split_by_palette(arm, 2, report);
    ASSERT_EQ(arm.meshes.size(), 1U);
    EXPECT_EQ(palette_size(arm.meshes[0]), 2U);
    EXPECT_EQ(arm.nodes.back().kind, NodeKind::bone);
}

TEST_F(SplitMeshes, UnweightedPointsTakeAPlaceInThePalette) {
    Character whole = tentacle(24, 4, 8, 2);
    for (const Index point : {0, 50, 95}) {
        for (Influence& one : whole.meshes[0].skin.value().weights[point]) one.weight = 0;
    }
    whole.nodes[whole.instances[0].node].local.translation.x = 0.5;
    Character split = whole;
    split_by_palette(split, 4, report);
    EXPECT_TRUE(is_unmoved(whole, split));
    for (const Mesh& piece : split.meshes) EXPECT_LE(palette_size(piece), 4U);
}

TEST_F(SplitMeshes, APosedParentWithNoWeightKeepsItsBindIfThereIsRoom) {
    Character arm = bending_arm();
    Skin& skin = arm.meshes[0].skin.value();
    skin.weights = {};
    for (int point = 0; point < 6; ++point) skin.weights.push_back({Influence{1, 1}});
    arm.nodes.push_back({"finger", 1});
    skin.joints.push_back({node_named(arm, "finger")});
    arm.nodes[0].local.rotation = turn(10, {0, 0, 1});
    arm.nodes[1].local.rotation = turn(20, {0, 0, 1});
    split_by_palette(arm, 2, report);
    EXPECT_TRUE(near(bind_pose(arm).locals[0].matrix(), Mat4(1.0)));
    EXPECT_EQ(report.count("bind-pose-lost"), 0U);
    split_by_palette(arm, 1, report);
    EXPECT_EQ(report.count("bind-pose-lost"), 1U);
}

TEST_F(SplitMeshes, VerificationIsAgainstTheWholeMesh) {
    const std::array inputs{path("whole.fbx")};
    write_character(tentacle(20, 6, 12, 3), inputs[0], report);
    const Conversion conversion = convert(inputs, path("split.fbx"), report, {.max_joints = 6});
    EXPECT_TRUE(conversion.verified);
    EXPECT_EQ(conversion.verification.value().diff.points, 120U);
    EXPECT_GT(posed_points(read_character(path("split.fbx"), report)).size(), 120U);
}

TEST_F(SplitMeshes, AFaceThatNeedsMoreIsRefused) {
    Character arm = bending_arm();
    const Error error = error_from([&] { split_by_palette(arm, 1, report); });
    EXPECT_TRUE(contains(error.what(), "needs 2 joints"));
    EXPECT_TRUE(contains(error.remedy(), "--max-influences"));
}

}  // namespace
}  // namespace sinew::test
