#include <cmath>

#include <fmt/format.h>
#include <meshoptimizer.h>

#include "edit/levels.hpp"
#include "geometry/topology.hpp"
#include "pipeline/make_levels.hpp"
#include "ratio.hpp"
#include "sinew/geometry/triangles.hpp"

// The ratio is of RMS errors, and not of times. The baseline is `meshopt_simplify` on a quarter of
// each mesh's triangles, with no limit on its error. Its points are welded first, which is its best
// case: it need keep no seam, and Sinew must. Sinew then gets as many triangles as that left.
// `diff --surface` judges both, on frames spread over all the clips.
namespace sinew::bench {
namespace {

/// Keeps only the shape: the points, with their weights and morphs, and new faces.
void simplify_plainly(Mesh& mesh) {
    const Topology topology = find_topology(mesh);
    std::vector<Index> indices;
    for (const Triangle& triangle : triangulate(mesh)) {
        for (const Index corner : triangle.corners)
            indices.push_back(topology.site_of[mesh.faces.items()[corner]]);
    }
    std::vector<Vec3f> positions;
    for (std::size_t site = 0; site < topology.points.size(); ++site)
        positions.emplace_back(mesh.points[topology.points[site][0]]);
    std::vector<Index> kept(indices.size());
    kept.resize(meshopt_simplify(kept.data(), indices.data(), indices.size(), &positions[0].x,
                                 positions.size(), sizeof(Vec3f), indices.size() / 12 * 3, 1e9F, 0,
                                 nullptr));
    for (Index& index : kept) index = topology.points[index][0];
    mesh = {.name = mesh.name, .points = mesh.points, .skin = mesh.skin, .morphs = mesh.morphs};
    for (std::size_t at = 0; at < kept.size(); at += 3)
        mesh.faces.push_back(std::span(kept).subspan(at, 3));
}

std::size_t triangles_of(const Character& character) {
    std::size_t count = 0;
    for (const Mesh& mesh : character.meshes) count += mesh.triangle_count();
    return count;
}

}  // namespace

double run() {
    constexpr std::array files{"fbx/files/arnaud.fbx",
                               "fbx/files/maya_kenney_character_7700_binary.fbx",
                               "gltf/files/characters/KayKit_Knight.glb",
                               "gltf/files/characters/Quaternius_Character.gltf",
                               "rigs/files/mannequiny.glb",
                               "rigs/files/Quaternius_Wolf.glb"};
    double product = 1;
    for (const char* file : files) {
        Report report;
        const Character full = read_character(corpus_file(file), report);
        Character plain = full;
        for (Mesh& mesh : plain.meshes) simplify_plainly(mesh);
        Character ours = full;
        const std::size_t allowed = triangles_of(plain);
        make_levels(ours,
                    std::array{LodTarget{static_cast<double>(allowed) /
                                         static_cast<double>(triangles_of(full))}},
                    report);
        ours = at_level(std::move(ours), 1);
        if (triangles_of(ours) > allowed)
            throw std::runtime_error(fmt::format("{}: Sinew kept more triangles", file));

        const Diff baseline = diff(full, plain, {.surface = true});
        const Diff found = diff(full, ours, {.surface = true});
        fmt::print(
            "{:<34} {:5} triangles   baseline {:4}: RMS {:5.2f} mm, worst {:5.1f}   Sinew {:4}: "
            "RMS {:5.2f} mm, worst {:5.1f}   {:4.2f}x\n",
            std::filesystem::path(file).stem().string(), triangles_of(full), allowed,
            baseline.rms_mm, baseline.max_mm, triangles_of(ours), found.rms_mm, found.max_mm,
            baseline.rms_mm / found.rms_mm);
        product *= baseline.rms_mm / found.rms_mm;
    }
    // The geometric mean, since the characters differ in size.
    return std::pow(product, 1.0 / files.size());
}

}  // namespace sinew::bench
