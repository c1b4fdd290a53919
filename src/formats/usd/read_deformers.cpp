#include <numeric>
#include <set>

#include "base/messages.hpp"
#include "formats/usd/scene.hpp"
#include "model/math.hpp"
#include "model/weight_rows.hpp"
#include "skeleton/bind_space.hpp"

namespace sinew::usd {
namespace {

/// USD matches the entries of a mesh's list by name, and then drives only one of those that share
/// it.
void report_repeats(Scene& scene, const Prim& prim, std::span<const std::string_view> names) {
    std::set<std::string_view> seen;
    for (const std::string_view name : names) {
        if (seen.insert(name).second) continue;
        scene.lose("repeated-name", prim,
                   "lists " + in_quotes(name) + " twice, and may move otherwise than in USD");
    }
}

/// `points` are in any order, and may repeat. None if the offsets do not fit them.
std::optional<MorphShape> read_shape(const Stage& stage, std::span<const Index> points,
                                     const Json& offset_attribute, const Json& normal_attribute) {
    const auto offsets = stage.reals<Vec3>(still_value(offset_attribute));
    const auto normals = stage.reals<Vec3f>(still_value(normal_attribute));
    MorphShape shape;
    if (offsets.empty()) return shape;
    if (offsets.size() != points.size()) return std::nullopt;
    const bool has_normals = normals.size() == points.size();
    std::vector<Index> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Index at) { return points[at]; });
    for (const Index at : order) {
        if (offsets[at] == Vec3(0) && (!has_normals || normals[at] == Vec3f(0))) continue;
        if (shape.points.empty() || shape.points.back() != points[at]) {
            shape.points.push_back(points[at]);
            shape.offsets.emplace_back(0);
            if (has_normals) shape.normal_offsets.emplace_back(0);
        }
        shape.offsets.back() += offsets[at];
        if (has_normals) shape.normal_offsets.back() += normals[at];
    }
    return shape;
}

/// None if it does not fit the mesh.
std::optional<Morph> read_morph(Scene& scene, const Prim& prim, std::size_t point_count) {
    std::vector<Index> points = scene.stage.integers(still_value(prim["pointIndices"]));
    if (points.empty()) {
        scene.input.budget().spend(point_count, sizeof(Index), "its blend shapes");
        points.resize(point_count);
        std::iota(points.begin(), points.end(), 0);
    }
    if (std::ranges::max(points) >= point_count) return std::nullopt;

    std::map<double, std::pair<std::string, std::string>> attributes{
        {1.0, {"offsets", "normalOffsets"}}};
    for (const std::string& name : prim.json["attributes"].keys()) {
        if (!name.starts_with("inbetweens:") || name.ends_with(":normalOffsets")) continue;
        const double weight = prim[name]["weight"].number(0);
        if (weight == 0 || !attributes.try_emplace(weight, name, name + ":normalOffsets").second)
            scene.lose("repeated-in-between", prim, "has an in-between at a weight that is taken");
    }
    if (prim.own["has_added_shape"].flag() && attributes.size() > 1) attributes.erase(1.0);
    Morph morph{prim.name()};
    for (const auto& [weight, names] : attributes) {
        auto shape = read_shape(scene.stage, points, prim[names.first], prim[names.second]);
        if (!shape) return std::nullopt;
        shape->full_weight = weight;
        morph.shapes.push_back(std::move(*shape));
    }
    return morph;
}

/// The joints of a skin, which are added as weights come to use them.
class SkinJoints {
public:
    SkinJoints(Scene& scene, const Prim& prim, const Skeleton& skeleton, const Mat4& geometry_bind)
        : scene_(scene), skeleton_(skeleton), geometry_bind_(geometry_bind) {
        // If the mesh lists joints, its indices are into that list, and not the skeleton's.
        const Json list = prim.inherited("skel:joints");
        if (!list) return;
        report_repeats(scene, prim, tokens_of(list));
        listed_.emplace();
        for (const std::string_view path : tokens_of(list)) {
            const auto found = skeleton.joint_of_path.find(path);
            listed_->push_back(found == skeleton.joint_of_path.end() ? no_index : found->second);
        }
    }

    [[nodiscard]] std::size_t count() const {
        return listed_ ? listed_->size() : skeleton_.nodes.size();
    }

    /// `number` is below `count()`, or is that for the skeleton's origin.
    Index use(Index number) {
        const auto [known, is_new] = used_.try_emplace(number, static_cast<Index>(joints.size()));
        if (!is_new) return known->second;
        if (number == count()) {
            joints.push_back({add_helper("origin", 0), Mat4(1.0), number});
        } else if (const Index joint = listed_ ? (*listed_)[number] : number; joint == no_index) {
            joints.push_back({add_helper("unbound", 1), geometry_bind_, number});
        } else {
            joints.push_back(
                {skeleton_.nodes[joint], skeleton_.inverse_binds[joint] * geometry_bind_, number});
        }
        return known->second;
    }

    std::vector<Joint> joints;

private:
    Index add_helper(const char* name, double scale) {
        std::vector<Node>& nodes = scene_.character.nodes;
        nodes.push_back({name, skeleton_.frame, {.scale = Vec3(scale)}, NodeKind::helper});
        return static_cast<Index>(nodes.size() - 1);
    }

    Scene& scene_;
    const Skeleton& skeleton_;
    Mat4 geometry_bind_;
    std::optional<std::vector<Index>> listed_;
    std::unordered_map<Index, Index> used_;
};

/// `width` of them for each point or, for a rigid mesh, for all alike.
struct SourceWeights {
    std::vector<Index> numbers;
    std::vector<double> values;
    std::size_t width = 1;
    bool is_rigid = false;

    [[nodiscard]] bool fits(std::size_t point_count, std::size_t joint_count) const {
        if (width == 0 || numbers.size() != values.size() || values.size() % width != 0 ||
            values.size() / width != (is_rigid ? 1 : point_count))
            return false;
        for (std::size_t at = 0; at < values.size(); ++at) {
            if (values[at] != 0 && numbers[at] >= joint_count) return false;
        }
        return true;
    }
};

/// Sinew divides a point's weights by their sum, and USD does not: what they lack of 1 draws the
/// point to the skeleton's origin. A joint there, with a scale of zero, does the same.
Rows<Influence> read_weights(Scene& scene, const SourceWeights& source, std::size_t point_count,
                             bool is_linear, SkinJoints& joints) {
    constexpr double rounding = 5e-4;
    scene.input.budget().spend(point_count, (source.width + 1) * sizeof(PointWeight),
                               "its weights");
    std::vector<PointWeight> weights;
    std::size_t unnormalized = 0;
    std::size_t rescaled = 0;
    for (Index point = 0; point < point_count; ++point) {
        const std::size_t start = source.is_rigid ? 0 : point * source.width;
        double sum = 0;
        for (std::size_t at = start; at < start + source.width; ++at) {
            if (source.values[at] == 0) continue;
            weights.push_back({point, {joints.use(source.numbers[at]), source.values[at]}});
            sum += source.values[at];
        }
        if (std::abs(1 - sum) <= rounding) continue;
        if (!is_linear && sum != 0) {
            ++rescaled;
            continue;
        }
        weights.push_back({point, {joints.use(static_cast<Index>(joints.count())), 1 - sum}});
        ++unnormalized;
    }
    scene.input.report().warn("weight-sums",
                              "points whose weights do not sum to 1 are drawn to or from their "
                              "skeleton's origin, as USD has it, by the joint \"origin\"",
                              unnormalized);
    scene.input.report().lose("weight-sums",
                              "normalised dual-quaternion weights that do not sum to 1, which USD "
                              "does only while no joint is scaled",
                              rescaled);
    return gather_weights(weights, point_count);
}

bool scales_evenly(const std::vector<Node>& nodes, Index node) {
    Mat4 world(1.0);
    for (; node != no_index; node = nodes[node].parent) world = nodes[node].local.matrix() * world;
    return is_similarity(world);
}

}  // namespace

void read_blend_shapes(Scene& scene, const Prim& prim, const Skeleton* skeleton, Mesh& mesh) {
    const std::vector<std::string_view> channels = tokens_of(prim["skel:blendShapes"]);
    const Json targets = prim.json["targets"]["skel:blendShapeTargets"];
    if (channels.size() != targets.size()) {
        scene.lose("blend-shape", prim, "has not one target for each blend shape");
        return;
    }
    report_repeats(scene, prim, channels);
    for (std::size_t at = 0; at < channels.size(); ++at) {
        const Prim* target = scene.stage.find(targets.item(at).text());
        std::optional<Morph> morph =
            target != nullptr ? read_morph(scene, *target, mesh.points.size()) : std::nullopt;
        if (!morph) {
            scene.lose(
                "blend-shape", prim,
                "has a blend shape that is missing or does not fit: " + in_quotes(channels[at]));
            continue;
        }
        if (skeleton != nullptr && skeleton->channels.contains(channels[at])) {
            const auto& [stored, keys] = skeleton->channels.at(channels[at]);
            scene.input.budget().spend(keys.times.size(), 2 * sizeof(double), "its animation");
            morph->weight = stored;
            if (keys.values != std::vector{stored}) {
                scene.clip().morph_tracks.push_back(
                    {static_cast<Index>(scene.character.meshes.size()),
                     static_cast<Index>(mesh.morphs.size()), keys});
            }
        }
        mesh.morphs.push_back(std::move(*morph));
    }
}

void read_skin(Scene& scene, const Prim& prim, const Skeleton& skeleton, Mesh& mesh) {
    const Json numbers = prim.inherited("primvars:skel:jointIndices");
    const Json values = prim.inherited("primvars:skel:jointWeights");
    const Json bind = prim.inherited("primvars:skel:geomBindTransform");
    const SourceWeights source{scene.stage.integers(still_value(numbers)),
                               scene.stage.reals<double>(still_value(values)),
                               numbers["elementSize"].whole(1), is_constant(numbers)};
    if (source.numbers.empty() && source.values.empty()) return;
    if (numbers["varies"].flag() || values["varies"].flag() || bind["varies"].flag())
        scene.lose("driven-bind", prim, "changes its weights or its bind over time");

    Skin skin{std::string(prim.own["mesh"]["skin"].text(mesh.name))};
    const bool is_linear =
        token_of(prim.inherited("primvars:skel:skinningMethod")) != "dualQuaternion";
    if (!is_linear) skin.method = SkinningMethod::dual_quaternion;
    const std::vector<Mat4> binds = scene.stage.matrices(still_value(bind));
    const Mat4 geometry_bind = binds.empty() ? Mat4(1.0) : binds[0];

    // USD applies that matrix before it blends, which to dual quaternions is not the same as after.
    SkinJoints joints(scene, prim, skeleton, is_linear ? geometry_bind : Mat4(1.0));
    if (skeleton.inverse_binds.empty() || !source.fits(mesh.points.size(), joints.count())) {
        scene.lose("skipped-deformer", prim,
                   "is not skinned, since its weights do not fit its points or the bind pose");
        return;
    }
    if (!is_linear) transform_mesh(mesh, geometry_bind);
    if (!is_linear && !scales_evenly(scene.character.nodes, skeleton.frame))
        scene.lose(
            "skin-setting", prim,
            "blends dual quaternions before an uneven scale of its skeleton, and Sinew after");
    skin.weights = read_weights(scene, source, mesh.points.size(), is_linear, joints);
    skin.joints = std::move(joints.joints);
    mesh.skin = std::move(skin);
}

}  // namespace sinew::usd
