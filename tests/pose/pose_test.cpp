#include <cmath>

#include "support/random.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

Surface surface_at(const Character& character, const Pose& pose) {
    return pose_surface(character, character.instances[0], pose, world_matrices(character, pose));
}

TEST(LinearSkinning, AveragesWhereTheJointsWouldPutThePoint) {
    const std::vector<Vec3> points = posed_points(bending_arm(), 0, 1);
    EXPECT_TRUE(near(points[0], {0, 0, 0}));
    EXPECT_TRUE(near(points[2], {1, 1, 0}));
    EXPECT_TRUE(near(points[4], {0.9, 0.1, 0}));
}

TEST(LinearSkinning, DividesByTheSumOfTheWeights) {
    Character arm = bending_arm();
    for (Influence& influence : arm.meshes[0].skin->weights.items()) influence.weight *= 3;
    EXPECT_TRUE(near(posed_points(arm, 0, 1), posed_points(bending_arm(), 0, 1)));
}

TEST(LinearSkinning, TakesAnyNumberOfInfluences) {
    Character character;
    Mesh& mesh = character.meshes.emplace_back(Mesh{"point", {Vec3(0)}});
    std::vector<Influence> influences;
    for (Index joint = 0; joint < 11; ++joint) {
        character.nodes.push_back({"joint", no_index, {{joint, 0, 0}}});
        influences.push_back({joint, 1});
    }
    Skin& skin = mesh.skin.emplace();
    for (const Influence& influence : influences) skin.joints.push_back({influence.joint});
    skin.weights.push_back(influences);
    character.instances = {{0, 0}};
    EXPECT_TRUE(near(posed_points(character)[0], {5, 0, 0}));
}

TEST(LinearSkinning, LeavesAnUnweightedPointWithItsNode) {
    Character arm = bending_arm();
    arm.meshes[0].skin->weights[2][0].weight = 0;
    arm.nodes[2].local.translation = {0, 0, 7};
    const std::vector<Vec3> points = posed_points(arm, 0, 1);
    EXPECT_TRUE(near(points[2], {2, 0, 7}));
    EXPECT_TRUE(near(points[0], {0, 0, 0}));
}

TEST(DualQuaternionSkinning, KeepsAPointsDistanceFromTheJoint) {
    Character arm = bending_arm();
    arm.meshes[0].skin->method = SkinningMethod::dual_quaternion;
    const double side = 0.2 * std::sqrt(0.5);
    EXPECT_TRUE(near(posed_points(arm, 0, 1)[4], {1 - side, side, 0}));
}

TEST(DualQuaternionSkinning, TakesTheShortWayRound) {
    Character arm = bending_arm();
    arm.meshes[0].skin->method = SkinningMethod::dual_quaternion;
    arm.nodes[0].local.rotation = turn(-100, {1, 0, 0});
    arm.nodes[1].local.rotation = turn(-60, {1, 0, 0});
    EXPECT_TRUE(near(posed_points(arm)[4], turn(-130, {1, 0, 0}) * Vec3(1, 0.2, 0)));
}

TEST(BlendedSkinning, MixesTheTwoMethodsPointByPoint) {
    Character arm = bending_arm();
    arm.meshes[0].skin->method = SkinningMethod::blended;
    arm.meshes[0].skin->dual_quaternion_share = {0, 0, 0, 0, 0.25, 0};
    const double side = 0.75 * 0.1 + 0.25 * 0.2 * std::sqrt(0.5);
    EXPECT_TRUE(near(posed_points(arm, 0, 1)[4], {1 - side, side, 0}));
}

RC_GTEST_PROP(Skinning, MovesTheSurfaceRigidlyWithTheRoot, ()) {
    Character arm = bending_arm();
    arm.meshes[0].skin->method =
        *rc::gen::element(SkinningMethod::linear, SkinningMethod::dual_quaternion);
    arm.nodes[1].local = {any_vector(1), turn(any_number(170), {1, 2, 3}), any_vector(0.5) + 1.0};
    std::vector<Vec3> expected = posed_points(arm);
    arm.nodes[0].local = {any_vector(5), any_rotation()};
    for (Vec3& point : expected) point = transform_point(arm.nodes[0].local.matrix(), point);
    RC_ASSERT(static_cast<bool>(near(posed_points(arm), expected, 1e-9)));
}

TEST(Normals, StayPerpendicularUnderUnevenScale) {
    Character arm = bending_arm();
    arm.meshes[0].normals.assign(8, glm::normalize(Vec3f(1, 0, 1)));
    arm.nodes[0].local.scale = {2, 1, 1};
    EXPECT_TRUE(
        near(surface_at(arm, stored_pose(arm)).normals[0], glm::normalize(Vec3(0.5, 0, 1))));
}

TEST(Normals, TurnHalfWayAtATwistedJoint) {
    Character arm = bending_arm();
    arm.nodes[1].local.rotation = turn(160, {1, 0, 0});
    EXPECT_TRUE(
        near(surface_at(arm, stored_pose(arm)).normals[1], turn(80, {1, 0, 0}) * Vec3(0, 0, 1)));
}

TEST(Normals, StillPointOutwardWhenMirrored) {
    Character arm = bending_arm();
    arm.nodes[0].local.scale = {1, 1, -1};
    const Surface surface = surface_at(arm, stored_pose(arm));
    EXPECT_TRUE(surface.mirrored);
    EXPECT_TRUE(near(surface.normals[0], {0, 0, -1}));
}

TEST(Morphs, ApplyBeforeTheSkin) {
    Character arm = bending_arm();
    arm.meshes[0].morphs = {{"longer", 0.5, {{1, {2}, {{1, 0, 0}}}}}};
    EXPECT_TRUE(near(posed_points(arm, 0, 1)[2], {1, 1.5, 0}));
}

TEST(Morphs, FadeThroughTheirInBetweensAndGoOnPastTheEnds) {
    const Morph morph{"smile", 0, {{0.5}, {1}}};
    EXPECT_EQ(shape_weights(morph, 0.25), (std::vector{0.5, 0.0}));
    EXPECT_EQ(shape_weights(morph, 0.75), (std::vector{0.5, 0.5}));
    EXPECT_EQ(shape_weights(morph, 1.5), (std::vector{-1.0, 2.0}));
    EXPECT_EQ(shape_weights(morph, -0.5), (std::vector{-1.0, 0.0}));
}

TEST(Keys, HoldInterpolateAndCurve) {
    Keys<double> keys{Interpolation::step, {1, 3}, {10, 20}, {0, 0}, {5, 0}};
    EXPECT_EQ(sample(keys, 2.9), 10);
    EXPECT_EQ(sample(keys, 3), 20);
    keys.interpolation = Interpolation::linear;
    EXPECT_EQ(sample(keys, 0), 10);
    EXPECT_EQ(sample(keys, 1.5), 12.5);
    keys.interpolation = Interpolation::cubic;
    EXPECT_EQ(sample(keys, 2), 15 + 2 * 5 / 8.0);
}

TEST(Keys, RotateAlongTheShorterArcWhateverTheirSigns) {
    const Keys<Quat> keys{Interpolation::linear, {0, 1}, {no_rotation, -turn(90, {0, 1, 0})}};
    EXPECT_TRUE(near(sample(keys, 1.0 / 3) * Vec3(0, 0, 1), {0.5, 0, std::sqrt(0.75)}));
}

}  // namespace
}  // namespace sinew::test
