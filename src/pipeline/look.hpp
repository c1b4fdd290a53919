#pragma once

#include "pipeline/stage.hpp"
#include "render/canvas.hpp"
#include "sinew/pipeline/pictures.hpp"

namespace sinew {

/// Repaints the scenes of one stage so that they show something other than its materials.
class Look {
public:
    /// `sample` is any of those scenes. `character` has the source's own polygons, and must outlive
    /// this, as this must its scenes. `joints` has a flag for each node, or none.
    Look(const Character& character, const Shot& sample, Show show,
         const std::vector<bool>& joints = {});

    /// A heat map of a value for each point of each drawable, from 0 to `highest`.
    Look(const Character& character, const Shot& sample,
         std::span<const std::vector<double>> values, double highest, const std::string& title);

    void apply(Shot& shot) const;
    [[nodiscard]] const render::Legend& legend() const { return legend_; }

private:
    using Edges = std::vector<std::array<Index, 2>>;

    /// What replaces the shading of one drawable.
    struct Coat {
        std::vector<Vec4f> colors;
        std::vector<UvSet> uv_sets;
        Edges edges;
    };

    template <class ColorOf>
    void color_points(const Shot& sample, const ColorOf& color_of);
    void show_heat(const Shot& sample, std::span<const std::vector<double>> values, double highest,
                   const std::string& title);
    void show_joint(const Shot& sample, const std::vector<bool>& joints);
    void show_all_joints(const Shot& sample);
    void show_influences(const Shot& sample);
    void show_checker(const Shot& sample);
    void show_skeleton(const Shot& sample);

    const Character& character_;
    std::vector<Coat> coats_;  ///< For each drawable, or none if the scene stays as it is.
    std::vector<render::Paint> paints_;
    render::Lines line_style_;
    Mesh bones_;
    std::vector<render::Facet> bone_facets_;
    render::Legend legend_;
};

}  // namespace sinew
