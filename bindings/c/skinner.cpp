#include "animator.hpp"
#include "handles.hpp"
#include "sinew/runtime/levels.hpp"
#include "sinew/runtime/skinning.hpp"

struct sinew_skinner {
    std::shared_ptr<const sinew_asset> asset;
    std::uint32_t node;
    sinew::runtime::Skinner skinner;
};

namespace sinew::c {
namespace {

template <class Item>
runtime::Stream<Item> stream_of(const sinew_stream* stream) {
    if (stream == nullptr) return {};
    require(stream->first != nullptr || stream->count == 0,
            "a stream is null, and its count is not 0");
    return {reinterpret_cast<Item*>(stream->first), stream->count,
            stream->stride == 0 ? sizeof(Item) : stream->stride};
}

}  // namespace
}  // namespace sinew::c

using namespace sinew;
using namespace sinew::c;

sinew_status sinew_skinner_create(const sinew_asset* asset, uint32_t instance, uint32_t level,
                                  sinew_skinner** skinner) {
    return returning(skinner, [&] {
        const std::shared_ptr owner = object_of(asset);
        const runtime::Asset& packed = *owner->packed;
        require(instance < packed.instances.size(), "the asset has no such instance");
        const runtime::Instance& placed = packed.instances[instance];
        const std::span<const runtime::LevelOfDetail> lower = levels_of_detail(packed, placed);
        require(level <= lower.size(), "the instance has no such level of detail");
        const runtime::Mesh& mesh = level == 0 ? packed.meshes[placed.mesh] : lower[level - 1].mesh;
        return make_handle(std::make_shared<sinew_skinner>(
            sinew_skinner{owner, placed.node, runtime::Skinner(mesh)}));
    });
}

sinew_status sinew_skinner_pose(sinew_skinner* skinner, const sinew_animator* animator,
                                const sinew_matrix** matrices) {
    const sinew_matrix* unwanted = nullptr;
    return returning(matrices == nullptr ? &unwanted : matrices, [&] {
        const std::shared_ptr own = object_of(skinner);
        const std::shared_ptr<const sinew_animator> source = object_of(animator);
        require(source->assets[0] == own->asset, "the animator is for another asset",
                "Make both from the same one.");
        own->skinner.pose(source->animator.model(), own->node,
                          source->animator.pose().morph_weights);
        return as<const sinew_matrix>(own->skinner.matrices().data());
    });
}

sinew_status sinew_skinner_skin(const sinew_skinner* skinner, const sinew_stream* positions,
                                const sinew_stream* normals, const sinew_stream* tangents) {
    return guarded([&] {
        require(object_of(skinner)->skinner.skin({stream_of<runtime::Float3>(positions),
                                                  stream_of<runtime::Float3>(normals),
                                                  stream_of<runtime::Float4>(tangents)}),
                "a stream is too short, or the mesh lacks its attribute",
                "Give room for `vertex_count` items, and null for what the mesh lacks.");
    });
}

void sinew_skinner_destroy(sinew_skinner* skinner) {
    destroy_handle(skinner);
}
