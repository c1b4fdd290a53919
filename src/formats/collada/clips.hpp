#pragma once

#include "animation/bake.hpp"
#include "animation/matrix_nodes.hpp"
#include "formats/collada/sampler.hpp"
#include "formats/collada/targets.hpp"

namespace sinew::collada {

/// Sorts the channels into clips, and bakes them one subject at a time.
class ClipBaker {
public:
    /// Fills `clips`, which have no tracks yet and must outlive the baker.
    ClipBaker(Document& document, const Scene& scene, double rate, std::vector<Clip>& clips);

    [[nodiscard]] std::vector<MatrixKeys> bake_transform(Index node,
                                                         const TransformStack& stack) const;
    void add_morph_tracks(Element morph, Index mesh, std::size_t morph_count) const;
    /// An instance shows while its node and all above that do. Returns whether it does as stored.
    [[nodiscard]] bool add_visibility_tracks(const Scene& scene, Index node, Index instance) const;

private:
    struct Channel {
        const Sampler* sampler = nullptr;
        std::vector<Target> targets;
    };
    struct Driver {
        const Sampler* sampler = nullptr;
        std::size_t first = 0;
    };
    using Drivers = std::map<Index, std::vector<Driver>>;  ///< By clip.

    void add_clips(std::span<const Element> elements, std::span<const Channel> channels);
    void add_clip(Element element, std::string name, std::span<const Channel* const> channels);
    [[nodiscard]] const Drivers& drivers_of(const Subject& subject) const;
    [[nodiscard]] std::vector<double> times_for(std::span<const Driver> drivers, Index clip) const;

    Document& document_;
    double rate_;
    std::vector<Clip>& clips_;
    std::map<std::pair<Element, bool>, Sampler> samplers_;  ///< As weights, or not.
    std::map<Subject, Drivers> drivers_;
};

}  // namespace sinew::collada
