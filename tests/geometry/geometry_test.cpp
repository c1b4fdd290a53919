#include <cmath>
#include <numbers>
#include <numeric>

#include "geometry/folds.hpp"
#include "geometry/normals.hpp"
#include "sinew/geometry/triangles.hpp"
#include "support/random.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

Mesh polygon(std::vector<Vec3> points) {
    Mesh mesh{"polygon", std::move(points)};
    std::vector<Index> face(mesh.points.size());
    std::iota(face.begin(), face.end(), 0);
    mesh.faces.push_back(face);
    return mesh;
}

/// It equals the polygon's own area only if no triangle sticks out, overlaps or is turned over.
double covered_area(const Mesh& mesh) {
    double area = 0;
    for (const Triangle& triangle : triangulate(mesh)) {
        area += glm::length(area_vector(mesh.points, triangle.corners)) / 2;
    }
    return area;
}

TEST(Triangulate, CutsAConcaveQuadInsideItself) {
    std::vector<Vec3> dart{{0, 0, 0}, {2, 1, 0}, {4, 0, 0}, {2, 3, 0}};
    for (int start = 0; start < 4; ++start) {
        EXPECT_DOUBLE_EQ(covered_area(polygon(dart)), 4);
        std::ranges::rotate(dart, dart.begin() + 1);
    }
}

TEST(Triangulate, GoesRoundAHoleThatTheOutlineIsCutOpenTo) {
    const Mesh frame = polygon({{0, 0, 0},
                                {3, 0, 0},
                                {3, 3, 0},
                                {0, 3, 0},
                                {0, 0, 0},
                                {1, 1, 0},
                                {1, 2, 0},
                                {2, 2, 0},
                                {2, 1, 0},
                                {1, 1, 0}});
    EXPECT_DOUBLE_EQ(covered_area(frame), 8);
}

TEST(Triangulate, CoversALongCombWithPointsInLine) {
    constexpr int teeth = 5000;
    std::vector<Vec3> comb;
    for (int x = 0; x <= 2 * teeth; ++x) comb.emplace_back(x, 0, 0);
    for (int x = 2 * teeth; x > 0; x -= 2) {
        comb.insert(comb.end(), {{x, 9, 0}, {x - 1, 9, 0}, {x - 1, 1, 0}, {x - 2, 1, 0}});
    }
    EXPECT_DOUBLE_EQ(covered_area(polygon(comb)), 10.0 * teeth);
}

RC_GTEST_PROP(Triangulate, CoversAnyStarInAnyPlaneExactly, ()) {
    const int count = *rc::gen::inRange(4, 60);
    const Quat plane = any_rotation();
    std::vector<Vec3> star;
    for (int corner = 0; corner < count; ++corner) {
        const double angle = 2 * std::numbers::pi * corner / count;
        star.push_back(plane * Vec3(std::cos(angle), std::sin(angle), 0) * (1.1 + any_number(1)));
    }
    const Mesh mesh = polygon(star);
    RC_ASSERT(std::abs(covered_area(mesh) - glm::length(area_vector(star, mesh.faces[0])) / 2) <
              1e-9);
}

RC_GTEST_PROP(Triangulate, GivesTwoFewerTrianglesThanCornersForAnyTangle, ()) {
    std::vector<Vec3> points(*rc::gen::inRange(3, 40));
    for (Vec3& point : points) point = glm::round(any_vector(2));
    RC_ASSERT(triangulate(polygon(points)).size() == points.size() - 2);
}

TEST(Seams, SplitAPointOnlyWhereItsCornersDiffer) {
    Mesh mesh = bending_arm().meshes[0];
    EXPECT_EQ(split_at_seams(mesh).of_corner, (std::vector<Index>{0, 1, 4, 3, 1, 2, 5, 4}));
    mesh.uv_sets.resize(20, mesh.uv_sets[0]);
    mesh.uv_sets[0].uvs[4].x = 0.9F;
    EXPECT_EQ(split_at_seams(mesh).of_corner, (std::vector<Index>{0, 1, 5, 4, 2, 3, 6, 5}));
}

TEST(Folds, OnlyAFaceThatThePoseFoldsBecomesTriangles) {
    const Mesh rest = bending_arm().meshes[0];
    Mesh posed = rest;
    std::swap(posed.points[2], posed.points[5]);
    split_folded_faces(posed, rest);
    ASSERT_EQ(posed.faces.size(), 3U);
    EXPECT_EQ(posed.faces[0].size(), 4U);
    EXPECT_EQ(posed.uv_sets[0].uvs.size(), 10U);
}

TEST(Normals, WithNoDirectionTakeTheirFaces) {
    Mesh mesh = bending_arm().meshes[0];
    mesh.normals[0] = Vec3f(0);
    mesh.normals[1] = {0, 3, 0};
    repair_directions(mesh);
    EXPECT_TRUE(near(mesh.normals[0], {0, 0, 1}));
    EXPECT_TRUE(near(mesh.normals[1], {0, 1, 0}));
}

}  // namespace
}  // namespace sinew::test
