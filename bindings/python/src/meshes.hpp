#pragma once

#include "classes.hpp"

namespace sinew::python {

/// As `Reference::set`, for what the mesh's levels of detail were made from.
template <class Value>
void set_in_mesh(const Reference<Mesh>& mesh, const auto& locate, Value value) {
    mesh.get();
    if (std::ranges::count(mesh.editor->get().levels, mesh.index, &LevelOfDetail::full_mesh) == 0)
        return mesh.set(locate, std::move(value));
    mesh.editor->edit([&](Character& character, Report& report) {
        std::invoke(locate, character.meshes[mesh.index]) = std::move(value);
        drop_outdated_levels(character, report);
    });
}

/// Throws `Error` if it has none, as a level of detail does.
const Instance& first_instance(const Character& character, Index mesh);

}  // namespace sinew::python
