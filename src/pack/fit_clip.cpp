#include "pack/fit_clip.hpp"

#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "pack/error_plan.hpp"

namespace sinew::pack {
namespace {

/// Of the tolerance: for a mesh's morphs if nodes move too, and for all that nlerp may hide between
/// the checks along a chain.
constexpr double morphs_share = 0.25;
constexpr double hidden_share = 0.1;
/// A morph's claim on the tolerance while its weight is 0, and how much of a claim is usually used.
constexpr double idle_claim = 0.2;
constexpr double usual_take = 0.6;

/// The rotation, in the space of `rough`, that best takes its axes to those of `exact`.
Quat rotation_towards(const Mat3& rough, const Mat3& exact) {
    const Mat3 change = glm::inverse(rough) * exact;
    const Vec3 axis(change[1][2] - change[2][1], change[2][0] - change[0][2],
                    change[0][1] - change[1][0]);
    // Where a scale is near 0 there is none to find.
    if (!(glm::dot(axis, axis) < 1)) return {1, 0, 0, 0};
    return glm::normalize(Quat(1, axis / 4.0));
}

class ClipFitter {
public:
    ClipFitter(const ErrorMetric& metric, const Timeline& timeline, double tolerance,
               const Report& report)
        : metric_(metric),
          timeline_(timeline),
          report_(report),
          tolerance_(tolerance),
          motions_(metric.channels().size()),
          tracks_(motions_.size()) {}

    std::vector<FittedTrack> run(int caution) {
        hidden_error_ = hidden_share * tolerance_ * std::pow(0.2, caution);
        parallel_for(motions_.size(), [&](std::size_t at) {
            throw_if_cancelled(report_);
            motions_[at] = survey_motion(metric_, timeline_, at, tolerance_);
            tracks_[at] = {&metric_.channels()[at], motions_[at].constant};
        });
        nodes_ = plan_errors(metric_, motions_, tolerance_, caution);
        for (const Check& check : timeline_.checks) budgets_.push_back(tolerance_ - check.margin);
        fit_morphs();
        fit_nodes();
        return std::move(tracks_);
    }

private:
    /// Where a node is at one check, in the source and as it will play.
    struct Placing {
        Mat4 exact{1.0};
        Mat4 rough{1.0};
    };

    /// A node's own transform at one check, while its channels are fitted.
    struct Working {
        Transform exact;
        Transform rough;
    };

    void fit(Index channel, const Allowance::Source& source) {
        throw_if_cancelled(report_);
        tracks_[channel] =
            fit_track(Allowance(metric_.channels()[channel], timeline_, source), timeline_,
                      hidden_error_ / metric_.channels()[channel].chain_length);
    }

    /// By the channel's own error, which may be `limit(check)` metres.
    void fit_alone(Index channel, const std::function<double(std::size_t)>& limit) {
        fit(channel, [&](std::size_t check, std::vector<Constraint>& constraints) {
            const double allowed = limit(check);
            constraints.push_back({.radius = metric_.channels()[channel].sensitivity,
                                   .limit = allowed,
                                   .least_room = allowed / 8});
            return Reference{metric_.value_at(channel, timeline_.checks[check].source)};
        });
    }

    void fit_morphs() {
        const std::vector<Channel>& channels = metric_.channels();
        std::vector<double> worst(budgets_.size());
        for (Index first = metric_.first_channel(metric_.nodes().size());
             first < channels.size();) {
            Index end = first;
            while (end < channels.size() && channels[end].mesh == channels[first].mesh) ++end;
            const std::vector<double> errors = fit_morphs_of_mesh(first, end);
            for (std::size_t at = 0; at < worst.size(); ++at)
                worst[at] = std::max(worst[at], errors[at]);
            first = end;
        }
        for (std::size_t at = 0; at < worst.size(); ++at) budgets_[at] -= worst[at];
    }

    [[nodiscard]] double claim_of(Index channel, std::size_t check) const {
        if (motions_[channel].is_still) return 0;
        return metric_.value_at(channel, timeline_.checks[check].source).x == 0 ? idle_claim : 1;
    }

    /// Their errors add up, so each takes its part of what those before it have left.
    std::vector<double> fit_morphs_of_mesh(Index first, Index end) {
        const double share = nodes_.empty() ? 1 : morphs_share;
        std::vector<double> claims(budgets_.size());
        std::vector<double> errors(budgets_.size());
        for (Index channel = first; channel < end; ++channel) {
            for (std::size_t check = 0; check < claims.size(); ++check) {
                claims[check] += claim_of(channel, check);
                errors[check] += motions_[channel].drift;
            }
        }
        for (Index channel = first; channel < end; ++channel) {
            if (motions_[channel].is_still) continue;
            fit_alone(channel, [&](std::size_t check) {
                const double claim = claim_of(channel, check);
                claims[check] -= claim;
                const double left =
                    std::max(share * budgets_[check] - errors[check], 1e-3 * tolerance_);
                return left * claim / (claim + usual_take * std::max(claims[check], 0.0));
            });
            for (std::size_t at = 0; at < errors.size(); ++at) {
                const Check& check = timeline_.checks[at];
                errors[at] +=
                    metric_.channels()[channel].distance(tracks_[channel].play(timeline_, check),
                                                         metric_.value_at(channel, check.source));
            }
        }
        return errors;
    }

    /// A level of the hierarchy at a time, keeping the placings of the level above alone.
    void fit_nodes() {
        std::vector<std::vector<Index>> levels;
        std::vector<std::size_t> depths;
        for (Index at = 0; at < nodes_.size(); ++at) {
            const Index parent = nodes_[at].parent;
            depths.push_back(parent == no_index ? 0 : depths[parent] + 1);
            if (depths.back() == levels.size()) levels.emplace_back();
            levels[depths.back()].push_back(at);
        }
        placings_.resize(nodes_.size());
        for (const std::vector<Index>& level : levels) {
            parallel_for(level.size(), [&](std::size_t at) { fit_node(level[at]); });
            for (const Index at : level) {
                if (nodes_[at].parent != no_index)
                    placings_[nodes_[at].parent] = std::vector<Placing>();
            }
        }
    }

    [[nodiscard]] Placing parent_of(const MovingNode& node, std::size_t check) const {
        if (node.parent == no_index) return {node.above, node.above};
        const Placing& parent = placings_[node.parent][check];
        if (node.above == Mat4(1.0)) return parent;
        return {parent.exact * node.above, parent.rough * node.above};
    }

    [[nodiscard]] std::vector<Working> start_node(const MovingNode& node) const {
        std::vector<Working> working(timeline_.checks.size(), {node.local, node.local});
        for (std::size_t at = 0; at < working.size(); ++at) {
            Working& state = working[at];
            for (const Index channel : {node.translation, node.rotation, node.scale}) {
                if (channel != no_index)
                    metric_.channels()[channel].apply(
                        metric_.value_at(channel, timeline_.checks[at].source), state.exact);
            }
            state.rough = state.exact;
        }
        return working;
    }

    void fit_node(Index index) {
        const MovingNode& node = nodes_[index];
        std::vector<Working> working = start_node(node);
        const auto play = [&](Index channel) {
            for (std::size_t at = 0; at < working.size(); ++at)
                metric_.channels()[channel].apply(
                    tracks_[channel].play(timeline_, timeline_.checks[at]), working[at].rough);
        };
        if (node.scale != no_index) {
            fit_alone(node.scale,
                      [&](std::size_t check) { return node.scale_share * budgets_[check]; });
            play(node.scale);
        }
        if (node.translation != no_index) {
            fit(node.translation, [&](std::size_t check, std::vector<Constraint>& constraints) {
                return limit_translation(node, check, working[check], constraints);
            });
            play(node.translation);
        }
        if (node.rotation != no_index) {
            fit(node.rotation, [&](std::size_t check, std::vector<Constraint>& constraints) {
                return limit_rotation(node, check, working[check], constraints);
            });
            play(node.rotation);
        }
        if (!node.has_moving_children) return;
        placings_[index].reserve(working.size());
        for (std::size_t at = 0; at < working.size(); ++at) {
            const Placing parent = parent_of(node, at);
            placings_[index].push_back({parent.exact * working[at].exact.matrix(),
                                        parent.rough * working[at].rough.matrix()});
        }
    }

    [[nodiscard]] Vec3 centre_of(const Guard& guard, std::size_t check) const {
        if (guard.joint == no_index) return guard.centre;
        const MovingNode& joint = nodes_[guard.joint];
        return transform_point(
            joint.above, Vec3(metric_.value_at(joint.translation, timeline_.checks[check].source)));
    }

    /// Without its slope. `miss` is the rough matrix less the exact, and `stretch` bounds that.
    [[nodiscard]] Constraint constraint_of(const Guard& guard, const Vec3& centre,
                                           std::size_t check, const Mat4& miss,
                                           double stretch) const {
        return {.miss = transform_point(miss, centre),
                .limit = guard.share * budgets_[check] - guard.drift - guard.radius * stretch,
                .least_room = guard.least_room * tolerance_};
    }

    Reference limit_translation(const MovingNode& node, std::size_t check, const Working& state,
                                std::vector<Constraint>& constraints) const {
        const Placing parent = parent_of(node, check);
        const Mat4 miss = parent.rough * state.rough.matrix() - parent.exact * state.exact.matrix();
        const double stretch = stretch_of(Mat3(miss));
        for (const Guard& guard :
             node.rotation == no_index ? std::span(node.guards) : std::span(&node.pivot, 1)) {
            constraints.push_back(
                constraint_of(guard, centre_of(guard, check), check, miss, stretch));
            constraints.back().slope = Mat3(parent.rough);
        }
        // A node that is scaled to nothing now may be seen again before the next check.
        constraints.push_back(
            {.radius = metric_.channels()[node.translation].sensitivity / 4, .limit = tolerance_});
        return {{state.rough.translation, 0}};
    }

    Reference limit_rotation(const MovingNode& node, std::size_t check, const Working& state,
                             std::vector<Constraint>& constraints) const {
        const Placing parent = parent_of(node, check);
        Transform local = state.rough;
        const Mat3 outer(parent.rough);
        local.rotation = rotation_towards(outer, Mat3(parent.exact)) * local.rotation;
        const Mat3 axes = outer * glm::mat3_cast(local.rotation);
        const Mat4 miss = parent.rough * local.matrix() - parent.exact * state.exact.matrix();
        const double stretch = stretch_of(Mat3(miss));
        const double outer_size = stretch_of(axes);
        const double size = outer_size * largest_part(local.scale);
        for (const Guard& guard : node.guards) {
            const Vec3 centre = centre_of(guard, check);
            Constraint& constraint =
                constraints.emplace_back(constraint_of(guard, centre, check, miss, stretch));
            const Vec3 arm = local.scale * centre;
            constraint.slope = {axes[2] * arm.y - axes[1] * arm.z,
                                axes[0] * arm.z - axes[2] * arm.x,
                                axes[1] * arm.x - axes[0] * arm.y};
            constraint.radius = guard.radius * size;
        }
        // The same holds here as for a translation.
        constraints.push_back({.radius = metric_.joint_radius() / 4, .limit = tolerance_});
        return {{local.rotation.x, local.rotation.y, local.rotation.z, local.rotation.w},
                glm::transpose(axes) * (outer_size > 0 ? 1 / outer_size : 0)};
    }

    const ErrorMetric& metric_;
    const Timeline& timeline_;
    const Report& report_;
    double tolerance_;
    double hidden_error_ = 0;
    std::vector<ChannelMotion> motions_;
    std::vector<FittedTrack> tracks_;
    std::vector<MovingNode> nodes_;
    std::vector<double> budgets_;  ///< For each check, the metres that the nodes may take.
    std::vector<std::vector<Placing>> placings_;  ///< For each moving node, for each check.
};

}  // namespace

std::vector<FittedTrack> fit_clip(const ErrorMetric& metric, const Timeline& timeline,
                                  double tolerance, int caution, const Report& report) {
    return ClipFitter(metric, timeline, tolerance, report).run(caution);
}

}  // namespace sinew::pack
