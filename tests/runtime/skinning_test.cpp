#include <cstring>

#include "playing.hpp"
#include "runtime/weight_blocks.hpp"
#include "support/random.hpp"
#include "support/simd.hpp"

namespace sinew::test {
namespace {

using runtime::Float3;
using runtime::Float4;

Index any_below(std::size_t count) {
    return *rc::gen::resize(100, rc::gen::inRange<Index>(0, static_cast<Index>(count)));
}

Vec3f any_direction() {
    return unit_or(any_vector(1), Vec3(0, 0, 1));
}

Morph any_morph(std::size_t point_count) {
    Morph morph{"bulge", any_number(2)};
    for (const double full_weight : {-0.5, 0.4, 1.0}) {
        if (full_weight != 1 && any_below(2) == 0) continue;
        MorphShape& shape = morph.shapes.emplace_back(MorphShape{full_weight});
        const Index step = 1 + any_below(3);
        for (Index point = any_below(3); point < point_count; point += step) {
            shape.points.push_back(point);
            shape.offsets.emplace_back(0.1 * std::sin(point), 0.1 * full_weight, 0.05);
            shape.normal_offsets.emplace_back(0.03 * std::cos(point), 0, 0.02);
        }
    }
    return morph;
}

enum class Scales { none, even, uneven, mirrored };

/// Joints turn by less than 45 degrees, so that no blend is too near flat to have a normal.
Transform any_joint(Scales scales) {
    Transform local{any_vector(1), turn(any_number(45), any_direction())};
    if (scales != Scales::none) local.scale = Vec3(1 + any_number(0.4));
    if (scales >= Scales::uneven) local.scale += any_vector(0.3);
    return local;
}

/// One triangle for each point, on a root that may face any way.
Character any_character(std::size_t point_count) {
    const auto scales = static_cast<Scales>(any_below(4));
    Character character{{{"root", no_index, {any_vector(1), any_rotation()}}}};
    if (scales == Scales::mirrored) character.nodes[0].local.scale.x = -1;
    Skin skin{.method = static_cast<SkinningMethod>(any_below(3))};
    for (Index joint = 0, count = 1 + any_below(20); joint < count; ++joint) {
        character.nodes.push_back({"joint", 0, any_joint(scales)});
        skin.joints.push_back({joint + 1, Transform{any_vector(1)}.matrix()});
    }

    Mesh mesh;
    const Index most = 1 + any_below(skin.joints.size());
    const Index seed = any_below(1000);
    for (Index point = 0; point < point_count; ++point) {
        const double wave = seed + point;
        mesh.points.emplace_back(std::sin(wave), std::cos(2 * wave), std::sin(3 * wave));
        mesh.faces.push_back({point, point, point});
        const Vec3f normal(std::cos(wave), std::sin(wave), 0);
        mesh.normals.insert(mesh.normals.end(), 3, normal);
        mesh.tangents.insert(mesh.tangents.end(), 3, {-normal.y, normal.x, 0, point % 2 ? 1 : -1});
        std::vector<Influence> row;
        for (Index slot = 0; slot < (seed + point * 7) % (most + 1); ++slot)
            row.push_back(
                {static_cast<Index>((point / 5 + slot) % skin.joints.size()), 1.0 + slot});
        skin.weights.push_back(row);
        if (skin.method == SkinningMethod::blended)
            skin.dual_quaternion_share.push_back(point % 5 / 4.0);
    }
    mesh.skin = skin;
    for (Index count = any_below(3); count > 0; --count)
        mesh.morphs.push_back(any_morph(point_count));
    character.meshes = {mesh};
    character.instances = {{0, 0}};
    return character;
}

std::size_t any_count() {
    return *rc::gen::element<std::size_t>(1, 2, 3, 7, 15, 16, 17, 31, 33, 100, 255, 257, 530);
}

runtime::Skinner posed_skinner(const runtime::Asset& asset,
                               std::optional<runtime::SkinningMethod> method = {}) {
    const runtime::Player player(asset);
    runtime::Skinner skinner(asset.meshes[0], method);
    EXPECT_TRUE(skinner.pose(player.model(), asset.instances[0].node, player.pose().morph_weights));
    return skinner;
}

struct Skinned {
    explicit Skinned(const runtime::Asset& asset,
                     std::optional<runtime::SkinningMethod> method = {})
        : positions(asset.meshes[0].positions.size()),
          normals(asset.meshes[0].normals.size()),
          tangents(asset.meshes[0].tangents.size()) {
        EXPECT_TRUE(posed_skinner(asset, method).skin({positions, normals, tangents}));
    }

    std::vector<Float3> positions;
    std::vector<Float3> normals;
    std::vector<Float4> tangents;
};

Surface exact_surface(const Character& character) {
    const Pose pose = stored_pose(character);
    return pose_surface(character, character.instances[0], pose, world_matrices(character, pose));
}

RC_GTEST_PROP(Skinning, AgreesWithTheExactEvaluatorOnEveryTarget, ()) {
    Character character = any_character(any_count());
    const Playable packed(character);
    const Surface exact = exact_surface(character);
    // A tangent turns as a step along it does.
    Mesh& mesh = character.meshes[0];
    for (std::size_t point = 0; point < mesh.points.size(); ++point)
        mesh.points[point] += Vec3(mesh.tangents[3 * point]);
    const Surface stepped = exact_surface(character);

    for_each_simd_target([&] {
        const Skinned skinned(packed.asset);
        for (std::size_t vertex = 0; vertex < skinned.positions.size(); ++vertex) {
            const std::size_t point = packed.asset.meshes[0].points[vertex];
            const Vec3 tangent = glm::normalize(stepped.points[point] - exact.points[point]);
            RC_ASSERT(glm::distance(xyz(skinned.positions[vertex]), exact.points[point]) < 2e-5);
            RC_ASSERT(glm::distance(xyz(skinned.normals[vertex]), Vec3(exact.normals[3 * point])) <
                      2e-4);
            RC_ASSERT(glm::distance(xyz(skinned.tangents[vertex]), tangent) < 2e-4);
            RC_ASSERT(skinned.tangents[vertex].w ==
                      (exact.mirrored ? -1.0F : 1.0F) * mesh.tangents[3 * point].w);
        }
    });
}

RC_GTEST_PROP(Skinning, WritesItsRangeAloneAtAnyStrideAndAlignment, ()) {
    const std::size_t count = any_count();
    const Playable packed(any_character(count));
    const runtime::VertexRange range{any_below(count + 2), any_below(count + 2)};
    const std::size_t lead = any_below(16);
    const std::size_t words_apart = 3 + any_below(2) * any_below(9);

    for_each_simd_target([&] {
        const Skinned whole(packed.asset);
        std::vector<float> expected(lead + count * words_apart, -7);
        std::vector<float> found = expected;
        for (std::size_t vertex = range.first;
             vertex < std::min<std::size_t>(count, range.first + range.count); ++vertex) {
            std::memcpy(&expected[lead + vertex * words_apart], &whole.normals[vertex], 12);
        }
        auto* first = reinterpret_cast<Float3*>(&found[lead]);
        RC_ASSERT(
            posed_skinner(packed.asset).skin({.normals = {first, count, 4 * words_apart}}, range));
        RC_ASSERT(found == expected);
    });
}

Character twisted_arm() {
    Character arm = bending_arm();
    arm.nodes[1].local.rotation = turn(120, {1, 0, 0});
    return arm;
}

Vec3 skinned_point(const Playable& packed, Index point, runtime::SkinningMethod method) {
    const auto& points = packed.asset.meshes[0].points;
    const Skinned skinned(packed.asset, method);
    return xyz(skinned.positions[std::ranges::find(points, point) - points.begin()]);
}

TEST(Skinning, KeepsATwistsRadiusOnlyWithDualQuaternions) {
    const Playable packed(twisted_arm());
    const Vec3 halfway(0, 0.5, std::sqrt(0.75));
    EXPECT_TRUE(near(skinned_point(packed, 4, runtime::SkinningMethod::dual_quaternion),
                     Vec3(1, 0, 0) + 0.2 * halfway));
    EXPECT_TRUE(near(skinned_point(packed, 4, runtime::SkinningMethod::linear),
                     Vec3(1, 0, 0) + 0.1 * halfway));
}

TEST(Skinning, FollowsAJointThatIsScaledFlatOrToNothing) {
    for (const Vec3& scale : {Vec3(0), Vec3(1, 0, 1), Vec3(2, 0, 0)}) {
        Character arm = twisted_arm();
        arm.nodes[1].local.scale = scale;
        const Playable packed(arm);
        EXPECT_TRUE(near(skinned_point(packed, 5, runtime::SkinningMethod::dual_quaternion),
                         posed_points(arm)[5]));
        for (const Float3& normal : Skinned(packed.asset).normals)
            EXPECT_NEAR(glm::length(xyz(normal)), 1, 1e-4);
    }
}

TEST(Skinning, RefusesTooLittleRoomAndWritesNothing) {
    const Playable packed(bending_arm());
    const runtime::Mesh& mesh = packed.asset.meshes[0];
    runtime::Skinner skinner(mesh);
    std::vector<Float3> enough(mesh.positions.size(), {7, 7, 7});
    std::vector<Float3> too_few(enough.size() - 1);
    std::vector<Float4> tangents(enough.size());
    EXPECT_FALSE(skinner.skin({enough, too_few}));
    EXPECT_FALSE(skinner.skin({enough, {}, tangents}));
    EXPECT_FALSE(skinner.skin({{enough.data(), enough.size(), 8}}));
    EXPECT_EQ(enough[0].x, 7);

    const std::vector<runtime::Matrix> one(1);
    EXPECT_FALSE(skinner.pose(one, 0));
    EXPECT_FALSE(skinner.pose_palette(one));
}

TEST(PackedMesh, GivesABlockOnlyTheJointsThatItNeeds) {
    Character arm = bending_arm();
    Mesh mesh{.skin = Skin{.joints = {{0}, {1}}}};
    for (Index point = 0; point < 64; ++point) {
        mesh.points.emplace_back(point, 0, 0);
        mesh.skin->weights.push_back({{point % 2, 1}});
    }
    arm.meshes = {mesh};
    const Playable packed(arm);
    EXPECT_EQ(runtime::Skinner::Blocks(packed.asset.meshes[0]).joints.size(), 4U);
    EXPECT_EQ(unpack_character(packed.bytes).meshes[0].points, mesh.points);
}

RC_GTEST_PROP(PackedMesh, UnpacksToTheSameSurface, ()) {
    const Character character = any_character(any_count());
    const Character back = unpack_character(Playable(character).bytes);
    RC_ASSERT(static_cast<bool>(near(posed_points(back), posed_points(character), 1e-5)));
}

}  // namespace
}  // namespace sinew::test
