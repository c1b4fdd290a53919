#include "sinew/runtime/ik.hpp"

#include <random>

#include "posing.hpp"
#include "support/random.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

constexpr float ik_nan = std::numeric_limits<float>::quiet_NaN();
const runtime::Limb plain_limb{0, 1, 2};
const runtime::Limb twisted_limb{1, 3, 5};

Vec3 any_uneven_scale() {
    return Vec3(1) + any_vector(0.3);
}

/// Seven nodes with any axes, under one that is tiny or not, unevenly scaled and maybe mirrored.
Character any_crooked_chain() {
    Character character = node_chain(std::vector<Vec3>(7));
    const double size = *rc::gen::element(1.0, 0.01);
    for (Node& node : character.nodes)
        node.local = {(Vec3(0.3, 0, 0) + any_vector(0.1)) / size, any_rotation()};
    character.nodes[0].local = {any_vector(1), any_rotation(), any_uneven_scale() * size};
    character.nodes[0].local.scale.y *= *rc::gen::element(1, -1);
    return character;
}

Character straight_leg() {
    return node_chain({{0, 1, 0}, {0, -0.5, 0}, {0, -0.5, 0}});
}

RC_GTEST_PROP(TwoBone, ReachesWhatAnotherPoseReachesAndFacesThePole, ()) {
    Character character = any_crooked_chain();
    character.nodes[2].local.scale.z = *rc::gen::element(1, -1);
    SolverRig rig(character);
    for (const Index node : {1U, 3U}) character.nodes[node].local.rotation = any_rotation();
    const Vec3 target = world_matrices(character, stored_pose(character))[5][3];
    const Vec3 pole = any_vector(3);
    const Mat4 end = rig.exact(5);
    for_each_simd_target([&] {
        rig.restore();
        const runtime::Float4 rotation = rotation_of(rig.model[5]);
        RC_ASSERT(solve_two_bone(rig.asset, twisted_limb, float3_of(target), rig.pose, rig.model,
                                 {.pole = float3_of(pole), .keep_end_rotation = true}));
        RC_ASSERT(near(rig.place(5), target, 5e-5));
        RC_ASSERT(rig.is_consistent());
        RC_ASSERT(length(runtime::xyz(product(rotation_of(rig.model[5]), conjugate(rotation)))) <
                  1e-4F);
        RC_ASSERT(glm::determinant(rig.exact(5)) * glm::determinant(end) > 0);
        const Vec3 axis = target - rig.place(1);
        const Vec3 to_middle = glm::cross(axis, rig.place(3) - rig.place(1));
        const Vec3 to_pole = glm::cross(axis, pole - rig.place(1));
        if (glm::length(to_middle) > 1e-3 && glm::length(to_pole) > 1e-2)
            RC_ASSERT(angle_between(to_middle, to_pole) < 2e-3);
    });
}

RC_GTEST_PROP(TwoBone, LeavesALimbThatIsAtItsTarget, ()) {
    Character character = *rc::gen::arbitrary<bool>() ? any_crooked_chain() : Character();
    if (character.nodes.empty()) {
        character = node_chain(std::vector<Vec3>(7, {0, -0.2, 0}));
        character.nodes[3].local.translation += any_vector(0.05);
    }
    SolverRig rig(character);
    const Vec3 middle = rig.place(3);
    RC_ASSERT(
        solve_two_bone(rig.asset, twisted_limb, position_of(rig.model[5]), rig.pose, rig.model));
    RC_ASSERT(near(rig.place(3), middle, 1e-3));
}

RC_GTEST_PROP(TwoBone, ReachesWithUnevenScaleInsideTheLimb, ()) {
    Character character = straight_leg();
    for (Node& node : character.nodes) node.local.scale = any_uneven_scale();
    SolverRig rig(character);
    const Vec3 target = rig.place(0) + any_rotation() * Vec3(0.55, 0, 0);
    RC_PRE(glm::distance(rig.place(0), rig.place(2)) > 0.6);
    RC_ASSERT(solve_two_bone(rig.asset, plain_limb, float3_of(target), rig.pose, rig.model));
    RC_ASSERT(near(rig.place(2), target, 5e-5));
}

TEST(TwoBone, BendsAStraightLimbToThePoleOrAsAKneeOrAsTold) {
    SolverRig rig(straight_leg());
    const auto knee = [&](const runtime::Limb& limb, const runtime::TwoBoneOptions& options) {
        rig.restore();
        EXPECT_TRUE(solve_two_bone(rig.asset, limb, {0, 0.4F, 0}, rig.pose, rig.model, options));
        return rig.place(1);
    };
    EXPECT_TRUE(near(knee(plain_limb, {}), {0, 0.7, 0.4}, 1e-5));
    EXPECT_TRUE(near(knee({0, 1, 2, {{0, 0, -1}}}, {}), {0, 0.7, -0.4}, 1e-5));
    EXPECT_TRUE(near(knee(plain_limb, {.twist = glm::radians(90.0F)}), {-0.4, 0.7, 0}, 1e-5));
    EXPECT_TRUE(near(knee(plain_limb, {.pole = {{5, 0, 0}}}), {0.4, 0.7, 0}, 1e-5));
    EXPECT_TRUE(near(Vec3(rig.exact(0)[2]), {0, 0, 1}, 1e-5)) << "the thigh has twisted";
    EXPECT_TRUE(near(knee(plain_limb, {.weight = 0.5F}),
                     Vec3(0, 1, 0) + glm::normalize(Vec3(0, -0.8, 0.4)) * 0.5, 1e-5));
}

TEST(TwoBone, BendsAKneeForwardThatRestsALittleSidewaysAndBack) {
    SolverRig rig(node_chain({{0, 1, 0}, {0.01, -0.5, -0.01}, {-0.01, -0.5, 0.01}}));
    ASSERT_TRUE(solve_two_bone(rig.asset, plain_limb, {0, 0.4F, 0}, rig.pose, rig.model));
    EXPECT_TRUE(near(rig.place(1), {0, 0.7, 0.4}, 0.03));
}

TEST(TwoBone, BendsAStraightForelegBack) {
    SolverRig rig(node_chain({{0, 1, -1}, {0, 0, 1}, {0, 0, 0}, {0, -0.5, 0}, {0, -0.5, 0}}));
    ASSERT_TRUE(solve_two_bone(rig.asset, {2, 3, 4}, {0, 0.4F, 0}, rig.pose, rig.model));
    EXPECT_TRUE(near(rig.place(3), {0, 0.7, -0.4}, 1e-5));
}

TEST(TwoBone, GetsAsNearAsItCanToATargetTooFarOrTooNear) {
    SolverRig rig(node_chain({{0, 0, 0}, {0.6, 0, 0}, {0, 0.4, 0}}));
    const auto end = [&](const runtime::Float3& target) {
        rig.restore();
        EXPECT_TRUE(solve_two_bone(rig.asset, plain_limb, target, rig.pose, rig.model));
        return rig.place(2);
    };
    EXPECT_TRUE(near(end({0, 0, 7}), {0, 0, 1}, 1e-5));
    EXPECT_TRUE(near(end({0, 0, 0.1F}), {0, 0, 0.2}, 1e-5));
    EXPECT_NEAR(glm::length(end({0, 0, 0})), 0.2, 1e-5);
}

TEST(TwoBone, SoftensWithNoJumpInReachOrInItsSlope) {
    SolverRig rig(straight_leg());
    const auto reach = [&](float distance) {
        rig.restore();
        solve_two_bone(rig.asset, plain_limb, {distance, 1, 0}, rig.pose, rig.model,
                       {.softness = 0.1F});
        return rig.place(2).x;
    };
    EXPECT_NEAR(reach(0.9F), 0.9, 1e-5);
    EXPECT_NEAR(reach(1), 1 - 0.1 / std::exp(1), 1e-5);
    EXPECT_NEAR(reach(3), 1, 1e-5);
    for (int step = 0; step < 100; ++step) {
        const float at = 0.8F + 0.005F * static_cast<float>(step);
        EXPECT_NEAR((reach(at + 0.005F) - 2 * reach(at) + reach(at - 0.005F)) / 0.005, 0, 0.051);
    }
}

RC_GTEST_PROP(Aim, PutsTheTargetOnTheLineFromTheEyes, ()) {
    Character character = any_crooked_chain();
    character.nodes[4].local.scale = any_uneven_scale();
    SolverRig rig(character);
    const Vec3 forward = any_rotation() * Vec3(0, 0, 1);
    const Vec3 offset = any_vector(0.1);
    const Vec3 target = rig.place(1) + any_rotation() * Vec3(0, 0, 8);
    const runtime::AimJoint chain[] = {{1, 1}, {3, 2}, {5, *rc::gen::element(0.0F, 3.0F)}};
    runtime::AimOptions options{.forward = float3_of(forward), .offset = float3_of(offset)};
    if (*rc::gen::arbitrary<bool>()) options.up = float3_of(any_vector(1));
    const Mat4 stored = rig.exact(5);
    for_each_simd_target([&] {
        rig.restore();
        RC_ASSERT(aim(rig.asset, chain, float3_of(target), rig.pose, rig.model, options));
        const glm::dmat3 change(rig.exact(5) * glm::inverse(stored));
        RC_ASSERT(angle_between(change * forward, target - rig.place(5) - change * offset) < 1e-4);
        RC_ASSERT(rig.is_consistent());
    });
}

TEST(Aim, SharesLimitsAndWeighsTheAngle) {
    SolverRig rig(node_chain({{0, 1, 0}, {0, 0.3, 0}, {0, 0.2, 0}}));
    const runtime::AimJoint chain[] = {{0, 1}, {1, 2}, {2, 3}};
    const auto yaws = [&](const runtime::AimOptions& options) {
        rig.restore();
        EXPECT_TRUE(aim(rig.asset, chain, {4, 1.5F, 0}, rig.pose, rig.model, options));
        const auto yaw = [&](Index node) {
            return glm::degrees(std::atan2(rig.exact(node)[2].x, rig.exact(node)[2].z));
        };
        return Vec3(yaw(0), yaw(1), yaw(2));
    };
    EXPECT_TRUE(near(yaws({}), {15, 45, 90}, 1e-3));
    EXPECT_TRUE(near(yaws({.max_angle = glm::radians(60.0F)}), {10, 30, 60}, 1e-3));
    EXPECT_TRUE(near(yaws({.max_angle = glm::radians(60.0F), .weight = 0.5F}), {5, 15, 30}, 1e-3));
}

TEST(Aim, KeepsTheHeadLevelWhenGivenAnUp) {
    SolverRig rig(node_chain({{0, 1, 0}, {0, 0.5, 0}}));
    const runtime::AimJoint chain[] = {{0}, {1}};
    ASSERT_TRUE(aim(rig.asset, chain, {1, 3, -2}, rig.pose, rig.model,
                    {.offset = {0.03F, 0.1F, 0.1F}, .up = {{0, 1, 0}}}));
    EXPECT_NEAR(rig.exact(1)[0].y, 0, 1e-4);
    EXPECT_GT(rig.exact(1)[1].y, 0);
}

/// Hips under a scaled root, and legs of 1 whose ankles, nodes 4, 7 and so on, stand 0.1 high.
Character many_legs(Index legs, const Quat& upright = {1, 0, 0, 0}) {
    Character character = node_chain({{0, 0, 0}, {0, 90, 0}});
    character.nodes[0].local = {{}, upright, Vec3(0.01)};
    for (Index leg = 0; leg < legs; ++leg) {
        character.nodes.push_back({"hip", 1, {{20.0 * leg, 0, 0}}});
        character.nodes.push_back({"knee", 2 + 3 * leg, {{0, -40, 30}}});
        character.nodes.push_back({"ankle", 3 + 3 * leg, {{0, -40, -30}}});
    }
    return character;
}

RC_GTEST_PROP(Feet, LieOnTheirGroundsWithTheHipsFollowingTheLowest, ()) {
    const Index legs = *rc::gen::element(1U, 2U, 4U);
    const bool z_up = *rc::gen::arbitrary<bool>();
    const Quat upright = turn(z_up ? 90 : 0, {1, 0, 0});
    const Vec3 up = upright * Vec3(0, 1, 0);
    SolverRig rig(many_legs(legs, upright));
    if (z_up) rig.relabel({.up = runtime::Axis::plus_z, .forward = runtime::Axis::minus_y});
    std::vector<runtime::Foot> feet;
    for (Index hip = 2; hip < 2 + 3 * legs; hip += 3) {
        const Vec3 point = rig.place(hip + 2) + any_vector(0.05) + up * (any_number(0.15) - 0.1);
        feet.push_back(
            {{hip, hip + 1, hip + 2}, {float3_of(point), float3_of(up + any_vector(0.3))}});
    }
    for_each_simd_target([&] {
        rig.restore();
        RC_ASSERT(place_feet(rig.asset, 1, feet, rig.pose, rig.model));
        double lowest = 9;
        for (const runtime::Foot& foot : feet) {
            const Vec3 normal = glm::normalize(xyz(foot.ground.normal));
            const Vec3 ankle = rig.place(foot.leg.end);
            RC_ASSERT(std::abs(glm::dot(ankle - xyz(foot.ground.point), normal) - 0.1) < 1e-5);
            RC_ASSERT(angle_between(rig.exact(foot.leg.end)[1], normal) < 1e-4);
            RC_ASSERT(angle_between(rig.place(foot.leg.start) - ankle, up) < 1e-4);
            lowest = std::min(lowest, glm::dot(ankle, up));
        }
        RC_ASSERT(near(rig.place(1), up * (lowest + 0.8), 1e-5));
        RC_ASSERT(rig.is_consistent());
    });
}

TEST(Feet, KeepToTheirLimitsAndIgnoreARayThatMissed) {
    SolverRig rig(many_legs(2));
    const runtime::Foot feet[] = {{{2, 3, 4}, {{0, -5, 0}, {1, 0.1F, 0}}},
                                  {{5, 6, 7}, {{ik_nan, 0, 0}}, 0}};
    ASSERT_TRUE(
        place_feet(rig.asset, 1, feet, rig.pose, rig.model, {.max_drop = 0.2F, .max_tilt = 0.5F}));
    EXPECT_TRUE(near(rig.place(1), {0, 0.7, 0}, 1e-5));
    EXPECT_TRUE(near(rig.place(4), {0, -0.3, 0}, 1e-5));
    EXPECT_NEAR(angle_between(rig.exact(4)[1], {0, 1, 0}), 0.5, 1e-5);
    EXPECT_TRUE(near(rig.place(7), {0.2, 0.1, 0}, 1e-5));
}

TEST(Feet, SmoothTheGroundAlikeAtAnyFrameRate) {
    for (const int frames : {1, 6, 29}) {
        runtime::Ground ground;
        for (int frame = 0; frame < frames; ++frame)
            ground = smooth_ground(ground, {{0, 1, 0}}, 0.2F / static_cast<float>(frames), 0.1F);
        ground = smooth_ground(smooth_ground(ground, {{ik_nan, 0, 0}}, 1), {}, ik_nan);
        EXPECT_NEAR(ground.point.y, 0.75, 1e-5);
    }
}

TEST(Ik, RefusesWhatIsNotAChainOrNotFiniteAndWritesNothing) {
    SolverRig rig(many_legs(2));
    const runtime::Asset& asset = rig.asset;
    const runtime::Limb leg{2, 3, 4};
    for (const runtime::Limb& limb :
         {runtime::Limb{}, {2, 6, 7}, {2, 2, 4}, {4, 3, 2}, {5, 6, 8}}) {
        EXPECT_FALSE(solve_two_bone(asset, limb, {}, rig.pose, rig.model));
        const runtime::Foot feet[] = {{leg, {{0, -1, 0}}}, {limb}};
        EXPECT_FALSE(place_feet(asset, 1, feet, rig.pose, rig.model));
        const runtime::AimJoint chain[] = {{limb.start}, {limb.middle}, {limb.end}};
        EXPECT_FALSE(aim(asset, chain, {}, rig.pose, rig.model));
    }
    const runtime::Foot foot[] = {{leg}};
    const auto few = std::span(rig.model).first(7);
    EXPECT_FALSE(solve_two_bone(asset, leg, {}, rig.pose, few));
    EXPECT_FALSE(solve_two_bone(asset, leg, {ik_nan, 0, 0}, rig.pose, rig.model));
    EXPECT_FALSE(aim(asset, 1, {}, {}, rig.model));
    EXPECT_FALSE(aim(asset, 1, {ik_nan, 0, 0}, rig.pose, rig.model));
    EXPECT_FALSE(aim(asset, std::span<runtime::AimJoint>(), {}, rig.pose, rig.model));
    EXPECT_FALSE(place_feet(asset, 1, foot, rig.pose, few));
    EXPECT_FALSE(place_feet(asset, 5, foot, rig.pose, rig.model));
    EXPECT_FALSE(place_feet(asset, 1, foot, rig.pose, rig.model, {.floor = ik_nan}));
    EXPECT_TRUE(rig.is_stored());
}

TEST(Ik, LeavesAFinitePoseWhateverTheNumbers) {
    std::mt19937 random(1);
    const auto number = [&] {
        const float all[] = {0, 0, 0, 1, 1, -1, 0.3F, 1e-30F, 1e19F, -3e38F, HUGE_VALF, ik_nan};
        return all[random() % std::size(all)];
    };
    const auto vector = [&] { return runtime::Float3{number(), number(), number()}; };
    SolverRig rig(many_legs(1));
    for (int trial = 0; trial < 20000; ++trial) {
        rig.restore();
        rig.pose.locals[random() % 5].translation = {};
        if (trial % 2 == 0) rig.pose.locals[random() % 5].translation = {};
        if (trial % 5 == 0) rig.pose.locals[random() % 5].scale.y = 0;
        rig.update();
        const runtime::AimJoint chain[] = {{1, number()}, {3, number()}};
        const runtime::Foot feet[] = {{{2, 3, 4}, {vector(), vector()}, number()}};
        solve_two_bone(rig.asset, {2, 3, 4, vector()}, vector(), rig.pose, rig.model,
                       {vector(), number(), number(), true, {}, number()});
        aim(rig.asset, chain, vector(), rig.pose, rig.model,
            {vector(), vector(), vector(), number(), number()});
        place_feet(rig.asset, 1, feet, rig.pose, rig.model,
                   {number(), number(), number(), number(), number()});
        ASSERT_TRUE(rig.is_consistent(HUGE_VAL)) << trial;
    }
}

TEST(Feet, ThatHangFromAControlMoveAsIfBelowTheShin) {
    const Character whole = node_chain({{0, 1, 0}, {0.1, 0, 0}, {0, -0.45, 0.1}, {0, -0.45, -0.1}});
    Character loose = whole;
    loose.nodes[3].parent = no_index;
    loose.nodes[3].local.translation = {0.1, 0.1, 0};
    SolverRig expected(whole);
    SolverRig rig(loose);
    const runtime::Foot feet[] = {{{1, 2, 3}, {{0, -0.2F, 0}, {0.3F, 1, 0}}}};
    for (SolverRig* each : {&expected, &rig}) {
        ASSERT_TRUE(place_feet(each->asset, 0, feet, each->pose, each->model));
        ASSERT_TRUE(
            solve_two_bone(each->asset, {1, 2, 3}, {0.2F, 0.3F, 0.3F}, each->pose, each->model));
    }
    EXPECT_TRUE(near(rig.place(3), {0.2, 0.3, 0.3}, 1e-5));
    for (Index node = 0; node < 4; ++node)
        EXPECT_TRUE(near(rig.exact(node), expected.exact(node), 1e-5));
    EXPECT_TRUE(rig.is_consistent());
}

}  // namespace
}  // namespace sinew::test
