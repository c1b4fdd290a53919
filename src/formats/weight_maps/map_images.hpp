#pragma once

#include "sinew/formats/files.hpp"

namespace sinew::weight_maps {

/// How an image holds its weights. The index does not say.
enum class Layout {
    luminance,
    masked_luminance,  ///< Alpha only marks the UV islands, as in Maya's own IFFs.
    alpha,
    black_cutout,  ///< Black with a hard alpha: weights of 0 and 1, or else an empty masked map.
};

struct DecodedMap {
    WeightMap map;
    Layout layout = Layout::luminance;
};

/// A black cutout gives its alpha. Throws as `decode_image` does.
DecodedMap decode_map(ByteView bytes, const Limits& limits);

Bytes encode_map(WeightMap map, const MapOptions& options);

}  // namespace sinew::weight_maps
