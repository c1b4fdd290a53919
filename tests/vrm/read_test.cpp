#include <cstring>

#include "avatars.hpp"
#include "runtime/checksum.hpp"
#include "runtime/sections.hpp"
#include "sinew/check/check.hpp"
#include "sinew/pack/packing.hpp"
#include "sinew/runtime/math.hpp"
#include "sinew/runtime/pose_buffer.hpp"
#include "sinew/runtime/spring_groups.hpp"

namespace sinew::test {
namespace {

const Vec3 x_axis(1, 0, 0);
const Vec3 y_axis(0, 1, 0);
const Vec3 z_axis(0, 0, 1);
const Quat unrotated(1, 0, 0, 0);

TEST_F(Vrm, Version0FacesBackwardAndItsThumbsKeepTheirFirstJoint) {
    VrmFile file(version0);
    for (const auto& [bone, parent] : {std::pair{"leftThumbProximal", "leftHand"},
                                       {"leftThumbIntermediate", "leftThumbProximal"}})
        file.extension("VRM")["humanoid"]["humanBones"].push_back(
            {{"bone", bone}, {"node", file.add(bone, parent, {-0.02, 0, -0.02})}});
    Character character = open({file});
    EXPECT_EQ(character.stated_roles.at("leftThumbMetacarpal"), "leftThumbProximal");
    EXPECT_EQ(character.stated_roles.at("leftThumbProximal"), "leftThumbIntermediate");
    EXPECT_EQ(character.copyright, "by Ann; licence: CC_BY_NC_SA");
    EXPECT_TRUE(near(stored_place(character, "leftHand"), {-0.8, 1.5, 0}));
    EXPECT_EQ(std::ranges::count(check(character), "vrm-facing", &Finding::rule), 1);

    fix(character, {{}, {"vrm-facing"}});
    EXPECT_TRUE(near(stored_place(character, "leftHand"), {0.8, 1.5, 0}));
    EXPECT_EQ(std::ranges::count(check(character), "vrm-facing", &Finding::rule), 0);
}

TEST_F(Vrm, Version0MayHaveMinusOneForAReferenceAndCapitalsInAPreset) {
    VrmFile file(version0);
    file.node("hair").update({{"mesh", -1}, {"skin", -1}, {"translation", {-1, 0, 0}}});
    file.attributes()["TANGENT"] = -1;
    file.primitive()["targets"][0].update({{"NORMAL", -1}, {"TANGENT", -1}});
    file.root["materials"][0]["occlusionTexture"] = {{"index", -1}, {"texCoord", 0}};
    file.extension("VRM")["blendShapeMaster"]["blendShapeGroups"][0]["presetName"] = "Joy";
    const Character character = open({file});
    EXPECT_TRUE(near(stored_place(character, "hair"), {-1, 1.6, 0}));
    EXPECT_EQ(character.meshes.at(0).morphs.size(), 2);
    EXPECT_TRUE(
        written(character)["extensions"]["VRMC_vrm"]["expressions"]["preset"].contains("happy"));
}

TEST_F(Vrm, AnAnimationRotatesBonesFromTheirTPoseWhateverTheirAxes) {
    VrmFile motion(animation, 2);
    // About its own length, so that the arm stays where it is.
    const Quat rest = turn(90, x_axis);
    motion.node("leftUpperArm")["rotation"] = {rest.x, rest.y, rest.z, rest.w};
    motion.rotate("leftUpperArm", rest, turn(90, z_axis) * rest);
    motion.key("hips", "translation", {0, 2, 0, 1, 1, 4});
    for (const auto& [kind, front] : {std::pair{version1, 1.0}, {version0, -1.0}}) {
        const Character character = open({VrmFile(kind), motion});
        EXPECT_TRUE(near(place_at(character, "hips", 1), {0.5 * front, 0.5, 2 * front}));
        EXPECT_TRUE(near(place_at(character, "leftHand", 1), {0.7 * front, 1.6, 2 * front}));
        // No contact is corrected.
        EXPECT_NEAR(place_at(character, "leftFoot", 1).y, -0.5, 1e-6);
    }
}

TEST_F(Vrm, ExpressionKeysDriveMorphsAndOneSubduesAnother) {
    VrmFile motion(animation);
    json& presets = motion.extension("VRMC_vrm_animation")["expressions"]["preset"];
    presets["happy"]["node"] = motion.add("a", "", {});
    presets["blink"]["node"] = motion.add("b", "", {});
    motion.key("a", "translation", {0, 0, 0, 2, 0, 0});
    motion.key("b", "translation", {0.8F, 0, 0, 0.8F, 0, 0});
    const auto weights_at = [&](const Character& character, double seconds) {
        const auto weights = sample_pose(character, character.clips[0], seconds).morph_weights[0];
        return Vec3(weights[0], weights[1], 0);
    };
    VrmFile file(version1);
    EXPECT_TRUE(near(weights_at(open({file, motion}), 0.2), {0.2, 0.8 * 0.6, 0}));
    EXPECT_TRUE(near(weights_at(open({file, motion}), 1), {0.5, 0, 0}));
    file.extension("VRMC_vrm")["expressions"]["preset"]["happy"]["isBinary"] = true;
    EXPECT_TRUE(near(weights_at(open({file, motion}), 0.2), {0, 0.8, 0}));

    const Character old = open({VrmFile(version0), motion});
    EXPECT_TRUE(near(weights_at(old, 0.2), {0.2, 0, 0}));
    EXPECT_EQ(report.count("expression-left-out"), 1);
    const json back = written(old, "out.vrma");
    EXPECT_TRUE(
        back["extensions"]["VRMC_vrm_animation"]["expressions"]["preset"].contains("happy"));
}

TEST_F(Vrm, ConstraintsAreBakedAfterThoseThatTheyDependOn) {
    VrmFile file(version1);
    const auto constrain = [&](const char* name, const char* kind, const char* source, json rest) {
        rest["source"] = file.number(source);
        file.node(name)["extensions"]["VRMC_node_constraint"]["constraint"][kind] = rest;
    };
    for (const char* name : {"copy", "sleeve", "pointer"}) {
        file.add(name, "hips", {});
        file.add(name + std::string("Tip"), name, z_axis);
    }
    constrain("copy", "rotation", "sleeve", {});
    constrain("sleeve", "roll", "leftHand", {{"rollAxis", "X"}, {"weight", 0.5}});
    constrain("pointer", "aim", "copyTip", {{"aimAxis", "NegativeZ"}});
    VrmFile motion(animation);
    motion.rotate("leftHand", unrotated, turn(40, y_axis) * turn(120, x_axis));
    const Character character = open({file, motion});
    const Vec3 rolled = turn(60, x_axis) * z_axis;
    EXPECT_TRUE(near(place_at(character, "sleeveTip", 1), y_axis + rolled));
    EXPECT_TRUE(near(place_at(character, "copyTip", 1), y_axis + rolled));
    EXPECT_TRUE(near(place_at(character, "pointerTip", 1), y_axis - rolled));

    file.node("sleeve").erase("extensions");
    constrain("sleeve", "rotation", "copy", {});
    open({file, motion});
    EXPECT_EQ(report.count("constraint-cycle"), 1);
}

TEST_F(Vrm, OtherMotionMovesVersion0AsItDoesVersion1ButForTheHalfTurn) {
    const auto with_run = [&](VrmFile::Kind kind) {
        return load(std::array{save("a.vrm", VrmFile(kind)), project_file("samples/moves/run.bvh")},
                    report);
    };
    const Character old = with_run(version0);
    const Character current = with_run(version1);
    for (const char* name : {"leftHand", "rightFoot", "head"})
        EXPECT_TRUE(near(place_at(old, name, 0.4) * Vec3(-1, 1, -1), place_at(current, name, 0.4)));
}

TEST_F(Vrm, SpringsReachTheRuntimeInItsSpaceAndSagAsInVrm) {
    const Character character = through(open({VrmFile(version1)}), "first.sinew");
    const Bytes bytes = write_bytes(character, "a.sinew", report,
                                    {.space = {.up = Axis::plus_z, .metres_per_unit = 0.01}})[0]
                            .bytes;
    const runtime::Asset& asset = *runtime::open(bytes).asset;
    const std::vector<runtime::SpringGroup> groups = runtime::spring_groups(asset);
    ASSERT_EQ(groups.size(), 1);
    const runtime::SpringCollider& collider = groups[0].colliders.at(0);
    EXPECT_EQ(collider.node, runtime::find_node(asset, "head"));
    EXPECT_FLOAT_EQ(collider.radius, 5);
    const auto [x, y, z] = collider.end_offset;
    EXPECT_TRUE(near(Vec3(x, y, z), {0, -20, 50}, 1e-4));

    runtime::Springs springs(asset, groups[0].chains, groups[0].colliders);
    std::vector<runtime::Matrix> model(asset.parents.size());
    for (int frame = 0; frame < 40; ++frame) {
        runtime::PoseBuffer pose(asset);
        runtime::local_to_model(asset, pose.locals, model);
        ASSERT_TRUE(springs.advance(0.25F, runtime::matrix_of({}), pose, model));
    }
    // VRM rests a level bone where its stiffness of 2 and its gravity of 1 add up along it.
    const auto& tip = model[runtime::find_node(asset, "hair2")].columns[3];
    EXPECT_NEAR(std::atan2(160 - tip.z, tip.x - 20), std::atan(0.5), 0.05);
}

TEST_F(Vrm, TheRuntimeRefusesASpringOnNoNode) {
    Bytes bytes = pack_character(open({VrmFile(version1)}), report);
    const runtime::Asset& asset = *runtime::open(bytes).asset;
    const auto& bone = runtime::find_section<runtime::StoredSprings>(asset)[0].bones[0];
    bytes[static_cast<std::size_t>(reinterpret_cast<const std::uint8_t*>(&bone) - bytes.data())] =
        200;
    const std::uint32_t sum = runtime::checksum_of(bytes);
    std::memcpy(&bytes[offsetof(runtime::Asset, checksum)], &sum, sizeof sum);
    EXPECT_EQ(runtime::open(bytes).status, runtime::Status::damaged);
}

/// The path of each value in `part`.
void list_places(const json& part, const json::json_pointer& at,
                 std::vector<json::json_pointer>& all) {
    all.push_back(at);
    if (!part.is_structured()) return;
    for (const auto& member : part.items()) {
        if (member.key() != "humanBones") list_places(member.value(), at / member.key(), all);
    }
    if (part.contains("humanBones")) all.push_back(at / "humanBones");
}

TEST_F(Vrm, AnyMalformedValueGivesAWarningOrAnErrorAndNothingWorse) {
    std::size_t accepted = 0;
    for (const VrmFile::Kind kind : {version0, version1}) {
        const VrmFile sound(kind);
        std::vector<json::json_pointer> places;
        list_places(sound.root["extensions"], json::json_pointer("/extensions"), places);
        for (const json::json_pointer& place : places) {
            for (const json& value : json::parse(R"([1e30, "x", [1], {"node": {}}])")) {
                VrmFile file = sound;
                file.root[place] = value;
                Report ignored;
                try {
                    const Character character = read_bytes({"a.vrm", file.glb()}, ignored);
                    std::ignore = pack_character(character, ignored);
                    std::ignore = write_bytes(character, "b.vrm", ignored);
                    ++accepted;
                } catch (const Error& error) {
                    EXPECT_FALSE(error.remedy().empty()) << place;
                }
            }
        }
    }
    EXPECT_GT(accepted, 400);
}

}  // namespace
}  // namespace sinew::test
