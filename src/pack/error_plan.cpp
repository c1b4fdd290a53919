#include "pack/error_plan.hpp"

namespace sinew::pack {
namespace {

// These are shares of the tolerance. They decide only the size: the result is measured anyway.
/// The error in a joint's position rises towards this along a chain, and steeply at first.
constexpr double position_share = 0.7;
constexpr double position_exponent = 0.3;
/// The same for the sphere about all that the joint carries. A rotation can mend what passes 1.
constexpr double rotating_subtree_share = 1.1;
constexpr double fixed_subtree_share = 0.85;
/// For all the scales along a chain, and for those where nothing else moves.
constexpr double scales_share = 0.45;
constexpr double lone_scales_share = 0.9;
/// The least room that a track is left: by all the joints below it, and by its own surface.
constexpr double chain_room = 0.15;
constexpr double surface_room = 0.003;

/// A rotation that bends more than this, against the tolerance, has keys at most moments.
constexpr double busy_bend = 0.5;
/// Such a joint undoes its parent's error at little cost, so only this much of its lever counts.
constexpr double busy_lever = 0.2;

class ErrorPlanner {
public:
    ErrorPlanner(const ErrorMetric& metric, std::span<const ChannelMotion> motions,
                 double tolerance, int caution)
        : metric_(metric),
          motions_(motions),
          tolerance_(tolerance),
          caution_(caution),
          boldness_(std::pow(0.85, caution * caution)) {}

    std::vector<MovingNode> run() {
        for (Index node = 0; node < metric_.nodes().size(); ++node) add_node(node);
        for (std::size_t at = moving_.size(); at-- > 0;) share_out(static_cast<Index>(at));
        return std::move(moving_);
    }

private:
    struct Place {
        Index owner = no_index;  ///< The moving node at or above it.
        Mat4 matrix{1.0};        ///< To the owner's space.
        double drift = 0;
    };

    /// Of a moving node. Lengths are in its own space.
    struct Chain {
        double above = 0;  ///< Moving translations and rotations above it,
        double below = 0;  ///< and on the longest way down from its children.
        double scales_above = 0;
        double scales_below = 0;
        double reach = 0;  ///< Of all that is below it.
        double lever = 0;  ///< The same, up to the joints that undo its error.
        double gain = 1;   ///< The largest of any probe below.
    };

    static double count_stages(const MovingNode& node) {
        return (node.translation != no_index ? 1 : 0) + (node.rotation != no_index ? 1 : 0);
    }

    void add_node(Index index) {
        const Node& node = metric_.nodes()[index];
        Place place = node.parent == no_index ? Place{} : places_[node.parent];
        MovingNode moving{index, place.owner, place.matrix, node.local};
        for (Index at = metric_.first_channel(index); at < metric_.first_channel(index + 1); ++at) {
            const Channel& channel = metric_.channels()[at];
            if (motions_[at].is_still) {
                channel.apply(motions_[at].constant, moving.local);
                place.drift += motions_[at].drift;
                continue;
            }
            if (channel.kind == Channel::Kind::translation) moving.translation = at;
            if (channel.kind == Channel::Kind::rotation) moving.rotation = at;
            if (channel.kind == Channel::Kind::scale) moving.scale = at;
        }
        if (count_stages(moving) > 0 || moving.scale != no_index) {
            Chain chain;
            if (place.owner != no_index) {
                chain.above = chains_[place.owner].above + count_stages(moving_[place.owner]);
                chain.scales_above = chains_[place.owner].scales_above +
                                     (moving_[place.owner].scale != no_index ? 1 : 0);
            }
            place = {static_cast<Index>(moving_.size()), Mat4(1.0), place.drift};
            chains_.push_back(chain);
            moving_.push_back(std::move(moving));
        } else {
            place.matrix *= moving.local.matrix();
        }
        places_.push_back(place);
        if (place.owner != no_index) guard_probes(index, place);
    }

    void guard_probes(Index node, const Place& place) {
        Chain& chain = chains_[place.owner];
        const double stretch = stretch_of(Mat3(place.matrix));
        for (const Probe& probe : metric_.probes(node)) {
            const Guard guard{transform_point(place.matrix, probe.centre), probe.radius * stretch,
                              1 / probe.gain, surface_room * boldness_, place.drift};
            moving_[place.owner].guards.push_back(guard);
            chain.lever = chain.reach =
                std::max(chain.reach, glm::length(guard.centre) + guard.radius);
            chain.gain = std::max(chain.gain, probe.gain);
        }
    }

    /// The guard of a joint's position, with `above` tracks before it and `below` after.
    [[nodiscard]] Guard guard_of(double above, double below, double gain, double most) const {
        const double share =
            most * boldness_ / gain * std::pow(above / (above + below), position_exponent);
        return {.share = share, .least_room = chain_room * boldness_ / gain / std::max(below, 1.0)};
    }

    /// How far from a joint the rotation error that it is handed counts.
    [[nodiscard]] double inherited_lever(Index rotation, const Chain& chain) const {
        if (rotation == no_index || caution_ > 1) return chain.lever;
        const ChannelMotion& motion = motions_[rotation];
        const double steepness =
            metric_.channels()[rotation].sensitivity * chain.lever / chain.reach / tolerance_;
        const bool is_busy = motion.bend * std::sqrt(steepness) > busy_bend;
        // An error is undone at the keys. Between them some is left, as far as the joint rotates.
        const double left = motion.pace * std::sqrt(chain.below) / boldness_;
        return std::max((is_busy ? busy_lever : 1) * chain.lever,
                        std::min(left, 1.0) * chain.reach);
    }

    void share_out(Index index) {
        MovingNode& node = moving_[index];
        const Chain& chain = chains_[index];
        const double stages = count_stages(node);
        const double scales = chain.scales_below + (node.scale != no_index ? 1 : 0);
        const bool only_scales = chain.above + stages + chain.below == 0;
        node.scale_share = (only_scales ? lone_scales_share : scales_share) * boldness_ /
                           chain.gain / std::max(chain.scales_above + scales, 1.0);
        node.pivot = guard_of(chain.above + 1, chain.below + 1, chain.gain, position_share);
        if (node.parent == no_index) return;

        Chain& parent = chains_[node.parent];
        parent.below = std::max(parent.below, chain.below + stages);
        parent.scales_below = std::max(parent.scales_below, scales);
        parent.gain = std::max(parent.gain, chain.gain);
        moving_[node.parent].has_moving_children = true;
        guard_from_parent(index);
    }

    void guard_from_parent(Index index) {
        const MovingNode& node = moving_[index];
        const Chain& chain = chains_[index];
        const Vec3 scale = node.scale == no_index ? node.local.scale : motions_[node.scale].largest;
        const double stretch = stretch_of(Mat3(node.above));
        const double size = stretch * largest_part(scale);
        const Vec3 centre = transform_point(node.above, node.local.translation);
        const double offset = node.translation == no_index
                                  ? glm::length(centre)
                                  : glm::length(Vec3(node.above[3])) +
                                        stretch * glm::length(motions_[node.translation].largest);

        std::vector<Guard>& guards = moving_[node.parent].guards;
        const double below = chain.below + std::max(count_stages(node), 1.0);
        Guard position = guard_of(chain.above, below, chain.gain, position_share);
        Guard subtree =
            guard_of(chain.above, below, chain.gain,
                     node.rotation == no_index ? fixed_subtree_share : rotating_subtree_share);
        subtree.radius = size * inherited_lever(node.rotation, chain);
        for (Guard* guard : {&position, &subtree}) {
            guard->centre = centre;
            if (node.translation != no_index) guard->joint = index;
            guards.push_back(*guard);
        }

        Chain& parent = chains_[node.parent];
        parent.reach = std::max(parent.reach, offset + size * chain.reach);
        parent.lever = std::max(parent.lever, offset + subtree.radius);
    }

    const ErrorMetric& metric_;
    std::span<const ChannelMotion> motions_;
    double tolerance_;
    int caution_;
    double boldness_;
    std::vector<Place> places_;  ///< For each node.
    std::vector<MovingNode> moving_;
    std::vector<Chain> chains_;  ///< For each of those.
};

}  // namespace

std::vector<MovingNode> plan_errors(const ErrorMetric& metric,
                                    std::span<const ChannelMotion> motions, double tolerance,
                                    int caution) {
    return ErrorPlanner(metric, motions, tolerance, caution).run();
}

}  // namespace sinew::pack
