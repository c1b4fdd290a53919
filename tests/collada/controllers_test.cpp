#include "collada_text.hpp"

namespace sinew::test {
namespace {

/// The unit triangle, doubled by its bind shape matrix, on one joint that was bound at X = 1.
std::string skin_library(std::string_view counts = "1 1 1",
                         std::string_view pairs = "0 0  0 0  0 0",
                         std::string_view array = "Name") {
    return fmt::format(
        R"(<library_controllers><controller id="skin"><skin source="#triangle">)"
        "<bind_shape_matrix>2 0 0 0  0 2 0 0  0 0 2 0  0 0 0 1</bind_shape_matrix>{0}{1}{2}"
        "<joints>{3}{4}</joints><vertex_weights>{3}{5}<vcount>{6}</vcount><v>{7}</v></"
        "vertex_weights>"
        "</skin></controller></library_controllers>",
        source("j", "bone", 1, array), source("b", "1 0 0 -1  0 1 0 0  0 0 1 0  0 0 0 1", 16),
        source("w", "50"), input("JOINT", "j"), input("INV_BIND_MATRIX", "b"),
        input("WEIGHT", "w", 1), counts, pairs);
}

std::string joint_at(std::string_view attributes, int x) {
    return fmt::format("<node {}><translate>{} 0 0</translate></node>", attributes, x);
}

std::string skinned(std::string_view skeleton = "") {
    return node("holder",
                fmt::format(R"(<translate>0 7 0</translate><instance_controller url="#skin">)"
                            "<skeleton>{}</skeleton></instance_controller>",
                            skeleton));
}

TEST_F(Collada, TheBindShapeActsFirstAndTheHolderNotAtAll) {
    EXPECT_TRUE(near(posed_points(scene(skin_library(), joint_at(R"(sid="bone")", 11) + skinned())),
                     std::vector<Vec3>{{12, 0, 0}, {10, 2, 0}, {10, 0, 2}}));
}

TEST_F(Collada, JointMinusOneAndNoWeightAreTheBindShape) {
    const Character character =
        scene(skin_library("2 1 0", "0 0 -1 0  -1 0"), joint_at(R"(sid="bone")", 11) + skinned());
    EXPECT_TRUE(near(posed_points(character), std::vector<Vec3>{{7, 0, 0}, {0, 2, 0}, {0, 0, 2}}));
}

TEST_F(Collada, JointsAreFoundBySidThenIdThenName) {
    const std::string by_name = joint_at(R"(name="bone")", 3);
    const std::string by_id = by_name + joint_at(R"(id="bone")", 4);
    const std::string by_sid = by_id + joint_at(R"(sid="bone")", 5);
    const auto joint_x = [&](const std::string& nodes, std::string_view array) {
        return posed_points(
                   scene(skin_library("1 1 1", "0 0 0 0 0 0", array), nodes + skinned()))[0]
                   .x -
               1;
    };
    EXPECT_EQ(joint_x(by_name, "Name"), 3);
    EXPECT_EQ(joint_x(by_id, "Name"), 4);
    EXPECT_EQ(joint_x(by_sid, "Name"), 5);
    EXPECT_EQ(joint_x(by_sid, "IDREF"), 4);
    EXPECT_EQ(losses(), "");
    joint_x("", "Name");
    EXPECT_EQ(losses(), "missing-joint");
}

TEST_F(Collada, EachInstanceOfAControllerHasItsOwnSkeleton) {
    const std::vector<Vec3> points =
        posed_points(scene(skin_library(), node("a", joint_at(R"(sid="bone")", 3)) +
                                               node("b", joint_at(R"(sid="bone")", 5)) +
                                               skinned("#b") + skinned("#a")));
    EXPECT_EQ(points.at(0).x, 6);
    EXPECT_EQ(points.at(3).x, 4);
}

TEST_F(Collada, ARepeatedCharacterFollowsItsOwnCopyOfTheJoints) {
    const std::vector<Vec3> points = posed_points(
        scene(skin_library(),
              node("hero", skinned("#root") + joint_at(R"(id="root" sid="bone")", 1)) +
                  node("twin", R"(<translate>10 0 0</translate><instance_node url="#hero"/>)")));
    EXPECT_EQ(points.at(0).x, 2);
    EXPECT_EQ(points.at(3).x, 12);
}

TEST_F(Collada, MorphsAreNormalisedOrRelativeAndActBeforeTheSkin) {
    const Character character = read("a.dae", arm);
    EXPECT_TRUE(near(posed_points(character)[3], 0.5 * Vec3(0, 0.75, 1)));
    EXPECT_TRUE(
        near(posed_points(character, 0, 1),
             std::vector<Vec3>{{0, 1, 0.5}, {0.5, 1.5, 0.5}, {0.25, 1.5, 0.5}, {0, 1.75, 0.5}}));
    EXPECT_TRUE(near(posed_points(read("a.dae", replaced(arm, "NORMALIZED", "RELATIVE")))[3],
                     0.5 * Vec3(0, 0.5 + 0.25 * 1.5, 1)));
    EXPECT_EQ(losses(), "");
}

TEST_F(Collada, AMorphThatNothingInstancesIsKeptAtZero) {
    const Character character =
        read("a.dae", replaced(arm, R"(source="#morph")", R"(source="#arm")"));
    EXPECT_EQ(character.meshes[0].morphs.at(0).name, "swell");
    EXPECT_EQ(character.meshes[0].morphs[0].weight, 0);
}

TEST_F(Collada, SixteenMorphWeightsAreNoMatrix) {
    std::string targets;
    for (int target = 0; target < 16; ++target) targets += "swell ";
    const std::string text =
        replaced(replaced(arm, R"(count="1">swell)", ">" + targets), R"(#grow" target="shares(0))",
                 R"(#rise" target="morph/shares)");
    const Character character =
        read("a.dae", replaced(text, "0 2  0 0 1 0  0 0 0 1", "0 2  0 0 1 0  0 0 0 0"));
    const std::vector<double> weights =
        sample_pose(character, character.clips[0], 0.5).morph_weights[0];
    EXPECT_NEAR(weights.at(7), 1, 1e-9);
    EXPECT_NEAR(weights.at(15), 0.5, 1e-9);
}

TEST_F(Collada, ControllersThatDoNotFitAreLossesOrErrors) {
    read("a.dae", replaced(arm, R"(count="1">swell)", ">gone"));
    EXPECT_EQ(losses(), "morph-target");
    scene(skin_library("1 1", "0 0 0 0"), joint_at(R"(sid="bone")", 1) + skinned());
    EXPECT_EQ(losses(), "skin-size");
    EXPECT_TRUE(contains(refusal(replaced(arm, R"(source="#arm")", R"(source="#skin")")).what(),
                         "its own source"));
}

TEST_F(Collada, TheNamesOfJointsMayHaveSpaces) {
    std::string text = replaced(arm, "upper lower", "Bip01 Bip01 L Forearm");
    text = replaced(text, R"(sid="upper")", R"(sid="Bip01")");
    text = replaced(text, R"(sid="lower")", R"(sid="Bip01 L Forearm")");
    EXPECT_EQ(posed_points(read("a.dae", text), 0, 0.5), posed_points(read("a.dae", arm), 0, 0.5));
    EXPECT_EQ(losses(), "");
}

}  // namespace
}  // namespace sinew::test
