#include <limits>

#include "playing.hpp"
#include "support/random.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

constexpr Vec3 y_axis{0, 1, 0};
constexpr runtime::Root first_node{0};

Character with_clip(Clip clip) {
    Character character{{{"hips"}}};
    character.clips = {std::move(clip)};
    return character;
}

/// Two metres along Z and a quarter turn to the left, so that four loops go round a square.
Character round_a_corner() {
    Clip clip = slide("corner", {0, 1, 0}, {0, 3, 2});
    clip.node_tracks[0].rotation = {
        Interpolation::linear, {0, 1}, {turn(0, y_axis), turn(90, y_axis)}};
    return with_clip(clip);
}

void call_z_up(Playable& packed) {
    reinterpret_cast<runtime::Asset*>(packed.bytes.data())->space = {
        .up = runtime::Axis::plus_z, .forward = runtime::Axis::minus_y};
}

testing::AssertionResult is_step(const runtime::Motion& motion, const Vec3& travel,
                                 double degrees) {
    return near(matrix_from(motion), Transform{travel, turn(degrees, y_axis)}.matrix(), 1e-3);
}

TEST(LoopTime, WrapsAnyTimeIntoTheClip) {
    const Playable packed(with_clip(slide("long", Vec3(0), Vec3(1), 1.5)));
    const runtime::Clip& clip = packed.asset.clips[0];
    EXPECT_EQ(loop_time(clip, 0.25), 0.25F);
    EXPECT_EQ(loop_time(clip, 1.5), 0);
    EXPECT_EQ(loop_time(clip, 4), 1);
    EXPECT_EQ(loop_time(clip, -0.25), 1.25F);
    EXPECT_EQ(loop_time(clip, 3e14 + 0.25), 0.25F);
    EXPECT_EQ(loop_time(clip, -3e14 + 0.25), 0.25F);
    EXPECT_EQ(loop_time(clip, 0x1p1000), 1);
    EXPECT_EQ(loop_time(clip, std::numeric_limits<double>::infinity()), 0);
    EXPECT_EQ(loop_time(clip, std::numeric_limits<double>::quiet_NaN()), 0);
}

TEST(LoopTime, StaysAtZeroInAClipOfNoLength) {
    const Playable packed(with_clip({"still"}));
    EXPECT_EQ(loop_time(packed.asset.clips[0], 2), 0);
    EXPECT_TRUE(is_step(root_motion(packed.asset, packed.asset.clips[0], first_node, 0, 2), {}, 0));
}

TEST(RootMotion, AddsUpTravelOverLoopsBothWaysAndLeavesHeight) {
    const Playable packed(with_clip(slide("climb", {5, 1, 0}, {5, 3, 2})));
    const auto step = [&](double from, double to) {
        return root_motion(packed.asset, packed.asset.clips[0], first_node, from, to);
    };
    EXPECT_TRUE(is_step(step(0.25, 0.5), {0, 0, 0.5}, 0));
    EXPECT_TRUE(is_step(step(0.75, 1.25), {0, 0, 1}, 0));
    EXPECT_TRUE(is_step(step(0.25, -2.5), {0, 0, -5.5}, 0));
    EXPECT_TRUE(is_step(step(1e12 - 0.25, 1e12 + 0.25), {0, 0, 1}, 0));
    EXPECT_NEAR(step(0, 1e9).travel.z, 2e9, 1e4);
    EXPECT_TRUE(is_step(step(0.5, std::numeric_limits<double>::quiet_NaN()), {}, 0));
}

TEST(RootMotion, StartsEachLoopWhereTheLastEnded) {
    const Playable packed(round_a_corner());
    const auto step = [&](double from, double to, const runtime::Root& root = first_node) {
        return root_motion(packed.asset, packed.asset.clips[0], root, from, to);
    };
    EXPECT_TRUE(is_step(step(0, 1), {0, 0, 2}, 90));
    EXPECT_TRUE(is_step(step(0, 2), {2, 0, 2}, 180));
    EXPECT_TRUE(is_step(step(0, 3.5), {1, 0, 0}, -45));
    EXPECT_NEAR(step(0, 3).turn, glm::radians(-90.0), 1e-3);
    EXPECT_TRUE(is_step(step(0, -1), {2, 0, 0}, -90));
    EXPECT_TRUE(is_step(step(0.5, 1), {-std::sqrt(0.5), 0, std::sqrt(0.5)}, 45));
    EXPECT_TRUE(is_step(step(0, 2, {.node = 0, .turns = false}), {0, 0, 4}, 0));
    EXPECT_TRUE(is_step(step(0, 2, {}), {}, 0));
}

TEST(RootMotion, TakesTheGroundFromTheUpAxisAndALeanForNoTurn) {
    Playable packed(round_a_corner());
    call_z_up(packed);
    EXPECT_TRUE(
        is_step(root_motion(packed.asset, packed.asset.clips[0], first_node, 0, 2), {0, 4, 0}, 0));
}

TEST(RootMotion, ComesOutOfThePoseButItsHeightStays) {
    const Playable packed(round_a_corner());
    const runtime::Clip& clip = packed.asset.clips[0];
    PoseArrays pose(packed.asset);
    sample(packed.asset, clip, 0.5F, pose.view());
    EXPECT_FALSE(remove_root_motion(packed.asset, clip, first_node, 0.5F, {}));
    ASSERT_TRUE(remove_root_motion(packed.asset, clip, first_node, 0.5F, pose.view()));
    EXPECT_TRUE(near(matrix_from(pose.locals[0]), Transform{{0, 2, 0}}.matrix(), 1e-4));
}

/// Hips that tumble under a parent that is turned, scaled and perhaps mirrored.
Character any_tumbler() {
    const Vec3 scale = Vec3(*rc::gen::element(1, -1), 1, 1) * *rc::gen::element(0.5, 2.0);
    Character character{{{"rig", no_index, {any_vector(1), any_rotation(), scale}}, {"hips", 0}}};
    Clip clip = slide("tumble", any_vector(1), any_vector(1));
    const Quat start = any_rotation();
    const Quat end = start * glm::normalize(Quat(1, any_vector(0.5)));
    clip.node_tracks[0].node = 1;
    clip.node_tracks[0].rotation = {Interpolation::linear, {0, 1}, {start, end}};
    character.clips = {clip};
    return character;
}

RC_GTEST_PROP(RootMotion, StepsChainAndUndoTheirRemoval, ()) {
    Playable packed(any_tumbler());
    const Vec3 up = *rc::gen::arbitrary<bool>() ? y_axis : Vec3(0, 0, 1);
    if (up != y_axis) call_z_up(packed);
    const runtime::Asset& asset = packed.asset;
    const runtime::Clip& clip = asset.clips[0];
    const runtime::Root root{1};
    const auto step = [&](double from, double to) {
        return matrix_from(root_motion(asset, clip, root, from, to), up);
    };
    const double a = any_number(5);
    const double b = any_number(5);
    const double c = any_number(5);
    RC_ASSERT(near(step(a, b) * step(b, c), step(a, c), 1e-4));

    const float seconds = loop_time(clip, a);
    for_each_simd_target([&] {
        PoseArrays pose(asset);
        const auto hips = [&] { return matrix_from(pose.locals[0]) * matrix_from(pose.locals[1]); };
        sample(asset, clip, seconds, pose.view());
        const Mat4 as_sampled = hips();
        RC_ASSERT(remove_root_motion(asset, clip, root, seconds, pose.view()));
        RC_ASSERT(near(step(0, seconds) * hips(), as_sampled, 1e-4));
    });
}

}  // namespace
}  // namespace sinew::test
