#include "sinew/weights/bind.hpp"

#include <numbers>
#include <set>

#include "edit/space.hpp"
#include "geometry/point_cloud.hpp"
#include "geometry/voxel_volume.hpp"
#include "skeleton/left_right.hpp"
#include "support/bodies.hpp"
#include "support/humanoids.hpp"
#include "support/support.hpp"
#include "weights/tools/joined_mesh.hpp"

namespace sinew::test {
namespace {

class SkinBinding : public FileTest {
protected:
    /// For each point, its weights by node.
    JoinedMesh bound(Character& character, const WeightScope& scope = {},
                     const SkinBindOptions& options = {}) {
        bind_weights(character, options, scope, report);
        validate(character);
        return join_meshes(character, skinned_surfaces(character), PoseKind::bound);
    }

    static void add_cylinder(Mesh& mesh, const Vec3& top, double radius, double length,
                             Index rings = 12, Index sides = 12) {
        add_tube(mesh, rings, sides, [&](double along, double angle) {
            return top + Vec3(radius * std::cos(angle), -length * along, radius * std::sin(angle));
        });
    }

    /// A hip, a knee and an ankle for each leg, at X = ±0.1, with the mesh and no skin.
    static Character on_legs(const Mesh& mesh) {
        Character character = bare(mesh);
        const auto hips = static_cast<Index>(character.nodes.size());
        character.nodes.push_back({"hips", no_index, {{0, 1, 0}}, NodeKind::bone});
        for (const auto& [side, x] : {std::pair("Left", 0.1), {"Right", -0.1}}) {
            const auto first = static_cast<Index>(character.nodes.size());
            character.nodes.push_back(
                {side + std::string("Thigh"), hips, {{x, -0.05, 0}}, NodeKind::bone});
            character.nodes.push_back(
                {side + std::string("Shin"), first, {{0, -0.45, 0}}, NodeKind::bone});
        }
        return character;
    }
};

TEST_F(SkinBinding, ComesCloseToAPaintedSkinWhateverTheOldWeights) {
    const Character painted = sample_file("hero.fbx");
    Character kept = painted;
    Character wiped = painted;
    Rows<Influence>& weights = wiped.meshes[0].skin->weights;
    weights = Rows<Influence>::adopt(std::vector<Index>(weights.size()), {});
    const JoinedMesh result = bound(wiped);
    EXPECT_EQ(result.rows, bound(kept).rows);
    EXPECT_LT(diff(painted, wiped).rms_mm, 4);
    for (const Row& row : result.rows) {
        ASSERT_FALSE(row.empty());
        ASSERT_LE(row.size(), 4U);
    }
}

TEST_F(SkinBinding, GivesASymmetricMeshSymmetricWeights) {
    Character hero = sample_file("hero.fbx");
    const JoinedMesh result = bound(hero);
    const PointCloud cloud(result.surface.points);
    std::size_t pairs = 0;
    for (Index point = 0; point < result.rows.size(); ++point) {
        const auto [site, distance] = cloud.nearest(result.surface.points[point] * Vec3(-1, 1, 1));
        if (distance > 1e-5 || cloud.sites()[site].size() > 1) continue;
        ++pairs;
        for (const auto& [node, weight] : result.rows[point]) {
            const Index partner = node_named(hero, with_other_side(hero.nodes[node].name));
            ASSERT_NEAR(weight_of(result.rows[cloud.sites()[site][0]], partner), weight, 1e-6);
        }
    }
    EXPECT_GT(pairs, 3000U);
}

TEST_F(SkinBinding, KeepsOneLegOffTheOtherThoughTheyAreOpenAndCutIntoEachOther) {
    Mesh mesh;
    for (const double x : {0.1, -0.1}) add_cylinder(mesh, {x, 0.9, 0}, 0.105, 0.85);
    Character legs = on_legs(mesh);
    const JoinedMesh result = bound(legs);
    for (Index point = 0; point < result.rows.size(); ++point) {
        const std::string side = point < result.rows.size() / 2 ? "Left" : "Right";
        const double height = result.surface.points[point].y;
        const double thigh = weight_of(result.rows[point], node_named(legs, side + "Thigh"));
        const double shin = weight_of(result.rows[point], node_named(legs, side + "Shin"));
        if (height < 0.65) {
            ASSERT_NEAR(thigh + shin, 1, 1e-9) << point;
            ASSERT_TRUE(height > 0.3 ? height < 0.6 || thigh > 0.7 : shin > 0.95) << point;
        }
    }
}

TEST_F(SkinBinding, KeepsArmourRigidAndMovesClothesWithTheBody) {
    Mesh mesh;
    add_cylinder(mesh, {0.1, 0.9, 0}, 0.06, 0.85, 18);
    add_cylinder(mesh, {0.1, 0.9, 0}, 0.07, 0.85, 18);
    const std::size_t layer = mesh.points.size() / 2;
    add_cylinder(mesh, {0.1, 0.48, 0}, 0.08, 0.3);
    Character leg = on_legs(mesh);
    const JoinedMesh result = bound(leg, {.joints = {"Left*"}});
    const Index shin = node_named(leg, "LeftShin");
    for (std::size_t point = 0; point < layer; ++point)
        ASSERT_NEAR(weight_of(result.rows[point], shin),
                    weight_of(result.rows[point + layer], shin), 0.1);
    for (std::size_t point = 2 * layer; point < result.rows.size(); ++point)
        ASSERT_EQ(result.rows[point], (Row{{shin, 1}}));
}

TEST_F(SkinBinding, LeavesNoPointBareHoweverItLies) {
    Mesh mesh;
    add_cylinder(mesh, {0.1, 0.9, 0}, 0.06, 0.85);
    add_cylinder(mesh, {0.4, 0.3, 0.3}, 0.01, 0.01, 2, 3);
    add_cylinder(mesh, {0.1, 0.5, 0}, 0, 0, 2, 3);
    mesh.points.emplace_back(5, 5, 5);
    Character leg = on_legs(mesh);
    for (const Row& row : bound(leg, {}, {.max_influences = 1}).rows) ASSERT_EQ(row.size(), 1U);
}

TEST_F(SkinBinding, BindsATinyModelAsItDoesALargeOne) {
    std::vector<double> shares;
    for (const double scale : {1.0, 1e-5}) {
        Mesh mesh;
        add_cylinder(mesh, {0.1, 0.9, 0}, 0.06, 0.85);
        Character leg = on_legs(mesh);
        transform_mesh(leg.meshes[0], Transform{.scale = Vec3(scale)}.matrix());
        for (Node& node : leg.nodes) node.local.translation *= scale;
        const Row row = bound(leg).rows.at(60);
        shares.push_back(weight_of(row, node_named(leg, "LeftThigh")));
    }
    EXPECT_NEAR(shares[1], shares[0], 0.05);
}

TEST_F(SkinBinding, GivesADenseMeshTheWeightsOfACoarseOne) {
    std::vector<double> shares;
    for (const Index rings : {41, 401}) {
        Mesh mesh;
        add_cylinder(mesh, {0.1, 0.9, 0}, 0.08, 0.8, rings, rings / 3);
        Character leg = on_legs(mesh);
        // The ring that is 4 cm below the knee.
        const Row row =
            bound(leg, {.joints = {"Left*"}}).rows[std::size_t{rings - 1} * 11 / 20 * (rings / 3)];
        shares.push_back(weight_of(row, node_named(leg, "LeftShin")));
    }
    EXPECT_GT(shares[0], 0.6);
    EXPECT_LT(shares[0], 0.95);
    EXPECT_NEAR(shares[1], shares[0], 0.05);
}

TEST_F(SkinBinding, TakesASkeletonAndItsClipsFromAnotherFile) {
    const Character painted = sample_file("hero.fbx");
    const Mesh surface = join_meshes(painted, {0}, PoseKind::bound).surface;
    for (Character target : {bare(surface), painted}) {
        bound(target, {}, {&painted});
        for (const std::size_t clip : {0, 1})
            EXPECT_TRUE(
                near(posed_points(target, clip, 0.4), posed_points(painted, clip, 0.4), 0.06));
        EXPECT_EQ(std::ranges::count(target.nodes, "hips", &Node::name), 1);
    }
}

TEST_F(SkinBinding, RefusesAMeshAwayFromItsSkeletonWithTheLikelyCause) {
    const Character hero = sample_file("hero.fbx");
    for (const auto& [change, remedy] :
         {std::pair(Transform{.scale = Vec3(100)}, "try --input-scale cm."),
          {Transform{.scale = Vec3(0.01)}, "try --input-scale 100."},
          {Transform{.rotation = turn(90, {1, 0, 0})}, "try --input-up z."},
          {Transform{{}, turn(90, {1, 0, 0}), Vec3(1000)}, "--input-scale mm --input-up z."},
          {Transform{{1, 0, 0}}, "Move it by about (-1.00,"}}) {
        Mesh surface = join_meshes(hero, {0}, PoseKind::bound).surface;
        transform_mesh(surface, change.matrix());
        Character target = bare(surface);
        const Error error = error_from([&] { bound(target, {}, {&hero}); });
        EXPECT_TRUE(contains(error.cause(), " m from its skeleton"));
        EXPECT_TRUE(contains(error.remedy(), remedy));
        EXPECT_EQ(target.nodes.size(), 1U);
    }
}

TEST_F(SkinBinding, TakesAHatThatNoBoneEnters) {
    const Character hero = sample_file("hero.fbx");
    Mesh mesh;
    add_cylinder(mesh, {0, 1.45, 0}, 0.2, 0.15);
    Character hat = bare(mesh);
    const JoinedMesh result = bound(hat, {}, {&hero});
    for (const Row& row : result.rows) ASSERT_EQ(row, (Row{{node_named(hat, "head"), 1}}));
}

TEST_F(SkinBinding, TakesASmallCrownAndNamesItsUnitIfThatIsWrong) {
    const Character hero = sample_file("hero.fbx");
    Mesh mesh;
    add_cylinder(mesh, {0, 1.56, 0}, 0.07, 0.08);
    Character crown = bare(mesh);
    const Row row = bound(crown, {}, {&hero}).rows.at(0);
    EXPECT_EQ(row, (Row{{node_named(crown, "head"), 1}}));
    transform_mesh(mesh, Transform{.scale = Vec3(100)}.matrix());
    crown = bare(mesh);
    EXPECT_TRUE(
        contains(error_from([&] { bound(crown, {}, {&hero}); }).remedy(), "try --input-scale cm."));
}

TEST_F(SkinBinding, GivesNoWeightToControlsButSomeToTwistBones) {
    Mesh mesh;
    add_cylinder(mesh, {0.1, 0.9, 0}, 0.06, 0.85, 30);
    Character leg = on_legs(mesh);
    const auto add = [&](const char* name, const char* parent, double drop) {
        leg.nodes.push_back({name, node_named(leg, parent), {{0, -drop, 0}}, NodeKind::bone});
    };
    add("LeftShinRoll", "LeftShin", 0.15);
    add("foot-control", "LeftShinRoll", 0.1);
    add("HeelRoll", "foot-control", 0.05);
    add("FootIK", "HeelRoll", 0.05);
    add("ik_foot_root", "LeftThigh", 0.2);
    add("ik_foot_l", "ik_foot_root", 0.1);
    std::set<std::string> used;
    for (const Row& row : bound(leg).rows) {
        for (const Influence& influence : row) used.insert(leg.nodes[influence.joint].name);
    }
    used.erase("hips");
    EXPECT_EQ(used, (std::set<std::string>{"LeftThigh", "LeftShin", "LeftShinRoll"}));
}

TEST_F(SkinBinding, LeavesSceneryAlone) {
    Character alone = sample_file("hero.fbx");
    Character scene = alone;
    add_cylinder(scene.meshes.emplace_back(), {0, 0, 0}, 20, 0.1);
    scene.instances.push_back({static_cast<Index>(scene.nodes.size()), 1});
    scene.nodes.push_back({"floor"});
    EXPECT_EQ(bound(scene).rows, bound(alone).rows);
    EXPECT_FALSE(scene.meshes[1].skin);
    EXPECT_EQ(report.count("meshes-not-bound"), 1U);
}

TEST_F(SkinBinding, KeepsEachInstanceInItsPlaceAndOnItsOwnLeg) {
    Mesh mesh;
    add_cylinder(mesh, {0.1, 0.4, 0}, 0.06, 0.35);
    const Character skeleton = on_legs(mesh);
    for (const Character* other : {static_cast<const Character*>(nullptr), &skeleton}) {
        Character legs = skeleton;
        legs.instances.push_back({static_cast<Index>(legs.nodes.size()), 0});
        legs.nodes.push_back({"second", no_index, {{-0.2, 0, 0}}});
        const JoinedMesh result = bound(legs, {}, {other});
        EXPECT_NEAR(result.surface.points.back().x, mesh.points.back().x - 0.2, 1e-9);
        EXPECT_EQ(result.rows.front(), (Row{{node_named(legs, "LeftShin"), 1}}));
        EXPECT_EQ(result.rows.back(), (Row{{node_named(legs, "RightShin"), 1}}));
    }
}

TEST_F(SkinBinding, LeavesNoPointBareBesideALockedJoint) {
    Mesh mesh;
    add_cylinder(mesh, {0.1, 0.9, 0}, 0.06, 0.85);
    Character leg = on_legs(mesh);
    for (const Row& row : bound(leg, {.locked = {"LeftShin"}}).rows) {
        ASSERT_FALSE(row.empty());
        ASSERT_EQ(weight_of(row, node_named(leg, "LeftShin")), 0);
    }
}

TEST_F(SkinBinding, TakesNoSkeletonFromAMeshThatIsNotToBeBound) {
    const Character hero = sample_file("hero.fbx");
    Character dressed = hero;
    add_cylinder(dressed.meshes.emplace_back(Mesh{"hat"}), {0, 1.45, 0}, 0.2, 0.15);
    dressed.instances.push_back({static_cast<Index>(dressed.nodes.size()), 1});
    dressed.nodes.push_back({"hat"});
    EXPECT_TRUE(contains(error_from([&] { bound(dressed, {{"hat"}}, {&hero}); }).cause(),
                         "other meshes follow"));
    bound(dressed, {{"hat"}});
    EXPECT_TRUE(dressed.meshes[1].skin);
    EXPECT_TRUE(std::ranges::equal(dressed.meshes[0].skin->weights.items(),
                                   hero.meshes[0].skin->weights.items()));
}

TEST_F(SkinBinding, RunsFromTheCommandLine) {
    const std::filesystem::path hero = project_file("samples/hero.fbx");
    ASSERT_EQ(run_sinew({"pose", hero, "--bind-pose", "-o", path("bare.obj")}).status, 0);
    const Outcome alone = run_sinew({"weights", "bind", path("bare.obj"), "-o", path("a.glb")});
    EXPECT_TRUE(contains(alone.err, "--skeleton"));
    ASSERT_EQ(run_sinew({"weights", "bind", path("bare.obj"), "--skeleton", hero, "--joint", "hips",
                         "--joint", "thigh*", "-o", path("a.glb")})
                  .status,
              0);
    EXPECT_EQ(read_character(path("a.glb"), report).meshes[0].skin->joints.size(), 3U);
}

TEST(VoxelVolume, FillsAnOpenTubeAndAClosedOneThatIsInsideOut) {
    for (const bool is_closed : {false, true}) {
        JoinedMesh tube;
        add_tube(tube.surface, 30, 48, [&](double along, double angle) {
            const double radius = is_closed && (along == 0 || along == 1) ? 0 : 0.2;
            return Vec3(radius * std::cos(angle), -along, radius * std::sin(angle));
        });
        if (is_closed) reverse_faces(tube.surface);
        tube.surface.points.emplace_back(100, 0, 0);  // No face has it.
        const VoxelVolume volume(tube.surface.points, tube.triangles());
        const double cell = volume.cell_size();
        EXPECT_NEAR(static_cast<double>(volume.size()) * cell * cell * cell,
                    std::numbers::pi * 0.04, 0.015);
        EXPECT_NEAR(volume.depth_at({0, -0.5, 0}), 0.2, 2 * cell);
        EXPECT_NEAR(volume.ascend({0.2, -0.5, 0}, {-1, 0, 0}).distance, 0.2, 2 * cell);
        EXPECT_EQ(volume.voxel_at({0.19, -0.5, 0.19}), no_index);
    }
}

}  // namespace
}  // namespace sinew::test
