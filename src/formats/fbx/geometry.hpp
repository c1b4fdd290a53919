#pragma once

#include "formats/fbx/record.hpp"
#include "formats/input.hpp"

namespace sinew::fbx {

struct Geometry {
    /// Its `face_materials` are slots: places in the list of materials of whichever model shows it.
    Mesh mesh;
    /// For each face, its number in the file, which also counts lines and points.
    std::vector<Index> polygon_of_face;
};

/// Reads points, polygons and layers from a `Geometry` record, or a `Model` of version 6100.
Geometry read_geometry(const Record& record, Input& input);

/// Groups a record's numbers in threes.
std::vector<Vec3> read_vectors(const Record& record, Budget& budget);

}  // namespace sinew::fbx
