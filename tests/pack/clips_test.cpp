#include "pack/clips.hpp"

#include <bit>
#include <random>

#include "base/parallel.hpp"
#include "pack/floats.hpp"
#include "pack/pack.hpp"
#include "sinew/runtime/animation.hpp"
#include "support/bodies.hpp"
#include "support/simd.hpp"
#include "support/support.hpp"

// Packs clips, plays them with the runtime, and holds the result to the exact evaluator.
namespace sinew::test {
namespace {

class Packed {
public:
    Packed(const Character& character, std::optional<double> tolerance)
        : character_(character),
          bytes_(pack_character(character, report_, tolerance)),
          asset_(pack::open_asset(bytes_)) {}

    [[nodiscard]] std::size_t size() const { return bytes_.size(); }
    [[nodiscard]] const Bytes& bytes() const { return bytes_; }
    [[nodiscard]] const runtime::Asset& asset() const { return asset_; }
    [[nodiscard]] const runtime::Clip& clip() const { return asset_.clips[0]; }

    /// The runtime's sampling and matrices, under the exact evaluator's skinning.
    [[nodiscard]] std::vector<Vec3> points_at(float seconds) const {
        std::vector<float> weights;
        const std::vector<Mat4> world = world_at(seconds, weights);
        Pose pose = stored_pose(character_);
        auto weight = weights.begin();
        for (std::vector<double>& of_mesh : pose.morph_weights) {
            for (double& of_morph : of_mesh) of_morph = *weight++;
        }
        std::vector<Vec3> points;
        for (const Instance& instance : character_.instances) {
            const Surface surface = pose_surface(character_, instance, pose, world, Normals::skip);
            points.insert(points.end(), surface.points.begin(), surface.points.end());
        }
        return points;
    }

    /// Of the surface or, with no mesh, of points 10 cm from each joint.
    [[nodiscard]] double error_at(float seconds) const {
        double error = 0;
        const std::vector<Vec3> exact = posed_points(character_, 0, seconds);
        const std::vector<Vec3> played = points_at(seconds);
        for (std::size_t point = 0; point < exact.size(); ++point)
            error = std::max(error, glm::distance(exact[point], played[point]));
        if (!exact.empty()) return error;

        std::vector<float> weights;
        const std::vector<Mat4> world = world_at(seconds, weights);
        const std::vector<Mat4> exact_world =
            world_matrices(character_, sample_pose(character_, character_.clips[0], seconds));
        for (std::size_t node = 0; node < world.size(); ++node) {
            for (const int side : {0, 1, 2, 3, 4, 5}) {
                glm::dvec4 point(0, 0, 0, 1);
                point[side / 2] =
                    (side % 2 == 0 ? 0.1 : -0.1) / glm::length(exact_world[node][side / 2]);
                error = std::max(error, glm::length((world[node] - exact_world[node]) * point));
            }
        }
        return error;
    }

    /// At times that fall anywhere between the frames.
    [[nodiscard]] double worst_error(int times) const {
        std::mt19937 random(1);
        std::uniform_real_distribution<float> any_time(0, clip().duration);
        double worst = std::max(error_at(0), error_at(clip().duration));
        for (int time = 0; time < times; ++time)
            worst = std::max(worst, error_at(any_time(random)));
        return worst;
    }

private:
    std::vector<Mat4> world_at(float seconds, std::vector<float>& weights) const {
        std::vector<runtime::Transform> locals(asset_.parents.size());
        std::vector<runtime::Matrix> model(locals.size());
        weights.resize(asset_.stored_morph_weights.size());
        EXPECT_TRUE(runtime::sample(asset_, clip(), seconds, {locals, weights}));
        EXPECT_TRUE(runtime::local_to_model(asset_, locals, model));
        std::vector<Mat4> world;
        world.reserve(model.size());
        for (const runtime::Matrix& matrix : model) world.push_back(pack::widen(matrix));
        return world;
    }

    const Character& character_;
    Report report_;
    Bytes bytes_;
    const runtime::Asset& asset_;
};

/// Several trees of nodes, some mirrored, that sway, slide and stretch.
Character swaying_forest(Index count, int frames, unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> number(-1, 1);
    const auto vector = [&] { return Vec3{number(random), number(random), number(random)}; };
    Character character;
    Clip& clip = character.clips.emplace_back(Clip{"sway", 30, frames / 30.0});
    for (Index node = 0; node < count; ++node) {
        Index parent = node == 0 || random() % 16 == 0 ? no_index : node - 1;
        if (parent != no_index && random() % 3 == 0) parent = static_cast<Index>(random() % node);
        const Transform local{0.2 * vector(), turn(180 * number(random), vector()),
                              Vec3(node % 7 == 3 ? -1 : 1, 1, 1) + 0.1 * vector()};
        character.nodes.push_back({"node" + std::to_string(node), parent, local});

        NodeTrack& track = clip.node_tracks.emplace_back(NodeTrack{node});
        const Vec3 axis = vector();
        const double speed = 6 * number(random);
        const auto add = [](auto& keys, double time, const auto& value) {
            keys.times.push_back(time);
            keys.values.push_back(value);
        };
        for (int frame = 0; frame <= frames; ++frame) {
            const double time = frame / 30.0;
            const double wave = std::sin(speed * time);
            if (node % 5 != 4) add(track.rotation, time, local.rotation * turn(50 * wave, axis));
            if (node % 3 == 0) add(track.translation, time, local.translation + 0.1 * wave * axis);
            if (node % 4 == 1) add(track.scale, time, local.scale + 0.1 * wave * axis);
        }
    }
    return character;
}

/// A key on each of `frames` frames and at their end, at 30 a second.
template <class Curve>
auto keyed_on_frames(int frames, const Curve& curve) {
    Keys<decltype(curve(0.0))> keys;
    for (int frame = 0; frame <= frames; ++frame)
        keys.values.push_back(curve(keys.times.emplace_back(frame / 30.0)));
    return keys;
}

/// Joints `length` metres apart along Y, of which the first `shaking` take a new rotation of a few
/// degrees on every frame.
Character shaking_chain(Index joints, Index shaking, double length) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> angle(-0.03, 0.03);
    Character chain;
    Clip& clip = chain.clips.emplace_back(Clip{"shake", 30, 1});
    for (Index node = 0; node < joints; ++node) {
        chain.nodes.push_back(
            {"joint" + std::to_string(node), node == 0 ? no_index : node - 1, {{0, length, 0}}});
        if (node >= shaking) continue;
        clip.node_tracks.emplace_back(NodeTrack{node}).rotation = keyed_on_frames(30, [&](double) {
            return Quat(Vec3{angle(random), angle(random), angle(random)});
        });
    }
    return chain;
}

TEST(Sampling, MatchesTheExactEvaluatorOnEveryTargetAtAwkwardCounts) {
    for (const Index count : {1U, 2U, 3U, 6U, 11U, 12U, 13U, 17U, 33U, 130U}) {
        const Character character =
            swaying_forest(count, count > 100 ? 8 : 31 + static_cast<int>(count % 5), count);
        const Packed packed(character, 1e-4);
        for_each_simd_target([&] { EXPECT_LE(packed.worst_error(25), 1e-4) << count; });
    }
}

TEST(Sampling, GivesOneNodeAsItGivesAll) {
    const Character character = swaying_forest(21, 70, 1);
    const Packed packed(character, 1e-3);
    std::vector<runtime::Transform> locals(21);
    for (const float time : {-1.0F, 0.0F, 0.41F, 32.0F / 30, 2.3F, 9.0F, std::nanf("")}) {
        ASSERT_TRUE(runtime::sample(packed.asset(), packed.clip(), time, {locals, {}}));
        for (Index node = 0; node < locals.size(); ++node) {
            const runtime::Transform alone =
                runtime::sample_node(packed.asset(), packed.clip(), time, node);
            EXPECT_TRUE(near(pack::widen(alone).matrix(), pack::widen(locals[node]).matrix()));
        }
    }
}

TEST(Sampling, RefusesSpansThatAreTooShort) {
    const Character character = bending_arm();
    const Packed packed(character, {});
    std::vector<runtime::Transform> locals(3);
    std::vector<runtime::Matrix> model(2);
    EXPECT_FALSE(
        runtime::sample(packed.asset(), packed.clip(), 0, {std::span(locals).first(2), {}}));
    EXPECT_FALSE(runtime::local_to_model(packed.asset(), locals, model));
}

TEST(Compression, BoundsTheSurfaceBetweenFramesAndShrinksWithTheTolerance) {
    Report report;
    Character hero = read_character(project_file("samples/hero.fbx"), report);
    hero.clips = {hero.clips[find_clip(hero, "walk")]};
    std::size_t finer_size = SIZE_MAX;
    for (const double tolerance : {1e-5, 1e-4, 1e-3, 1e-2}) {
        const Packed packed(hero, tolerance);
        const double error = packed.worst_error(150);
        EXPECT_LE(error, packed.clip().error);
        EXPECT_LE(packed.clip().error, tolerance * (1 + 1e-6));
        EXPECT_GT(error, tolerance * 0.6) << "the tolerance is not used";
        EXPECT_LT(packed.size(), finer_size);
        finer_size = packed.size();
    }
}

TEST(Compression, SpendsTheToleranceAndNoMoreUnderShearsAndMirrors) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        const Character character = swaying_forest(5 + seed, 40, seed);
        const double tolerance = std::pow(10.0, -2.0 - seed % 3);
        const Packed packed(character, tolerance);
        const double error = packed.worst_error(600);
        EXPECT_LE(error, packed.clip().error) << seed;
        EXPECT_LE(packed.clip().error, tolerance * (1 + 1e-6)) << seed;
        EXPECT_GT(error, 0.7 * tolerance) << seed;
    }
}

TEST(Compression, BoundsTheSurfaceOfALongChain) {
    for (const SkinningMethod method : {SkinningMethod::linear, SkinningMethod::dual_quaternion}) {
        Character character = tentacle(40, 4, 80, 3);
        character.meshes[0].skin->method = method;
        EXPECT_LE(Packed(character, 1e-4).worst_error(300), 1e-4);
    }
}

TEST(Compression, HoldsPointsTenCentimetresFromASocketOfASmallModel) {
    Character character = shaking_chain(1, 1, 0);
    const Character socket = character;
    character.nodes.push_back({"gem", no_index, {.scale = Vec3(0.1)}});
    character.meshes.push_back(bending_arm().meshes[0]);
    character.meshes[0].skin.reset();
    character.instances.push_back({1, 0});
    EXPECT_EQ(Packed(character, 1e-4).clip().tracks[0].key_width,
              Packed(socket, 1e-4).clip().tracks[0].key_width);
}

TEST(Compression, GivesATwistFewerBitsThanASwing) {
    const Character bone = shaking_chain(2, 1, 1.5);
    const Packed packed(bone, 1e-4);
    // The levers are 0.1 m and 1.6 m, which is four bits.
    const auto& [x, y, z] = packed.clip().tracks[0].widths;
    EXPECT_GE(std::min(x, z), y + 3);
    EXPECT_LE(packed.worst_error(300), 1e-4);
}

TEST(Compression, LetsAChainUndoItsRootsError) {
    const Character few = shaking_chain(4, 4, 0.1);
    const Character many = shaking_chain(64, 64, 0.1);
    const Packed packed(many, 1e-4);
    // Left to add up at random, 16 times the lever and the joints take 6 more bits on two axes.
    EXPECT_LT(packed.clip().tracks[0].key_width, Packed(few, 1e-4).clip().tracks[0].key_width + 12);
    EXPECT_LE(packed.worst_error(300), 1e-4);
}

TEST(Compression, FitsKeysToBothSidesOfACurve) {
    Character ball = shaking_chain(1, 0, 0);
    ball.clips[0].duration = 32.0 / 30;
    ball.clips[0].node_tracks.emplace_back(NodeTrack{0}).translation =
        keyed_on_frames(32, [](double time) { return Vec3(0, 900 * time * time * 1e-4, 0); });
    const Packed packed(ball, 1e-3);
    // A chord of n frames is n² / 40 mm from the curve: keys on it are at most 6 apart, and need 6.
    EXPECT_LE(std::popcount(packed.clip().segments[0].moments), 5);
    EXPECT_LE(packed.worst_error(300), 1e-3);
}

TEST(Compression, HoldsBetweenFramesWhenAWholeChainSpinsSteadily) {
    for (const double speed : {60.0, 200.0, 700.0}) {
        Character chain = shaking_chain(8, 8, 0.3);
        for (NodeTrack& track : chain.clips[0].node_tracks) {
            track.rotation = keyed_on_frames(30, [&](double time) {
                return turn(speed * time, {1, 0, 0});
            });
        }
        EXPECT_LE(Packed(chain, 1e-4).worst_error(2000), 1e-4) << speed;
    }
}

TEST(Compression, GivesTheSameBytesOnOneThread) {
    const Character character = swaying_forest(30, 70, 2);
    Bytes alone;
    parallel_jobs(1, 1, [&](std::size_t) { alone = Packed(character, 1e-4).bytes(); });
    EXPECT_EQ(alone, Packed(character, 1e-4).bytes());
}

TEST(Compression, FollowsAWideTurnBetweenTwoKeys) {
    const Character arm = bending_arm();
    const Packed packed(arm, 1e-4);
    EXPECT_LE(packed.worst_error(300), 1e-4);
    // A third of the way, the elbow at (1, 0, 0) has turned 30 degrees.
    EXPECT_TRUE(near(packed.points_at(1.0F / 3)[2], {1 + std::sqrt(0.75), 0.5, 0}, 1e-4));
}

TEST(Compression, FollowsAJointThatSpinsRightRound) {
    Character arm = bending_arm();
    Keys<Quat>& keys = arm.clips[0].node_tracks[0].rotation = {};
    for (int key = 0; key <= 8; ++key) {
        keys.times.push_back(key / 8.0);
        keys.values.push_back(turn(100.0 * key, {0, 1, 2}));
    }
    EXPECT_LE(Packed(arm, 1e-4).worst_error(500), 1e-4);
}

TEST(Compression, KeepsAStepSharp) {
    Character arm = bending_arm();
    arm.clips[0].node_tracks[0].rotation = {
        Interpolation::step, {0, 0.5}, {turn(0, {0, 0, 1}), turn(90, {0, 0, 1})}};
    const Packed packed(arm, 1e-4);
    EXPECT_TRUE(near(packed.points_at(0.49999F)[2], {2, 0, 0}, 1e-4));
    EXPECT_TRUE(near(packed.points_at(0.5F)[2], {1, 1, 0}, 1e-4));
}

TEST(Compression, FollowsACubicCurveThatReturnsToItsStart) {
    Character arm = bending_arm();
    const std::vector<Vec3> slopes(2, Vec3(0, 3, 0));
    arm.clips[0].node_tracks[0].translation = {
        Interpolation::cubic, {0, 1}, {{1, 0, 0}, {1, 0, 0}}, slopes, slopes};
    EXPECT_LE(Packed(arm, 1e-4).worst_error(300), 1e-4);
}

TEST(Compression, CountsHowFarAllMorphsMoveAPoint) {
    Character arm = bending_arm();
    for (Index morph = 0; morph < 6; ++morph) {
        arm.meshes[0].morphs.push_back(
            {"spike" + std::to_string(morph), 0, {{1, {2}, {{0, 0, 5}}}}});
        arm.clips[0].morph_tracks.push_back({0, morph, keyed_on_frames(30, [&](double time) {
                                                 return std::max(std::sin(6 * time + morph),
                                                                 -0.5 * morph);
                                             })});
        EXPECT_LE(Packed(arm, 1e-3).worst_error(300), 1e-3) << morph;
    }
    arm.clips[0].node_tracks.clear();
    EXPECT_LE(Packed(arm, 1e-3).worst_error(300), 1e-3);
}

TEST(Compression, KeepsNoKeysForAJointThatStandsStill) {
    Character arm = bending_arm();
    arm.clips[0].node_tracks[0].rotation.values.assign(2, turn(90, {0, 0, 1}));
    const Packed packed(arm, {});
    EXPECT_TRUE(packed.clip().tracks.empty());
    EXPECT_TRUE(near(packed.points_at(0.3F)[2], {1, 1, 0}, 1e-5));
}

TEST(Compression, TakesAFinerToleranceForASmallModel) {
    Character arm = bending_arm();
    EXPECT_DOUBLE_EQ(pack::default_tolerance(arm), 1e-4);
    arm.nodes[0].local.scale = Vec3(0.01);
    EXPECT_NEAR(pack::default_tolerance(arm), 2e-6, 1e-7);
}

TEST(Compression, GivesBoundsThatHoldTheSurfaceThroughout) {
    const Character arm = bending_arm();
    const Packed packed(arm, {});
    const Vec3 low = pack::widen(packed.clip().bounds.low);
    const Vec3 high = pack::widen(packed.clip().bounds.high);
    for (int step = 0; step <= 100; ++step) {
        for (const Vec3& point : posed_points(arm, 0, step / 100.0))
            EXPECT_EQ(glm::clamp(point, low, high), point);
    }
    EXPECT_LT(glm::distance(low, high), 3);
}

TEST(Compression, FitsALongCaptureIn40Kilobytes) {
    SKIP_WITHOUT_CORPUS();
    Report report;
    const Character atlas = read_character(corpus_file("fbx/files/atlas.fbx"), report);
    const Packed packed(atlas, 1e-3);
    EXPECT_LE(packed.size(), 40'000U);
    EXPECT_LE(packed.worst_error(1500), 1e-3);
}

}  // namespace
}  // namespace sinew::test
