#include "avatar/settings.hpp"
#include "avatars.hpp"
#include "edit/draws.hpp"
#include "edit/space.hpp"
#include "sinew/check/check.hpp"
#include "sinew/check/diff.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew::test {
namespace {

std::string name_at(const json& file, const json& reference) {
    return file["nodes"][reference.get<std::size_t>()]["name"];
}

TEST_F(Vrm, Version0BecomesVersion1FacingForward) {
    const Character old = open({VrmFile(version0)});
    const json out = written(old);
    const json& vrm = out["extensions"]["VRMC_vrm"];
    EXPECT_FALSE(out["extensions"].contains("VRM"));
    EXPECT_TRUE(near(stored_place(through(old, "a.vrm"), "leftHand"), {0.8, 1.5, 0}));
    const json& bind = vrm["expressions"]["preset"]["happy"]["morphTargetBinds"][0];
    EXPECT_EQ(name_at(out, bind["node"]), "face");
    EXPECT_EQ(bind["weight"], 0.5);
    EXPECT_EQ(vrm["expressions"]["custom"]["Pale"]["materialColorBinds"][0]["type"], "color");
    EXPECT_EQ(vrm["firstPerson"]["meshAnnotations"][0]["type"], "thirdPersonOnly");
    EXPECT_EQ(vrm["lookAt"]["offsetFromHeadBone"], json({-0.01, 0.02, 0.03}));
    EXPECT_TRUE(vrm["meta"].contains("thumbnailImage"));

    const json& springs = out["extensions"]["VRMC_springBone"];
    EXPECT_EQ(springs["colliders"][0]["shape"]["sphere"]["offset"], json({-0.1, 0.2, 0.3}));
    const json& joints = springs["springs"][0]["joints"];
    ASSERT_EQ(joints.size(), 4);
    EXPECT_EQ(joints[2]["stiffness"], 2);
    EXPECT_EQ(name_at(out, joints[3]["node"]), "hair2_end");

    const json& material = out["materials"][0];
    const json& toon = material["extensions"]["VRMC_materials_mtoon"];
    EXPECT_EQ(material["alphaMode"], "BLEND");
    EXPECT_EQ(material["doubleSided"], true);
    // Shaded below a cosine of -0.5, and lit above 0.25.
    EXPECT_EQ(toon["shadingShiftFactor"], 0.125);
    EXPECT_EQ(toon["shadingToonyFactor"], 0.625);
    EXPECT_NEAR(toon["shadeColorFactor"][0].get<double>(), 0.216, 0.003);
    EXPECT_EQ(toon["outlineWidthFactor"], 0.005);
    EXPECT_NE(toon["shadeMultiplyTexture"], material["pbrMetallicRoughness"]["baseColorTexture"]);
}

TEST_F(Vrm, OnlyVrmOrAStatedForwardRotatesVersion0AndBothAreVerified) {
    const std::array inputs{save("a.vrm", VrmFile(version0))};
    const auto hand_in = [&](const std::string& name, const ConvertOptions& options) {
        EXPECT_TRUE(convert(inputs, path(name), report, options).verified) << name;
        return stored_place(read_character(path(name), report), "leftHand").x;
    };
    EXPECT_NEAR(hand_in("b.vrm", {}), 0.8, 1e-6);
    EXPECT_NEAR(hand_in("b.glb", {}), -0.8, 1e-6);
    EXPECT_NEAR(hand_in("c.glb", {.write = {.space = {.forward = Axis::plus_z}}}), 0.8, 1e-6);
    EXPECT_EQ(report.count("vrm-facing"), 3);
}

TEST_F(Vrm, ALicenceIsCarriedOverAndNeverLoosened) {
    const auto meta_of = [&](const Character& character) {
        return written(character)["extensions"]["VRMC_vrm"]["meta"];
    };
    VrmFile current(version1);
    EXPECT_EQ(meta_of(open({current})), current.extension("VRMC_vrm")["meta"]);
    EXPECT_EQ(meta_of(through(open({current}), "a.glb")), current.extension("VRMC_vrm")["meta"]);
    EXPECT_TRUE(contains(through(open({current}), "a.fbx").copyright, "by Bo; licence: https:"));

    const json old = meta_of(open({VrmFile(version0)}));
    EXPECT_EQ(old["commercialUsage"], "personalNonProfit");
    EXPECT_EQ(old["creditNotation"], "required");
    EXPECT_EQ(old["allowExcessivelyViolentUsage"], false);
    EXPECT_EQ(old["allowExcessivelySexualUsage"], true);
    EXPECT_EQ(old["otherLicenseUrl"], "https://creativecommons.org/licenses/by-nc-sa/4.0/");

    VrmFile part(version1);
    part.node("head")["translation"] = {0, 0.501, 0};
    part.attributes()["POSITION"] = part.floats("VEC3", {0, 0, 0, 2, 0, 0, 0, 2, 0});
    part.extension("VRMC_vrm")["meta"].update(
        {{"authors", {"Cy"}}, {"commercialUsage", "personalProfit"}});
    const json both = meta_of(open({current, part}));
    EXPECT_EQ(both["authors"], json({"Bo", "Cy"}));
    EXPECT_EQ(both["commercialUsage"], "personalProfit");
    EXPECT_EQ(both["avatarPermission"], "everyone");

    VrmFile motion(animation);
    motion.key("hips", "translation", {0, 1, 0, 0, 1, 1});
    EXPECT_EQ(meta_of(open({current, motion})), current.extension("VRMC_vrm")["meta"]);
    motion.root["asset"]["copyright"] = "Di";
    for (const json& meta : {meta_of(sample_file("hero.fbx")), meta_of(open({current, motion}))}) {
        EXPECT_EQ(meta["avatarPermission"], "onlyAuthor");
        EXPECT_EQ(meta["allowRedistribution"], false);
        EXPECT_EQ(meta["modification"], "prohibited");
    }
}

TEST_F(Vrm, SettingsFollowEditsThatRenumber) {
    VrmFile file(version1);
    file.extension("VRMC_later") = {{"things", {{{"node", file.number("hair2")}}}}};
    file.extension("ACME_hat") = {{"size", 3}};
    file.add("spare", "hips", {});
    Character character = open({file});
    add_top_node(character, {"top"}, std::vector(character.nodes.size(), true));
    apply_edits(character, {.prune_joints = true}, report);
    std::ranges::reverse(character.meshes[0].morphs);
    EXPECT_EQ(report.count("joints-pruned"), 1);

    const json out = written(character);
    const json& extensions = out["extensions"];
    EXPECT_EQ(name_at(out, extensions["VRMC_later"]["things"][0]["node"]), "hair2");
    EXPECT_EQ(extensions["ACME_hat"]["size"], 3);
    EXPECT_EQ(name_at(out, extensions["VRMC_springBone"]["colliders"][0]["node"]), "head");
    EXPECT_EQ(
        extensions["VRMC_vrm"]["expressions"]["preset"]["happy"]["morphTargetBinds"][0]["index"],
        1);
    EXPECT_TRUE(
        out["materials"][0]["extensions"]["VRMC_materials_mtoon"].contains("shadeMultiplyTexture"));
    const json& hair = out["nodes"][node_named(character, "hair")];
    EXPECT_EQ(
        name_at(out,
                hair["extensions"]["VRMC_node_constraint"]["constraint"]["rotation"]["source"]),
        "head");
    EXPECT_EQ(report.count("vrm-left-out"), 0);

    character.nodes[node_named(character, "hair2")].name = "cut";
    EXPECT_EQ(written(character)["extensions"]["VRMC_springBone"]["springs"][0]["joints"].size(),
              1);
    EXPECT_EQ(report.count("vrm-left-out"), 2);
}

TEST_F(Vrm, ExpressionsFindTheirMorphsInJoinedMeshes) {
    VrmFile file(version1);
    const std::size_t brow = file.add("brow", "head", {0, 0.1, 0});
    file.root["meshes"].push_back(file.root["meshes"][0]);
    file.root["meshes"][1]["primitives"][0]["extras"]["targetNames"] = {"raise", "frown"};
    file.node("brow")["mesh"] = 1;
    file.extension("VRMC_vrm")["expressions"]["preset"]["sad"]["morphTargetBinds"][0] = {
        {"node", brow}, {"index", 1}, {"weight", 1}};
    ASSERT_TRUE(
        convert(std::array{save("a.vrm", file)}, path("b.vrm"), report, {.join_meshes = true})
            .verified);
    const json out = written(read_character(path("b.vrm"), report));
    ASSERT_EQ(out["meshes"].size(), 1);
    const json& bind =
        out["extensions"]["VRMC_vrm"]["expressions"]["preset"]["sad"]["morphTargetBinds"][0];
    EXPECT_EQ(out["meshes"][0]["extras"]["targetNames"][bind["index"].get<std::size_t>()], "frown");
    EXPECT_EQ(report.count("vrm-left-out"), 0);
}

TEST_F(Vrm, MeshesStayApartIfJoiningWouldChangeAnExpressionOrTheFirstPersonView) {
    for (const bool shares_names : {false, true}) {
        // The face is `thirdPersonOnly` in 0.x.
        VrmFile file(shares_names ? version1 : version0);
        file.add("brow", "head", {0, 0.1, 0});
        file.root["meshes"].push_back(file.root["meshes"][0]);
        if (!shares_names) file.root["meshes"][1]["primitives"][0].erase("targets");
        file.node("brow")["mesh"] = 1;
        convert(std::array{save("a.vrm", file)}, path("b.vrm"), report, {.join_meshes = true});
        const json out = written(read_character(path("b.vrm"), report));
        EXPECT_EQ(out["meshes"].size(), 2);
        const json& happy = out["extensions"]["VRMC_vrm"]["expressions"]["preset"]["happy"];
        EXPECT_EQ(name_at(out, happy.at("morphTargetBinds")[0]["node"]), "face");
    }
    EXPECT_EQ(report.count("vrm-left-out"), 0);
}

TEST_F(Vrm, AnExpressionOfALostMeshDoesNotMoveAnotherWithItsMorphNames) {
    VrmFile file(version1);
    file.add("brow", "head", {0, 0.1, 0});
    file.root["meshes"].push_back(file.root["meshes"][0]);
    file.node("brow")["mesh"] = 1;
    Character character = open({file});
    character.instances.erase(character.instances.begin());
    character.nodes[node_named(character, "face")].name = "gone";
    const json out = written(character);
    EXPECT_FALSE(out["extensions"]["VRMC_vrm"]["expressions"]["preset"]["happy"].contains(
        "morphTargetBinds"));
}

TEST_F(Vrm, SplittingAMeshWithSettingsOfItsOwnIsNotVerified) {
    write_character(sample_file("hero.fbx"), path("a.vrm"), report);
    Character hero = read_character(path("a.vrm"), report);
    const auto skinned = std::ranges::max(hero.instances, {}, [&](const Instance& one) {
        return palette_size(hero.meshes[one.mesh]);
    });
    json settings = avatar::Settings(hero).root().raw();
    const std::array inputs{path("a.vrm")};
    EXPECT_TRUE(convert(inputs, path("b.vrm"), report, {.max_joints = 12}).verified);
    settings["extensions"]["VRMC_vrm"]["firstPerson"]["meshAnnotations"][0] = {
        {"node", hero.nodes[skinned.node].name}, {"type", "both"}};
    avatar::store_settings(hero, settings);
    write_character(hero, path("c.vrm"), report);
    EXPECT_FALSE(
        convert(std::array{path("c.vrm")}, path("b.vrm"), report, {.max_joints = 12}).verified);
}

TEST_F(Vrm, SettingsFollowTheRenamingOfNamesakes) {
    VrmFile file(version1);
    for (const char* name : {"hair", "hair1", "hair2"}) file.node(name)["name"] = "hair";
    file.node("leftHand")["name"] = "rightHand";
    file.root["nodes"][0]["name"] = "head";
    file.primitive()["extras"]["targetNames"] = {"smile", "smile"};
    Character character = open({file});
    const json before = written(character);
    fix(character);
    const json after = written(character);
    EXPECT_NE(after["nodes"], before["nodes"]);
    EXPECT_NE(after["meshes"], before["meshes"]);
    EXPECT_EQ(after["extensions"], before["extensions"]);
    EXPECT_EQ(report.count("vrm-left-out"), 0);
}

TEST_F(Vrm, AnAnimationGivesTheRotationOfAnotherJointToTheBonesBelowAndSaysWhatRemains) {
    VrmFile file(animation);
    file.node("leftUpperArm").erase("children");
    file.add("twist", "leftUpperArm", {0.15, 0, 0});
    file.node("twist")["children"] = {file.number("leftLowerArm")};
    file.node("leftLowerArm")["translation"] = {0.15, 0, 0};
    file.rotate("twist", Quat(1, 0, 0, 0), turn(60, {0, 1, 0}));
    const std::array inputs{save("a.vrma", file)};
    const Conversion conversion = convert(inputs, path("b.vrma"), report);
    ASSERT_FALSE(conversion.verified);
    EXPECT_TRUE(contains(conversion.reasons[0], "only rotates human bones"));

    const Character back = read_character(path("b.vrma"), report);
    EXPECT_TRUE(near(place_at(back, "leftHand", 1) - place_at(back, "leftLowerArm", 1),
                     turn(60, {0, 1, 0}) * Vec3(0.3, 0, 0)));
    // The bent upper arm spans 300 * cos(30 degrees) mm, and the straight one 300.
    const auto entry =
        std::ranges::find(report.entries(), "vrma-motion-left-out", &Report::Entry::id);
    ASSERT_NE(entry, report.entries().end());
    EXPECT_TRUE(contains(entry->message, "\"twist\""));
    EXPECT_TRUE(contains(entry->message, "40.2 mm"));
}

TEST_F(Vrm, AnOutlineOnTheScreenIsMeasuredByItsWholeHeight) {
    VrmFile file(version0);
    file.extension("VRM")["materialProperties"][0]["floatProperties"]["_OutlineWidthMode"] = 2;
    const json out = written(open({file}));
    EXPECT_EQ(out["materials"][0]["extensions"]["VRMC_materials_mtoon"]["outlineWidthFactor"],
              0.0025);
}

TEST_F(Vrm, AnAPosedFigureInAnySpaceGetsATPoseAndKeepsItsSkin) {
    const Character hero = sample_file("hero.fbx");
    Character odd = hero;
    const SpaceChange change{glm::transpose(z_up_to_y_up), 100};
    change_space(odd, change, {.scale = 7});
    for (const Character& source : {hero, odd}) {
        const Character back = through(source, "a.vrm");
        const auto direction = [&](const char* from, const char* to) {
            return glm::normalize(stored_place(back, to) - stored_place(back, from));
        };
        EXPECT_TRUE(near(direction("upper_arm.L", "forearm.L"), {1, 0, 0}, 1e-4));
        EXPECT_TRUE(near(direction("forearm.R", "hand.R"), {-1, 0, 0}, 1e-4));
        EXPECT_TRUE(near(direction("thigh.L", "foot.L"), {0, -1, 0}, 1e-4));
        const std::vector<Vec3> points = posed_points(back);
        EXPECT_NEAR(std::ranges::min(points, {}, [](const Vec3& one) { return one.y; }).y, 0,
                    0.005);
        EXPECT_LT(diff(hero, back).max_mm, 0.1);
    }
}

TEST_F(Vrm, ABoneOnAnotherParentIsMovedAndItsClipsPlayAsBefore) {
    VrmFile file(version1);
    file.node("hips")["children"] = {file.number("spine"), file.number("rightUpperLeg")};
    file.node("spine")["children"].push_back(file.number("leftUpperLeg"));
    file.rotate("spine", Quat(1, 0, 0, 0), turn(40, {1, 0, 0}));
    const Character character = open({file});
    const Character back = through(character, "a.vrm");
    EXPECT_EQ(back.nodes[node_named(back, "leftUpperLeg")].parent, node_named(back, "hips"));
    EXPECT_TRUE(near(place_at(back, "leftFoot", 1), place_at(character, "leftFoot", 1)));
}

TEST_F(Vrm, AClipAsAnAnimationPlaysOnItsOwnCharacterAsBefore) {
    const std::array hero{project_file("samples/hero.fbx")};
    ASSERT_TRUE(convert(hero, path("hero.vrm"), report).verified);
    ASSERT_TRUE(convert(hero, path("wave.vrma"), report, {.clips = {"wave"}}).verified);
    const Character played = load(std::array{path("hero.vrm"), path("wave.vrma")}, report);
    EXPECT_TRUE(near(posed_points(played, 2, 1), posed_points(played, 1, 1), 1e-4));

    const Character robot =
        load(std::array{project_file("samples/robot.gltf"), path("wave.vrma")}, report);
    EXPECT_EQ(report.count("clips-retargeted"), 1);
    EXPECT_EQ(robot.clips.back().name, "wave");
}

TEST_F(Vrm, AFigureWithItsOriginAtItsHipsIsRaisedToTheGround) {
    Character sunk = sample_file("hero.fbx");
    const Vec3 hips = place_at(sunk, "hips", 0);
    add_top_node(sunk, {"top", no_index, {-hips}}, std::vector(sunk.nodes.size(), true));
    EXPECT_NEAR(place_at(through(sunk, "a.vrm"), "hips", 0).y, hips.y, 0.02);
}

TEST_F(Vrm, WhatIsNoHumanoidIsRefusedWithTheBonesThatItLacks) {
    const Error error = error_from([&] { write_character(bending_arm(), path("a.vrm"), report); });
    EXPECT_TRUE(contains(error.cause(), "hips, spine, head, leftUpperLeg"));
    EXPECT_TRUE(contains(error.remedy(), "--map"));
    EXPECT_TRUE(listing().empty());
}

}  // namespace
}  // namespace sinew::test
