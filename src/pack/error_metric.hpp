#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "pack/shells.hpp"
#include "sinew/model/report.hpp"

namespace sinew::pack {

/// A translation or scale in `xyz`, a quaternion, or a morph's weight in `x`.
using Value = glm::dvec4;

/// One thing that a clip keys.
struct Channel {
    enum class Kind { translation, rotation, scale, morph };

    Kind kind = Kind::translation;
    Index target = 0;  ///< As the runtime numbers it.
    Value stored{0.0};
    std::function<Value(double seconds)> sample;
    std::span<const double> times;
    bool steps = false;
    /// About the most metres that the surface moves when the value changes by 1.
    double sensitivity = 0;
    /// How many channels, at most, add their errors to this one's on the way to a point.
    double chain_length = 1;
    Index mesh = no_index;  ///< Of a morph.

    /// As the runtime interpolates.
    [[nodiscard]] Value between(const Value& from, const Value& to, double share) const {
        if (kind != Kind::rotation) return from + (to - from) * share;
        return glm::normalize(from * (1 - share) + to * (glm::dot(from, to) < 0 ? -share : share));
    }

    /// Sets the part of `local` that this channel of a node keys.
    void apply(const Value& value, Transform& local) const;

    /// In metres, by `sensitivity`.
    [[nodiscard]] double distance(const Value& a, const Value& b) const;
};

/// By magnitude.
double largest_part(const Vec3& vector);

/// A bound on how much `matrix` lengthens a vector: Gershgorin's, which is exact with no shear.
double stretch_of(const Mat3& matrix);

/// A sphere or a point in a node's space. The node's error is the largest of its probes'.
struct Probe {
    Vec3 centre{0.0};
    double radius = 0;
    double gain = 1;  ///< As `Shell::gain`.
    bool is_surface = false;
};

/// A value for each channel, and where those put the nodes.
struct ChannelPose {
    std::vector<Value> values;
    std::vector<Mat4> world;
};

/// Measures, in metres on the surface, how far one version of a clip is from another.
class ErrorMetric {
public:
    /// All must outlive it. It throws `Error` once the job that `report` is for is cancelled.
    ErrorMetric(const Character& character, const Shells& shells, const Clip& clip,
                const Report& report);

    [[nodiscard]] const std::vector<Channel>& channels() const { return channels_; }
    [[nodiscard]] const std::vector<Node>& nodes() const { return character_.nodes; }
    [[nodiscard]] double duration() const { return duration_; }
    [[nodiscard]] double joint_radius() const { return shells_.joint_radius; }

    /// A node's channels end where the next node's begin. The morphs' follow the last node's.
    [[nodiscard]] Index first_channel(std::size_t node) const { return first_channels_[node]; }
    [[nodiscard]] std::span<const Probe> probes(std::size_t node) const {
        return std::span(probes_).subspan(first_probes_[node],
                                          first_probes_[node + 1] - first_probes_[node]);
    }

    /// A bound on the distance of any point from the origin.
    [[nodiscard]] double reach() const { return reach_; }

    [[nodiscard]] Value value_at(std::size_t channel, double seconds) const {
        return channels_[channel].sample(std::clamp(seconds, 0.0, duration_));
    }
    [[nodiscard]] std::vector<Value> values_at(double seconds) const;
    [[nodiscard]] ChannelPose pose_of(std::vector<Value> values) const;

    /// A bound on the error of any point.
    [[nodiscard]] double worst_error(const ChannelPose& exact, const ChannelPose& rough) const;

    /// Of the surface, or else of the joints.
    [[nodiscard]] BoundingBox extent(const ChannelPose& pose) const;

private:
    void weigh_channels(const Clip& clip);
    void add_probes(const Shell& shell, double joint_radius);
    void measure_chains();

    const Character& character_;
    const Shells& shells_;
    const Report& report_;
    double duration_;
    std::vector<Channel> channels_;      ///< By ascending target.
    std::vector<Index> first_channels_;  ///< For each node, and then for the morphs.
    std::vector<Probe> probes_;
    std::vector<std::size_t> first_probes_{0};
    double reach_ = 0;
};

}  // namespace sinew::pack
