#include <iostream>
#include <random>

#include "outside/outside.hpp"
#include "sinew/pose/pose.hpp"
#include "support/mmd_files.hpp"

namespace sinew::test {
namespace {

class BabylonMmd : public Outside {
protected:
    void SetUp() override {
        Outside::SetUp();
        if (!std::filesystem::exists(project_file("node_modules/babylon-mmd")))
            GTEST_SKIP() << "needs `npm ci` at the project's root";
    }

    /// How far apart, in mm, the two put any bone or the ends of its axes on any frame. The files
    /// are a model whose parents come first, and its motions.
    double largest_gap(const std::vector<std::filesystem::path>& files) {
        std::istringstream theirs(run_script("babylon_mmd.mjs", {files.begin(), files.end()}));
        const Character character = load(files, report);
        double gap = 0;
        for (const Clip& clip : character.clips) {
            for (int frame = 0; frame <= std::lround(clip.duration * 30); ++frame) {
                std::vector<Mat4> world =
                    world_matrices(character, sample_pose(character, clip, frame / 30.0));
                world.pop_back();  // The mesh's node.
                for (const Mat4& bone : world) {
                    for (const Vec3& offset : {Vec3(0), Vec3(0.08, 0, 0), Vec3(0, 0.08, 0)}) {
                        Vec3 point(0);
                        if (!(theirs >> point.x >> point.y >> point.z)) return HUGE_VAL;
                        gap = std::max(gap,
                                       1000 * glm::distance(point, transform_point(bone, offset)));
                    }
                }
            }
        }
        std::cout << "Largest gap: " << gap << " mm\n";
        return character.clips.empty() ? HUGE_VAL : gap;
    }

    /// Twenty seconds of crouching, stepping and kicking, in reach and out of it. The arm keeps
    /// a cloak's IK at work, without which babylon-mmd leaves a bone of that model stale.
    std::filesystem::path random_steps() {
        std::mt19937 random(1);
        const auto up_to = [&](const Vec3& most) {
            const auto share = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
            return most * Vec3{share(), share(), share()};
        };
        MmdMotion motion;
        for (std::uint32_t frame = 0; frame <= 600; frame += 10) {
            motion.bones.push_back(
                {"センター", frame, up_to(Vec3(2)) - Vec3(0, 2, 0), Quat(up_to(Vec3(0.4)))});
            motion.bones.push_back({"右腕", frame, {}, Quat(up_to(Vec3(0.3)) + 0.4)});
            for (const std::string side : {"左", "右"}) {
                motion.bones.push_back({side + "足", frame, {}, Quat(up_to(Vec3(0.4)))});
                motion.bones.push_back({side + "足ＩＫ",
                                        frame,
                                        up_to({2, 1.5, 4}) + Vec3(0, 1.5, 0),
                                        Quat(up_to(Vec3(0.5))),
                                        {64, 0, 64, 127},
                                        1});
            }
        }
        motion.switches = {{"左足ＩＫ", 0, 1}, {"左足ＩＫ", 500, 0}, {"左足ＩＫ", 550, 1}};
        return put("steps.vmd", motion.vmd());
    }
};

TEST_F(BabylonMmd, SolvesTheLegOfAPmxAlike) {
    EXPECT_LT(largest_gap({put("leg.pmx", mmd_leg().pmx()), random_steps()}), 1);
}

// The knee is renamed, since babylon-mmd takes the degrees of a PMD knee's limits for radians.
TEST_F(BabylonMmd, SolvesAChainOfAPmdAlike) {
    MmdModel model = mmd_leg();
    model.bones[2].name = "節";
    EXPECT_LT(largest_gap({put("leg.pmd", model.pmd()), random_steps()}), 1);
}

TEST_F(BabylonMmd, AgreesOnBoneMorphsGroupsAppendsAndFixedAxes) {
    MmdModel model = mmd_everything();
    model.bones.back().flags &= ~0x80;
    model.morphs[0].items = {{2, {0.5, 0, 0}}};
    model.morphs[2].items = {{0, {1, -2, 0}, turn(50, {0, 1, 0})},
                             {10, {1, 0, 0}, turn(70, {1, 0, 0})}};
    const MmdMotion motion{{{"捩"}, {"捩", 9, {}, Quat(Vec3(0.3, -0.6, 0.2))}},
                           {{"表情0", 0, 0}, {"表情0", 9}}};
    EXPECT_LT(largest_gap({put("all.pmx", model.pmx()), put("all.vmd", motion.vmd())}), 1);
}

TEST_F(BabylonMmd, PosesEveryBoneOfARealModelAlike) {
    SKIP_WITHOUT_CORPUS();
    const auto file = [](const std::string& name) { return corpus_file("mmd/files/gene/" + name); };
    EXPECT_LT(largest_gap({file("Gene.pmx"), file("stand.vmd"), file("02_laugh.vmd"),
                           file("22_apology.vmd"), file("26_mortifying.vmd")}),
              1);
    EXPECT_LT(largest_gap({file("Gene.pmx"), random_steps()}), 1);
}

}  // namespace
}  // namespace sinew::test
