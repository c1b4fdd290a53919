#include <limits>
#include <random>

#include <gmock/gmock.h>

#include "playing.hpp"
#include "support/random.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

using runtime::Layer;
using testing::ElementsAre;

constexpr Vec3 x_axis{1, 0, 0};
constexpr Vec3 z_axis{0, 0, 1};

runtime::Transform in_floats(const Transform& local) {
    const auto four = [](const glm::vec3& v, double w) {
        return runtime::Float4{v.x, v.y, v.z, static_cast<float>(w)};
    };
    const Quat& q = local.rotation;
    return {four(local.translation, 0), four(Vec3(q.x, q.y, q.z), q.w), four(local.scale, 0)};
}

testing::AssertionResult same(const runtime::Transform& actual, const Transform& expected) {
    return near(matrix_from(actual), expected.matrix(), 2e-5);
}

/// The bending arm, with one morph that is stored at a quarter.
Character flexing_arm() {
    Character arm = bending_arm();
    arm.meshes[0].morphs = {{"flex", 0.25, {{1, {0}, {x_axis}}}}};
    return arm;
}

class Layers : public testing::Test {
protected:
    Playable arm{flexing_arm()};
    const runtime::Asset& asset = arm.asset;
    PoseArrays a{asset};
    PoseArrays b{asset};
    PoseArrays result{asset};
};

TEST_F(Layers, BlendByTheRatioOfTheirWeights) {
    a.locals[0] = in_floats({{4, 0, 0}, turn(20, z_axis), Vec3(1)});
    b.locals[0] = in_floats({{0, 8, 0}, turn(20, z_axis), Vec3(5)});
    a.morph_weights = {1};
    b.morph_weights = {-1};
    const Layer layers[] = {{a.view(), 6}, {b.view(), 2}};
    ASSERT_TRUE(blend(asset, layers, result.view()));
    EXPECT_TRUE(same(result.locals[0], {{3, 2, 0}, turn(20, z_axis), Vec3(2)}));
    EXPECT_FLOAT_EQ(result.morph_weights[0], 0.5F);
}

TEST_F(Layers, MeetAlongTheShorterArc) {
    a.locals[0] = in_floats({{}, turn(150, z_axis)});
    b.locals[0] = in_floats({{}, turn(-170, z_axis)});
    const Layer layers[] = {{a.view()}, {b.view()}};
    ASSERT_TRUE(blend(asset, layers, result.view()));
    EXPECT_TRUE(same(result.locals[0], {{}, turn(170, z_axis)}));
}

TEST_F(Layers, LeaveTheStoredPoseWhereNothingCounts) {
    a.locals.assign(3, in_floats({{0, 0, 7}}));
    a.morph_weights = {1};
    const float nodes[] = {0.01F, 0, -1};
    const float morphs[] = {0};
    const Layer layers[] = {{a.view(), 1, nodes, morphs},
                            {a.view(), -1},
                            {a.view(), std::numeric_limits<float>::quiet_NaN()}};
    ASSERT_TRUE(blend(asset, layers, result.view()));
    EXPECT_TRUE(same(result.locals[0], {{0, 0, 7}}));
    EXPECT_TRUE(same(result.locals[1], {x_axis}));
    EXPECT_TRUE(same(result.locals[2], {}));
    EXPECT_EQ(result.morph_weights[0], 0.25F);

    ASSERT_TRUE(blend(asset, {}, a.view()));
    EXPECT_TRUE(same(a.locals[1], {x_axis}));
    EXPECT_EQ(a.morph_weights[0], 0.25F);
}

TEST_F(Layers, AddAPartOfADifferenceAboutTheNodesOwnAxes) {
    a.locals.assign(3, in_floats({{3, 0, 0}, -turn(100, z_axis), {6, 2, 5}}));
    b.locals.assign(3, in_floats({{1, 0, 0}, turn(40, z_axis), {2, 2, 0}}));
    a.morph_weights = {0.75F};
    ASSERT_TRUE(subtract(asset, a.view(), b.view(), a.view()));

    const Transform base{{0, 1, 0}, turn(90, x_axis), Vec3(2)};
    result.locals.assign(3, in_floats(base));
    const float mask[] = {1, 0, 2};
    ASSERT_TRUE(add(asset, {a.view(), 0.5F, mask}, result.view()));
    EXPECT_TRUE(same(result.locals[0], {{1, 1, 0}, base.rotation * turn(30, z_axis), {4, 2, 2}}));
    EXPECT_TRUE(same(result.locals[1], base));
    EXPECT_TRUE(same(result.locals[2], {{2, 1, 0}, base.rotation * turn(60, z_axis), {6, 2, 2}}));
    EXPECT_EQ(result.morph_weights[0], 0.5F);
}

TEST_F(Layers, AreRefusedWithAShortSpanAndWriteNothing) {
    a.locals[0].translation.x = 9;
    const float short_mask[] = {1, 1};
    const runtime::Pose no_morphs{a.locals, {}};
    const runtime::Pose few_nodes{std::span(result.locals).first(2), result.morph_weights};
    for (const Layer& bad : {Layer{a.view(), 1, short_mask}, Layer{no_morphs}, Layer{few_nodes}}) {
        const Layer layers[] = {{a.view()}, bad};
        EXPECT_FALSE(blend(asset, layers, result.view()));
        EXPECT_FALSE(add(asset, bad, result.view()));
    }
    const Layer good[] = {{a.view()}};
    EXPECT_FALSE(blend(asset, good, few_nodes));
    EXPECT_FALSE(add(asset, good[0], few_nodes));
    EXPECT_FALSE(subtract(asset, a.view(), b.view(), few_nodes));
    EXPECT_FALSE(subtract(asset, a.view(), no_morphs, result.view()));
    EXPECT_EQ(result.locals[0].translation.x, 0);
}

TEST(Mask, CoversASubtreeWhoseNodesAreNotAdjacent) {
    const Playable tree({{{"hips"}, {"arm", 0}, {"leg", 0}, {"prop"}, {"hand", 1}, {"thumb", 4}}});
    std::vector<float> mask(6, 0.5F);
    ASSERT_TRUE(mask_subtree(tree.asset, 1, 1, mask));
    EXPECT_THAT(mask, ElementsAre(0.5F, 1, 0.5F, 0.5F, 1, 1));
    EXPECT_FALSE(mask_subtree(tree.asset, runtime::no_index, 0, mask));
    EXPECT_FALSE(mask_subtree(tree.asset, 0, 0, std::span(mask).first(5)));
    EXPECT_THAT(mask, ElementsAre(0.5F, 1, 0.5F, 0.5F, 1, 1));
}

Transform any_transform() {
    return {any_vector(2), any_rotation(), Vec3(1) + any_vector(0.5)};
}

/// Up to two and a half of the widest vectors.
Character any_nodes() {
    Character character;
    character.nodes.resize(*rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, 41)));
    for (Node& node : character.nodes) node.local = any_transform();
    return character;
}

RC_GTEST_PROP(Blend, IsTheWeightedMeanOnEveryTargetEvenInPlace, ()) {
    const Character character = any_nodes();
    const Playable packed(character);
    const std::size_t count = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, 5));
    std::vector<PoseArrays> poses(count, PoseArrays(packed.asset));
    std::vector<std::vector<float>> masks(count);
    std::vector<Layer> layers;
    for (std::size_t layer = 0; layer < count; ++layer) {
        if (*rc::gen::arbitrary<bool>()) masks[layer].resize(character.nodes.size());
        for (float& entry : masks[layer]) entry = *rc::gen::element(0.0F, 0.5F, 1.0F);
        layers.push_back({poses[layer].view(), *rc::gen::element(0.0F, 0.3F, 2.0F), masks[layer]});
    }

    std::vector<Transform> expected;
    for (std::size_t node = 0; node < character.nodes.size(); ++node) {
        // Rotations within a quarter turn of each other have one mean, whatever their signs.
        const Quat middle = any_rotation();
        Transform sum{Vec3(0), Quat(0, 0, 0, 0), Vec3(0)};
        double total = 0;
        for (std::size_t layer = 0; layer < count; ++layer) {
            Transform local = any_transform();
            local.rotation = middle * glm::normalize(Quat(1, any_vector(0.2)));
            const double weight =
                layers[layer].weight * (masks[layer].empty() ? 1 : masks[layer][node]);
            sum = {sum.translation + local.translation * weight,
                   sum.rotation + local.rotation * weight, sum.scale + local.scale * weight};
            total += weight;
            local.rotation *= *rc::gen::element(1.0, -1.0);
            poses[layer].locals[node] = in_floats(local);
        }
        expected.push_back(total == 0 ? character.nodes[node].local
                                      : Transform{sum.translation / total,
                                                  glm::normalize(sum.rotation), sum.scale / total});
    }

    for_each_simd_target([&] {
        PoseArrays result = poses[0];
        layers[0].pose = result.view();
        RC_ASSERT(blend(packed.asset, layers, result.view()));
        for (std::size_t node = 0; node < expected.size(); ++node)
            RC_ASSERT(same(result.locals[node], expected[node]));
    });
}

/// As the header defines it, in double precision: each rotation joins the side of the sum so far.
/// There is none where that side is in doubt.
std::optional<Transform> mean_in_order(std::span<const Layer> layers, std::size_t node) {
    Transform sum{Vec3(0), Quat(0, 0, 0, 0), Vec3(0)};
    double total = 0;
    for (const Layer& layer : layers) {
        if (layer.weight == 0) continue;
        const auto& [translation, rotation, scale] = layer.pose.locals[node];
        const Quat own{rotation.w, xyz(rotation)};
        const double side = glm::dot(sum.rotation, own);
        if (total > 0 && std::abs(side) < 1e-4 * total) return {};
        const double weight = layer.weight;
        sum = {sum.translation + xyz(translation) * weight,
               sum.rotation + own * (side < 0 ? -weight : weight), sum.scale + xyz(scale) * weight};
        total += weight;
    }
    return Transform{sum.translation / total, glm::normalize(sum.rotation), sum.scale / total};
}

// Nodes mostly agree, so that one that opposes is alone in its vector and cannot hide behind
// another.
RC_GTEST_PROP(Blend, FindsEveryOpposingRotationWhateverItsWeight, ()) {
    std::mt19937 random(*rc::gen::arbitrary<std::uint32_t>());
    Character character;
    character.nodes.resize(*rc::gen::element(4, 11, 16, 21, 45, 128, 129, 140, 300));
    const Playable packed(character);
    const std::size_t count = character.nodes.size();
    std::vector<PoseArrays> poses(2 + random() % 5, PoseArrays(packed.asset));
    std::vector<Layer> layers;
    for (PoseArrays& pose : poses) {
        for (std::size_t node = 0; node < count; ++node) {
            pose.locals[node].translation.x = static_cast<float>(random() % 100) / 100;
            if (random() % 40 == 0) pose.locals[node].rotation.w = -1;
            if (random() % 40 == 0) pose.locals[node] = in_floats(any_transform());
        }
        layers.push_back({pose.view(), *rc::gen::element(1e-4F, 0.02F, 0.3F, 1.0F)});
    }
    PoseArrays unset(packed.asset);
    unset.locals.assign(count, in_floats({Vec3(NAN), Quat(NAN, Vec3(NAN)), Vec3(NAN)}));
    layers.push_back({unset.view(), 0});

    const std::size_t replaced = random() % layers.size();
    for_each_simd_target([&] {
        PoseArrays result = replaced < poses.size() ? poses[replaced] : unset;
        std::vector<Layer> given = layers;
        given[replaced].pose = result.view();
        RC_ASSERT(blend(packed.asset, given, result.view()));
        for (std::size_t node = 0; node < count; ++node) {
            if (const auto mean = mean_in_order(layers, node))
                RC_ASSERT(same(result.locals[node], *mean));
        }
    });
}

RC_GTEST_PROP(Additive, AddsAMaskedShareOnEveryTarget, ()) {
    const Character character = any_nodes();
    const Playable packed(character);
    PoseArrays difference(packed.asset);
    std::vector<float> mask;
    std::vector<Transform> expected;
    for (const Node& node : character.nodes) {
        const Transform whole = any_transform();
        const float entry = mask.emplace_back(*rc::gen::element(-1.0F, 0.0F, 0.5F, 3.0F, NAN));
        difference.locals[expected.size()] = in_floats(entry > 0 ? whole : Transform{Vec3(NAN)});
        const double share = entry > 0 ? entry / 2 : 0;
        const Quat part =
            no_rotation * (1 - share) + whole.rotation * std::copysign(share, whole.rotation.w);
        expected.push_back({node.local.translation + whole.translation * share,
                            node.local.rotation * glm::normalize(part),
                            node.local.scale * glm::mix(Vec3(1), whole.scale, share)});
    }
    for_each_simd_target([&] {
        PoseArrays pose(packed.asset);
        RC_ASSERT(add(packed.asset, {difference.view(), 0.5F, mask}, pose.view()));
        for (std::size_t node = 0; node < expected.size(); ++node)
            RC_ASSERT(same(pose.locals[node], expected[node]));
    });
}

RC_GTEST_PROP(Additive, GivesThePoseBackOnItsReference, ()) {
    const Character character = any_nodes();
    const Playable packed(character);
    const PoseArrays stored(packed.asset);
    PoseArrays reference(packed.asset);
    for (runtime::Transform& local : reference.locals) local = in_floats(any_transform());
    for_each_simd_target([&] {
        PoseArrays difference = reference;
        PoseArrays pose = reference;
        RC_ASSERT(
            subtract(packed.asset, {stored.locals, {}}, difference.view(), difference.view()));
        RC_ASSERT(add(packed.asset, {difference.view()}, pose.view()));
        for (std::size_t node = 0; node < character.nodes.size(); ++node)
            RC_ASSERT(same(pose.locals[node], character.nodes[node].local));
    });
}

}  // namespace
}  // namespace sinew::test
