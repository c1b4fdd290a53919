#include <algorithm>
#include <array>

#include "formats/fbx/parallel.hpp"
#include "formats/fbx/record.hpp"
#include "io/bytes.hpp"

namespace sinew::fbx {
namespace {

/// What the readers of meshes, skins and shapes unpack. Others, such as edges, stay deflated.
constexpr std::array<std::string_view, 16> mesh_arrays{
    "Vertices",      "PolygonVertexIndex", "Normals",        "NormalsIndex", "Tangents",
    "TangentsIndex", "Binormals",          "BinormalsIndex", "UV",           "UVIndex",
    "Colors",        "ColorIndex",         "Materials",      "Indexes",      "Weights",
    "BlendWeights"};

void list_deflated(const Record& parent, std::vector<Array*>& arrays) {
    for (const Record& record : parent.children) {
        Array* array = array_of(record);
        if (array != nullptr && array->is_deflated &&
            std::ranges::find(mesh_arrays, record.name) != mesh_arrays.end()) {
            arrays.push_back(array);
        }
        if (record.name.starts_with("LayerElement")) list_deflated(record, arrays);
    }
}

}  // namespace

void inflate_meshes(Document& document, Budget& budget) {
    std::vector<Array*> arrays;
    for (const Record& object : document.root["Objects"].children) {
        if (object.name == "Geometry" || object.name == "Deformer") list_deflated(object, arrays);
    }
    std::uint64_t numbers = 0;
    for (const Array* array : arrays) {
        budget.spend(array->count, element_size(array->type), "unpacking the arrays");
        numbers += array->count;
    }

    document.inflated.resize(arrays.size());
    run_jobs(arrays.size(), numbers, budget, [&](std::size_t index, const Spend&) {
        Array& array = *arrays[index];
        Bytes& bytes = document.inflated[index];
        bytes.resize(array.count * element_size(array.type));
        // A damaged array stays as it is, for its reader to report.
        if (bytes.empty() || !inflate_zlib(array.data, bytes)) return;
        array.data = bytes;
        array.is_deflated = false;
    });
}

}  // namespace sinew::fbx
