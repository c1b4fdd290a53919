#include "check/diff/morphs.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "model/math.hpp"
#include "skeleton/morph_key.hpp"

namespace sinew {
namespace {

/// The shapes of one name, on however many meshes.
struct Target {
    std::string name;
    bool is_named = true;  ///< An in-between has no name of its own, and nor may a morph.
    std::vector<std::pair<Index, const MorphShape*>> shapes;  ///< With their instances.
};

std::map<std::string, Target> list_targets(const ComparedCharacter& side) {
    std::map<std::string, Target> targets;
    for (const Index instance : side.instances()) {
        std::map<std::string, int> repeats;
        for (const Morph& morph : side.mesh_on(instance).morphs) {
            for (const MorphShape& shape : morph.shapes) {
                // In-betweens are named as they are in glTF, where each is a target.
                const bool is_last = &shape == &morph.shapes.back();
                const std::string name =
                    is_last ? morph.name
                            : fmt::format("{}_{:g}", morph.name, 100 * shape.full_weight);
                const std::string key = morph_key(name);
                Target& target = targets[fmt::format("{}#{}", key, repeats[key]++)];
                target.name = name;
                target.is_named = is_last && !name.empty();
                target.shapes.emplace_back(instance, &shape);
            }
        }
    }
    return targets;
}

/// The offsets of one target at a time, for each point, in the world.
class Offsets {
public:
    Offsets(const ComparedCharacter& side, const PosedSkeleton& skeleton)
        : subject_(side), posed_(side, skeleton), offsets_(side.points().size(), Vec3(0)) {}

    void load(const Target& target) {
        for (const Index id : moved_) offsets_[id] = Vec3(0);
        moved_.clear();
        for (const auto& [instance, shape] : target.shapes) {
            for (std::size_t at = 0; at < shape->points.size(); ++at) {
                const Index id = subject_.ids_on(instance)[shape->points[at]];
                if (id == no_index) continue;
                offsets_[id] = Mat3(posed_.matrix_of(id)) * shape->offsets[at];
                moved_.push_back(id);
            }
        }
    }

    /// The farthest that a moved point is from where `other` moves the nearest of its `partners`.
    [[nodiscard]] double distance_to(const Offsets& other, const Rows<Index>& partners) const {
        double farthest = 0;
        for (const Index id : moved_) {
            double least = std::numeric_limits<double>::infinity();
            for (const Index partner : partners[id]) {
                const Vec3 gap = offsets_[id] - other.offsets_[partner];
                least = std::min(least, glm::dot(gap, gap));
            }
            farthest = std::max(farthest, least);
        }
        return std::sqrt(farthest);
    }

private:
    const ComparedCharacter& subject_;
    PosedSurface posed_;
    std::vector<Vec3> offsets_;
    std::vector<Index> moved_;
};

void report(std::vector<Difference>& differences, std::string_view what,
            std::span<const std::string> names) {
    if (!names.empty())
        differences.push_back({"morphs", fmt::format("{} {}", what, list_names(names, 6))});
}

}  // namespace

void compare_morphs(const Comparison& both, const PoseSample& sample, bool names_matter,
                    std::vector<Difference>& differences) {
    const std::map<std::string, Target> our_targets = list_targets(both.first);
    std::map<std::string, Target> their_targets = list_targets(both.second);
    if (our_targets.empty() && their_targets.empty()) return;
    const auto [first, second] = both.poser.pose(sample);
    Offsets ours(both.first, first);
    Offsets theirs(both.second, second);
    const auto distance = [&](const Target& own, const Target& other) {
        ours.load(own);
        theirs.load(other);
        return std::max(ours.distance_to(theirs, both.match.of_first),
                        theirs.distance_to(ours, both.match.partners_of_second()));
    };

    std::vector<const Target*> unpaired;
    std::vector<std::string> reshaped;
    double worst = 0;
    for (const auto& [key, target] : our_targets) {
        const auto other = their_targets.find(key);
        if (other == their_targets.end()) {
            unpaired.push_back(&target);
            continue;
        }
        const double apart = distance(target, other->second);
        if (apart > both.tolerance) reshaped.push_back(target.name);
        worst = std::max(worst, apart);
        their_targets.erase(other);
    }

    std::vector<std::string> missing;
    std::vector<std::string> renamed;
    for (const Target* target : unpaired) {
        const auto twin = std::ranges::find_if(their_targets, [&](const auto& other) {
            return distance(*target, other.second) <= both.tolerance;
        });
        if (twin != their_targets.end()) {
            if (names_matter && target->is_named && twin->second.is_named)
                renamed.push_back(target->name);
            their_targets.erase(twin);
        } else if (distance(*target, {}) > both.tolerance) {
            missing.push_back(target->name);
        }
    }
    std::vector<std::string> added;
    for (const auto& [key, target] : their_targets) {
        if (distance({}, target) > both.tolerance) added.push_back(target.name);
    }
    report(differences,
           fmt::format("the second has other shapes, by up to {:.3g} mm, for", worst * 1000),
           reshaped);
    report(differences, "the second has other names for", renamed);
    report(differences, "the second lacks", missing);
    report(differences, "the first lacks", added);
}

}  // namespace sinew
