#include "animation/figure.hpp"
#include "formats/mmd/rig.hpp"
#include "mmd_test.hpp"
#include "skeleton/humanoid.hpp"
#include "skeleton/left_right.hpp"
#include "support/humanoids.hpp"
#include "support/runtime_retargeting.hpp"

namespace sinew::test {
namespace {

/// The standard skeleton, `scale` times as large, with the weights of its legs on `D` bones.
MmdModel mmd_figure(double scale) {
    MmdModel model{.bones = {}, .vertices = {}, .bodies = 1};
    const mmd::Rig rig = mmd::standard_rig();
    for (const mmd::Bone& bone : rig.bones)
        model.bones.push_back({bone.name, static_cast<int>(bone.parent), bone.position * scale});
    for (int bone = 0; bone < std::ssize(model.bones); ++bone) {
        std::string& name = model.bones[bone].name;
        if (name.ends_with("D")) name.replace(name.size() - 1, 1, "Ｄ");
        if (name.ends_with("Ｄ") || (name.find("指") != name.npos && !name.ends_with("先")))
            model.vertices.push_back({model.bones[bone].position * Vec3(1, 0, 1), 0, {bone}});
    }
    for (const mmd::Rig::Step& step : rig.steps) {
        if (const auto* append = std::get_if<mmd::Append>(&step)) {
            MmdBone& bone = model.bones[append->bone];
            std::tie(bone.layer, bone.flags, bone.source, bone.ratio) =
                std::tuple(1, 0x100, static_cast<int>(append->source), append->ratio);
            continue;
        }
        const auto& chain = std::get<mmd::IkChain>(step);
        model.bones[chain.goal].tip = static_cast<int>(chain.tip);
        for (const mmd::IkLink& link : chain.links) {
            MmdLink& own =
                model.bones[chain.goal].links.emplace_back(MmdLink{static_cast<int>(link.bone)});
            if (link.is_limited) own.limits = {{link.least, link.most}};
        }
    }
    return model;
}

/// In one second it crouches by 3 units, and turns its pelvis alone.
MmdMotion mmd_crouch() {
    return {{{"センター"},
             {"センター", 30, {0, -3, 0}},
             {"下半身"},
             {"下半身", 30, {}, turn(30, {0, 1, 0})}}};
}

TEST_F(Mmd, JapaneseNamesGiveRolesAndSides) {
    const Character figure = read("a.pmx", mmd_figure(1).pmx());
    std::map<std::string, std::string> names;
    for (const auto& [role, node] : find_humanoid(figure).found_roles())
        names[role] = figure.nodes[node].name;
    for (const auto& [role, name] : {std::pair{"hips", "腰"},
                                     {"chest", "上半身2"},
                                     {"head", "頭"},
                                     {"leftShoulder", "左肩"},
                                     {"rightLowerArm", "右ひじ"},
                                     {"leftUpperLeg", "左足Ｄ"},
                                     {"rightFoot", "右足首Ｄ"},
                                     {"leftThumbMetacarpal", "左親指０"},
                                     {"rightRingDistal", "右薬指３"}})
        EXPECT_EQ(names[role], name);
    EXPECT_EQ(with_other_side("左足ＩＫ"), "右足ＩＫ");
    EXPECT_EQ(with_other_side("袖Ｒ"), "袖Ｌ");
}

TEST_F(Mmd, AMotionAloneIsOnAStandardSkeletonWithAWarning) {
    MmdMotion motion = mmd_crouch();
    motion.bones.push_back({"左足IK", 0, {0, 0, -2}});
    motion.morphs = {{"あ"}};
    const Character alone = read("dance.vmd", motion.vmd());
    EXPECT_TRUE(near(bone_on(alone, 30, "左足首"), {0.9, 1.3, -1.7}, 0.01));
    EXPECT_EQ(report.count("mmd-standard-rig"), 1);
    EXPECT_TRUE(contains(loss("orphan-track"), "あ"));
    EXPECT_TRUE(contains(run_sinew({"info", path("dance.vmd")}).out, "dance"));
    EXPECT_EQ(run_sinew({"info", put("face.vmd", MmdMotion{.morphs = {{"あ"}}}.vmd())}).status, 0);
}

TEST_F(Mmd, ACamerasMotionOrAWrongOrderIsExplained) {
    EXPECT_TRUE(
        contains(error_from([&] { read("a.vmd", MmdMotion{.camera_keys = 2}.vmd()); }).cause(),
                 "only a camera"));
    const Outcome outcome =
        run_sinew({"info", put("a.vmd", mmd_crouch().vmd()), put("a.pmx", MmdModel().pmx())});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, "a.pmx first"));
}

TEST_F(Mmd, AMotionThatMovesNothingOfTheCharacterIsRefusedWithItsNames) {
    const Word face = put("face.vmd", MmdMotion{.morphs = {{"あ"}}}.vmd());
    const Word model = put("a.pmx", MmdModel().pmx());
    const Word hero = project_file("samples/hero.fbx");
    for (const Word& character : {model, hero}) {
        const Outcome outcome = run_sinew({"info", character, face});
        EXPECT_EQ(outcome.status, 3);
        EXPECT_TRUE(contains(outcome.err, "none of the bones and morphs that it moves: \"あ\""));
    }
}

// The same 3 units are half as deep a crouch for a model twice as large.
TEST_F(Mmd, AMotionIsRetargetedFromItsModelOrElseFromTheStandardSkeleton) {
    const Word hero = project_file("samples/hero.fbx");
    const Word model = put("large.pmx", mmd_figure(2).pmx());
    const Word motion = put("crouch.vmd", mmd_crouch().vmd());
    const auto crouch = [&](std::vector<Word> words) {
        words.insert(words.end(), {"-o", path("out.glb")});
        const Outcome outcome = run_sinew(words);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        const Character out = read_character(path("out.glb"), report);
        EXPECT_EQ(out.clips.back().name, "crouch");
        const Humanoid roles = find_humanoid(out);
        const auto place = [&](double frame, Index node) {
            return bone_on(out, frame, out.nodes[node].name);
        };
        const Vec3 across = place(30, roles.legs[0].upper) - place(30, roles.legs[1].upper);
        EXPECT_NEAR(glm::degrees(std::atan2(-across.z, across.x)), 30, 1);
        EXPECT_TRUE(near(place(30, roles.legs[0].end), place(0, roles.legs[0].end), 0.1));
        return (place(0, roles.hips) - place(30, roles.hips)).y /
               (place(0, roles.legs[0].upper) - place(0, roles.legs[0].end)).y;
    };
    EXPECT_NEAR(crouch({"convert", hero, motion}), 3 / 9.5, 0.02);
    EXPECT_NEAR(crouch({"retarget", hero, "--from", model, motion}), 3 / 19.0, 0.02);
    EXPECT_NEAR(crouch({"retarget", hero, "--from", model, "--from", motion}), 3 / 19.0, 0.02);
    EXPECT_NEAR(crouch({"convert", hero, model, motion}), 3 / 19.0, 0.02);
    const Word small = put("small.pmx", mmd_figure(1).pmx());
    EXPECT_NEAR(crouch({"retarget", small, "--from", motion}), 3 / 9.5, 0.02);
    EXPECT_NEAR(crouch({"retarget", small, "--from", model, motion}), 3 / 19.0, 0.02);
    write_character(read_character(small, report), path("small.glb"), report);
    EXPECT_NEAR(crouch({"convert", path("small.glb"), motion}), 3 / 9.5, 0.02);
}

TEST_F(Mmd, ThePelvisIsRetargetedAtRunTimeToo) {
    const Character source = play(mmd_figure(1).pmx(), mmd_crouch());
    EXPECT_LT(retarget_at_run_time(sample_file("hero.fbx"), source, 0).pelvis_degrees, 1);
    EXPECT_LT(retarget_at_run_time(read("a.pmx", mmd_figure(2).pmx()), source, 0).pelvis_degrees,
              1);
}

TEST_F(Mmd, OtherSkeletonsKeepTheRotationOfTheirHips) {
    Character figure = read("a.pmx", mmd_figure(1).pmx());
    const Humanoid roles = find_humanoid(figure);
    const Index pelvis = node_named(figure, "下半身");
    EXPECT_EQ(Figure(figure, roles, true).pelvis, pelvis);
    figure.nodes[pelvis].name = "pelvis";
    EXPECT_EQ(Figure(figure, roles, true).pelvis, no_index);
}

TEST_F(Mmd, TheSourceModelsPhysicsDoesNotCountAgainstARetargeting) {
    std::ignore =
        load(std::array{project_file("samples/hero.fbx"), put("a.pmx", mmd_figure(1).pmx()),
                        put("a.vmd", mmd_crouch().vmd())},
             report);
    EXPECT_EQ(report.count("clips-retargeted"), 1);
    EXPECT_EQ(report.count("mmd-physics"), 0);
}

}  // namespace
}  // namespace sinew::test
