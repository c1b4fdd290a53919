#pragma once

#include <map>

#include "formats/input.hpp"

/// What FBX and OBJ leave unsaid about a material, and only its images and colours show.
namespace sinew {

/// Tells normal maps from height maps, which exporters put in the same slots.
class NormalMaps {
public:
    enum class Slot {
        normal,  ///< Holds a normal map, unless that is grey.
        bump,    ///< Holds a height map, unless that has the colours of normals.
    };

    NormalMaps(const Character& character, Input& input) : character_(character), input_(input) {}

    /// Reports an image that it turns down. It accepts one that cannot be decoded.
    bool accepts(Index image, Slot slot);

private:
    enum class Content { unknown, grey, colors, normals };

    [[nodiscard]] Content content_of(const Image& image) const;

    const Character& character_;
    Input& input_;
    std::map<Index, Content> contents_;
};

/// Removes an opacity map that is the colour map again, which means that map's own alpha.
void drop_repeated_opacity(Material& material);

/// What a colour map's alpha means where it is no cut-out.
enum class OtherAlpha { ignored, blends };

/// Gives `AlphaMode::mask` to opaque materials out of whose faces the colour map's alpha cuts
/// shapes. An alpha that holds something else, such as gloss, does not.
void find_cut_outs(Character& character, Input& input, OtherAlpha other = OtherAlpha::ignored);

/// Marks as data the colour sets that are all black, as exporters write those never painted.
void mark_black_colors(Character& character, Report& report);

}  // namespace sinew
