#include <limits>

#include "animating.hpp"
#include "support/humanoids.hpp"
#include "support/random.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

using runtime::LayerMode;
using runtime::Transition;

constexpr std::array<float, 3> last_two_nodes{0, 1, 1};

TEST(Animator, PlaysAClipAsTheExactEvaluatorDoes) {
    const Character hero = sample_file("hero.fbx");
    const Playable packed(hero);
    for_each_simd_target([&] {
        runtime::Animator animator(packed.asset);
        ASSERT_TRUE(animator.play(0, runtime::Binding(packed.asset).bind("wave"), {.speed = 0.5F}));
        animator.advance(6.5F);
        Skins skins(packed.asset);
        ASSERT_TRUE(skins.update(animator.pose(), animator.model()));
        EXPECT_TRUE(near(skins.points(), posed_points(hero, 1, 1.25), 2e-5));
        EXPECT_DOUBLE_EQ(animator.time(0), 1.25);
    });
}

TEST(Animator, HoldsTheEndOfAClipThatDoesNotLoop) {
    AnimatedChain rig({slide("go", {0, 0, 0}, {4, 0, 0})});
    for (const float speed : {1.0F, -1.0F}) {
        rig.animator.play(0, rig["go"], {.loop = false, .speed = speed});
        rig.animator.advance(0.25F);
        EXPECT_NEAR(rig.place(0).x, speed > 0 ? 1 : 3, 1e-4);
        EXPECT_FALSE(rig.animator.finished(0));
        rig.animator.advance(9);
        EXPECT_NEAR(rig.place(0).x, speed > 0 ? 4 : 0, 1e-4);
        EXPECT_TRUE(rig.animator.finished(0));
    }
}

RC_GTEST_PROP(Animator, MixesFadesByTheirSharesHoweverManyOverlap, ()) {
    static const AnimatedChain rig({slide("0", {0, 0, 0}, {0, 0, 0}),
                                    slide("1", {1, 0, 0}, {1, 0, 0}),
                                    slide("2", {2, 0, 0}, {2, 0, 0})});
    runtime::Animator animator(rig.asset);
    const int fades = *rc::gen::inRange(1, 8);
    std::vector<std::pair<int, double>> started;  // The clip, and its share.
    for (int fade = 0; fade < fades; ++fade) {
        const double before = animator.pose().locals[0].translation.x;
        started.emplace_back(*rc::gen::inRange(0, 3), 0);
        animator.play(0, rig[std::to_string(started.back().first)], {.fade_seconds = 2});
        animator.advance(0);
        RC_ASSERT(std::abs(animator.pose().locals[0].translation.x - before) < 1e-5);

        const double seconds = std::abs(any_number(0.5));
        animator.advance(static_cast<float>(seconds));
        double expected = 0;
        for (auto& [clip, share] : started)
            expected =
                std::lerp(expected, double(clip), share = std::min(share + seconds / 2, 1.0));
        // Past that, the oldest fades are frozen.
        if (fade < 3)
            RC_ASSERT(std::abs(animator.pose().locals[0].translation.x - expected) < 1e-5);
    }
}

RC_GTEST_PROP(AnimatorLayer, OverridesByItsWeightTimesItsMask, ()) {
    static const AnimatedChain rig(
        {slide("low", {0, 1, 0}, {0, 1, 0}), slide("high", {0, 5, 0}, {0, 5, 0})});
    const std::array mask{static_cast<float>(std::abs(any_number(1))), 1.0F, 1.0F};
    const auto weight = static_cast<float>(std::abs(any_number(1)));
    for_each_simd_target([&] {
        runtime::Animator animator(rig.asset);
        const std::uint32_t top = animator.add_layer({.node_mask = mask});
        animator.play(0, rig["low"]);
        animator.play(top, rig["high"]);
        animator.set_weight(top, weight);
        animator.advance(0.1F);
        RC_ASSERT(std::abs(animator.pose().locals[0].translation.y - (1 + 4 * weight * mask[0])) <
                  1e-5);
    });
}

TEST(AnimatorLayer, FadesInFromTheLayersBelowAndOutToThem) {
    AnimatedChain rig({slide("low", {0, 1, 0}, {0, 1, 0}), slide("high", {0, 5, 0}, {0, 5, 0})});
    const std::uint32_t top = rig.animator.add_layer();
    rig.animator.play(0, rig["low"]);
    rig.animator.play(top, rig["high"], {.fade_seconds = 1});
    for (const double height : {2, 3, 4, 5, 5, 3, 1, 1}) {
        rig.animator.advance(0.25F);
        EXPECT_NEAR(rig.place(0).y, height, 1e-4);
        if (rig.animator.time(top) == 0.25 && height == 5) rig.animator.stop(top, 0.5F);
    }
}

TEST(AnimatorLayer, InModelSpaceKeepsItsAimWhileTheHipsSway) {
    for_each_simd_target([] {
        for (const LayerMode mode : {LayerMode::override, LayerMode::model_space}) {
            AnimatedChain rig(
                {swing("sway", {{0, {0, 60}}}), swing("aim", {{0, {5, 5}}, {1, {20, 20}}})});
            rig.animator.play(0, rig["sway"]);
            rig.animator.play(rig.animator.add_layer({mode, last_two_nodes}), rig["aim"]);
            rig.animator.advance(0.5F);
            EXPECT_NEAR(rig.degrees(0), 30, 0.01);
            EXPECT_NEAR(rig.degrees(2), mode == LayerMode::override ? 50 : 25, 0.01);
        }
    });
}

TEST(AnimatorLayer, AddsTheChangeFromAFirstFrameOrAReference) {
    for_each_simd_target([] {
        for (const bool has_reference : {false, true}) {
            AnimatedChain rig(
                {swing("base", {{1, {7, 7}}}), swing("nod", {{0, {0, 9}}, {1, {10, 50}}})});
            const runtime::PoseBuffer stored(rig.asset);
            const std::uint32_t top = rig.animator.add_layer(
                {LayerMode::additive,
                 last_two_nodes,
                 {},
                 has_reference ? runtime::ConstPose(stored) : runtime::ConstPose()});
            rig.animator.play(0, rig["base"]);
            rig.animator.play(top, rig["nod"]);
            rig.animator.set_weight(top, 0.5F);
            rig.animator.advance(0.5F);
            EXPECT_NEAR(rig.degrees(1), 7 + (has_reference ? 15 : 10), 0.01);
        }
    });
}

TEST(InertialisedTransition, KeepsPoseAndVelocityAndEndsOnTheNewClip) {
    Clip old_clip = swing("old", {{1, {0, 80}}});
    Clip new_clip = swing("new", {{1, {-20, -60}}});
    old_clip.node_tracks.push_back(slide("", {0, 0, 0}, {2, 0, 0}).node_tracks[0]);
    new_clip.node_tracks.push_back(slide("", {5, 0, 0}, {4, 0, 0}).node_tracks[0]);
    AnimatedChain rig({old_clip, new_clip});
    constexpr float step = 1 / 512.0F;
    rig.animator.play(0, rig["old"]);
    rig.animator.advance(0.5F - step);
    rig.animator.advance(step);
    rig.animator.play(0, rig["new"], {0.5F, Transition::inertialized});
    rig.animator.advance(step);
    EXPECT_NEAR((rig.place(0).x - 1) / step, 2, 0.02);
    EXPECT_NEAR((rig.degrees(1) - 40) / step, 80, 1);

    // Half way, the quintic leaves half of the gap, and 5/32 of the gap in velocity times its time.
    rig.animator.advance(0.25F - step);
    EXPECT_NEAR(rig.place(0).x, 4.75 - 4 / 2.0 + 3 * 0.5 * 5 / 32, 2e-3);
    rig.animator.advance(0.25F);
    EXPECT_NEAR(rig.place(0).x, 4.5, 1e-4);
    EXPECT_NEAR(rig.degrees(1), -40, 0.01);
}

TEST(InertialisedTransition, LeavesJointsOutsideItsLayerAlone) {
    AnimatedChain rig({swing("sway", {{0, {0, 60}}}), swing("aim", {{1, {20, 20}}})});
    const std::uint32_t top = rig.animator.add_layer({.node_mask = last_two_nodes});
    rig.animator.play(0, rig["sway"]);
    for (int frame = 1; frame < 10; ++frame) {
        if (frame == 3) rig.animator.play(top, rig["aim"], {0.5F, Transition::inertialized});
        rig.animator.advance(0.1F);
        EXPECT_NEAR(rig.degrees(0), 6 * frame, 0.01);
    }
    EXPECT_NEAR(rig.degrees(1), 74, 0.01);
}

TEST(InertialisedTransition, TakesNoVelocityFromACut) {
    AnimatedChain rig({slide("here", {0, 0, 0}, {0, 0, 0}), slide("there", {9, 0, 0}, {9, 0, 0})});
    rig.animator.advance(0.01F);
    rig.animator.play(0, rig["there"]);
    rig.animator.advance(0.01F);
    rig.animator.play(0, rig["here"], {1, Transition::inertialized});
    rig.animator.advance(0.5F);
    EXPECT_NEAR(rig.place(0).x, 4.5, 1e-3);
}

TEST(AnimatorRootMotion, MixesOverATransitionWhateverTheSteps) {
    for (const Transition transition : {Transition::cross_fade, Transition::inertialized}) {
        for (const int steps : {1, 3, 50}) {
            AnimatedChain rig(
                {slide("walk", {0, 1, 0}, {0, 1, 1}), slide("run", {0, 1, 0}, {0, 1, 3})}, {0});
            rig.animator.play(0, rig["walk"]);
            rig.animator.advance(0.3F);
            rig.animator.play(0, rig["run"], {1, transition});
            double travel = 0;
            for (int step = 0; step < steps; ++step) {
                rig.animator.advance(2.0F / static_cast<float>(steps));
                travel += rig.animator.motion().travel.z;
                EXPECT_TRUE(near(rig.place(0), {0, 1, 0}, 1e-4));
            }
            EXPECT_NEAR(travel, 2 + 3, 1e-3);
        }
    }
}

TEST(AnimatorRootMotion, ComesFromALayerOnlyAsFarAsItCoversTheRoot) {
    for (const float on_root : {0.0F, 0.25F}) {
        AnimatedChain rig(
            {slide("walk", {0, 0, 0}, {0, 0, 1}), slide("dodge", {0, 0, 0}, {4, 0, 0})}, {0});
        rig.animator.play(0, rig["walk"]);
        rig.animator.play(rig.animator.add_layer({.node_mask = std::array{on_root, 1.0F, 1.0F}}),
                          rig["dodge"]);
        rig.animator.advance(1);
        EXPECT_TRUE(near(xyz(rig.animator.motion().travel), {4 * on_root, 0, 1 - on_root}, 1e-4));
    }
}

TEST(Animator, LetsThePoseBeChangedForOneFrame) {
    AnimatedChain rig({slide("still", {0, 1, 0}, {0, 1, 0})});
    rig.animator.play(0, rig["still"]);
    rig.animator.advance(0.1F);
    rig.animator.pose().locals[1].rotation = runtime::axis_angle({0, 0, 1}, glm::radians(90.0F));
    rig.animator.update_model();
    const runtime::Matrix socket =
        runtime::socket_matrix(rig.animator.model(), 2, {{0.5F, 0, 0, 0}});
    EXPECT_TRUE(near(xyz(socket.columns[3]), {1, 2.5, 0}, 1e-5));
    rig.animator.advance(0.1F);
    EXPECT_TRUE(near(rig.place(2), {2, 1, 0}, 1e-5));
}

TEST(Animator, RefusesWhatIsNotItsOwn) {
    AnimatedChain rig({slide("go", {0, 0, 0}, {1, 0, 0})});
    const AnimatedChain other({slide("go", {0, 0, 0}, {1, 0, 0})});
    EXPECT_FALSE(rig.animator.play(0, other["go"]));
    EXPECT_FALSE(rig.animator.play(0, runtime::BlendSpace({{other["go"]}})));
    EXPECT_FALSE(rig.animator.play(0, rig["none"]));
    EXPECT_FALSE(rig.animator.play(0, runtime::BlendSpace()));
    EXPECT_FALSE(rig.animator.play(1, rig["go"]));
    EXPECT_FALSE(rig.animator.set_weight(no_index, 1));
    EXPECT_EQ(rig.animator.add_layer({.node_mask = std::array{1.0F}}), no_index);
}

RC_GTEST_PROP(Animator, KeepsAFinitePoseWhateverNumbersItIsGiven, ()) {
    static const AnimatedChain rig(
        {marked(swing("a", {{1, {0, 170}}}), {{"left_foot", 0.5}, {"right_foot", 0.5}}),
         marked(slide("b", {0, 0, 0}, {1, 0, 0}, 0.01), {{"right_foot", 0}, {"left_foot", 0.01}}),
         marked({"c", 30, 0}, {{"x", 0}})});
    static const runtime::BlendSpace space(
        {{rig["a"], {0, 0}}, {rig["b"], {1, 0}}, {rig["c"], {0, 1}}});
    using Limits = std::numeric_limits<float>;
    const auto number = [] {
        return *rc::gen::element(0.0F, 0.3F, -0.7F, 2.0F, 1e30F, -1e30F, Limits::denorm_min(),
                                 Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN());
    };
    runtime::Animator animator(rig.asset, {0});
    for (const LayerMode mode : {LayerMode::additive, LayerMode::model_space})
        animator.add_layer({mode, std::array{number(), number(), number()}});
    for (int call = 0; call < 12; ++call) {
        const auto layer = *rc::gen::inRange(0U, 4U);
        const runtime::PlayOptions options{number(), Transition{call % 2}, call % 3 != 0, number(),
                                           number()};
        const int choice = *rc::gen::inRange(0, 7);
        if (choice < 3) animator.play(layer, rig[std::string(1, "abc"[choice])], options);
        if (choice == 3) animator.play(layer, space, options);
        if (choice == 4) animator.stop(layer, number(), options.transition);
        if (choice == 5) animator.set_weight(layer, number());
        animator.set_parameter(layer, {number(), number()});
        animator.advance(number());
        for (int taken = 0; taken < 9 && animator.next_event();) ++taken;
        const Mat4 last = matrix_from(animator.model()[2]);
        RC_ASSERT(std::isfinite(glm::length(last * glm::dvec4(1)) + animator.motion().travel.x));
    }
}

}  // namespace
}  // namespace sinew::test
