#include "geometry/tangent_space.hpp"

#include <random>

#include "geometry/normals.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

TEST(TangentSpace, FollowsUOverAConcavePolygonAndSignsAMirror) {
    Mesh mesh{.points = {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}}};
    mesh.faces.push_back({0, 1, 2, 3, 4, 5});
    mesh.normals = flat_normals(mesh);
    for (const float sign : {1.0F, -1.0F}) {
        // U increases along +Y, and V along -X or +X.
        std::vector<Vec2f> uvs;
        for (const Vec3& point : mesh.points) uvs.emplace_back(point.y / 2, -sign * point.x);
        EXPECT_EQ(mikktspace_tangents(mesh, uvs), std::vector(6, Vec4f(0, 1, 0, sign)));
    }
}

TEST(TangentSpace, IsAFrameAtEveryCornerOfAnyTangle) {
    std::mt19937 random(1);
    const auto small = [&] { return static_cast<float>(random() % 3); };
    for (int trial = 0; trial < 200; ++trial) {
        Mesh mesh;
        for (int point = 0; point < 6; ++point)
            mesh.points.emplace_back(small(), small(), trial % 2 == 0 ? small() : 0);
        std::vector<Vec2f> uvs;
        for (int count = 0; count < 12; ++count) {
            std::vector<Index> face(3 + random() % 4);
            for (Index& point : face) {
                point = random() % 6;
                uvs.push_back(trial % 3 == 0 ? Vec2f(small(), small()) : Vec2f(mesh.points[point]));
            }
            mesh.faces.push_back(face);
        }
        mesh.normals = flat_normals(mesh);
        const std::vector<Vec4f> tangents = mikktspace_tangents(mesh, uvs);
        ASSERT_EQ(tangents.size(), mesh.corner_count());
        for (std::size_t corner = 0; corner < tangents.size(); ++corner) {
            ASSERT_NEAR(glm::length(Vec3f(tangents[corner])), 1, 1e-5);
            ASSERT_GT(glm::length(glm::cross(Vec3f(tangents[corner]), mesh.normals[corner])),
                      0.999);
            ASSERT_EQ(std::abs(tangents[corner].w), 1);
        }
    }
}

}  // namespace
}  // namespace sinew::test
