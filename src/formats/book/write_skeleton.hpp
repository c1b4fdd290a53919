#pragma once

#include "formats/book/write_surface.hpp"

namespace sinew::book {

/// The bones as the engine needs them: one tree under bone 0, with the weighted ones first.
class Skeleton {
public:
    /// Throws `Error` if there are more bones than the format can count.
    Skeleton(const Character& character, std::span<const Palette::Entry> palette);

    /// The number in the file of the bone for an entry of the palette.
    [[nodiscard]] std::int8_t number_of(std::int8_t entry) const;

    /// Samples `clip` at the engine's rate, or the stored pose as one frame if it is null.
    /// Throws `Error` if the format cannot hold the result.
    [[nodiscard]] AnimationFile animate(const Clip* clip, Layout layout) const;

private:
    struct Bone {
        std::string name;
        Index parent = no_index;
        /// Its matrix in the world is this node's times `offset`. The added root has no node.
        Index node = no_index;
        Mat4 offset{1.0};
        Mat4 t_pose{1.0};
        bool is_weighted = false;
    };

    void add_nodes(std::span<const Palette::Entry> palette);
    void add_entry(const Palette::Entry& entry);
    void choose_root();
    [[nodiscard]] Mat4 frame_matrix(const Bone& bone, std::span<const Transform> locals,
                                    std::span<const Mat4> world, Layout layout) const;

    const Character& character_;
    std::vector<Bone> bones_;
    std::vector<Index> bone_of_node_;
    std::vector<Index> bone_of_entry_;
    std::vector<Index> in_file_order_;
    std::vector<Index> number_of_bone_;
};

}  // namespace sinew::book
