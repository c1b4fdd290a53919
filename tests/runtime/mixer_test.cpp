#include "sinew/runtime/mixer.hpp"

#include <limits>
#include <random>

#include "playing.hpp"
#include "sinew/pipeline/edits.hpp"
#include "sinew/pose/pose.hpp"
#include "sinew/runtime/pose_buffer.hpp"
#include "support/humanoids.hpp"
#include "support/random.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

using runtime::ClipLayer;

/// A tree with a morph, two skins on every node that may be bound alike, and a rigid mesh. Each
/// clip moves some parts, holds some away from their stored values, and leaves the rest.
Character mixed_tree(Index node_count, std::size_t clip_count, std::mt19937& random) {
    std::uniform_real_distribution<double> number(-1, 1);
    const auto vector = [&] { return Vec3{number(random), number(random), number(random)}; };
    const auto scale = [&] { return Vec3(1) + vector() * 0.1; };
    // Rotations that stay near one have one mean, even if it is half a turn and their signs differ.
    const auto near_to = [&](const Quat& q) { return q * glm::normalize(Quat(1, vector() * 0.2)); };
    const auto keys = [&](const auto& make) {
        Keys<decltype(make())> made;
        const auto kind = random() % 4;
        if (kind == 0) made = {Interpolation::linear, {0}, {make()}};
        if (kind == 1) made = {Interpolation::linear, {0, 0.5, 1.5}, {make(), make(), make()}};
        return made;
    };

    Character tree;
    Skin skin{.weights = Rows<Influence>::adopt({1, 2, 3}, {{0, 1}, {0, 1}, {0, 1}})};
    for (Index node = 0; node < node_count; ++node) {
        const auto parent = static_cast<Index>(random() % 2 == 0 ? node : random() % (node + 1));
        tree.nodes.push_back(
            {"node" + std::to_string(node),
             parent - 1,
             {vector() * 0.2, glm::normalize(Quat(number(random), vector())), scale()}});
        skin.joints.push_back({node, Transform{vector(), near_to(no_rotation)}.matrix(), node});
    }
    const Mesh rigid{.points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                     .faces = Rows<Index>::adopt({3}, {0, 1, 2})};
    tree.meshes = {rigid, rigid};
    tree.meshes[0].skin = skin;
    tree.meshes[0].morphs = {{"bulge", 0.25, {{1, {0}, {{1, 0, 0}}}}}};
    if (random() % 2 == 0) skin.joints[0].inverse_bind = Mat4(1);
    tree.meshes.emplace_back(rigid).skin = skin;
    tree.instances = {{0, 0}, {node_count - 1, 1}, {0, 2}, {node_count / 2, 1}};

    while (tree.clips.size() < clip_count) {
        Clip& clip = tree.clips.emplace_back(Clip{std::to_string(tree.clips.size()), 30, 1.5});
        for (Index node = 0; node < node_count; ++node) {
            if (random() % 2 == 0) continue;
            clip.node_tracks.push_back(
                {node, keys([&] { return vector() * 0.2; }),
                 keys([&] { return near_to(tree.nodes[node].local.rotation); }), keys(scale)});
        }
        const Keys<double> weight = keys([&] { return number(random); });
        if (!weight.empty()) clip.morph_tracks.push_back({0, 0, weight});
    }
    return tree;
}

/// By the exact evaluator. Layer i plays clip i.
Pose exact_mixture(const Character& tree, std::span<const ClipLayer> layers,
                   std::span<const float> mask) {
    Pose mean = stored_pose(tree);
    double total = 0;
    for (std::size_t at = 0; at < layers.size(); ++at) {
        if (!(layers[at].weight > 0)) continue;
        const Pose pose = sample_pose(tree, tree.clips[at], layers[at].seconds);
        total += layers[at].weight;
        const double share = layers[at].weight / total;
        for (std::size_t node = 0; node < mean.locals.size(); ++node) {
            if (node < mask.size() && mask[node] == 0) continue;
            const auto& [translation, rotation, scale] = pose.locals[node];
            Transform& sum = mean.locals[node];
            sum = {glm::mix(sum.translation, translation, share),
                   sum.rotation * (1 - share) + rotation * share,
                   glm::mix(sum.scale, scale, share)};
        }
        mean.morph_weights[0][0] =
            glm::mix(mean.morph_weights[0][0], pose.morph_weights[0][0], share);
    }
    for (Transform& local : mean.locals) local.rotation = glm::normalize(local.rotation);
    return mean;
}

void require_exact_pose(const runtime::Mixer& mixer, const Character& tree, const Pose& pose) {
    constexpr double allowed = 1e-3;
    const std::vector<Mat4> world = world_matrices(tree, pose);
    for (Index node = 0; node < world.size(); ++node)
        RC_ASSERT(near(matrix_from(mixer.model_matrix(node)), world[node], allowed));
    for (Index at = 0; at < tree.instances.size(); ++at) {
        const std::optional<Skin>& skin = tree.meshes[tree.instances[at].mesh].skin;
        const std::vector<Mat4> expected =
            skin ? skinning_matrices(*skin, world) : std::vector{world[tree.instances[at].node]};
        std::vector<runtime::Matrix> palette(expected.size());
        RC_ASSERT(mixer.skinning_matrices(at, palette));
        for (std::size_t joint = 0; joint < palette.size(); ++joint)
            RC_ASSERT(near(matrix_from(palette[joint]), expected[joint], allowed));
    }
    RC_ASSERT(std::abs(mixer.morph_weights()[0] - pose.morph_weights[0][0]) < allowed);
}

RC_GTEST_PROP(Mixer, GivesTheExactEvaluatorsMeanOnEveryTarget, ()) {
    std::mt19937 random(*rc::gen::arbitrary<std::uint32_t>());
    const Character tree =
        mixed_tree(*rc::gen::element<Index>(1, 3, 9, 16, 40), 1 + random() % 9, random);
    const Playable packed(tree, 1e-4);
    std::vector<float> mask(random() % 2 == 0 ? 0 : random() % (tree.nodes.size() + 2));
    for (float& entry : mask) entry = static_cast<float>(random() % 3);
    const runtime::Binding binding(packed.asset, packed.asset,
                                   {.node_mask = random() % 2 == 0 ? mask : std::span<float>()});
    std::vector<runtime::BoundClip> clips;
    std::vector<ClipLayer> layers;
    for (const runtime::Clip& clip : packed.asset.clips) clips.push_back(binding.bind(clip));
    for (const runtime::BoundClip& clip : clips) {
        layers.push_back({&clip, static_cast<float>(0.75 + any_number(1)),
                          *rc::gen::element(-1.0F, 0.0F, 0.01F, 0.3F, 1.0F, 2.0F)});
    }

    // One mixer meets more clips and then fewer, as it does in a crowd.
    for_each_simd_target([&] {
        runtime::Mixer mixer(packed.asset, mask);
        require_exact_pose(mixer, tree, stored_pose(tree));
        for (const std::size_t count : {std::size_t{1}, layers.size(), layers.size() / 2}) {
            RC_ASSERT(mixer.mix(std::span(layers).first(count)));
            require_exact_pose(mixer, tree,
                               exact_mixture(tree, std::span(layers).first(count), mask));
        }
    });
}

void expect_as_separate_steps(const runtime::Asset& asset, std::span<const ClipLayer> clips) {
    std::vector poses(clips.size(), runtime::PoseBuffer(asset));
    std::vector<runtime::Layer> layers;
    for (std::size_t at = 0; at < clips.size(); ++at) {
        ASSERT_TRUE(clips[at].clip->sample(clips[at].seconds, poses[at]));
        layers.push_back({poses[at], clips[at].weight});
    }
    std::vector<runtime::Matrix> model(asset.parents.size());
    ASSERT_TRUE(blend(asset, layers, poses[0]) && local_to_model(asset, poses[0].locals, model));

    for_each_simd_target([&] {
        runtime::Mixer mixer(asset);
        ASSERT_TRUE(mixer.mix(clips));
        for (Index node = 0; node < model.size(); ++node)
            EXPECT_TRUE(
                near(matrix_from(mixer.model_matrix(node)), matrix_from(model[node]), 1e-4));
        for (std::size_t morph = 0; morph < poses[0].morph_weights.size(); ++morph)
            EXPECT_NEAR(mixer.morph_weights()[morph], poses[0].morph_weights[morph], 1e-6);
    });
}

void expect_same_character(const runtime::Asset& asset, const runtime::CrowdMixer& crowd,
                           std::size_t count, std::size_t character, const runtime::Mixer& mixer) {
    const auto expect_near = [](const runtime::Matrix& actual, const runtime::Matrix& expected) {
        EXPECT_TRUE(near(matrix_from(actual), matrix_from(expected), 1e-4));
    };
    for (Index node = 0; node < asset.parents.size(); ++node)
        expect_near(crowd.model_matrix(character, node), mixer.model_matrix(node));
    for (std::size_t morph = 0; morph < mixer.morph_weights().size(); ++morph)
        EXPECT_NEAR(crowd.morph_weights(character)[morph], mixer.morph_weights()[morph], 1e-5);
    for (Index at = 0; at < asset.instances.size(); ++at) {
        std::vector<runtime::Matrix> own(asset.meshes[asset.instances[at].mesh].joints.size());
        std::vector<runtime::Matrix> all(count * own.size());
        ASSERT_TRUE(mixer.skinning_matrices(at, own) && crowd.skinning_matrices(at, all));
        for (std::size_t joint = 0; joint < own.size(); ++joint)
            expect_near(all[character * own.size() + joint], own[joint]);
    }
}

/// Each character of a group has its own times and weights, of which some count for nothing.
void expect_as_one_mixer_each(const runtime::Asset& asset,
                              std::span<const runtime::BoundClip> clips, std::size_t count,
                              std::span<const float> mask, std::mt19937& random) {
    constexpr float some_weights[] = {NAN, -1, 0, 0.01F, 0.4F, 1, 3};
    std::vector times(clips.size(), std::vector<float>(count));
    std::vector weights = times;
    std::vector<runtime::CrowdLayer> layers;
    for (std::size_t at = 0; at < clips.size(); ++at) {
        for (float& time : times[at]) time = static_cast<float>(random() % 200) / 100 - 0.2F;
        for (float& weight : weights[at]) weight = some_weights[random() % std::size(some_weights)];
        layers.push_back({&clips[at], times[at], weights[at]});
    }
    for_each_simd_target([&] {
        runtime::CrowdMixer crowd(asset, mask);
        runtime::Mixer mixer(asset, mask);
        ASSERT_TRUE(crowd.mix(std::span(layers).first(1), count) && crowd.mix(layers, count));
        for (std::size_t character = 0; character < count; ++character) {
            std::vector<ClipLayer> own;
            for (const auto& [clip, seconds, shares] : layers)
                own.push_back({clip, seconds[character], shares[character]});
            ASSERT_TRUE(mixer.mix(own));
            expect_same_character(asset, crowd, count, character, mixer);
        }
    });
}

TEST(CrowdMixer, GivesEachCharacterWhatAMixerDoes) {
    std::mt19937 random(1);
    for (std::size_t count = 0; count <= runtime::CrowdMixer::max_characters; ++count) {
        const Playable packed(
            mixed_tree(count % 2 == 0 ? 1 + random() % 4 : 70, 1 + count % 5, random), 0.01);
        std::vector<float> mask(count % 3 == 0 ? packed.asset.parents.size() : 0);
        for (float& entry : mask) entry = static_cast<float>(random() % 3);
        std::vector<runtime::BoundClip> clips;
        for (const runtime::Clip& clip : packed.asset.clips)
            clips.push_back(runtime::Binding(packed.asset).bind(clip));
        expect_as_one_mixer_each(packed.asset, clips, count, mask, random);
    }
}

TEST(CrowdMixer, RefusesWhatItCannotPlayAndKeepsItsGroup) {
    Character arm = bending_arm();
    arm.clips = {slide("slide", {0, 0, 0}, {4, 0, 0})};
    const Playable packed(arm);
    const runtime::BoundClip clip = runtime::Binding(packed.asset).bind("slide");
    const runtime::BoundClip empty;
    const std::vector<float> halves(17, 0.5F);
    const std::span<const float> one = std::span(halves).first(1);
    runtime::CrowdMixer crowd(packed.asset);
    ASSERT_TRUE(crowd.mix({{{&clip, halves, halves}}}, 3));

    EXPECT_FALSE(crowd.mix({{{&clip, halves, halves}}}, 17));
    for (const runtime::CrowdLayer& bad : {runtime::CrowdLayer{&clip, one, halves},
                                           {&clip, halves, one},
                                           {&empty, halves, halves},
                                           {nullptr, halves, halves}})
        EXPECT_FALSE(crowd.mix({{bad}}, 2));
    EXPECT_TRUE(near(xyz(crowd.model_matrix(2, 0).columns[3]), {2, 0, 0}, 1e-5));
    EXPECT_TRUE(near(matrix_from(crowd.model_matrix(3, 0)), Mat4(1)));
    std::vector<runtime::Matrix> palettes(3 * packed.asset.meshes[0].joints.size());
    EXPECT_FALSE(crowd.skinning_matrices(1, palettes));
    EXPECT_FALSE(crowd.skinning_matrices(0, std::span(palettes).subspan(1)));
}

TEST(Mixer, PlaysALargeSkeletonFromALibraryWithAnotherStoredPose) {
    std::mt19937 random(1);
    Character tree = mixed_tree(300, 2, random);
    const Playable character(tree, 0.01);
    for (std::size_t node = 0; node < tree.nodes.size(); node += 7)
        tree.nodes[node].local.rotation *= turn(20, {1, 0, 0});
    tree.meshes[0].morphs[0].weight = 0.75;
    tree.clips[0].morph_tracks.clear();
    const Playable library(tree, 0.01);
    const runtime::BoundClip lent = runtime::Binding(character.asset, library.asset).bind("0");
    const runtime::BoundClip own = runtime::Binding(character.asset).bind("1");
    expect_as_separate_steps(character.asset, {{{&lent, 0.4F, 2}, {&own, 1.2F, 1}}});
    expect_as_one_mixer_each(character.asset, {{own, lent}}, 5, {}, random);
}

TEST(Mixer, PlaysRetargetedClipsBesideItsOwn) {
    Report report;
    Character hero = sample_file("hero.fbx");
    Character run = sample_file("moves/run.bvh");
    apply_edits(hero, {.humanoid = true}, report);
    apply_edits(run, {.humanoid = true}, report);
    const Playable character(hero);
    const Playable library(run);
    const runtime::Binding binding(character.asset, library.asset);
    ASSERT_TRUE(binding.retargets());
    const runtime::BoundClip lent = binding.bind(library.asset.clips[0]);
    const runtime::BoundClip own = runtime::Binding(character.asset).bind(character.asset.clips[1]);
    expect_as_separate_steps(character.asset, {{{&lent, 0.3F}}});
    expect_as_separate_steps(character.asset, {{{&own, 0.9F, 1}, {&lent, 0.3F, 3}}});
    std::mt19937 random(1);
    expect_as_one_mixer_each(character.asset, {{own, lent}}, 11, {}, random);
}

TEST(Mixer, RefusesWhatItCannotPlayAndKeepsItsPose) {
    Character arm = bending_arm();
    arm.clips = {slide("slide", {0, 0, 0}, {4, 0, 0})};
    const Playable packed(arm);
    const Playable other(arm);
    const runtime::BoundClip clip = runtime::Binding(packed.asset).bind("slide");
    const runtime::BoundClip foreign = runtime::Binding(other.asset).bind("slide");
    const runtime::BoundClip empty;
    runtime::Mixer mixer(packed.asset);
    const auto place = [&] { return xyz(mixer.model_matrix(0).columns[3]); };

    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    constexpr float endless = std::numeric_limits<float>::infinity();
    EXPECT_TRUE(mixer.mix({{{&clip, 0.5F, endless}}}));
    ASSERT_TRUE(mixer.mix({{{&clip, nan}, {&clip, endless}, {nullptr, 0, 0}, {&foreign, 0, nan}}}));
    EXPECT_TRUE(near(place(), {2, 0, 0}, 1e-5));
    for (const runtime::BoundClip* bad : {&foreign, &empty, ClipLayer().clip})
        EXPECT_FALSE(mixer.mix({{{&clip, 1}, {bad}}}));
    EXPECT_TRUE(near(place(), {2, 0, 0}, 1e-5));

    std::vector<runtime::Matrix> palette(packed.asset.meshes[0].joints.size());
    EXPECT_FALSE(mixer.skinning_matrices(1, palette));
    EXPECT_FALSE(mixer.skinning_matrices(0, std::span(palette).subspan(1)));
    EXPECT_EQ(palette[1].columns[3].w, 0);
    EXPECT_TRUE(near(matrix_from(mixer.model_matrix(3)), Mat4(1)));
}

}  // namespace
}  // namespace sinew::test
