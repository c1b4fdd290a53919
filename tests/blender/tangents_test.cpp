#include <iostream>
#include <random>

#include <fmt/format.h>

#include "blender_fixture.hpp"
#include "geometry/normals.hpp"
#include "geometry/tangent_space.hpp"
#include "sinew/geometry/triangles.hpp"

namespace sinew::test {
namespace {

/// A bumpy torus of quads, with a UV seam each way round. `uv_at` takes and gives a UV.
Mesh bumpy_torus(const std::function<Vec2f(Vec2f)>& uv_at) {
    constexpr Index side = 16;
    std::mt19937 random(1);
    Mesh mesh{.uv_sets = {{}}};
    for (Index at = 0; at < side * side; ++at) {
        const Index row = at / side;
        const Vec2 angle = Vec2(at % side, row) * glm::radians(360.0) / double{side};
        const double tube = 0.3 + static_cast<double>(random() % 100) / 1000;
        const double reach = 1 + tube * std::cos(angle.y);
        mesh.points.emplace_back(reach * std::cos(angle.x), reach * std::sin(angle.x),
                                 tube * std::sin(angle.y));
        std::vector<Index> face;
        for (const auto& [x, y] : {std::pair(0U, 0U), {1, 0}, {1, 1}, {0, 1}}) {
            face.push_back((row + y) % side * side + (at + x) % side);
            mesh.uv_sets[0].uvs.push_back(uv_at(Vec2f(at % side + x, row + y) / float{side}));
        }
        mesh.faces.push_back(face);
    }
    const std::vector<Vec3> normals = point_normals(mesh.points, mesh.faces);
    for (const Index point : mesh.faces.items()) mesh.normals.emplace_back(normals[point]);
    return mesh;
}

/// With the faces of more than `most` corners cut. `calc_tangents` refuses more than four.
Mesh with_faces_cut(const Mesh& mesh, std::size_t most) {
    Mesh cut{.points = mesh.points, .uv_sets = {{}}};
    const auto add = [&](std::span<const Index> corners) {
        std::vector<Index> face;
        for (const Index corner : corners) {
            face.push_back(mesh.faces.items()[corner]);
            cut.uv_sets[0].uvs.push_back(mesh.uv_sets[0].uvs[corner]);
            if (!mesh.normals.empty()) cut.normals.push_back(mesh.normals[corner]);
        }
        cut.faces.push_back(face);
    };
    Index last = no_index;
    for (const auto& [corners, face] : triangulate(mesh)) {
        const Index a = mesh.faces.start(face);
        if (mesh.faces[face].size() != 4 || most < 4) {
            add(corners);
        } else if (std::exchange(last, face) != face) {
            add(std::array{a, a + 1, a + 2, a + 3});
        }
    }
    return cut;
}

class BlenderTangents : public Blender {
protected:
    struct Agreement {
        std::size_t corners = 0;
        std::size_t undefined = 0;  ///< Where Blender gives zero, or its default of +X.
        std::size_t other_signs = 0;
        std::size_t past_a_degree = 0;
        double largest = 0;  ///< In degrees, as is the sum.
        double sum = 0;
    };

    nlohmann::json ask_blender(const std::vector<Mesh>& meshes) {
        nlohmann::json all;
        for (const Mesh& mesh : meshes) {
            nlohmann::json one{{"normals", nlohmann::json::array()}};
            for (const Vec3& p : mesh.points) one["points"].push_back({p.x, p.y, p.z});
            for (const Vec3f& n : mesh.normals) one["normals"].push_back({n.x, n.y, n.z});
            for (const Vec2f& uv : mesh.uv_sets[0].uvs) one["uvs"].push_back({uv.x, uv.y});
            for (std::size_t face = 0; face < mesh.faces.size(); ++face)
                one["faces"].push_back(
                    std::vector(mesh.faces[face].begin(), mesh.faces[face].end()));
            all.push_back(std::move(one));
        }
        run_script("calc_tangents.py",
                   {put("in.json", all.dump()).string(), path("out.json").string()});
        return nlohmann::json::parse(read_text(path("out.json")));
    }

    /// Both start from Blender's normals, since it rounds those that it is given.
    Agreement compare(std::vector<Mesh> meshes) {
        const nlohmann::json answers = ask_blender(meshes);
        Agreement found;
        for (std::size_t at = 0; at < meshes.size(); ++at) {
            const auto corners = answers[at].get<std::vector<std::array<float, 7>>>();
            Mesh& mesh = meshes[at];
            mesh.normals.clear();
            for (const auto& corner : corners)
                mesh.normals.emplace_back(corner[0], corner[1], corner[2]);
            const std::vector<Vec4f> tangents = mikktspace_tangents(mesh, mesh.uv_sets[0].uvs);
            for (std::size_t corner = 0; corner < corners.size(); ++corner) {
                const Vec3 theirs(corners[corner][3], corners[corner][4], corners[corner][5]);
                const Vec3 ours(tangents[corner]);
                const float sign = corners[corner][6];
                if (theirs == Vec3(0) || (theirs == Vec3(1, 0, 0) && sign < 0)) {
                    ++found.undefined;
                    continue;
                }
                const double angle = glm::degrees(
                    std::atan2(glm::length(glm::cross(ours, theirs)), glm::dot(ours, theirs)));
                ++found.corners;
                found.other_signs += tangents[corner].w != sign ? 1 : 0;
                found.past_a_degree += angle > 1 ? 1 : 0;
                found.largest = std::max(found.largest, angle);
                found.sum += angle;
            }
        }
        std::cout << fmt::format(
            "{} corners and {} undefined: largest {:.3g} degrees, mean {:.3g}; {} past a degree, "
            "{} of another sign\n",
            found.corners, found.undefined, found.largest,
            found.sum / static_cast<double>(found.corners), found.past_a_degree, found.other_signs);
        return found;
    }

    void expect_agreement(std::vector<Mesh> meshes) {
        const Agreement found = compare(std::move(meshes));
        EXPECT_GT(found.corners, 4 * found.undefined);
        EXPECT_LT(found.largest, 0.05);
        EXPECT_EQ(found.other_signs, 0);
    }
};

TEST_F(BlenderTangents, AgreeAcrossSeamsMirrorsAndFolds) {
    const std::vector<std::function<Vec2f(Vec2f)>> layouts{
        [](Vec2f uv) { return uv; }, [](Vec2f uv) { return Vec2f(std::abs(uv.x - 0.5F), uv.y); },
        [](Vec2f uv) { return Vec2f(uv.y - 0.4F * uv.x, uv.x * uv.x + uv.x); },
        [](Vec2f uv) {
            return uv + 0.06F * Vec2f(std::sin(91 * uv.x + 57 * uv.y), std::cos(73 * uv.x * uv.y));
        }};
    std::vector<Mesh> meshes;
    for (const auto& layout : layouts) {
        Mesh torus = bumpy_torus(layout);
        meshes.push_back(torus);
        meshes.push_back(with_faces_cut(torus, 3));
        torus.normals.clear();
        meshes.push_back(torus);
    }
    expect_agreement(meshes);
}

TEST_F(BlenderTangents, AgreeAroundDegenerateFaces) {
    Mesh flat_uvs =
        bumpy_torus([](Vec2f uv) { return Vec2f(uv.x == 0.25F ? 0.3125F : uv.x, uv.y); });
    Mesh collapsed = bumpy_torus([](Vec2f uv) { return uv; });
    for (std::size_t point = 0; point + 1 < collapsed.points.size(); point += 7)
        collapsed.points[point] = collapsed.points[point + 1];
    expect_agreement(
        {flat_uvs, with_faces_cut(flat_uvs, 3), collapsed, with_faces_cut(collapsed, 3)});
}

TEST_F(BlenderTangents, AgreeOnTheSample) {
    expect_agreement(
        {with_faces_cut(read_character(project_file("samples/hero.fbx"), report).meshes.at(0), 4)});
}

TEST_F(BlenderTangents, AgreeOnRealCharacters) {
    SKIP_WITHOUT_CORPUS();
    std::vector<Mesh> meshes;
    for (const std::string suite : {"fbx", "gltf"}) {
        std::set<std::string> files;
        for (const auto& one :
             nlohmann::json::parse(read_text(corpus_file(suite + "/cases.json")))) {
            if (one["tags"].dump().find("\"character\"") != std::string::npos)
                files.insert(one["file"].get<std::string>());
        }
        for (const std::string& file : files) {
            for (const Mesh& mesh : read_character(corpus_file(suite) / file, report).meshes) {
                if (!mesh.uv_sets.empty() && !mesh.faces.empty())
                    meshes.push_back(with_faces_cut(mesh, 4));
            }
        }
    }
    expect_agreement(meshes);
}

}  // namespace
}  // namespace sinew::test
