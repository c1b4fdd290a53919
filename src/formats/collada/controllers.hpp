#pragma once

#include "formats/collada/scene.hpp"

namespace sinew::collada {

/// What an instance shows: a geometry, then perhaps a morph, then perhaps a skin.
struct Deformation {
    Element geometry;  ///< Null if it is missing.
    Element morph;
    Element skin;
};

/// Follows an `<instance_geometry>` or an `<instance_controller>`.
Deformation trace_instance(const Document& document, Element instance);

/// One morph for each target of a `<morph>`, in its order.
std::vector<Morph> read_morphs(Document& document, Element morph, std::span<const Vec3> points);

/// Gives the mesh its skin, and moves it by the bind shape matrix. `instance` is on the scene's
/// node `holder`. Joints are nodes of the scene, but for the last, which has no node and stands
/// for the bind shape itself.
void read_skin(Document& document, const Scene& scene, Element skin, Element instance, Index holder,
               Mesh& mesh);

}  // namespace sinew::collada
