#include <algorithm>
#include <array>
#include <cstdio>
#include <random>

#include <glm/ext/matrix_transform.hpp>

#include "edit/space.hpp"
#include "model/math.hpp"
#include "sinew/pipeline/diagnosis.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

using Points = std::vector<Vec3>;

/// An engine as a beginner would write it. `fault` is the id that the diagnosis should give.
struct Engine {
    const Character& character;
    std::string fault;
    std::size_t clip = 0;
    double seconds = 0.4;
    std::string twisted_joint;

    [[nodiscard]] Mat4 local_matrix(const Transform& local) const {
        const Quat r = local.rotation;
        Quat q = r;
        if (fault == "quaternion-xyzw-as-wxyz") q = Quat(r.x, r.y, r.z, r.w);
        if (fault == "quaternion-wxyz-as-xyzw") q = Quat(r.z, r.w, r.x, r.y);
        if (fault == "quaternion-conjugated") q = glm::conjugate(r);
        const Mat4 move = glm::translate(Mat4(1.0), local.translation);
        const Mat4 size = glm::scale(Mat4(1.0), local.scale);
        return fault == "reversed-trs" || fault == "reversed-products"
                   ? size * glm::mat4_cast(q) * move
                   : move * glm::mat4_cast(q) * size;
    }

    [[nodiscard]] std::vector<Mat4> globals(const Pose& pose) const {
        const std::vector<Mat4> exported = world_matrices(character, pose);
        std::vector<Mat4> world;
        for (const Node& node : character.nodes) {
            Mat4 own = local_matrix(pose.locals[world.size()]);
            if (fault == "world-as-local") own = exported[world.size()];
            if (!node.name.empty() && node.name == twisted_joint) {
                own = own * glm::mat4_cast(turn(20, {1, 0, 0}));
            }
            const bool alone = node.parent == no_index || fault == "parents-ignored";
            const Mat4 above = alone ? Mat4(1.0) : world[node.parent];
            const bool reversed = fault == "reversed-hierarchy" || fault == "reversed-products";
            world.push_back(reversed ? own * above : above * own);
        }
        return world;
    }

    [[nodiscard]] std::vector<Mat4> palette(const Skin& skin,
                                            const std::vector<Mat4>& world) const {
        const std::vector<Mat4> first = globals(sample_pose(character, character.clips[clip], 0));
        std::vector<Mat4> matrices;
        for (const Joint& joint : skin.joints) {
            Mat4 offset = joint.inverse_bind;
            if (fault == "no-inverse-bind") offset = Mat4(1.0);
            if (fault == "bind-not-inverted") offset = glm::inverse(offset);
            if (fault == "first-frame-as-bind") offset = glm::inverse(first[joint.node]);
            const bool reversed = fault == "reversed-skinning" || fault == "reversed-products";
            const Mat4 matrix = reversed ? offset * world[joint.node] : world[joint.node] * offset;
            matrices.push_back(fault == "transposed-matrices" ? glm::transpose(matrix) : matrix);
        }
        return matrices;
    }

    [[nodiscard]] std::vector<Influence> weights(std::span<const Influence> stored) const {
        std::vector<Influence> row(stored.begin(), stored.end());
        const auto normalise = [&] {
            double sum = 0;
            for (const Influence& one : row) sum += one.weight;
            for (Influence& one : row) one.weight /= sum;
        };
        normalise();
        if (fault == "last-cluster-only") {
            return {{std::ranges::max(row, {}, &Influence::joint).joint, 1}};
        }
        if (fault.starts_with("four-")) {
            std::ranges::stable_sort(row, std::greater{}, &Influence::weight);
        }
        if (fault.find("four") != std::string::npos && row.size() > 4) row.resize(4);
        if (fault.ends_with("four-weights")) normalise();
        return row;
    }

    [[nodiscard]] Points run() const {
        const std::vector<Mat4> world =
            globals(sample_pose(character, character.clips[clip], seconds));
        Points out;
        for (const Instance& instance : character.instances) {
            const Mesh& mesh = character.meshes[instance.mesh];
            if (!mesh.skin) continue;
            const std::vector<Mat4> matrices = palette(*mesh.skin, world);
            for (std::size_t point = 0; point < mesh.points.size(); ++point) {
                Vec3& sum = out.emplace_back(0.0);
                if (mesh.skin->weights[point].empty()) {
                    if (fault == "unweighted-at-origin") continue;
                    sum = world[instance.node] * glm::dvec4(mesh.points[point], 1);
                    continue;
                }
                for (const auto& [joint, weight] : weights(mesh.skin->weights[point])) {
                    sum += Vec3(matrices[joint] * glm::dvec4(mesh.points[point], 1)) * weight;
                }
            }
        }
        return out;
    }
};

Points changed(Points points, const Mat3& change) {
    for (Vec3& point : points) point = change * point;
    return points;
}

/// In another order, with some twice, as in a vertex buffer.
Points split_and_shuffled(Points points) {
    const std::size_t count = points.size();
    for (std::size_t at = 0; at < count; at += 3) points.push_back(points[at]);
    std::shuffle(points.begin(), points.end(), std::mt19937(1));
    return points;
}

std::string ids(const std::vector<Diagnosis::Item>& items) {
    std::string text;
    for (const Diagnosis::Item& item : items) text += (text.empty() ? "" : " ") + item.id;
    return text;
}

class EngineTest : public FileTest {
protected:
    /// By way of an OBJ of bare points, with six digits each.
    Diagnosis diagnose(const Points& points, const Moment& moment = {"0", 0.4}) {
        std::string text;
        for (const Vec3& point : points) {
            std::array<char, 80> line{};
            std::snprintf(line.data(), line.size(), "v %g %g %g\n", point.x, point.y, point.z);
            text += line.data();
        }
        return diagnose_engine(character, put("mine.obj", text), moment, report);
    }

    void expect_named(const Points& points, const std::string& expected) {
        EXPECT_EQ(ids(diagnose(points).mistakes), expected);
        EXPECT_EQ(ids(diagnose(split_and_shuffled(points)).mistakes), expected) << "shuffled";
    }

    void expect_named(std::initializer_list<const char*> faults) {
        for (const char* fault : faults) expect_named(Engine{character, fault}.run(), fault);
    }

    [[nodiscard]] Points right_at(double seconds, std::size_t clip = 0) const {
        return Engine{character, "", clip, seconds}.run();
    }

    Character character = read_character(project_file("samples/hero.fbx"), report);
};

/// The parameter is a file of the corpus, or empty for the sample.
class OnACharacter : public EngineTest, public testing::WithParamInterface<const char*> {
protected:
    void SetUp() override {
        if (std::string_view(GetParam()).empty()) return;
        SKIP_WITHOUT_CORPUS();
        character = read_character(corpus_file(GetParam()), report);
    }
};
class EachMistake : public OnACharacter {};
class ManyWeights : public OnACharacter {};

TEST_P(EachMistake, IsAbsentFromARightEngine) {
    expect_named(right_at(0.4), "");
    EXPECT_TRUE(diagnose(right_at(0.4)).by_number);
}

TEST_P(EachMistake, OfFormulaIsNamed) {
    expect_named({"no-inverse-bind", "bind-not-inverted", "first-frame-as-bind",
                  "transposed-matrices", "reversed-skinning", "reversed-hierarchy", "reversed-trs",
                  "reversed-products", "world-as-local", "parents-ignored", "last-cluster-only",
                  "quaternion-xyzw-as-wxyz", "quaternion-wxyz-as-xyzw", "quaternion-conjugated"});
}

TEST_P(EachMistake, IsNamedWhenMadeOnTheConvertedFile) {
    write_character(character, path("out.glb"), report);
    const Character converted = read_character(path("out.glb"), report);
    for (const char* fault : {"", "no-inverse-bind", "first-frame-as-bind", "transposed-matrices",
                              "reversed-skinning", "parents-ignored", "last-cluster-only"}) {
        EXPECT_EQ(ids(diagnose(Engine{converted, fault}.run()).mistakes), fault);
    }
}

TEST_P(EachMistake, IsNamedWhenMadeInCentimetresWithZUp) {
    Character source = character;
    const SpaceChange change{glm::transpose(z_up_to_y_up), 100};
    change_space(source, change, change);
    for (const std::string fault : {"no-inverse-bind", "quaternion-xyzw-as-wxyz"}) {
        EXPECT_EQ(ids(diagnose(Engine{source, fault}.run()).mistakes),
                  fault + " wrong-axes wrong-units");
    }
}

TEST_P(EachMistake, OfAxesOrUnitsIsNamed) {
    const Mat3 z_up(1, 0, 0, 0, 0, 1, 0, -1, 0);
    const Points right = right_at(0.4);
    expect_named(changed(right, z_up), "wrong-axes");
    expect_named(changed(right, Mat3(1, 0, 0, 0, 1, 0, 0, 0, -1)), "wrong-axes");
    expect_named(changed(right, Mat3(0.01)), "wrong-units");
    expect_named(changed(right, Mat3(1.7)), "wrong-units");
    const std::string text = describe(diagnose(changed(right, z_up * 100.0)));
    EXPECT_TRUE(contains(text, "(x, -z, y)"));
    EXPECT_TRUE(contains(text, "100 (centimetres for metres)"));
    expect_named(changed(Engine{character, "parents-ignored"}.run(), z_up * 100.0),
                 "parents-ignored wrong-axes wrong-units");
}

TEST_P(EachMistake, OfTimeIsNamed) {
    expect_named(right_at(0.613), "wrong-time");
    EXPECT_TRUE(contains(describe(diagnose(right_at(0.613))), "0.613 s"));
    EXPECT_TRUE(contains(describe(diagnose(right_at(0.4 * 24 / 30))), "30 frames a second"));
    EXPECT_TRUE(contains(describe(diagnose(right_at(0.48), {"0", 0.02})), "frames were taken"));
    if (character.clips.size() > 1) expect_named(right_at(0.27, 1), "wrong-clip");
}

INSTANTIATE_TEST_SUITE_P(Engine, EachMistake,
                         testing::Values("", "gltf/files/khronos/Fox.glb",
                                         "gltf/files/khronos/CesiumMan.glb",
                                         "fbx/files/blender_293_barbarian_7400_binary.fbx"));

TEST_P(ManyWeights, CutToFourAreNamed) {
    expect_named(
        {"four-weights-not-renormalised", "first-four-not-renormalised", "first-four-weights"});
}

INSTANTIATE_TEST_SUITE_P(Engine, ManyWeights,
                         testing::Values("",
                                         "gltf/files/derived/Quaternius_Character_8influences.glb",
                                         "fbx/files/blender_293_barbarian_7400_binary.fbx"));

TEST_F(EngineTest, TellsAllFortySevenChangesOfAxesApart) {
    const Points right = right_at(0.4);
    for (const std::string order : {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"}) {
        for (int signs = order == "xyz" ? 1 : 0; signs < 8; ++signs) {
            Mat3 change(0.0);
            std::string name;
            for (int row = 0; row < 3; ++row) {
                const bool flips = (signs >> row & 1) != 0;
                const char axis = order[static_cast<std::size_t>(row)];
                change[axis - 'x'][row] = flips ? -1 : 1;
                name += std::string(row == 0 ? "(" : ", ") + (flips ? "-" : "") + axis;
            }
            EXPECT_TRUE(contains(describe(diagnose(changed(right, change))), name + ")"));
        }
    }
}

TEST_F(EngineTest, NamesAxesChangedInTheMeshAlone) {
    Character turned = character;
    turned.meshes[0].points = changed(turned.meshes[0].points, Mat3(1, 0, 0, 0, 0, 1, 0, 1, 0));
    EXPECT_TRUE(contains(describe(diagnose(Engine{turned, ""}.run())),
                         "(x, z, y), a mirror image, in the mesh but not"));
}

TEST_F(EngineTest, NamesTheStoredPoseTakenForTheBindPose) {
    character.nodes[node_named(character, "shin.L")].local.rotation = turn(50, {1, 0, 0});
    const std::vector<Mat4> stored = world_matrices(character, stored_pose(character));
    Character rebound = character;
    for (Joint& joint : rebound.meshes[0].skin->joints) {
        joint.inverse_bind = glm::inverse(stored[joint.node]);
    }
    expect_named(Engine{rebound, ""}.run(), "stored-pose-as-bind");
    expect_named(posed_points(character), "clip-ignored");
}

TEST_F(EngineTest, NamesAMeshNodeAppliedToSkinnedPoints) {
    character.nodes[character.instances[0].node].local.translation = {1, 0, 2};
    Points points = right_at(0.4);
    for (Vec3& point : points) point += Vec3(1, 0, 2);
    expect_named(points, "mesh-node-applied");
}

TEST_F(EngineTest, NamesPointsWithNoWeightThatFallToTheOrigin) {
    Rows<Influence>& weights = character.meshes[0].skin->weights;
    Rows<Influence> fewer;
    for (std::size_t point = 0; point < weights.size(); ++point) {
        fewer.push_back(point == 7 ? std::span<Influence>() : weights[point]);
    }
    weights = fewer;
    expect_named({"", "unweighted-at-origin"});
}

TEST_F(EngineTest, SaysWhenThePoseWouldHideAMistake) {
    const Diagnosis diagnosis = diagnose(posed_points(character), {});
    EXPECT_EQ(ids(diagnosis.mistakes), "");
    EXPECT_EQ(ids(diagnosis.notes), "weak-pose");
}

TEST_F(EngineTest, NotesFairShortcuts) {
    character.meshes[0].skin->method = SkinningMethod::dual_quaternion;
    character.meshes[0].morphs[0].weight = 1;
    character.clips[0].morph_tracks.clear();
    EXPECT_EQ(ids(diagnose(posed_points(character, 0, 0.4)).notes), "");
    const Diagnosis diagnosis = diagnose(Engine{character, "four-weights"}.run());
    EXPECT_EQ(ids(diagnosis.mistakes), "");
    EXPECT_EQ(ids(diagnosis.notes), "four-weights linear-skinning morphs-ignored");
}

TEST_F(EngineTest, TakesOneMeshOfSeveralAndAVertexForEachCorner) {
    character.meshes.push_back({"prop", {{5, 0, 0}, {6, 0, 0}, {5, 1, 0}}});
    character.instances.push_back({0, 1});
    const Points points = Engine{character, "parents-ignored"}.run();
    Points corners;
    for (const Index point : character.meshes[0].faces.items()) corners.push_back(points[point]);
    const Diagnosis diagnosis = diagnose(corners);
    EXPECT_EQ(ids(diagnosis.mistakes), "parents-ignored");
    EXPECT_EQ(ids(diagnosis.notes), "some-meshes");
    EXPECT_TRUE(diagnosis.by_number);
}

TEST_F(EngineTest, NamesTheFirstWrongJointWhenNoMistakeFits) {
    for (const char* joint : {"thigh.R", "shin.L", "upper_arm.L", "forearm.R", "hand.L", "head"}) {
        const Points points = Engine{character, "", 0, 0.4, joint}.run();
        const Diagnosis diagnosis = diagnose(points);
        EXPECT_EQ(ids(diagnosis.mistakes), "unknown-mistake");
        EXPECT_EQ(diagnosis.joint, joint);
        EXPECT_EQ(diagnose(split_and_shuffled(points)).joint, joint);
    }
}

TEST_F(EngineTest, MeasuresAKnownDisplacement) {
    Points points = right_at(0.4);
    for (Vec3& point : points) point.y += 0.05;
    const Diagnosis diagnosis = diagnose(points);
    EXPECT_FALSE(diagnosis.is_reproduced);
    EXPECT_NEAR(diagnosis.distance, 0.05, 1e-4);
    EXPECT_TRUE(contains(describe_json(diagnosis), R"("rule": "unknown-mistake")"));
}

TEST_F(EngineTest, DoesNotPassExtraMissingOrCollapsedVertices) {
    Points points = right_at(0.4);
    points.emplace_back(0, 3, 0);
    EXPECT_TRUE(contains(describe(diagnose(points)), "vertex 3065 is"));
    points.resize(1000);
    expect_named(points, "unknown-mistake");
    expect_named(Points(3064, Vec3(0.0)), "unknown-mistake");
}

TEST_F(EngineTest, RefusesWhatCannotBeCompared) {
    EXPECT_EQ(error_from([&] { diagnose({{1e200, 0, 0}}); }).code(), ErrorCode::damaged);
    character.instances.clear();
    EXPECT_EQ(error_from([&] { diagnose({{0, 0, 0}}); }).code(), ErrorCode::mismatch);
}

}  // namespace
}  // namespace sinew::test
