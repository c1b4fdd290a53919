#include <thread>

#include "c/fixture.hpp"

namespace sinew::test {
namespace {

/// The arm's tip, when its elbow has bent by this much.
Vec3 tip_at(double degrees) {
    return Vec3(1, 0, 0) + turn(degrees, {0, 0, 1}) * Vec3(1, 0, 0);
}

TEST(CAnimator, PlaysAClipToItsEndWithItsEvents) {
    Character character = bending_arm();
    character.clips[0].events = {{"half", 0.5}};
    const Playing arm(opened(character));
    ASSERT_OK(sinew_animator_advance(arm.animator, 0.6F));
    EXPECT_LT(distance_to(arm.skinned(), tip_at(54)), 1e-4);
    EXPECT_STREQ(got<sinew_played_event>(sinew_animator_next_event, arm.animator).event->name,
                 "half");
    EXPECT_EQ(got<sinew_played_event>(sinew_animator_next_event, arm.animator).event, nullptr);
    EXPECT_EQ(got<std::uint32_t>(sinew_animator_finished, arm.animator, 0), 0U);

    ASSERT_OK(sinew_animator_set_speed(arm.animator, 0, 10));
    ASSERT_OK(sinew_animator_advance(arm.animator, 0.1F));
    EXPECT_EQ(got<double>(sinew_animator_time, arm.animator, 0), 1);
    EXPECT_EQ(got<std::uint32_t>(sinew_animator_finished, arm.animator, 0), 1U);
}

TEST(CAnimator, MixesByALayersWeightAndByABlendSpacesParameter) {
    Character character = bending_arm();
    character.clips.push_back({.name = "still", .duration = 1});
    const Playing arm(opened(character));
    auto* still = got<sinew_bound_clip*>(sinew_bind, arm.asset, arm.asset, 1);
    const auto layer = got<std::uint32_t>(sinew_animator_add_layer, arm.animator, nullptr);
    ASSERT_OK(sinew_animator_play(arm.animator, layer, still, nullptr));
    ASSERT_OK(sinew_animator_set_weight(arm.animator, layer, 0.5F));
    ASSERT_OK(sinew_animator_advance(arm.animator, 1));
    EXPECT_LT(distance_to(arm.skinned(), tip_at(45)), 1e-4);

    const std::array<sinew_blend_point, 2> points{{{still, {0, 0}}, {arm.clip, {2, 0}}}};
    auto* space = got<sinew_blend_space*>(sinew_blend_space_create, points.data(), points.size());
    ASSERT_OK(sinew_animator_stop(arm.animator, layer, 0, SINEW_CROSS_FADE));
    ASSERT_OK(sinew_animator_set_parameter(arm.animator, 0, 1, 0));
    ASSERT_OK(sinew_animator_play_blend_space(arm.animator, 0, space, nullptr));
    sinew_blend_space_destroy(space);
    sinew_bound_clip_destroy(still);
    ASSERT_OK(sinew_animator_advance(arm.animator, 0.5F));
    EXPECT_LT(distance_to(arm.skinned(), tip_at(22.5)), 1e-4);
}

TEST(CAnimator, ReportsTheRootsTravel) {
    Character character = bending_arm();
    character.clips[0].node_tracks = {
        {.node = 0, .translation = {.times = {0, 1}, .values = {{0, 0, 0}, {0, 0, 2}}}}};
    const Playing arm(opened(character));
    const sinew_animator_options options{
        .struct_size = sizeof options, .has_root = 1, .root_node = 0};
    auto* animator = got<sinew_animator*>(sinew_animator_create, arm.asset, &options);
    ASSERT_OK(sinew_animator_play(animator, 0, arm.clip, nullptr));
    ASSERT_OK(sinew_animator_advance(animator, 0.25F));
    const sinew_pose& pose = *got<const sinew_pose*>(sinew_animator_pose, animator);
    EXPECT_NEAR(pose.travel[2], 0.5, 1e-4);
    EXPECT_NEAR(pose.locals[0].translation[2], 0, 1e-4);
    sinew_animator_destroy(animator);
}

TEST(CAnimator, PlaysAnotherHumanoidsClipAfterItsLibraryIsDestroyedAndPlacesAFoot) {
    const sinew_options options{.struct_size = sizeof options, .humanoid = 1};
    const Playing hero(loaded(project_file("samples/hero.fbx"), &options));
    sinew_asset* library = loaded(project_file("samples/moves/run.bvh"), &options);
    auto* run = got<sinew_bound_clip*>(sinew_bind, hero.asset, library, 0);
    ASSERT_OK(sinew_animator_play(hero.animator, 0, run, nullptr));
    sinew_bound_clip_destroy(run);
    sinew_asset_destroy(library);
    const std::vector<Vec3> before = hero.skinned();
    ASSERT_OK(sinew_animator_advance(hero.animator, 0.2F));
    EXPECT_FALSE(near(hero.skinned(), before, 0.05));

    const auto role = [&](const char* name) {
        return got<std::uint32_t>(sinew_find_role, hero.asset, name);
    };
    const sinew_pose& pose = *got<const sinew_pose*>(sinew_animator_pose, hero.animator);
    const auto origin = [&](const char* name) {
        const float* matrix = pose.model[role(name)].elements;
        return Vec3(matrix[12], matrix[13], matrix[14]);
    };
    const Vec3f target = origin("leftUpperLeg") + Vec3(0, -0.3, 0.1);
    ASSERT_OK(sinew_solve_two_bone(hero.animator, role("leftUpperLeg"), role("leftLowerLeg"),
                                   role("leftFoot"), &target.x, nullptr, 1));
    EXPECT_TRUE(near(origin("leftFoot"), target, 1e-4));
}

TEST(CAnimator, AimsANodeAndTakesAnEditedPose) {
    const Playing arm(opened(bending_arm()));
    const Vec3f behind(9, 0, 0);  // The shoulder faces +Z, so this is a quarter turn about Y.
    ASSERT_OK(sinew_aim(arm.animator, got<std::uint32_t>(sinew_find_node, arm.asset, "shoulder"),
                        &behind.x, 1));
    EXPECT_LT(distance_to(arm.skinned(), {0, 0, -2}), 1e-4);

    got<const sinew_pose*>(sinew_animator_pose, arm.animator)->locals[0].translation[1] = 5;
    ASSERT_OK(sinew_animator_update_model(arm.animator));
    EXPECT_LT(distance_to(arm.skinned(), {0, 5, -2}), 1e-4);
}

TEST(CAnimator, ThreadsMakeAndPlayTheirOwnWithTheirOwnErrors) {
    EXPECT_EQ(sinew_open(nullptr, 1, nullptr), SINEW_USAGE);
    const std::string own = sinew_last_error()->message;
    const auto play = [] {
        for (int round = 0; round < 20; ++round) {
            const Playing arm(opened(bending_arm()));
            EXPECT_OK(sinew_animator_advance(arm.animator, 0.5F));
            EXPECT_LT(distance_to(arm.skinned(), tip_at(45)), 1e-4);
            EXPECT_EQ(sinew_animator_set_weight(arm.animator, 1, 0), SINEW_USAGE);
        }
    };
    std::thread first(play);
    std::thread second(play);
    first.join();
    second.join();
    EXPECT_EQ(sinew_last_error()->message, own);
}

}  // namespace
}  // namespace sinew::test
