#include "pack/error_metric.hpp"

#include <algorithm>

#include "base/progress.hpp"
#include "model/math.hpp"
#include "sinew/pose/pose.hpp"
#include "sinew/runtime/clip.hpp"

namespace sinew::pack {
namespace {

using Kind = Channel::Kind;

/// Past this, a socket's sphere shrinks with it, or a scale of 0 would allow no error at all.
constexpr double most_shrinking = 32;

double smallest_part(const Vec3& vector) {
    return std::min({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

Value value_of(double weight) {
    return {weight, 0, 0, 0};
}

Value value_of(const Vec3& vector) {
    return {vector, 0};
}

Value value_of(const Quat& turn) {
    return {turn.x, turn.y, turn.z, turn.w};
}

template <class Item>
void add_channel(std::vector<Channel>& channels, Kind kind, Index target, const Item& stored,
                 const Keys<Item>& keys, double sensitivity = 0) {
    if (keys.empty()) return;
    channels.push_back({kind, target, value_of(stored),
                        [&keys](double seconds) { return value_of(sample(keys, seconds)); },
                        keys.times, keys.interpolation == Interpolation::step, sensitivity});
}

/// The most that `matrix` lengthens a vector: the root of the largest eigenvalue of its square,
/// by the trigonometric solution of the cubic.
double largest_stretch(const Mat3& matrix) {
    const Mat3 square = glm::transpose(matrix) * matrix;
    const double mean = (square[0][0] + square[1][1] + square[2][2]) / 3;
    const Mat3 rest = square - Mat3(mean);
    const double spread = std::sqrt(
        (glm::dot(rest[0], rest[0]) + glm::dot(rest[1], rest[1]) + glm::dot(rest[2], rest[2])) / 6);
    if (!(spread > 0)) return std::sqrt(mean);
    const double cosine = std::clamp(glm::determinant(rest * (1 / spread)) / 2, -1.0, 1.0);
    return std::sqrt(mean + 2 * spread * std::cos(std::acos(cosine) / 3));
}

}  // namespace

double largest_part(const Vec3& vector) {
    return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

double stretch_of(const Mat3& matrix) {
    const Mat3 square = glm::transpose(matrix) * matrix;
    return std::sqrt(largest_part(glm::abs(square[0]) + glm::abs(square[1]) + glm::abs(square[2])));
}

void Channel::apply(const Value& value, Transform& local) const {
    if (kind == Kind::translation) local.translation = Vec3(value);
    if (kind == Kind::rotation) local.rotation = Quat(value.w, Vec3(value));
    if (kind == Kind::scale) local.scale = Vec3(value);
}

double Channel::distance(const Value& a, const Value& b) const {
    const bool is_flipped = kind == Kind::rotation && glm::dot(a, b) < 0;
    return sensitivity * glm::length(is_flipped ? a + b : a - b);
}

ErrorMetric::ErrorMetric(const Character& character, const Shells& shells, const Clip& clip,
                         const Report& report)
    : character_(character), shells_(shells), report_(report), duration_(clip.duration) {
    for (const NodeTrack& track : clip.node_tracks) {
        const Transform& stored = character.nodes[track.node].local;
        const Index first = track.node * runtime::targets_per_node;
        add_channel(channels_, Kind::translation, first, stored.translation, track.translation);
        add_channel(channels_, Kind::rotation, first + 1, stored.rotation, track.rotation);
        add_channel(channels_, Kind::scale, first + 2, stored.scale, track.scale);
    }
    std::vector<Index> first_morphs{static_cast<Index>(character.nodes.size()) *
                                    runtime::targets_per_node};
    for (const Mesh& mesh : character.meshes)
        first_morphs.push_back(first_morphs.back() + static_cast<Index>(mesh.morphs.size()));
    for (const auto& [mesh, morph, keys] : clip.morph_tracks) {
        add_channel(channels_, Kind::morph, first_morphs[mesh] + morph,
                    character.meshes[mesh].morphs[morph].weight, keys,
                    shells.morph_reach[mesh][morph]);
        if (!keys.empty()) channels_.back().mesh = mesh;
    }
    std::ranges::sort(channels_, {}, &Channel::target);
    for (Index node = 0; node <= character.nodes.size(); ++node) {
        const auto first = std::ranges::lower_bound(channels_, node * runtime::targets_per_node, {},
                                                    &Channel::target);
        first_channels_.push_back(static_cast<Index>(first - channels_.begin()));
    }
    weigh_channels(clip);
    measure_chains();
}

void ErrorMetric::weigh_channels(const Clip& clip) {
    struct NodeScale {
        double offset = 0;       ///< The longest translation,
        double scale = 0;        ///< and the largest scale, that the node is given.
        double least = 0;        ///< Its smallest scale, and then that of all down to it.
        double outer_scale = 1;  ///< That of its parent's space.
        double reach = 0;        ///< Of all that is below it, in its own space.
    };
    const std::vector<Node>& nodes = character_.nodes;
    std::vector<NodeScale> node_scales;
    node_scales.reserve(nodes.size());
    for (const Node& node : nodes)
        node_scales.push_back({glm::length(node.local.translation), largest_part(node.local.scale),
                               smallest_part(node.local.scale)});
    for (const NodeTrack& track : clip.node_tracks) {
        NodeScale& node_scale = node_scales[track.node];
        for (const Vec3& offset : track.translation.values)
            node_scale.offset = std::max(node_scale.offset, glm::length(offset));
        for (const Vec3& scale : track.scale.values) {
            node_scale.scale = std::max(node_scale.scale, largest_part(scale));
            node_scale.least = std::min(node_scale.least, smallest_part(scale));
        }
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        NodeScale& node_scale = node_scales[node];
        if (const Index parent = nodes[node].parent; parent != no_index) {
            node_scale.outer_scale = node_scales[parent].outer_scale * node_scales[parent].scale;
            node_scale.least *= node_scales[parent].least;
        }
        const bool is_socket = shells_.socket_radius > 0 && shells_.of_node[node].points.empty();
        double scale = node_scale.outer_scale * node_scale.scale;
        if (is_socket) scale = std::max(node_scale.least, scale / most_shrinking);
        const double radius = is_socket ? shells_.socket_radius : shells_.joint_radius;
        node_scale.reach = scale > 1e-12 ? radius / scale : 0;
        add_probes(shells_.of_node[node], node_scale.reach);
        if (const BoundingBox& points = shells_.of_node[node].points; !points.empty()) {
            node_scale.reach = std::max(
                node_scale.reach, glm::length(glm::abs(points.centre()) + points.half_sides()));
        }
    }
    for (std::size_t node = nodes.size(); node-- > 0;) {
        const NodeScale& node_scale = node_scales[node];
        double& outer =
            nodes[node].parent == no_index ? reach_ : node_scales[nodes[node].parent].reach;
        outer = std::max(outer, node_scale.offset + node_scale.scale * node_scale.reach);
        for (Index index = first_channels_[node]; index < first_channels_[node + 1]; ++index) {
            Channel& channel = channels_[index];
            channel.sensitivity = node_scale.outer_scale;
            if (channel.kind != Kind::translation) channel.sensitivity *= node_scale.reach;
            // A quaternion changes by half the angle.
            if (channel.kind == Kind::rotation) channel.sensitivity *= 2 * node_scale.scale;
        }
    }
}

void ErrorMetric::add_probes(const Shell& shell, double joint_radius) {
    probes_.push_back({.radius = joint_radius});
    const auto& [box, gain] = shell;
    if (gain > 1 + 1e-6) {
        // Such a point may swing out of the box.
        probes_.push_back({box.centre(), glm::length(box.half_sides()), gain, true});
    } else if (!box.empty()) {
        // An affine map's error is convex, so over a box it is largest at a corner.
        for (unsigned corner = 0; corner < 8; ++corner) {
            const glm::bvec3 is_high(corner & 1U, corner & 2U, corner & 4U);
            probes_.push_back({glm::mix(box.low, box.high, is_high), 0, gain, true});
        }
    }
    first_probes_.push_back(probes_.size());
}

void ErrorMetric::measure_chains() {
    const std::vector<Node>& nodes = character_.nodes;
    const auto morphs = static_cast<double>(channels_.size() - first_channels_.back());
    std::vector<double> depths(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        const Index parent = nodes[node].parent;
        const bool is_keyed = first_channels_[node] != first_channels_[node + 1];
        depths[node] = (parent == no_index ? 0 : depths[parent]) + (is_keyed ? 1 : 0);
    }
    for (std::size_t node = nodes.size(); node-- > 0;) {
        if (const Index parent = nodes[node].parent; parent != no_index)
            depths[parent] = std::max(depths[parent], depths[node]);
    }
    // Errors of joints partly cancel, but those of morphs are added outright.
    for (Channel& channel : channels_) {
        channel.chain_length = channel.kind == Kind::morph
                                   ? (morphs + 1) * (morphs + 1)
                                   : depths[channel.target / runtime::targets_per_node];
    }
}

std::vector<Value> ErrorMetric::values_at(double seconds) const {
    throw_if_cancelled(report_);
    std::vector<Value> values;
    values.reserve(channels_.size());
    for (std::size_t at = 0; at < channels_.size(); ++at) values.push_back(value_at(at, seconds));
    return values;
}

ChannelPose ErrorMetric::pose_of(std::vector<Value> values) const {
    std::vector<Mat4> world;
    world.reserve(character_.nodes.size());
    for (const Node& node : character_.nodes) {
        Transform local = node.local;
        for (Index at = first_channels_[world.size()]; at < first_channels_[world.size() + 1]; ++at)
            channels_[at].apply(values[at], local);
        world.push_back(node.parent == no_index ? local.matrix()
                                                : world[node.parent] * local.matrix());
    }
    return {std::move(values), std::move(world)};
}

double ErrorMetric::worst_error(const ChannelPose& exact, const ChannelPose& rough) const {
    double from_morphs = 0;
    double of_mesh = 0;
    for (std::size_t at = first_channels_.back(); at < channels_.size(); ++at) {
        if (at > 0 && channels_[at].mesh != channels_[at - 1].mesh) of_mesh = 0;
        of_mesh += channels_[at].distance(exact.values[at], rough.values[at]);
        from_morphs = std::max(from_morphs, of_mesh);
    }

    double worst = from_morphs;
    for (std::size_t node = 0; node < exact.world.size(); ++node) {
        const Mat4 miss = rough.world[node] - exact.world[node];
        const Mat3 linear(miss);
        const auto error_with = [&](double stretch) {
            double error = 0;
            for (const auto& [centre, radius, gain, is_surface] : probes(node)) {
                // The square of |moved + linear x|, with each term at its largest on the sphere.
                // For a miss in rotation alone, one point has both.
                const Vec3 moved = linear * centre + Vec3(miss[3]);
                double square = glm::dot(moved, moved);
                if (radius > 0)
                    square +=
                        radius * (2 * glm::length(moved * linear) + radius * stretch * stretch);
                error = std::max(error, std::sqrt(square) * gain + (is_surface ? from_morphs : 0));
            }
            return error;
        };
        // The Frobenius norm is a cheap bound on the stretch, and rules most nodes out.
        const double norm = glm::length(
            Vec3(glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])));
        if (error_with(norm) > worst) worst = std::max(worst, error_with(largest_stretch(linear)));
    }
    return worst;
}

BoundingBox ErrorMetric::extent(const ChannelPose& pose) const {
    BoundingBox all;
    for (std::size_t node = 0; node < pose.world.size(); ++node) {
        const auto& [points, gain] = shells_.of_node[node];
        if (!shells_.has_surface)
            all.add(BoundingBox{Vec3(0), Vec3(0)}.transformed(pose.world[node]));
        if (points.empty()) continue;
        if (gain < 1 + 1e-6) {
            all.add(points.transformed(pose.world[node]));
            continue;
        }
        // Such a point may swing to any side of its joint.
        const double radius = glm::length(glm::abs(points.centre()) + points.half_sides());
        all.add(BoundingBox{Vec3(-radius), Vec3(radius)}.transformed(pose.world[node]));
    }
    return all;
}

}  // namespace sinew::pack
