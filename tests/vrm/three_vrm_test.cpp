#include "avatars.hpp"
#include "geometry/point_cloud.hpp"
#include "outside/outside.hpp"

namespace sinew::test {
namespace {

class ThreeVrm : public Outside {
protected:
    /// How far the points of either are from the other's, as three-vrm and Sinew play the motion.
    double gap_to_three(const std::filesystem::path& model, const std::filesystem::path& motion,
                        double seconds) {
        std::istringstream lines(
            run_script("three_vrm.mjs", {model, motion, std::to_string(seconds)}));
        std::vector<Vec3> theirs;
        for (Vec3 point; lines >> point.x >> point.y >> point.z;) theirs.push_back(point);
        if (theirs.empty()) return HUGE_VAL;
        const Character played = load(std::array{model, motion}, report);
        const std::vector<Vec3> ours = posed_points(played, played.clips.size() - 1, seconds);
        const auto farthest = [](const std::vector<Vec3>& from, const std::vector<Vec3>& to) {
            const PointCloud cloud(to);
            double most = 0;
            for (const Vec3& point : from) most = std::max(most, cloud.nearest(point).distance);
            return most;
        };
        EXPECT_GT(farthest(ours, posed_points(played)), 0.05) << "nothing moved";
        return std::max(farthest(ours, theirs), farthest(theirs, ours));
    }

    void expect_to_play(const std::vector<std::filesystem::path>& humanoids,
                        const std::filesystem::path& bvh) {
        std::ignore = convert(std::array{bvh}, path("motion.vrma"), report);
        for (const std::filesystem::path& humanoid : humanoids) {
            const std::filesystem::path model = path(path_text(humanoid.stem()) + ".vrm");
            // three.js takes four weights a point.
            std::ignore = convert(std::array{humanoid}, model, report, {.max_influences = 4});
            EXPECT_LT(gap_to_three(model, path("motion.vrma"), 0.4), 1e-4) << humanoid;
        }
        EXPECT_EQ(validate_folder(), std::to_string(humanoids.size() + 1) + " checked\n");
    }
};

TEST_F(ThreeVrm, PlaysABvhOnTheSamples) {
    expect_to_play({project_file("samples/hero.fbx"), project_file("samples/robot.gltf")},
                   project_file("samples/moves/jacks.bvh"));
}

TEST_F(ThreeVrm, PlaysABvhOnHumanoidsOfTheCorpus) {
    SKIP_WITHOUT_CORPUS();
    expect_to_play(
        {corpus_file("fbx/files/arnaud.fbx"), corpus_file("rigs/files/mannequiny.glb"),
         corpus_file("gltf/files/khronos/CesiumMan.glb"), corpus_file("vrm/files/godette.vrm")},
        corpus_file("gltf/files/bvh/cmu_jumping_jacks.bvh"));
}

TEST_F(ThreeVrm, ShowsTheExpressionsAndConstraintsThatSinewBakes) {
    VrmFile file(version1);
    // three-vrm leaves the joints of springs to their simulation.
    file.root["extensions"].erase("VRMC_springBone");
    file.node("head")["children"] = {file.number("hair")};
    file.node("hair2")["children"] = {0};
    file.node("hair1")["extensions"]["VRMC_node_constraint"] = {
        {"specVersion", "1.0"},
        {"constraint", {{"roll", {{"source", file.number("leftHand")}, {"rollAxis", "X"}}}}}};
    file.node("hair2")["extensions"]["VRMC_node_constraint"] = {
        {"specVersion", "1.0"},
        {"constraint",
         {{"aim",
           {{"source", file.number("leftHand")}, {"aimAxis", "NegativeY"}, {"weight", 0.7}}}}}};
    VrmFile motion(animation);
    motion.rotate("head", Quat(1, 0, 0, 0), turn(50, {0, 1, 0}));
    motion.rotate("leftHand", Quat(1, 0, 0, 0), turn(80, {0.8, 0.6, 0}));
    for (const char* name : {"happy", "blink"}) {
        motion.extension("VRMC_vrm_animation")["expressions"]["preset"][name]["node"] =
            motion.add(name, "", {});
        motion.key(name, "translation", {0, 0, 0, 1, 0, 0});
    }
    write_character(read_bytes({"a.vrm", file.glb()}, report), path("a.vrm"), report);
    write_character(read_bytes({"a.vrma", motion.glb()}, report), path("a.vrma"), report);
    EXPECT_LT(gap_to_three(path("a.vrm"), path("a.vrma"), 0.5), 1e-4);
    EXPECT_EQ(validate_folder(), "2 checked\n");
}

}  // namespace
}  // namespace sinew::test
