#include "animating.hpp"
#include "support/random.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

/// Times are in sixteenths of a second, so that steps often end exactly on an event.
constexpr float tick = 1 / 16.0F;

/// The events at each tick of a clip of one second: at both ends, and two together.
const std::map<int, std::string> tick_events{{0, "a"}, {3, "bc"}, {8, "d"}, {16, "e"}};

Clip ticking_clip() {
    Clip clip = slide("tick", {0, 0, 0}, {1, 0, 0});
    for (const auto& [at, names] : tick_events) {
        for (const char name : names) clip.events.push_back({{name}, at * double{tick}});
    }
    return clip;
}

std::string events_on_arriving(int at, bool loops, bool is_forward) {
    if (loops) at = (at % 16 + 16) % 16;
    std::string names = loops && at == 0           ? "ea"
                        : tick_events.contains(at) ? tick_events.at(at)
                                                   : "";
    if (!is_forward) std::ranges::reverse(names);
    return names;
}

RC_GTEST_PROP(AnimatorEvents, AreReportedOnceUnderAnyStepLoopOrDirection, (bool loops)) {
    const std::vector<int> steps = *rc::gen::container<std::vector<int>>(rc::gen::inRange(-70, 70));
    static AnimatedChain rig({ticking_clip()});
    for_each_simd_target([&] {
        rig.animator.play(0, rig["tick"], {.loop = loops});
        RC_ASSERT(rig.step(tick) == "a");
        int at = 1;
        for (const int step : steps) {
            // One tick at a time.
            std::string expected;
            const int end = loops ? at + step : std::clamp(at + step, 0, 16);
            while (at != end)
                expected += events_on_arriving(at += step > 0 ? 1 : -1, loops, step > 0);
            RC_ASSERT(rig.step(static_cast<float>(step) * tick) == expected);
        }
    });
}

RC_GTEST_PROP(AnimatorEvents, KeepTheirOrderOverStepsThatRound, ()) {
    static AnimatedChain rig({ticking_clip()});
    const auto speed = static_cast<float>(any_number(3));
    rig.animator.play(0, rig["tick"], {.speed = speed});
    std::string passed;
    double seconds = 0;
    for (int step = 0; step < 200; ++step) {
        const auto own = static_cast<float>(std::abs(any_number(0.1)));
        passed += rig.step(own);
        seconds += double{own} * std::abs(speed);
    }
    std::string expected;
    for (int loop = 0; loop <= seconds && seconds > 0; ++loop) {
        for (int index = 0; index < 5; ++index) {
            const ClipEvent event = ticking_clip().events[speed > 0 ? index : 4 - index];
            if (loop + (speed > 0 ? event.time : 1 - event.time) <= seconds) expected += event.name;
        }
    }
    RC_ASSERT(passed == expected);
}

TEST(AnimatorEvents, OfASinglePoseComeOnce) {
    AnimatedChain rig({marked({"pose", 30, 0}, {{"x", 0}})});
    for (const bool loops : {false, true}) {
        rig.animator.play(0, rig["pose"], {.loop = loops});
        EXPECT_EQ(rig.step(0.1F), "x");
        EXPECT_EQ(rig.step(0.1F), "");
    }
}

TEST(AnimatorEvents, AreAllThereAfterAVeryLongStep) {
    AnimatedChain rig({ticking_clip()});
    rig.animator.play(0, rig["tick"]);
    EXPECT_EQ(rig.step(20'000.1F).size(), 100'001U);
}

RC_GTEST_PROP(AnimatorEvents, OfABlendSpaceComeOnceForEachFootHoweverItIsMixed, (bool is_forward)) {
    static AnimatedChain rig(
        {marked(slide("walk", {0, 0, 0}, {1, 0, 0}, 1), {{"L", 0.25}, {"R", 0.5}}),
         marked(slide("run", {0, 0, 0}, {1, 0, 0}, 0.7),
                {{"R", 0}, {"L", 0.2}, {"R", 0.3}, {"L", 0.5}})});
    rig.animator.play(
        0, runtime::BlendSpace({{rig["walk"], {0, 0}}, {rig["run"], {1, 0}}}, {"L", "R"}),
        {.speed = is_forward ? 1.0F : -1.0F});
    std::string feet;
    double phase = 0;
    for (int step = 0; step < 100; ++step) {
        const double before = rig.animator.time(0);
        rig.animator.set_parameter(0, {static_cast<float>(std::round(any_number(4)) / 4), 0});
        feet += rig.step(tick * static_cast<float>(*rc::gen::element(0.5, 1.0)));
        phase += std::abs(std::remainder(rig.animator.time(0) - before, 2));
    }
    RC_ASSERT(std::abs(static_cast<double>(feet.size()) - 0.5 - phase) <= 0.5 + 1e-9);
    for (std::size_t at = 0; at < feet.size(); ++at) RC_ASSERT(feet[at] == "LR"[at % 2]);
}

TEST(AnimatorEvents, OtherThanFootstepsComeFromEachClipWithItsWeight) {
    AnimatedChain rig({marked(slide("walk", {}, {}),
                              {{"breath", 0.125}, {"left_foot", 0.25}, {"right_foot", 0.75}}),
                       marked(slide("run", {}, {}), {{"left_foot", 0}, {"right_foot", 0.5}})});
    const std::uint32_t top = rig.animator.add_layer();
    rig.animator.play(top, runtime::BlendSpace({{rig["walk"], {0, 0}}, {rig["run"], {1, 0}}}));
    rig.animator.set_parameter(top, {0.75F, 0});
    rig.animator.set_weight(top, 0.5F);
    rig.animator.advance(0.87F);
    rig.animator.advance(0.01F);
    const std::optional<runtime::PlayedEvent> played = rig.animator.next_event();
    ASSERT_TRUE(played);
    EXPECT_EQ(std::tuple(played->event->name.view(), played->layer, played->weight),
              std::tuple("breath", top, 0.125F));
    EXPECT_FALSE(rig.animator.next_event());
}

TEST(AnimatorEvents, OfAFadingClipStopWhenItIsGone) {
    for (const int steps : {1, 7}) {
        AnimatedChain rig({ticking_clip(), slide("silent", {}, {})});
        rig.animator.play(0, rig["tick"]);
        rig.animator.play(0, rig["silent"], {.fade_seconds = 0.4F});
        std::string passed;
        for (int step = 0; step < steps; ++step)
            passed += rig.step(3.0F / static_cast<float>(steps));
        EXPECT_EQ(passed, "abc");
    }
}

}  // namespace
}  // namespace sinew::test
