#include "mmd_test.hpp"

namespace sinew::test {
namespace {

constexpr Vec3 x_axis(1, 0, 0);
constexpr Vec3 z_axis(0, 0, 1);

// At t = 0.5 this curve has x = 1/8 and y = 7/8.
TEST_F(Mmd, EachChannelTakesItsCurveFromTheLaterKey) {
    for (std::size_t channel = 0; channel < 4; ++channel) {
        const Character character = play(
            MmdModel().pmx(), {{{"骨", 0, {}, no_rotation, {127, 0, 127, 0}, channel},
                                {"骨", 8, Vec3(8), turn(80, z_axis), {0, 127, 0, 127}, channel}}});
        Vec3 moved(1);
        if (channel < 3) moved[static_cast<int>(channel)] = 7;
        EXPECT_TRUE(near(bone_on(character, 1, "骨", x_axis),
                         moved + turn(channel == 3 ? 70 : 10, z_axis) * x_axis, 1e-5));
    }
}

TEST_F(Mmd, KeysMayBeUnsortedOrRepeatedAndHoldAtTheirEnds) {
    const Character character = play(
        MmdModel().pmx(), {{{"骨", 20, {9, 0, 0}}, {"骨", 10, {1, 0, 0}}, {"骨", 20, {3, 0, 0}}}});
    EXPECT_EQ(character.clips[0].name, "dance");
    EXPECT_DOUBLE_EQ(character.clips[0].duration, 20 / 30.0);
    EXPECT_TRUE(near(bone_on(character, 0, "骨"), {1, 0, 0}));
    EXPECT_TRUE(near(bone_on(character, 15, "骨"), {2, 0, 0}));
}

TEST_F(Mmd, NamesMatchWhereTheyAreCutEvenInsideACharacter) {
    const MmdModel model{.bones = {{"左スカート前親１"},
                                   {"左スカート前親先"},
                                   {"左スカート前親"},
                                   {"a_very_long_bone_name"}}};
    MmdMotion motion;
    for (const MmdBone& bone : model.bones)
        motion.bones.push_back(
            {bone.name, 0, x_axis * static_cast<double>(motion.bones.size() + 1)});
    const Character character = play(model.pmx(), motion);
    for (const MmdMotion::BoneKey& key : motion.bones)
        EXPECT_TRUE(near(bone_on(character, 0, key.name), key.translation)) << key.name;
}

TEST_F(Mmd, KeysForWhatTheModelLacksAreReportedIfTheyMove) {
    play(MmdModel().pmx(), {{{"骨"}, {"尻尾", 0, x_axis}, {"耳"}}});
    EXPECT_EQ(report.count("orphan-track"), 1);
}

TEST_F(Mmd, OfNamesakesTheFirstTakesTheKeys) {
    const MmdModel model{
        .bones = {{"モデル"},
                  {"a|b:c", 0},
                  {"a|b:c", 0, {}, 0, 0x200, 1, 2},
                  {"モデル", -1, {}, 0, 0x200, 1, 3}},
        .vertices = {{{}, 0, {1}}, {{}, 0, {2}}, {{}, 0, {3}}},
        .morphs = {
            {"あ", 1, {{0, z_axis}}}, {"あ", 1, {{1, z_axis}}}, {"group", 0, {{1, 2.0 * x_axis}}}}};
    const Character character = play(model.pmx(), {{{"a|b:c", 0, x_axis}}, {{"あ"}, {"group"}}});
    EXPECT_TRUE(near(point_on(character, 0, 0), {1, 0, 1}));
    EXPECT_TRUE(near(point_on(character, 0, 1), {2, 0, 2}));
    EXPECT_TRUE(near(point_on(character, 0, 2), {3, 0, 0}));
}

TEST_F(Mmd, AnotherUnitAppliesToModelAndMotionAlike) {
    const Character character = play(MmdModel().pmx(), {{{"骨", 0, z_axis}}}, {.input_scale = 0.1});
    EXPECT_TRUE(near(posed_points(character, 0, 0)[1], {0, 0.1, -0.1}));
}

TEST_F(Mmd, TheOlderHeaderIsRead) {
    EXPECT_TRUE(near(
        bone_on(play(MmdModel().pmx(), {.bones = {{"骨", 0, x_axis}}, .is_old = true}), 0, "骨"),
        x_axis));
}

TEST_F(Mmd, AppendsTakeAShareInTheOrderOfPhysicsLayerAndIndex) {
    const MmdModel model{.bones = {{"after physics", -1, {}, 0, 0x1100, 1},
                                   {"later layer", -1, {}, 1, 0x100, 2, 0.5},
                                   {"against", -1, {}, 0, 0x300, 3, -1},
                                   {"source"},
                                   {"child", 3, x_axis},
                                   {"world", -1, {}, 0, 0x380, 4}}};
    const Character character = play(model.pmx(), {{{"source", 0, {0, 2, 0}, turn(60, z_axis)}}});
    EXPECT_TRUE(near(bone_on(character, 0, "against", x_axis),
                     Vec3(0, -2, 0) + turn(-60, z_axis) * x_axis));
    EXPECT_TRUE(near(bone_on(character, 0, "after physics", x_axis), turn(-30, z_axis) * x_axis));
    EXPECT_TRUE(near(bone_on(character, 0, "world", x_axis),
                     bone_on(character, 0, "child", x_axis) - x_axis));
}

TEST_F(Mmd, APmdsBonesFollowShareAndTwistByTheirKinds) {
    const MmdModel model{.bones = {{"両目"},
                                   {"左目", -1, {}, 0, 5, 0},
                                   {"share", -1, {}, 0, 9, 0, 0.25},
                                   {"twist", -1, {}, 0, 8, 4},
                                   {"tail", 3, z_axis}}};
    const Character character =
        play(model.pmd(), {{{"両目", 0, {}, turn(80, z_axis)},
                            {"twist", 0, {}, turn(30, glm::normalize(Vec3(1, 0, -1)))}}});
    EXPECT_TRUE(near(bone_on(character, 0, "左目", x_axis), turn(80, z_axis) * x_axis));
    EXPECT_TRUE(near(bone_on(character, 0, "share", x_axis), turn(20, z_axis) * x_axis));
    EXPECT_TRUE(near(bone_on(character, 0, "twist", x_axis), turn(-30, z_axis) * x_axis));
}

TEST_F(Mmd, IkPutsTheAnkleOnItsGoalWithTheKneeForwardAndTheDBonesFollow) {
    const Character character = play(mmd_leg().pmx(), mmd_step());
    for (int frame = 3; frame <= 9; ++frame) {
        EXPECT_TRUE(
            near(point_on(character, frame, 0), bone_on(character, frame, "左足ＩＫ"), 0.01));
        EXPECT_TRUE(
            near(point_on(character, frame, 1), bone_on(character, frame, "左つま先ＩＫ"), 0.01));
        EXPECT_LT(bone_on(character, frame, "左ひざD").z, -2);
    }
}

TEST_F(Mmd, APmdsKneeIsKnownByItsName) {
    MmdModel model = mmd_leg();
    model.bones[2].position.z = 0.1;  // Left to itself, it would bend backwards.
    EXPECT_LT(bone_on(play(model.pmd(), mmd_step()), 6, "左ひざ").z, -2);
}

TEST_F(Mmd, SwitchesTurnIkOffAndHideTheModel) {
    const Character character =
        play(mmd_leg().pmx(), {.bones = {{"センター", 0, {0, -3, 0}}},
                               .switches = {{"左足ＩＫ", 10, 0, false}, {"左足ＩＫ", 0, 1}}});
    EXPECT_NEAR(point_on(character, 9, 0).y, 1, 0.01);
    EXPECT_NEAR(point_on(character, 10, 0).y, -2, 1e-6);
    EXPECT_EQ(character.clips[0].visibility_tracks.at(0).visible.values, (std::vector{1.0, 0.0}));
}

TEST_F(Mmd, GroupAndFlipMorphsDriveVertexAndBoneMorphs) {
    const MmdModel model{.morphs = {{"vertex", 1, {{0, x_axis}, {0, x_axis}}},
                                    {"bone", 2, {{0, {0, 0, 4}, turn(80, z_axis)}}},
                                    {"group", 0, {{0, {0.5, 0, 0}}, {1, {0.25, 0, 0}}}},
                                    {"flip", 9, {{1, x_axis}, {0, {3, 0, 0}}}},
                                    {"material", 8, {{}}}},
                         .version = 2.1};
    const Character grouped =
        play(model.pmx(), {.morphs = {{"group", 0, 0}, {"group", 4, 2}, {"vertex", 0, 1}}});
    EXPECT_TRUE(near(point_on(grouped, 2, 0), turn(20, z_axis) * Vec3(3, 0, 1)));
    const Character flipped =
        play(model.pmx(), {.morphs = {{"flip", 0, 0}, {"flip", 4, 1}, {"material"}}});
    EXPECT_TRUE(near(point_on(flipped, 1, 0), {0, 0, 0}));
    EXPECT_TRUE(near(point_on(flipped, 2, 0), {0, 0, 4}));
    EXPECT_TRUE(near(point_on(flipped, 4, 0), {6, 0, 0}));
    EXPECT_EQ(report.count("mmd-morph-keys"), 1);
}

TEST_F(Mmd, PhysicsIsALossOnceThereIsMotion) {
    const MmdModel model{.bodies = 2};
    for (const std::string& file : {model.pmx(), model.pmd()}) {
        report = {};
        read("model", file);
        EXPECT_EQ(report.count("mmd-bodies"), 2);
        EXPECT_EQ(loss("mmd-physics"), "");
        play(file, {{{"骨", 0, x_axis}}});
        EXPECT_TRUE(contains(loss("mmd-physics"), "2 parts"));
    }
}

TEST_F(Mmd, AStillStretchCostsNothingAndEndlessWorkIsRefused) {
    const ReadOptions tight{.limits = {.expansion_bytes = 1U << 20U}};
    const Character still =
        play(mmd_leg().pmx(), {{{"センター", 0, x_axis}, {"センター", 20'000'000, x_axis}}}, tight);
    EXPECT_EQ(still.clips[0].node_tracks.at(0).translation.times.size(), 1);
    EXPECT_EQ(error_from([&] {
                  play(MmdModel().pmx(), {{{"骨"}, {"骨", 0xFFFFFFFF, x_axis}}}, tight);
              }).code(),
              ErrorCode::too_large);
    MmdModel model = mmd_leg();
    model.bones[5].iterations = 0x7FFFFFFF;
    model.bones[5].links.resize(2000, {1});
    EXPECT_EQ(error_from([&] {
                  play(model.pmx(), {{{"左足ＩＫ", 0, {0, -9, 0}}}}, tight);
              }).code(),
              ErrorCode::too_large);
}

}  // namespace
}  // namespace sinew::test
