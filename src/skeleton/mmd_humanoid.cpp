#include "skeleton/mmd_humanoid.hpp"

#include <algorithm>
#include <map>

#include "model/math.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/humanoid_limbs.hpp"
#include "skeleton/names.hpp"

namespace sinew {
namespace {

class MmdJoints {
public:
    explicit MmdJoints(const JointTree& tree) : tree_(tree) {
        for (Index node = 0; node < tree.is_joint.size(); ++node) {
            if (tree.is_joint[node])
                by_name_.emplace(normalized_name(plain_name(tree.character.nodes[node].name)),
                                 node);
        }
    }

    /// `no_index` unless there is such a joint, and it is below `top` if that is given.
    [[nodiscard]] Index find(const std::string& name, Index top = no_index) const {
        const auto found = by_name_.find(name);
        return found != by_name_.end() && is_below(tree_.character.nodes, found->second, top)
                   ? found->second
                   : no_index;
    }

    /// Blender's MMD Tools renames `左腕` to `腕.L`.
    [[nodiscard]] Index find(std::size_t side, const std::string& name, Index top) const {
        return std::min(find((side == 0 ? "左" : "右") + name, top),
                        find(name + (side == 0 ? "l" : "r"), top));
    }

    [[nodiscard]] Humanoid::Limb limb(std::size_t side,
                                      const std::array<std::string, 3>& names) const {
        Humanoid::Limb limb;
        limb.upper = find(side, names[0], no_index);
        if (limb.upper != no_index) limb.lower = find(side, names[1], limb.upper);
        if (limb.lower != no_index) limb.end = find(side, names[2], limb.lower);
        return limb;
    }

    /// Where a model has a second leg, of `D` bones that copy the first, that one has the weights.
    [[nodiscard]] Humanoid::Limb leg(std::size_t side) const {
        Humanoid::Limb leg = limb(side, {"足d", "ひざd", "足首d"});
        if (leg.end == no_index || !tree_.leads_to_surface[leg.upper])
            leg = limb(side, {"足", "ひざ", "足首"});
        leg.toes = std::min(find(side, "足先ex", leg.end), find(side, "つま先ex", leg.end));
        return leg;
    }

private:
    const JointTree& tree_;
    std::map<std::string, Index> by_name_;
};

}  // namespace

std::optional<Humanoid> find_mmd_humanoid(const JointTree& tree) {
    const MmdJoints joints(tree);
    Humanoid figure;
    auto& [left, right] = figure.arms;
    for (const std::size_t side : {0, 1}) {
        figure.legs[side] = joints.leg(side);
        figure.arms[side] = joints.limb(side, {"腕", "ひじ", "手首"});
        if (figure.legs[side].end == no_index || figure.arms[side].end == no_index)
            return std::nullopt;
    }
    // The pelvis and the spine are siblings, so the hips are the joint above both.
    const Index chest = tree.common_ancestor(left.upper, right.upper);
    figure.hips = tree.common_ancestor(
        chest, tree.common_ancestor(figure.legs[0].upper, figure.legs[1].upper));
    if (figure.hips == no_index || figure.hips == chest) return std::nullopt;
    set_spine(tree.path(figure.hips, chest), figure);
    figure.head = joints.find("頭", chest);
    if (figure.head != no_index) figure.neck = joints.find("首", chest);

    const Vec3 forward = glm::cross(tree.place[left.upper] - tree.place[right.upper],
                                    tree.place[left.upper] - tree.place[figure.legs[0].upper]);
    for (const std::size_t side : {0, 1}) {
        Humanoid::Limb& arm = figure.arms[side];
        const Index shoulder = joints.find(side, "肩", chest);
        if (is_below(tree.character.nodes, arm.upper, shoulder)) arm.shoulder = shoulder;
        find_fingers(tree, arm, unit_or(forward, Vec3(0)));
    }
    return figure;
}

Index find_mmd_pelvis(const std::vector<Node>& nodes, const Humanoid& roles) {
    Index joint = roles.legs[0].upper;
    while (joint != no_index && plain_name(nodes[joint].name) != "下半身")
        joint = nodes[joint].parent;
    return is_below(nodes, roles.legs[1].upper, joint) && !is_below(nodes, roles.chest(), joint)
               ? joint
               : no_index;
}

}  // namespace sinew
