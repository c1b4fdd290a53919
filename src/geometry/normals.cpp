#include "geometry/normals.hpp"

#include "model/math.hpp"

namespace sinew {

Vec3 area_vector(std::span<const Vec3> points, std::span<const Index> face) {
    const Vec3& origin = points[face[0]];
    Vec3 sum(0);
    for (std::size_t corner = 2; corner < face.size(); ++corner) {
        sum += glm::cross(points[face[corner - 1]] - origin, points[face[corner]] - origin);
    }
    return sum;
}

std::vector<Vec3> point_normals(std::span<const Vec3> points, const Rows<Index>& faces) {
    std::vector<Vec3> normals(points.size(), Vec3(0));
    for (std::size_t face = 0; face < faces.size(); ++face) {
        const Vec3 area = area_vector(points, faces[face]);
        for (const Index point : faces[face]) normals[point] += area;
    }
    for (Vec3& normal : normals) normal = unit_or(normal, Vec3(0, 1, 0));
    return normals;
}

std::vector<Vec3f> flat_normals(const Mesh& mesh) {
    std::vector<Vec3f> normals;
    normals.reserve(mesh.corner_count());
    for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
        const Vec3f normal(unit_or(area_vector(mesh.points, mesh.faces[face]), Vec3(0, 1, 0)));
        normals.insert(normals.end(), mesh.faces[face].size(), normal);
    }
    return normals;
}

void repair_directions(Mesh& mesh) {
    std::vector<Vec3f> flat;
    for (std::size_t corner = 0; corner < mesh.normals.size(); ++corner) {
        Vec3f& normal = mesh.normals[corner];
        normal = unit_or(normal, Vec3f(0));
        if (normal != Vec3f(0)) continue;
        if (flat.empty()) flat = flat_normals(mesh);
        normal = flat[corner];
    }
    for (Vec4f& tangent : mesh.tangents) {
        tangent = {unit_or(Vec3f(tangent), Vec3f(1, 0, 0)), tangent.w < 0 ? -1.0F : 1.0F};
    }
}

}  // namespace sinew
