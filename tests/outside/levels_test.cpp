#include "outside/outside.hpp"
#include "pipeline/make_levels.hpp"
#include "support/detailed.hpp"

namespace sinew::test {
namespace {

TEST_F(Outside, LevelsOfDetailAreValidAndThreeShowsOnlyTheFullMeshes) {
    Character character = detailed_tentacle();
    write_character(character, path("full.glb"), report);
    make_levels(character, std::array{LodTarget{0.5}, LodTarget{0.25}}, report);
    write_character(character, path("levels.glb"), report);
    EXPECT_EQ(validate_folder(), "2 checked\n");
    const std::string points = run_script("three_points.mjs", {path("full.glb"), "0.4"});
    EXPECT_FALSE(points.empty());
    EXPECT_EQ(run_script("three_points.mjs", {path("levels.glb"), "0.4"}), points);
}

}  // namespace
}  // namespace sinew::test
