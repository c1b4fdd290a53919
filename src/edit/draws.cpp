#include "edit/draws.hpp"

#include <set>

#include "model/weight_rows.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew {

std::vector<Index> materials_in(const Mesh& mesh) {
    std::set<Index> materials;
    for (std::size_t face = 0; face < mesh.faces.size(); ++face)
        materials.insert(mesh.material_of(face));
    return {materials.begin(), materials.end()};
}

std::size_t count_draws(const Character& character) {
    std::vector<std::size_t> of_mesh;
    of_mesh.reserve(character.meshes.size());
    for (const Mesh& mesh : character.meshes) of_mesh.push_back(materials_in(mesh).size());
    std::size_t draws = 0;
    for (const Instance& instance : character.instances) draws += of_mesh[instance.mesh];
    return draws;
}

std::size_t palette_size(const Mesh& mesh) {
    return joints_of(mesh).size() + (has_unweighted_points(mesh) ? 1 : 0);
}

}  // namespace sinew
