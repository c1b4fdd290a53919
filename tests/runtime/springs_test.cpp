#include "sinew/runtime/springs.hpp"

#include <random>

#include "posing.hpp"
#include "support/random.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

constexpr double full_circle = 2 * std::numbers::pi;
constexpr runtime::Float3 no_tip{0, 0, 0};

struct SpringRig : SolverRig {
    SpringRig(const Character& source, const std::vector<runtime::SpringChain>& chains,
              const std::vector<runtime::SpringCollider>& colliders = {})
        : SolverRig(source), springs(asset, chains, colliders) {}

    /// One frame of the stored pose, with the character at `origin`.
    bool frame(double seconds, const Vec3& origin = {},
               const runtime::SpringOptions& options = {}) {
        restore();
        return springs.advance(static_cast<float>(seconds),
                               runtime::matrix_of({with_w(float3_of(origin), 0)}), pose, model,
                               options);
    }

    void settle(const runtime::SpringOptions& options = {}) {
        for (int count = 0; count < 40; ++count) frame(0.25, {}, options);
    }

    runtime::Springs springs;
};

Character hanging_chain(std::size_t bones, double bone_length) {
    std::vector<Vec3> offsets(bones + 1, {0, -bone_length, 0});
    offsets[0] = {};
    return node_chain(offsets);
}

struct Oscillation {
    double period = 0;
    double decay = 0;  ///< From one peak to the next.
};

/// Of a hanging chain, after its root is moved a little.
Oscillation oscillation_of(const runtime::SpringSettings& settings, double size, Index bones = 1) {
    SpringRig rig(hanging_chain(bones, size / bones), {{0, settings, bones, no_tip}});
    rig.settle();
    std::vector<double> places;
    for (int frame = 0; frame < 1200; ++frame) {
        rig.frame(1 / 240.0, {0.01, 0, 0});
        places.push_back(rig.place(bones).x);
    }
    std::vector<std::size_t> peaks;
    for (std::size_t at = 1; at + 1 < places.size(); ++at)
        if (places[at] > places[at - 1] && places[at] >= places[at + 1]) peaks.push_back(at);
    return {static_cast<double>(peaks.at(2) - peaks[0]) / 480, places[peaks[1]] / places[peaks[0]]};
}

TEST(Springs, SwingAsADampedOscillator) {
    const auto [period, decay] = oscillation_of({.frequency = 2, .damping_ratio = 0.1F}, 0.3);
    EXPECT_NEAR(period, 0.5 / std::sqrt(0.99), 0.005);
    EXPECT_NEAR(decay, std::exp(-full_circle * 0.1 / std::sqrt(0.99)), 0.005);
}

TEST(Springs, SwingAsAPendulumWithNoStiffness) {
    const auto [period, decay] =
        oscillation_of({.frequency = 0, .drag = 0.5F, .gravity_scale = 1}, 0.5);
    EXPECT_NEAR(period, full_circle / std::sqrt(9.81 / 0.5 - 0.25 * 0.25), 0.005);
    EXPECT_NEAR(decay, std::exp(-0.25 * period), 0.005);
}

TEST(Springs, SwingAsAHangingChainWhenTheyHaveManyBones) {
    // Its lowest mode is faster than a pendulum's by half the first zero of Bessel's J0. Point
    // masses make it half a bone longer.
    const double expected = 0.5 / (2.4048 / 2) * std::sqrt(20.5 / 20);
    EXPECT_NEAR(oscillation_of({.frequency = 2, .damping_ratio = 0.1F}, 1, 20).period, expected,
                0.01);
}

RC_GTEST_PROP(Springs, RestWhereGravityBalancesStiffnessInAnyAxesAndUnit, ()) {
    // Bones of 20 cm along X, in a file with Z up, under a root that is scaled and may be mirrored.
    Character character = node_chain(std::vector<Vec3>(4));
    character.nodes[0].local = {{}, any_rotation(), {0.1, *rc::gen::element(0.1, -0.1), 0.1}};
    for (Index node = 1; node < 4; ++node) {
        const Mat4 parent = world_matrices(character, stored_pose(character))[node - 1];
        character.nodes[node].local = {glm::inverse(parent) * glm::dvec4(20, 0, 0, 0),
                                       any_rotation()};
    }
    SpringRig rig(character, {{1, {.frequency = 2, .gravity_scale = 1}}});
    rig.relabel({0.01F, runtime::Axis::plus_z, runtime::Axis::minus_y});
    const Mat4 last = rig.exact(3);
    const Vec3 bone = glm::normalize(Vec3(std::pow(2 * full_circle, 2) * 0.6, 0, -9.81)) * 20.0;
    rig.settle();
    for_each_simd_target([&] {
        RC_ASSERT(rig.frame(0.01));
        RC_ASSERT(near(rig.place(3), Vec3(20, 0, 0) + bone * 2.0, 0.01));
        RC_ASSERT(near(glm::dmat3(rig.exact(3) * glm::inverse(last)) * Vec3(20, 0, 0), bone, 0.01));
        RC_ASSERT(rig.is_consistent());
    });
}

TEST(Springs, MoveAlikeAtAnyFrameRateAndAnywhereInTheWorld) {
    // The tip of a chain of 0.5, each sixth of a second, as its root sways and runs.
    const auto path = [](const std::vector<double>& frames, double start = 0) {
        SpringRig rig(hanging_chain(5, 0.1),
                      {{0, {.frequency = 1, .drag = 1, .gravity_scale = 1}}});
        std::vector<Vec3> tips;
        double time = 0;
        for (const double seconds : {0.0, 0.1}) rig.frame(seconds, {start, 0, 0});
        for (int sixth = 0; sixth < 24; ++sixth) {
            for (const double seconds : frames) {
                time += seconds;
                const double sway = 1 - std::cos(full_circle * time);
                rig.frame(seconds, {start + 0.25 * sway, 0.02 * sway * sway, 0.3 * time * time});
            }
            tips.push_back(rig.place(5));
        }
        return tips;
    };
    const auto even = [](std::size_t rate) {
        return std::vector<double>(rate / 6, 1 / static_cast<double>(rate));
    };
    const std::vector<Vec3> finest = path(even(960));
    EXPECT_FALSE(near(finest, std::vector<Vec3>(24, {0, -0.5, 0}), 0.1));
    EXPECT_TRUE(near(path(even(30)), finest, 0.0015));
    EXPECT_TRUE(near(path(even(60)), finest, 0.0004));
    EXPECT_TRUE(near(path(even(144)), finest, 0.0001));
    EXPECT_TRUE(near(path(even(144), 2000), finest, 0.001));
    EXPECT_TRUE(
        near(path({0.001, 0.03, 0, 0.007, 0.033, 0.02, 0.025, 0.034, 1 / 60.0}), finest, 0.0015));
}

TEST(Springs, DoNotAmplifyASwayAlongALongChain) {
    for (const float frequency : {1.0F, 2.0F, 100.0F}) {
        SpringRig rig(hanging_chain(40, 0.015),
                      {{0, {.frequency = frequency, .gravity_scale = 1}}});
        for (int frame = 0; frame < 300; ++frame) {
            const double time = std::min(frame / 60.0, 2.0);
            rig.frame(1 / 60.0, {0.05 * std::cos(2 * full_circle * time), 0, 0});
            ASSERT_LT(angle_between(rig.place(40) - rig.place(39), {0, -1, 0}), 0.4);
        }
        EXPECT_TRUE(near(rig.place(40), {0, -0.6, 0}, 1e-3));
    }
}

TEST(Springs, BendInSteadyTravelOnlyByDragAndAsInAWind) {
    SpringRig still(hanging_chain(1, 1), {{0}});
    SpringRig dragged(hanging_chain(1, 1), {{0, {.drag = 10}, 1, no_tip}});
    for (int frame = 0; frame < 200; ++frame) {
        still.frame(0.02, {0.1 * frame, 0, 0});
        dragged.frame(0.02, {0.1 * frame, 0, 0});
        ASSERT_TRUE(near(still.place(1), {0, -1, 0}, 1e-4));
    }
    const Vec3 tip = glm::normalize(Vec3(-10 * 5, -std::pow(2 * full_circle, 2), 0));
    EXPECT_TRUE(near(dragged.place(1), tip, 1e-4));
    dragged.settle({.wind = {-5, 0, 0}, .weight = 0.5F});
    EXPECT_TRUE(near(dragged.place(1), glm::normalize(tip + Vec3(0, -1, 0)), 1e-4));
}

TEST(Springs, RestOnSpheresAndCapsulesAndAtTheirLimit) {
    const Character arm = node_chain({{0, 0, 0}, {0, 0, 0}, {1, 0, 0}});
    const runtime::SpringSettings limp{
        .frequency = 0, .drag = 5, .gravity_scale = 1, .radius = 0.25F};
    // The head, the tip and the collider's centre make an equilateral triangle.
    const Vec3 tip{std::sqrt(0.75), -0.5, 0};
    SpringRig sphere(arm, {{1, limp}}, {{0, 0.75F, {0, -1, 0}}});
    SpringRig capsule(arm, {{1, limp}}, {{0, 0.75F, {0, -1, -2}, 0, {0, -1, 5}}});
    SpringRig limited(arm, {{1, {0, 0, 5, 1, 0, glm::radians(30.0F)}}});
    for (SpringRig* rig : {&sphere, &capsule, &limited}) {
        rig->settle();
        EXPECT_TRUE(near(rig->place(2), tip, 1e-3));
    }
}

TEST(Springs, KeepTipsOutOfAColliderAsTheCharacterShakes) {
    SpringRig rig(hanging_chain(5, 0.1), {{1, {.frequency = 1, .gravity_scale = 1}}},
                  {{0, 0.1F, {0.08F, -0.3F, -1}, 0, {0.08F, -0.3F, 1}}});
    for (int frame = 0; frame < 200; ++frame) {
        rig.frame(1 / 50.0, {0.3 * std::sin(frame * 0.2), 0, 0});
        for (Index node = 2; node < 6; ++node) {
            EXPECT_GT(std::hypot(rig.place(node).x - 0.08, rig.place(node).y + 0.3), 0.0999);
            EXPECT_NEAR(glm::distance(rig.place(node), rig.place(node - 1)), 0.1, 1e-6);
        }
    }
}

TEST(Springs, SwingEachBranchWithItsOwnSettingsAndTip) {
    Character character = node_chain({{0, 0, 0}, {1, 0, 0}, {1, 0, 0}});
    character.nodes.push_back({"other", 0, {{0, 0, 1}}});
    const runtime::SpringSettings limp{.frequency = 0, .drag = 5, .gravity_scale = 1};
    SpringRig rig(character, {{0, limp}, {.root = 2, .end = 2}, {3, limp, 3, {{2, 0, 0}}}});
    rig.settle();
    EXPECT_TRUE(near(rig.exact(0), Mat4(1)));
    EXPECT_TRUE(near(rig.place(2), {1, -1, 0}, 1e-3));
    EXPECT_TRUE(near(Vec3(rig.exact(2)[0]), {1, 0, 0}, 1e-3));
    EXPECT_TRUE(near(Vec3(rig.exact(3)[0]), {0, -1, 0}, 1e-3));
}

TEST(Springs, DoNotSwingAfterAResetOrInAPause) {
    SpringRig rig(hanging_chain(3, 0.2), {{0}});
    rig.settle();
    rig.frame(0.03, {0.1, 0, 0});
    const Vec3 tip = rig.place(3);
    EXPECT_LT(tip.x, -0.03);
    rig.frame(0, {5, 0, 0});
    EXPECT_TRUE(near(rig.place(3), tip, 1e-5));
    rig.springs.reset();
    for (int frame = 0; frame < 3; ++frame) rig.frame(0.02, {100, 0, 0});
    EXPECT_TRUE(near(rig.place(3), {0, -0.6, 0}, 1e-5));
}

TEST(Springs, RefuseNodesThatAreNotThereAndShortSpans) {
    const Character chain = hanging_chain(2, 1);
    EXPECT_FALSE(SpringRig(chain, {{3}}).springs.valid());
    EXPECT_FALSE(SpringRig(chain, {{.root = 2, .end = 1}}).frame(1));
    EXPECT_FALSE(SpringRig(chain, {{0}}, {{}}).frame(1));
    EXPECT_FALSE(SpringRig(chain, {{0}}, {{.node = 0, .end_node = 3}}).frame(1));
    SpringRig rig(chain, {{0}});
    EXPECT_FALSE(rig.springs.advance(1, runtime::identity_matrix, {}, rig.model));
    EXPECT_FALSE(rig.springs.advance(1, runtime::identity_matrix, rig.pose, {}));
    EXPECT_FALSE(rig.frame(1, {HUGE_VAL, 0, 0}));
    EXPECT_TRUE(rig.is_stored());
}

TEST(Springs, StayFiniteAndRecoverWhateverTheNumbers) {
    std::mt19937 random(1);
    const auto number = [&] {
        const float all[] = {0, 0, 0.01F, 1, -1, 1e-30F, 1e19F, -3e38F, HUGE_VALF, std::nanf("")};
        return all[random() % std::size(all)];
    };
    const auto vector = [&] { return runtime::Float3{number(), number(), number()}; };
    const Character chain = node_chain({{0, 0, 0}, {0, -1, 0}, {0, 0, 0}, {0, -1, 0}});
    for (int trial = 0; trial < 100; ++trial) {
        SpringRig odd(chain, {{0, {number(), number(), number(), number(), number(), number()}}},
                      {{1, number()}});
        SpringRig usual(chain, {{0, {.drag = 1, .gravity_scale = 1}}});
        for (int frame = 0; frame < 20; ++frame) {
            for (SpringRig* rig : {&odd, &usual}) {
                rig->frame(number(), xyz(vector()), {vector(), vector(), number()});
                ASSERT_TRUE(rig->is_consistent());
            }
        }
        usual.settle();
        EXPECT_TRUE(near(usual.place(3), {0, -2, 0}, 1e-3));
    }
}

}  // namespace
}  // namespace sinew::test
