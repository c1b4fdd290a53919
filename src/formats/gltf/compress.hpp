#pragma once

#include <map>

#include "formats/gltf/arrangement.hpp"
#include "formats/gltf/asset.hpp"

/// `WriteOptions::compress`, as one step before the plain writer and one after it. The first
/// spends the tolerance, by rounding numbers to grids and leaving out keys. The second stores such
/// numbers in few bytes.
namespace sinew::gltf {

/// In metres. It is that of verification.
inline constexpr double usual_tolerance = 0.001;

/// What the second step must be told, since the numbers do not show it.
struct Precision {
    /// For each clip, the bits of each node's rotation keys, as `round_rotation` takes them.
    std::vector<std::map<Index, int>> rotation_bits;
    int uv_exponent = -12;  ///< UVs become multiples of this power of two.
    int node_digits = 9;    ///< Decimal digits of a node's transform.
};

struct Quantized {
    Character character;
    Precision precision;
};

/// The character to write in place of `source`, which moves within `tolerance` metres of it.
/// `arrangement` is the source's, and is changed to suit the result.
Quantized quantize_character(const Character& source, Arrangement& arrangement, double tolerance,
                             Report& report);

/// Encodes the accessors of a finished asset with EXT_meshopt_compression.
void compress_asset(Asset& asset, const Precision& precision);

/// Rounds the numbers of nodes and materials, and writes them with no needless digit.
void shorten_numbers(nlohmann::json& root, int node_digits);

/// The shortest number that is `value` in single precision.
nlohmann::json short_float(float value);

}  // namespace sinew::gltf
