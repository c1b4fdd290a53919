#include "support/bodies.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

/// A square metre in XY, of `cells` by `cells` quads, with the height that is given for X.
Character sheet_of(Index cells, const std::function<double(double)>& height) {
    Mesh mesh{"sheet"};
    const Index side = cells + 1;
    for (Index row = 0; row < side; ++row) {
        for (Index column = 0; column < side; ++column) {
            const double x = 1.0 * column / cells;
            mesh.points.emplace_back(x, 1.0 * row / cells, height(x));
            const Index at = row * side + column;
            if (row < cells && column < cells)
                mesh.faces.push_back({at, at + 1, at + side + 1, at + side});
        }
    }
    return bare(mesh);
}

Character level_sheet(Index cells, double height = 0) {
    return sheet_of(cells, [=](double) { return height; });
}

TEST(SurfaceDiff, TakesOneShapeWithOtherPointsForTheSame) {
    EXPECT_FALSE(diff(level_sheet(3), level_sheet(7)).is_same());
    const Diff found = diff(level_sheet(3), level_sheet(7), {.surface = true});
    EXPECT_TRUE(found.is_same());
    EXPECT_LT(found.max_mm, 1e-6);
}

TEST(SurfaceDiff, MeasuresTheGapBetweenParallelSheets) {
    const Diff found = diff(level_sheet(3), level_sheet(7, 0.004), {.surface = true});
    EXPECT_NEAR(found.max_mm, 4, 1e-6);
    EXPECT_NEAR(found.rms_mm, 4, 1e-6);
    EXPECT_FALSE(found.is_same());
}

TEST(SurfaceDiff, WeighsTheRmsByAreaAndNotByPoints) {
    // The gap grows evenly from 0 to 3 mm, so its mean square is a third of 9.
    const Character ramp = sheet_of(1, [](double x) { return 0.003 * x; });
    EXPECT_NEAR(diff(ramp, level_sheet(9), {.surface = true}).rms_mm, std::sqrt(3.0), 1e-4);
}

TEST(SurfaceDiff, LooksBothWays) {
    Character half = level_sheet(2);
    for (Vec3& point : half.meshes[0].points) point.x /= 2;
    EXPECT_NEAR(diff(half, level_sheet(3), {.surface = true}).max_mm, 500, 1e-6);
    EXPECT_NEAR(diff(level_sheet(3), half, {.surface = true}).max_mm, 500, 1e-6);
}

TEST(SurfaceDiff, TriesEachMorphThoughNoClipPlaysIt) {
    Character dented = level_sheet(2);
    dented.meshes[0].morphs = {{"dent", 0, {{1, {4}, {{0, 0, 0.02}}}}}};
    const Diff found = diff(dented, level_sheet(1), {.surface = true});
    EXPECT_NEAR(found.max_mm, 20, 1e-6);
    EXPECT_EQ(found.worst.morph, "dent");
    EXPECT_EQ(found.worst.point, 4U);
    EXPECT_TRUE(diff(dented, dented, {.surface = true}).is_same());
}

TEST(SurfaceDiff, FindsTheOneFrameOnWhichTheyPart) {
    Character still = level_sheet(2);
    still.clips = {{"hop", 30, 10}};
    Character hopping = still;
    hopping.clips[0].node_tracks = {
        {0, {Interpolation::linear, {7, 7.1, 7.2}, {Vec3(0), {0, 0, 0.05}, Vec3(0)}}}};
    const Diff found = diff(still, hopping, {.surface = true});
    EXPECT_NEAR(found.max_mm, 50, 1e-6);
    EXPECT_NEAR(found.worst.seconds, 7.1, 1e-9);
}

TEST(SurfaceDiff, BendsJointsToFindOtherWeights) {
    Character arm = bending_arm();
    arm.clips.clear();
    Character stiff = arm;
    for (const Index point : {2, 5}) stiff.meshes[0].skin->weights[point][0].joint = 0;
    EXPECT_EQ(diff(arm, stiff, {.surface = true}).worst.bent_joint, "elbow");
    EXPECT_TRUE(diff(arm, arm, {.surface = true}).is_same());
}

TEST(SurfaceDiff, RefusesACharacterWithNoFaces) {
    Character bones = bending_arm();
    bones.instances.clear();
    EXPECT_EQ(error_from([&] { (void)diff(bending_arm(), bones, {.surface = true}); }).code(),
              ErrorCode::mismatch);
}

}  // namespace
}  // namespace sinew::test
