#include "model/math.hpp"
#include "posing.hpp"
#include "sinew/pose/pose.hpp"
#include "sinew/runtime/binding.hpp"
#include "sinew/runtime/metadata.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/humanoid.hpp"
#include "support/humanoids.hpp"
#include "support/runtime_retargeting.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

void expect_faithful(const RuntimeRetargeting& result) {
    EXPECT_LT(result.limb_degrees, 0.2);
    EXPECT_LT(result.stretch, 1e-4);
    EXPECT_LT(result.travel_error, 1e-3);
    EXPECT_LT(result.root_motion_error, 1e-3);
    EXPECT_NEAR(result.lowest_ankle, 0, 0.02);
    EXPECT_LT(result.offline_degrees, 1);
}

Character with_roles(Character character) {
    Report report;
    apply_edits(character, {.humanoid = true}, report);
    return character;
}

TEST(RunTimeRetargeting, PointsEachLimbAsTheSourceDoes) {
    for_each_simd_target([] {
        expect_faithful(
            retarget_at_run_time(sample_file("robot.gltf"), sample_file("moves/run.bvh"), 0));
    });
    expect_faithful(
        retarget_at_run_time(sample_file("hero.fbx"), sample_file("moves/stride.bvh"), 0));
    expect_faithful(retarget_at_run_time(sample_file("robot.gltf"), sample_file("hero.fbx"), 1));
}

TEST(RunTimeRetargeting, DoesNotDependOnAxesNamesOrSize) {
    std::mt19937 random(1);
    for (const double size : {0.01, 3.0}) {
        expect_faithful(
            retarget_at_run_time(disguised(sample_file("robot.gltf"), size, random),
                                 disguised(sample_file("moves/stride.bvh"), 0.02, random), 0));
    }
}

TEST(RunTimeRetargeting, WorksInAnEnginesOwnSpace) {
    expect_faithful(retarget_at_run_time(sample_file("robot.gltf"), sample_file("moves/stride.bvh"),
                                         0, {Axis::plus_z, Axis::plus_x, Handedness::left, 0.01}));
}

TEST(RunTimeRetargeting, FollowsACharacterThatIsTurnedScaledOrMirrored) {
    for (const Transform& top :
         {Transform{{}, turn(180, {0, 1, 0}), Vec3(0.5)}, Transform{{}, no_rotation, {-1, 1, 1}}}) {
        Character robot = sample_file("robot.gltf");
        add_top_node(robot, {"top"}, std::vector<bool>(robot.nodes.size(), true));
        robot.nodes[0].local = top;
        expect_faithful(retarget_at_run_time(robot, sample_file("moves/stride.bvh"), 0));
    }
}

TEST(RunTimeRetargeting, CarriesAFootThatIsNotBelowItsShin) {
    Character robot = with_roles(sample_file("robot.gltf"));
    const std::vector<Mat4> world = world_matrices(robot, stored_pose(robot));
    for (const Humanoid::Limb& leg : find_humanoid(robot).legs) {
        robot.nodes[leg.end].parent = no_index;
        robot.nodes[leg.end].local = {Vec3(world[leg.end][3]),
                                      nearest_rotation(Mat3(world[leg.end]))};
    }
    expect_faithful(retarget_at_run_time(robot, sample_file("moves/stride.bvh"), 0));
}

TEST(RunTimeRetargeting, IsUsedOnlyWhereTheSkeletonsDifferAndBothHaveATable) {
    const Playable robot(with_roles(sample_file("robot.gltf")));
    const Playable hero(with_roles(sample_file("hero.fbx")));
    const Playable plain(sample_file("hero.fbx"));
    using enum runtime::Retarget;
    using runtime::Binding;
    EXPECT_TRUE(Binding(robot.asset, hero.asset).retargets());
    EXPECT_FALSE(Binding(robot.asset, hero.asset, {never}).bind("walk"));
    EXPECT_FALSE(Binding(robot.asset, plain.asset).bind("walk"));
    EXPECT_FALSE(Binding(plain.asset, hero.asset).retargets());
    EXPECT_EQ(Binding(plain.asset, hero.asset, {always}).status(),
              runtime::BindStatus::no_humanoid);
}

TEST(RunTimeRetargeting, StartsFromTheBindPoseOfALibraryThatHasLostItsMesh) {
    Character hero = sample_file("hero.fbx");
    const Humanoid roles = find_humanoid(hero);
    // It is saved with its head and a hand rotated, and the clip leaves them so.
    for (const Index node : {roles.head, roles.arms[0].end}) {
        hero.nodes[node].local.rotation *= turn(40, {1, 0, 0});
        std::erase_if(hero.clips[0].node_tracks,
                      [&](const NodeTrack& track) { return track.node == node; });
    }
    const Playable robot(with_roles(sample_file("robot.gltf")));
    const auto played = [&](bool drop_meshes) {
        Character library = hero;
        Report report;
        apply_edits(library, {.drop_meshes = drop_meshes, .humanoid = true}, report);
        const Playable packed(library);
        runtime::PoseBuffer pose(robot.asset);
        EXPECT_TRUE(runtime::Binding(robot.asset, packed.asset).bind("walk").sample(0.3F, pose));
        return pose.locals;
    };
    const auto with_mesh = played(false);
    const auto without = played(true);
    for (const char* role : {"head", "leftHand"}) {
        const Index node = runtime::find_role(robot.asset, role);
        EXPECT_TRUE(near(matrix_from(without.at(node)), matrix_from(with_mesh.at(node)), 5e-3));
    }
}

TEST(HumanoidTable, GivesRolesToTheRuntimeAndBackToTheLibrary) {
    const Character robot = with_roles(sample_file("robot.gltf"));
    const Playable packed(robot);
    EXPECT_EQ(runtime::find_role(packed.asset, "leftLowerLeg"), node_named(robot, "calf_l"));
    EXPECT_EQ(runtime::find_role(packed.asset, "leftToes"), no_index);
    EXPECT_EQ(unpack_character(packed.bytes).stated_roles, robot.stated_roles);
    EXPECT_EQ(runtime::find_role(Playable(sample_file("robot.gltf")).asset, "hips"), no_index);
    EXPECT_TRUE(contains(error_from([] { with_roles(bending_arm()); }).remedy(), "--map"));
}

TEST(Metadata, IsKeptForTheRuntimeAndTheLibrary) {
    Character arm = bending_arm();
    arm.copyright = "© The makers";
    arm.properties = {{"level", std::int64_t{1} << 60}};
    arm.nodes[1].properties = {{"socket", std::string("a \"b\"")}, {"mass", 2.0}};
    arm.meshes[0].properties = {{"tint", std::vector{0.5, 1.0}}};
    arm.clips[0].properties = {{"tags", Property::Json{R"({"a":[null]})"}}, {"fast", true}};
    const Playable packed(arm);
    EXPECT_EQ(runtime::copyright(packed.asset), arm.copyright);
    const runtime::Property& socket = runtime::properties(packed.asset)[1];
    EXPECT_EQ(std::tuple(socket.owner, socket.index, socket.name.view(), socket.value.view()),
              std::tuple(runtime::PropertyOwner::node, 1U, "socket", "a \"b\""));

    const Character back = unpack_character(packed.bytes);
    EXPECT_EQ(back.copyright, arm.copyright);
    EXPECT_EQ(back.properties, arm.properties);
    EXPECT_EQ(back.nodes[1].properties, arm.nodes[1].properties);
    EXPECT_EQ(back.meshes[0].properties, arm.meshes[0].properties);
    EXPECT_EQ(back.clips[0].properties, arm.clips[0].properties);
}

}  // namespace
}  // namespace sinew::test
