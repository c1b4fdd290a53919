#pragma once

#include <set>
#include <sstream>

#include "io/process.hpp"
#include "pose/clip_queries.hpp"
#include "support/support.hpp"

namespace sinew::test {

/// A program of the OpenUSD that `./dev test --usd` installs.
inline std::filesystem::path openusd_program(const std::string& name) {
    return project_file("build/usd/env/bin/" + name);
}

#define SKIP_WITHOUT_OPENUSD()                                                       \
    if (!find_beside_program("sinew-usd") || !is_program(openusd_program("python"))) \
    GTEST_SKIP() << "no OpenUSD; run ./dev test --usd"

inline void expect_checker_passes(const std::filesystem::path& file) {
    const Outcome checked =
        run_program({openusd_program("usdchecker"), "--arkit", "--strict", file});
    EXPECT_EQ(checked.status, 0) << file << checked.out << checked.err;
}

/// Seconds into the first clip, or none for the stored pose.
using UsdTime = std::optional<double>;

/// For each time, the points of the faces that are drawn, by OpenUSD's own skinning.
inline std::vector<std::vector<Vec3>> openusd_points(const std::filesystem::path& file,
                                                     const std::vector<UsdTime>& times) {
    std::vector<Word> words{openusd_program("python"), project_file("tests/usd/openusd_points.py"),
                            file};
    for (const UsdTime& time : times) words.emplace_back(time ? std::to_string(*time) : "default");
    const Outcome outcome = run_program(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::vector<std::vector<Vec3>> poses(times.size());
    std::istringstream lines(outcome.out);
    for (std::vector<Vec3>& points : poses) {
        std::string line;
        std::getline(lines, line);
        std::istringstream numbers(line);
        for (Vec3 point; numbers >> point.x >> point.y >> point.z;) points.push_back(point);
    }
    return poses;
}

/// The same by the exact evaluator.
inline std::vector<Vec3> drawn_points(const Character& character, const UsdTime& time) {
    const Pose pose =
        time ? sample_pose(character, character.clips.at(0), *time) : stored_pose(character);
    const std::vector<Mat4> world = world_matrices(character, pose);
    std::vector<Vec3> points;
    for (Index at = 0; at < character.instances.size(); ++at) {
        const Instance& instance = character.instances[at];
        if (!(time ? is_visible(character, at, character.clips[0], *time) : instance.visible))
            continue;
        const Surface surface = pose_surface(character, instance, pose, world, Normals::skip);
        const auto corners = character.meshes[instance.mesh].faces.items();
        for (const Index point : std::set(corners.begin(), corners.end()))
            points.push_back(surface.points[point]);
    }
    return points;
}

inline void expect_openusd_agrees(const std::filesystem::path& file, const Character& character,
                                  double tolerance) {
    const std::vector<UsdTime> times{std::nullopt, 0, 0.13, 0.27, 0.51, 0.52, 0.9, 1};
    const std::vector<std::vector<Vec3>> poses = openusd_points(file, times);
    for (std::size_t at = 0; at < times.size(); ++at) {
        EXPECT_FALSE(poses[at].empty());
        EXPECT_TRUE(near(drawn_points(character, times[at]), poses[at], tolerance))
            << file << " at " << times[at].value_or(-1);
    }
}

}  // namespace sinew::test
