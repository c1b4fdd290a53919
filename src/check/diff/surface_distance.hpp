#pragma once

#include "check/diff/comparison.hpp"

namespace sinew {

/// A pose in which two surfaces are compared.
struct SurfacePose {
    PoseSample sample;
    /// If not null, a morph of the first that is set to `weight`, with those of its name in both.
    const Morph* morph = nullptr;
    double weight = 0;
};

/// Instances of two characters that are to make one surface.
struct SurfacePair {
    std::vector<Index> first;
    std::vector<Index> second;
};

struct SurfacePlan {
    std::vector<ClipPair> clips;
    std::vector<SurfacePair> pairs;  ///< Each side of each has faces.
    bool has_stored_pose = false;    ///< Bends it, as well as the first clip's start.
    /// Past this many frames the clips are sampled. By default it goes by the surfaces' size.
    std::optional<std::size_t> most_frames;
    bool wants_rms = true;
    double tolerance = 0;  ///< If above 0, every place past it is listed.
    const Report* report = nullptr;
};

/// How far one pair's surfaces come apart.
struct SurfaceGap {
    double worst = 0;
    SurfacePose pose;
    Index instance = 0;  ///< With `point`, the first's point next to that place.
    Index point = 0;
    /// For the first and the second, for each point of its instances in turn: the worst distance
    /// beside it, or 0 if that is within the tolerance.
    std::array<std::vector<float>, 2> excesses;
};

struct SurfaceDistance {
    std::vector<SurfaceGap> gaps;  ///< For each pair.
    double rms = 0;
    std::size_t poses = 0;
    bool is_sampled = false;

    [[nodiscard]] const SurfaceGap& worst() const {
        return *std::ranges::max_element(gaps, {}, &SurfaceGap::worst);
    }
};

/// Measures both ways, from the corners, the middles of the edges and the centres of one surface's
/// triangles to the nearest place on the other. The poses are the clips' frames, a `test_bend` of
/// each joint and each shape of each morph. The RMS is by area, over a few of the frames, or of the
/// other poses if no clip moves.
SurfaceDistance measure_surfaces(const Character& first, const Character& second,
                                 const SurfacePlan& plan);

struct WorstMoment;

/// For a picture of a gap of that pair.
WorstMoment moment_of_gap(const Character& first, const Character& second, const SurfacePair& pair,
                          const SurfaceGap& gap);

}  // namespace sinew
