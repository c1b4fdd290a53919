#pragma once

#include <functional>

#include "formats/usd/layer_text.hpp"
#include "formats/usd/rig.hpp"
#include "sinew/model/report.hpp"

namespace sinew::usd {

inline constexpr std::string_view skeleton_path = "/Character/Skeleton";

/// What the parts of the writer share.
struct Writer {
    const Character& character;
    const Clip* clip;  ///< The one that is written, if there is one.
    Report& report;
    /// Stores an image, and returns its asset path. That is empty for one that cannot be stored.
    std::function<std::string(const Image&)> store_image;
    Rig rig;
    LayerText layer;
    std::vector<std::string> material_paths;
    /// For each morph of each mesh, its name in the animation, which all meshes share.
    std::vector<std::vector<std::string>> channels;
    std::map<Index, const Keys<double>*> visibility;  ///< By instance.
};

/// With its animation. Fills `channels`.
void write_skeleton(Writer& writer);

/// Fills `material_paths`.
void write_materials(Writer& writer);

/// `siblings` names the prim.
void write_instance(Writer& writer, Index index, Identifiers& siblings);

/// The name of the primvar for a UV set.
inline std::string uv_primvar(std::size_t set) {
    return set == 0 ? "st" : fmt::format("st{}", set);
}

}  // namespace sinew::usd
