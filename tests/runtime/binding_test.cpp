#include "sinew/runtime/binding.hpp"

#include <gmock/gmock.h>

#include "posing.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/humanoid.hpp"
#include "support/humanoids.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

using runtime::Binding;
using runtime::BindStatus;

Character without_meshes(Character character) {
    Report report;
    apply_edits(character, {.drop_meshes = true}, report);
    return character;
}

Character without_clips(Character character) {
    character.clips.clear();
    return character;
}

/// The skeleton and clips alone, in a random order that has parents first, and without `dropped`
/// and what is below it.
Character reordered(const Character& source, std::mt19937& random, Index dropped = no_index) {
    Character result;
    std::vector<Index> places(source.nodes.size(), no_index);
    std::vector<Index> ready;
    const auto add_children = [&](Index parent) {
        for (Index node = 0; node < source.nodes.size(); ++node) {
            if (source.nodes[node].parent == parent && node != dropped) ready.push_back(node);
        }
    };
    for (add_children(no_index); !ready.empty();) {
        std::swap(ready[random() % ready.size()], ready.back());
        const Index node = ready.back();
        ready.pop_back();
        places[node] = static_cast<Index>(result.nodes.size());
        Node& copy = result.nodes.emplace_back(source.nodes[node]);
        if (copy.parent != no_index) copy.parent = places[copy.parent];
        copy.name = "rig:" + copy.name;
        add_children(node);
    }
    result.clips = without_meshes(source).clips;
    for (Clip& clip : result.clips) {
        for (NodeTrack& track : clip.node_tracks) track.node = places[track.node];
        std::erase_if(clip.node_tracks,
                      [](const NodeTrack& track) { return track.node == no_index; });
    }
    return result;
}

class BoundClips : public testing::Test {
protected:
    Character hero = sample_file("hero.fbx");
    Playable character{without_clips(hero)};
    runtime::PoseBuffer pose{character.asset};
    std::mt19937 random{1};
    Index left_arm = find_humanoid(hero).arms[0].upper;

    /// Nodes at or below `still` are to be in the stored pose.
    void expect_exact(const runtime::BoundClip& bound, Index clip, Index still = no_index) {
        for (const float seconds : {0.0F, 0.31F, 0.77F}) {
            ASSERT_TRUE(bound.sample(seconds, pose));
            const Pose exact = sample_pose(hero, hero.clips[clip], seconds);
            for (Index node = 0; node < hero.nodes.size(); ++node) {
                const bool is_still = still != no_index && is_below(hero.nodes, node, still);
                ASSERT_TRUE(near(matrix_from(pose.locals[node]),
                                 (is_still ? hero.nodes[node].local : exact.locals[node]).matrix(),
                                 2e-4));
            }
        }
    }
};

TEST_F(BoundClips, PlayAsTheSourceDoesInAnyOrderOfJoints) {
    for (int trial = 0; trial < 3; ++trial) {
        const Playable library(reordered(hero, random));
        const Binding binding(character.asset, library.asset);
        ASSERT_EQ(binding.status(), BindStatus::ok);
        EXPECT_FALSE(binding.retargets());
        for_each_simd_target([&] {
            expect_exact(binding.bind("walk"), 0);
            expect_exact(binding.bind(library.asset.clips[1]), 1);
        });
    }
}

TEST_F(BoundClips, LeaveJointsThatTheLibraryLacksInTheStoredPose) {
    const Playable library(reordered(hero, random, left_arm));
    expect_exact(Binding(character.asset, library.asset).bind("wave"), 1, left_arm);
}

TEST_F(BoundClips, SkipTracksForJointsThatTheCharacterLacks) {
    const Character smaller = reordered(hero, random, left_arm);
    const Playable fewer(without_clips(smaller));
    const Playable library(hero);
    const runtime::BoundClip walk = Binding(fewer.asset, library.asset).bind("walk");
    runtime::PoseBuffer own(fewer.asset);
    const Pose exact = sample_pose(smaller, smaller.clips[0], 0.4);
    for_each_simd_target([&] {
        ASSERT_TRUE(walk.sample(0.4F, own));
        for (Index node = 0; node < smaller.nodes.size(); ++node)
            EXPECT_TRUE(near(matrix_from(own.locals[node]), exact.locals[node].matrix(), 2e-4));
    });
}

TEST_F(BoundClips, LeaveMaskedJointsInTheStoredPose) {
    const Playable library(reordered(hero, random));
    std::vector<float> mask(hero.nodes.size(), 1);
    runtime::mask_subtree(character.asset, left_arm, 0, mask);
    const Binding binding(character.asset, library.asset, {.node_mask = mask});
    for_each_simd_target([&] { expect_exact(binding.bind("wave"), 1, left_arm); });
}

TEST_F(BoundClips, PlayWhatALibraryHoldsOnlyInItsStoredPose) {
    const Quat held = turn(40, {0, 0, 1});
    hero.clips = {{"hold", 30, 1, {{left_arm, {}, {Interpolation::linear, {0}, {held}}}}}};
    Character library = without_meshes(hero);
    library.nodes[left_arm].local.rotation = held;
    const Playable packed(library);
    ASSERT_TRUE(packed.asset.clips[0].constants.empty());
    expect_exact(Binding(character.asset, packed.asset).bind("hold"), 0);
}

TEST_F(BoundClips, SetMorphsByName) {
    Character other = hero;
    auto& morphs = other.meshes[0].morphs;
    morphs.insert(morphs.begin(), {"frown", 0.5, {{1, {0}, {{1, 0, 0}}}}});
    const Playable target(without_clips(other));
    const Playable library(hero);
    runtime::PoseBuffer own(target.asset);
    ASSERT_TRUE(Binding(target.asset, library.asset).bind("wave").sample(1.25F, own));
    EXPECT_THAT(own.morph_weights, testing::ElementsAre(0.5F, testing::FloatNear(1, 1e-3F)));
}

TEST_F(BoundClips, KeepTheirEventsAndRootMotion) {
    const Index hips = find_humanoid(hero).hips;
    hero.clips = {slide("go", {0, 1, 0}, {0, 1, 0.5})};
    hero.clips[0].node_tracks[0].node = hips;
    hero.clips[0].loops = true;
    hero.clips[0].events = {{"step", 0.5}};
    const Playable library(reordered(hero, random));
    const runtime::BoundClip go = Binding(character.asset, library.asset).bind("go");
    EXPECT_TRUE(go.loops());
    ASSERT_EQ(go.events().size(), 1U);
    const auto hips_at = [&](double seconds) { return place_of(hero, hips, 0, seconds); };
    EXPECT_TRUE(near(xyz(go.root_motion({hips}, 0.5, 3).travel),
                     (hips_at(1) - hips_at(0)) * Vec3(2.5, 0, 2.5), 1e-4));
}

TEST_F(BoundClips, AreRefusedForAnotherSkeleton) {
    const Index elbow = find_humanoid(hero).arms[0].lower;
    const auto refusal = [&](const std::function<void(Character&)>& change) {
        Character other = without_meshes(hero);
        for (Clip& clip : other.clips) {
            for (NodeTrack& track : clip.node_tracks) track.translation = {};
        }
        change(other);
        const Playable library(other);
        const Binding binding(character.asset, library.asset);
        EXPECT_FALSE(binding.bind("walk"));
        return std::pair(binding.status(), binding.differing_node());
    };
    EXPECT_EQ(refusal([&](Character& other) { other.nodes[elbow].local.translation *= 1.2; }),
              std::pair(BindStatus::different_rest_pose, elbow));
    EXPECT_EQ(refusal([&](Character& other) {
                  Vec3& bone = other.nodes[elbow].local.translation;
                  bone = {bone.y, bone.z, bone.x};
              }),
              std::pair(BindStatus::different_rest_pose, elbow));
    EXPECT_EQ(refusal([&](Character& other) {
                  other.nodes[elbow].parent = other.nodes[left_arm].parent;
              }),
              std::pair(BindStatus::different_hierarchy, elbow));
    EXPECT_EQ(refusal([](Character& other) {
                  for (Node& node : other.nodes) node.name += "_jnt";
              }).first,
              BindStatus::no_common_joint);
}

TEST_F(BoundClips, AreRefusedWhereTheCharacterLacksAMovingRoot) {
    Character other = without_meshes(hero);
    add_top_node(other, {"travel"}, std::vector<bool>(other.nodes.size(), true));
    EXPECT_EQ(Binding(character.asset, Playable(other).asset).status(), BindStatus::ok);
    other.clips.push_back(slide("go", {0, 0, 0}, {0, 0, 1}));
    EXPECT_EQ(Binding(character.asset, Playable(other).asset).status(),
              BindStatus::different_hierarchy);
}

TEST_F(BoundClips, LeaveAStillNodeThatTheLibraryHasInAnotherPlace) {
    Character other = without_meshes(hero);
    const auto mesh_node = static_cast<Index>(hero.nodes.size());
    other.nodes.push_back({"cloak", no_index, {{0, 0, 5}}});
    other.nodes.push_back({"clasp", mesh_node, {{0, 7, 0}}});
    hero.nodes.push_back({"cloak", left_arm, {{1, 0, 0}}});
    hero.nodes.push_back({"clasp", mesh_node, {{0, 2, 0}}});
    const Playable dressed(without_clips(hero));
    const Playable library(other);
    pose = runtime::PoseBuffer(dressed.asset);
    expect_exact(Binding(dressed.asset, library.asset).bind("wave"), 1);
}

TEST_F(BoundClips, AreRefusedWhereANamesakeHoldsTheSkeletonInOtherAxes) {
    const auto under = [&](const char* top, double degrees) {
        Character whole = hero;
        for (const char* name : {"armature", top})
            add_top_node(whole, {name}, std::vector<bool>(whole.nodes.size(), true));
        whole.nodes[0].local.rotation = turn(degrees, {1, 0, 0});
        return whole;
    };
    const Playable upright(under("scene", 0));
    EXPECT_EQ(Binding(upright.asset, Playable(under("world", 0)).asset).status(), BindStatus::ok);
    EXPECT_EQ(Binding(upright.asset, Playable(under("world", 90)).asset).status(),
              BindStatus::different_hierarchy);
}

TEST_F(BoundClips, AreRefusedInAnotherUnit) {
    Report report;
    const Bytes file =
        write_bytes(hero, "a.sinew", report, {.space = {.metres_per_unit = 0.01}})[0].bytes;
    EXPECT_EQ(Binding(character.asset, *runtime::open(file).asset).status(),
              BindStatus::different_space);
}

TEST_F(BoundClips, PlayNothingWhenEmptyOrShortOfRoom) {
    const Playable library(hero);
    const Binding binding(character.asset, library.asset);
    EXPECT_FALSE(binding.bind("swim").sample(0, pose));
    EXPECT_FALSE(Binding(character.asset).bind(library.asset.clips[0]));
    EXPECT_FALSE(
        binding.bind("walk").sample(0, {std::span(pose.locals).subspan(1), pose.morph_weights}));
}

TEST(ForeignClip, IsNotSampled) {
    SolverRig arm(bending_arm());
    const Playable hero(sample_file("hero.fbx"));
    const runtime::Clip& foreign = hero.asset.clips[0];
    EXPECT_FALSE(runtime::sample(arm.asset, foreign, 0.5F, arm.pose));
    EXPECT_FALSE(runtime::remove_root_motion(arm.asset, foreign, {1}, 0.5F, arm.pose));
    EXPECT_TRUE(arm.is_stored());
    EXPECT_EQ(runtime::sample_node(arm.asset, foreign, 0.5F, 1).rotation.w, 1);
    runtime::Player player(arm.asset);
    player.play(foreign);
    EXPECT_EQ(player.clip(), nullptr);
}

}  // namespace
}  // namespace sinew::test
