#include <set>

#include "animating.hpp"
#include "sinew/pipeline/preview.hpp"
#include "support/random.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

using runtime::BlendSpace;

BlendSpace space_at(const std::vector<runtime::Float2>& places) {
    static const AnimatedChain rig({slide("any", {0, 0, 0}, {1, 0, 0})});
    std::vector<BlendSpace::Point> points;
    for (const runtime::Float2& place : places) points.push_back({rig["any"], place});
    return BlendSpace(points);
}

std::vector<double> weights_at(const BlendSpace& space, std::size_t count, const Vec2& parameter) {
    std::vector<double> weights(count);
    for (const auto& [point, weight] :
         space.weights({static_cast<float>(parameter.x), static_cast<float>(parameter.y)}))
        weights[point] += weight;
    return weights;
}

TEST(BlendSpace, OnALineMixesTheTwoNeighbours) {
    const BlendSpace space = space_at({{4, 0}, {0, 0}, {1, 0}});
    EXPECT_EQ(weights_at(space, 3, {1.75, 9}), (std::vector{0.25, 0.0, 0.75}));
    EXPECT_EQ(weights_at(space, 3, {-5, 0}), (std::vector{0.0, 1.0, 0.0}));
    EXPECT_EQ(weights_at(space, 3, {1e30, 0}), (std::vector{1.0, 0.0, 0.0}));
    EXPECT_EQ(weights_at(space_at({{4, 0}}), 1, {1, 1}), std::vector{1.0});
}

// Places on a small grid are often in line, or on one circle.
RC_GTEST_PROP(BlendSpace, HasTheParameterAsItsMeanAndChangesContinuously, ()) {
    std::set<std::pair<int, int>> cells;
    for (int count = *rc::gen::resize(100, rc::gen::inRange(1, 14)); count > 0; --count)
        cells.emplace(std::lround(any_number(2.4)), std::lround(any_number(2.4)));
    std::vector<runtime::Float2> places;
    for (const auto& [x, y] : cells)
        places.push_back({0.1F * static_cast<float>(x), 90 * static_cast<float>(y)});
    const BlendSpace space = space_at(places);
    const auto any_inside = [&] {
        glm::dvec3 sum(0);
        for (int corner = 0; corner < 3; ++corner) {
            const runtime::Float2 place = *rc::gen::elementOf(places);
            sum += glm::dvec3(place.x, place.y, 1) * (std::abs(any_number(1)) + 1e-3);
        }
        return Vec2(sum) / sum.z;
    };
    const Vec2 from = any_inside();
    const Vec2 to = any_inside();
    std::vector<double> before = weights_at(space, places.size(), from);
    for (int step = 0; step <= 400; ++step) {
        const Vec2 parameter = glm::mix(from, to, step / 400.0);
        const std::vector<double> weights = weights_at(space, places.size(), parameter);
        glm::dvec3 mean(0);
        for (std::size_t at = 0; at < places.size(); ++at) {
            RC_ASSERT(weights[at] >= 0 && std::abs(weights[at] - before[at]) < 0.1);
            mean += glm::dvec3(places[at].x, places[at].y, 1) * weights[at];
        }
        RC_ASSERT(glm::length((mean - glm::dvec3(parameter, 1)) / glm::dvec3(0.1, 90, 1)) < 1e-4);
        before = weights;
    }
}

TEST(BlendSpace, IsEmptyWithoutDistinctFinitePlacesAndClips) {
    EXPECT_FALSE(space_at({}));
    EXPECT_FALSE(space_at({{1, 2}, {1, 2}}));
    EXPECT_FALSE(space_at({{0, 0}, {std::nanf(""), 0}}));
    EXPECT_FALSE(BlendSpace({{runtime::BoundClip(), {0, 0}}}));
    EXPECT_EQ(BlendSpace().weights({0, 0})[0].weight, 0);
}

/// The walk's node stands at its own time along X, the run's along Y, and the idle's along Z.
std::vector<Clip> gaits() {
    return {
        marked(slide("walk", {0, 0, 0}, {1, 0, 0}, 1), {{"left_foot", 0.25}, {"right_foot", 0.5}}),
        marked(slide("run", {0, 0, 0}, {0, 1, 0}, 1), {{"right_foot", 0.125},
                                                       {"left_foot", 0.375},
                                                       {"right_foot", 0.625},
                                                       {"left_foot", 0.875}}),
        slide("idle", {0, 0, 0}, {0, 0, 4}, 4)};
}

TEST(BlendSpace, PutsTheFeetOfItsClipsDownTogether) {
    for_each_simd_target([] {
        AnimatedChain rig(gaits());
        rig.animator.play(0, BlendSpace({{rig["walk"], {0, 0}}, {rig["run"], {1, 0}}}));
        rig.animator.set_parameter(0, {0.5F, 0});
        // Each step lasts the mean of the two clips' steps.
        for (const auto& [seconds, walk, run] : {std::array{0.0, 0.25, 0.375},
                                                 {0.25, 0.5, 0.625},
                                                 {0.5, 0.25, 0.875},
                                                 {0.25, 0.5, 0.125}}) {
            rig.animator.advance(static_cast<float>(seconds));
            EXPECT_TRUE(near(rig.place(0), Vec3(walk, run, 0) / 2.0, 1e-4));
        }
    });
    EXPECT_DOUBLE_EQ(time_in_phase(gaits()[0], gaits()[1], 1.5), 1.125);
}

TEST(BlendSpace, PlaysOneClipAtItsOwnUnevenPace) {
    AnimatedChain rig(gaits());
    rig.animator.play(0, BlendSpace({{rig["walk"], {0, 0}}, {rig["run"], {1, 0}}}));
    for (int frame = 1; frame < 8; ++frame) {
        rig.animator.advance(0.1F);
        EXPECT_NEAR(rig.place(0).x, 0.25 + 0.1 * frame, 1e-4);
    }
}

TEST(BlendSpace, LetsAClipWithNoFootstepsGoAtItsOwnPace) {
    AnimatedChain rig(gaits());
    rig.animator.play(0, BlendSpace({{rig["idle"], {0, 0}}, {rig["walk"], {1, 0}}}));
    rig.animator.set_parameter(0, {0.25F, 0});
    EXPECT_EQ(rig.step(1.125F), "left_footright_footleft_foot");
    EXPECT_TRUE(near(rig.place(0), {0.375 * 0.25, 0, 1.125 * 0.75}, 1e-4));
}

TEST(BlendSpace, WithNoFootstepsGoesByDurationsAndCanFinish) {
    AnimatedChain rig(
        {slide("short", {0, 0, 0}, {1, 0, 0}, 1), slide("long", {0, 0, 0}, {0, 1, 0}, 3)});
    rig.animator.set_parameter(0, {0.5F, 0});
    rig.animator.play(0, BlendSpace({{rig["short"], {0, 0}}, {rig["long"], {1, 0}}}),
                      {.loop = false});
    rig.animator.advance(0.5F);
    EXPECT_TRUE(near(rig.place(0), {0.125, 0.125, 0}, 1e-4));
    rig.animator.advance(5);
    EXPECT_TRUE(near(rig.place(0), {0.5, 0.5, 0}, 1e-4));
    EXPECT_TRUE(rig.animator.finished(0));
}

RC_GTEST_PROP(BlendSpace, TravelsAsFarInOneStepAsInMany, ()) {
    static const AnimatedChain rig({gaits()[0], marked(slide("run", {0, 0, 0}, {2, 0, 0}, 0.5),
                                                       {{"right_foot", 0.1}, {"left_foot", 0.4}})});
    const double share = std::abs(any_number(1));
    const int steps = *rc::gen::inRange(1, 40);
    const double cycles = std::round(any_number(20));
    runtime::Animator animator(rig.asset, {0});
    animator.play(0, BlendSpace({{rig["walk"], {0, 0}}, {rig["run"], {1, 0}}}));
    animator.set_parameter(0, {static_cast<float>(share), 0});
    double travel = 0;
    for (int step = 0; step < steps; ++step) {
        animator.advance(static_cast<float>(cycles * std::lerp(1.0, 0.5, share) / steps));
        travel += animator.motion().travel.x;
    }
    RC_ASSERT(std::abs(travel - cycles * std::lerp(1.0, 2.0, share)) < 1e-3);
}

}  // namespace
}  // namespace sinew::test
