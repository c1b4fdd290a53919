#pragma once

#include <sstream>

#include "base/messages.hpp"
#include "support/support.hpp"

namespace sinew::test {

/// What other people's programs make of the files that Sinew writes.
class Outside : public FileTest {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(project_file("node_modules/gltf-validator")) ||
            run_program({"node", "--version"}).status != 0) {
            GTEST_SKIP() << "needs node, and `npm ci` at the project's root";
        }
    }

    static std::string run_script(const std::string& name, std::vector<Word> words) {
        words.insert(words.begin(), {"node", path_text(project_file("tests/outside/" + name))});
        const Outcome outcome = run_program(words);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.out;
    }

    /// Every vertex in world space, as three.js plays the first clip.
    static std::vector<Vec3> three_points(const std::filesystem::path& file, double seconds) {
        std::istringstream lines(run_script("three_points.mjs", {file, std::to_string(seconds)}));
        std::vector<Vec3> points;
        for (Vec3 point; lines >> point.x >> point.y >> point.z;) points.push_back(point);
        return points;
    }

    std::string validate_folder() { return run_script("validate.mjs", {path_text(folder.path())}); }
};

}  // namespace sinew::test
