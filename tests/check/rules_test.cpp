#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "edit/space.hpp"
#include "edit/vrm_properties.hpp"
#include "model/math.hpp"
#include "sinew/pipeline/findings.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

enum Bone : Index { hips, head, left_foot, left_toe, right_foot, right_toe, body };

constexpr Index rings = 9;
constexpr Index tube_points = 4 * rings;

/// A closed square column, with hips at its foot and head at its top. It is cut along its length
/// as a UV seam would cut it: the last face of each ring ends on points of its own.
void add_column(Mesh& mesh) {
    const std::array<Vec3, 4> square{Vec3(-0.1, 0, 0.1), Vec3(0.1, 0, 0.1), Vec3(0.1, 0, -0.1),
                                     Vec3(-0.1, 0, -0.1)};
    const auto add_point = [&](Index ring, Index corner) {
        mesh.points.push_back(square[corner] + Vec3(0, 1 + 0.1 * ring, 0));
        const Influence only{ring < 4 ? hips : head, 1};
        mesh.skin->weights.push_back(ring == 4 ? std::vector<Influence>{{hips, 0.5}, {head, 0.5}}
                                               : std::vector{only});
    };
    for (Index point = 0; point < tube_points; ++point) add_point(point / 4, point % 4);
    for (Index ring = 0; ring < rings; ++ring) add_point(ring, 0);
    for (Index point = 0; point + 4 < tube_points; ++point) {
        const bool is_last = point % 4 == 3;
        const Index next = is_last ? tube_points + point / 4 : point + 1;
        mesh.faces.push_back({point, next, next + (is_last ? 1 : 4), point + 4});
    }
    mesh.faces.push_back({3, 2, 1, 0});
    mesh.faces.push_back({tube_points - 4, tube_points - 3, tube_points - 2, tube_points - 1});
}

void add_sole(Mesh& mesh, double x, Index foot) {
    const auto first = static_cast<Index>(mesh.points.size());
    mesh.points.insert(mesh.points.end(), {{x - 0.05, 0, 0}, {x, 0, 0.2}, {x + 0.05, 0, 0}});
    for (const Index joint : {foot, foot + 1, foot}) mesh.skin->weights.push_back({{joint, 1}});
    mesh.faces.push_back({first, first + 1, first + 2});
}

/// 1.8 m tall and facing +Z. In the one-second cycle "walk" it nods and lifts its left foot.
Character sound_figure() {
    Character figure;
    figure.nodes = {{"Hips", no_index, {{0, 1, 0}}, NodeKind::bone},
                    {"Head", hips, {{0, 0.4, 0}}, NodeKind::bone},
                    {"LeftFoot", hips, {{0.2, -1, 0}}, NodeKind::bone},
                    {"LeftToe", left_foot, {{0, 0, 0.15}}, NodeKind::bone},
                    {"RightFoot", hips, {{-0.2, -1, 0}}, NodeKind::bone},
                    {"RightToe", right_foot, {{0, 0, 0.15}}, NodeKind::bone},
                    {"Body"}};
    Mesh mesh{"body"};
    mesh.skin.emplace();
    const std::vector<Mat4> world = world_matrices(figure, stored_pose(figure));
    for (Index node = 0; node < body; ++node) {
        mesh.skin->joints.push_back({node, glm::inverse(world[node]), node});
    }
    add_column(mesh);
    add_sole(mesh, 0.2, left_foot);
    add_sole(mesh, -0.2, right_foot);
    const std::array<Vec2f, 4> cell{Vec2f(0, 0), Vec2f(1, 0), Vec2f(1, 1), Vec2f(0, 1)};
    std::vector<Vec2f>& uvs = mesh.uv_sets.emplace_back().uvs;
    for (Index face = 0; face < mesh.faces.size(); ++face) {
        for (std::size_t at = 0; at < mesh.faces[face].size(); ++at) {
            uvs.push_back((cell[at] + Vec2f(face % 6, static_cast<int>(face / 6))) / 6.0F);
        }
    }
    figure.meshes = {mesh};
    figure.instances = {{body, 0}};

    Clip walk{"walk", 30, 1, {{head}, {left_foot}}};
    for (int frame = 0; frame <= 30; ++frame) {
        const double swing = std::sin(glm::radians(6.0 * frame));
        walk.node_tracks[0].rotation.times.push_back(frame / 30.0);
        walk.node_tracks[0].rotation.values.push_back(turn(30 * swing, {1, 0, 0}));
        walk.node_tracks[1].translation.times.push_back(frame / 30.0);
        walk.node_tracks[1].translation.values.emplace_back(0.2, -1 + 0.2 * swing, 0);
    }
    figure.clips = {walk};
    return figure;
}

void set_weights(Character& figure, Index point, const std::vector<Influence>& row) {
    Rows<Influence>& weights = figure.meshes[0].skin->weights;
    Rows<Influence> changed;
    for (Index at = 0; at < weights.size(); ++at) {
        changed.push_back(at == point ? std::span(row) : std::as_const(weights)[at]);
    }
    weights = changed;
}

void change_all(Character& figure, const SpaceChange& change) {
    change_space(figure, change, change);
}

Keys<Quat>& nod_of(Character& figure) {
    return figure.clips[0].node_tracks[0].rotation;
}

std::set<std::string> rules_in(const std::vector<Finding>& findings) {
    std::set<std::string> rules;
    for (const Finding& finding : findings) rules.insert(finding.rule);
    return rules;
}

/// One fault, planted so that a right repair gives the sound figure back.
struct Planted {
    std::string name;
    std::string rule;
    FindingSeverity severity;
    void (*plant)(Character&);
    std::optional<double> effect_mm;  ///< Worked by hand.
    bool has_repair = true;
};

std::vector<Planted> planted_faults() {
    using enum FindingSeverity;
    // Point 9 is at (0.1, 1.2, 0.1), on the hips. The left foot rises by 200 mm.
    return {
        {"HalfWeight", "weight-sum", error,
         [](Character& c) {
             set_weights(c, 9, {{hips, 0.5}});
         },
         500 * std::sqrt(1.46)},
        {"NegativeWeight", "negative-weight", error,
         [](Character& c) {
             set_weights(c, 9, {{hips, 1.1}, {left_foot, -0.1}});
         },
         20},
        {"NoWeight", "unweighted", error, [](Character& c) { set_weights(c, 29, {}); }},
        {"FootOnTheHead", "stray-weight", warning,
         [](Character& c) {
             set_weights(c, 29, {{head, 0.7}, {left_foot, 0.3}});
         }},
        {"TornSeam", "seam-tear", warning,
         [](Character& c) {
             set_weights(c, tube_points + 2, {{hips, 0.5}, {left_foot, 0.5}});
         },
         100},
        {"SingularBind",
         "bind-mismatch",
         error,
         [](Character& c) { c.meshes[0].skin->joints[head].inverse_bind[1] *= 0; },
         {},
         false},
        {"ForgottenBind", "bind-mismatch", warning,
         [](Character& c) { c.meshes[0].skin->joints[head].inverse_bind = Mat4(1.0); }, 1400,
         false},
        {"SecondBindPose", "bind-mismatch", warning,
         [](Character& c) {
             c.meshes.push_back(c.meshes[0]);
             Mat4& bind = c.meshes[1].skin->joints[head].inverse_bind;
             bind = glm::mat4_cast(turn(60, {1, 0, 0})) * bind;
         },
         180, false},
        {"InsideOut", "inside-out", error, [](Character& c) { reverse_faces(c.meshes[0]); }},
        {"OneFaceTurned", "inside-out", warning,
         [](Character& c) { std::ranges::reverse(c.meshes[0].faces[0]); }},
        {"FlatFace", "degenerate", note,
         [](Character& c) {
             c.meshes[0].faces.push_back({1, 1, 2});
             c.meshes[0].uv_sets[0].uvs.resize(c.meshes[0].corner_count());
         }},
        {"StackedUvs",
         "uv-overlap",
         note,
         [](Character& c) {
             std::vector<Vec2f>& uvs = c.meshes[0].uv_sets[0].uvs;
             std::copy_n(uvs.begin(), 4, uvs.begin() + 4);
         },
         {},
         false},
        {"Centimetres", "scale", warning,
         [](Character& c) {
             change_all(c, {Mat3(1.0), 100});
         }},
        {"Tiny", "scale", warning,
         [](Character& c) {
             change_all(c, {Mat3(1.0), 0.01});
         }},
        {"ZUp", "up-axis", warning,
         [](Character& c) { change_all(c, {glm::transpose(z_up_to_y_up)}); }},
        {"FromVrm0", "vrm-facing", note,
         [](Character& c) {
             set_vrm_space(c, Mat3(1.0));
             change_all(c, {{-1, 0, 0, 0, 1, 0, 0, 0, -1}});
         }},
        {"Mirrored", "mirrored", warning,
         [](Character& c) {
             change_all(c, {{-1, 0, 0, 0, 1, 0, 0, 0, 1}});
         }},
        {"UnevenParent",
         "shear",
         warning,
         [](Character& c) { c.nodes[hips].local.scale.y = 1.5; },
         {},
         false},
        {"LongTail", "dead-frames", warning, [](Character& c) { c.clips[0].duration = 2; }},
        {"LateStart", "dead-frames", warning,
         [](Character& c) {
             c.clips[0].duration = 3;
             for (double& time : nod_of(c).times) time += 2;
             for (double& time : c.clips[0].node_tracks[1].translation.times) time += 2;
         }},
        {"Spike", "rotation-flip", warning,
         [](Character& c) {
             nod_of(c).values[3] = turn(170, {0, 1, 0});
         }},
        {"OtherSign", "rotation-flip", note, [](Character& c) { nod_of(c).values[3] *= -1.0; }},
        {"Drift", "loop-gap", warning,
         [](Character& c) {
             Keys<Quat>& nod = nod_of(c);
             for (std::size_t key = 0; key < nod.times.size(); ++key) {
                 nod.values[key] = turn(40 * nod.times[key], {1, 0, 0}) * nod.values[key];
             }
         }},
        {"OddFirstFrame", "loop-gap", warning,
         [](Character& c) {
             Clip& walk = c.clips[0];
             walk.duration += 1.0 / 30;
             const auto prepend = [](auto& keys, const auto& value) {
                 for (double& time : keys.times) time += 1.0 / 30;
                 keys.times.insert(keys.times.begin(), 0);
                 keys.values.insert(keys.values.begin(), value);
             };
             prepend(walk.node_tracks[0].rotation, turn(0, {1, 0, 0}));
             prepend(walk.node_tracks[1].translation, Vec3(0.9, -0.5, 0));
         }},
        {"KeyedControl", "orphan-track", note,
         [](Character& c) {
             c.nodes.push_back({"Control"});
             c.clips[0].node_tracks.push_back({body + 1, {}, nod_of(c)});
         }},
        {"TwoHeads", "duplicate-name", warning, [](Character& c) { c.nodes[body].name = "Head"; }},
        {"TwoWalks", "duplicate-name", warning,
         [](Character& c) { c.clips.push_back(c.clips[0]); }},
        {"IdleJoint", "unused-joint", note,
         [](Character& c) {
             c.nodes.push_back({"Hat", head, {}, NodeKind::bone});
             Skin& skin = *c.meshes[0].skin;
             skin.joints.insert(skin.joints.begin(), {body + 1});
             for (Influence& influence : skin.weights.items()) ++influence.joint;
         }},
        {"LostImage",
         "missing-texture",
         warning,
         [](Character& c) {
             c.images = {{"skin.png"}};
             c.materials.emplace_back().textures = {{TextureRole::base_color, 0}};
         },
         {},
         false},
    };
}

class PlantedFault : public FileTest, public testing::WithParamInterface<Planted> {
protected:
    void SetUp() override { GetParam().plant(figure); }

    Character figure = sound_figure();
};

TEST_P(PlantedFault, IsFoundUnlessIgnored) {
    const Planted& planted = GetParam();
    const std::vector<Finding> findings = check(figure);
    const auto found = std::ranges::find(findings, planted.rule, &Finding::rule);
    ASSERT_NE(found, findings.end()) << describe_findings(findings);
    EXPECT_EQ(found->severity, planted.severity);
    if (planted.effect_mm) {
        EXPECT_NEAR(found->effect_mm.value_or(-1), *planted.effect_mm, 0.01);
    }
    EXPECT_FALSE(rules_in(check(figure, {{planted.rule}})).contains(planted.rule));
}

TEST_P(PlantedFault, IsRepairedOnceAndForAllOrRefused) {
    const FixOptions options{{}, {GetParam().rule}};
    if (!GetParam().has_repair) {
        EXPECT_EQ(error_from([&] { fix(figure, options); }).code(), ErrorCode::usage);
        return;
    }
    const std::vector<Change> changes = fix(figure, options);
    ASSERT_EQ(changes.size(), 1) << describe_changes(changes);
    EXPECT_EQ(changes[0].rule, GetParam().rule);
    EXPECT_EQ(describe_findings(check(figure)), describe_findings({}));
    for (const double seconds : {0.0, 0.3, 0.5, 1.0}) {
        EXPECT_TRUE(
            near(posed_points(figure, 0, seconds), posed_points(sound_figure(), 0, seconds)));
    }
    EXPECT_EQ(describe_changes(fix(figure, options)), describe_changes({}));

    write_character(figure, path("fixed.glb"), report);
    Character again = read_character(path("fixed.glb"), report);
    EXPECT_EQ(describe_changes(fix(again, options)), describe_changes({}));
}

INSTANTIATE_TEST_SUITE_P(Rules, PlantedFault, testing::ValuesIn(planted_faults()),
                         [](const auto& test) { return test.param.name; });

TEST(Rules, StayQuietOnASoundFigureWhicheverWayItFaces) {
    Character figure = sound_figure();
    for (int quarter = 0; quarter < 4; ++quarter) {
        EXPECT_EQ(describe_findings(check(figure)), "0 errors, 0 warnings, 0 notes\n");
        EXPECT_TRUE(fix(figure).empty());
        change_all(figure, {{0, 0, -1, 0, 1, 0, 1, 0, 0}});
    }
}

TEST(Rules, EachHaveAPlantedFault) {
    std::set<std::string> planted{"influences", "reading-loss", "unbound-limb"};
    for (const Planted& fault : planted_faults()) planted.insert(fault.rule);
    for (const RuleInfo& rule : check_rules()) {
        EXPECT_TRUE(planted.contains(std::string(rule.id))) << rule.id;
    }
}

TEST(Rules, CountTheCostOfDroppingInfluencesAndDropThemOnlyOnRequest) {
    Character arm = bending_arm();
    // The middle point at (1, 0.2) swings through 90 degrees with the elbow, and had half of that.
    const double cost = 1000 * 0.2 * std::sqrt(2) / 2;
    FixOptions options{{{}, 1}};
    const std::vector<Finding> findings = check(arm, options.check);
    ASSERT_EQ(rules_in(findings), std::set<std::string>{"influences"});
    EXPECT_EQ(findings[0].count, 2);
    EXPECT_EQ(findings[0].place.point, 4);
    EXPECT_EQ(findings[0].place.seconds, 1);
    EXPECT_NEAR(*findings[0].effect_mm, cost, 1e-6);
    EXPECT_TRUE(fix(arm, options).empty());

    options.rules = {"influences"};
    EXPECT_NEAR(fix(arm, options).at(0).moved_mm, cost, 1e-6);
    EXPECT_TRUE(check(arm, options.check).empty());
    EXPECT_TRUE(near(posed_points(arm, 0, 1)[5], posed_points(bending_arm(), 0, 1)[5]));
    EXPECT_TRUE(fix(arm, options).empty());
}

TEST(Rules, BendJointsToShowATearInASkinWithNoClips) {
    Character figure = sound_figure();
    figure.clips.clear();
    set_weights(figure, tube_points + 2, {{head, 1}});
    EXPECT_EQ(rules_in(check(figure)), std::set<std::string>{"seam-tear"});
}

TEST(Rules, LeaveAPieceWithNoWeightToItsNode) {
    Character figure = sound_figure();
    for (Index corner = 0; corner < 3; ++corner)
        set_weights(figure, tube_points + rings + corner, {});
    EXPECT_EQ(check(figure).at(0).severity, FindingSeverity::warning);
    EXPECT_TRUE(fix(figure).empty());
}

TEST(Rules, DoNotTakeRootMotionForALoopGap) {
    Character figure = sound_figure();
    figure.clips[0].node_tracks.push_back(
        {hips, {Interpolation::linear, {0, 1}, {Vec3(0, 1, 0), Vec3(0, 1, 1.5)}}});
    EXPECT_EQ(describe_findings(check(figure)), describe_findings({}));
}

TEST(Rules, JudgeLeftAndRightAsBoundAndNotInMidStride) {
    Character figure = sound_figure();
    for (const Index foot : {left_foot, right_foot}) {
        figure.nodes[foot].local.rotation = turn(150, {1, 0, 0});
    }
    EXPECT_FALSE(rules_in(check(figure)).contains("mirrored"));
    figure.nodes[hips].local.scale.x = -1;
    EXPECT_TRUE(rules_in(check(figure)).contains("mirrored"));
}

TEST(Rules, ReportKeysThatLoadingLeftOut) {
    Report reading;
    reading.warn("orphan-track", "left out keys for \"Tail\"", 2);
    const std::vector<Finding> findings = check(sound_figure(), {}, reading);
    ASSERT_EQ(rules_in(findings), std::set<std::string>{"orphan-track"});
    EXPECT_EQ(findings[0].count, 2);
}

TEST(Rules, ReportEachLossInReadingOnceAsAnError) {
    for (const auto& [id, rule] :
         {std::pair("unread-reference", "reading-loss"), std::pair("shear", "shear"),
          std::pair("skipped-channel", "orphan-track"),
          std::pair("unweighted-vertex", "unweighted")}) {
        Report reading;
        reading.lose(id, "lost", 3);
        reading.warn("harmless", "kept");
        const std::vector<Finding> findings = check(sound_figure(), {}, reading);
        ASSERT_EQ(findings.size(), 1U) << id;
        EXPECT_EQ(findings[0].rule, rule);
        EXPECT_EQ(findings[0].severity, FindingSeverity::error);
        EXPECT_EQ(findings[0].count, 3U);
        EXPECT_TRUE(check(sound_figure(), {{rule}}, reading).empty());
    }
}

TEST(Rules, TellAnAnimalsFrontByItsHead) {
    Character animal{{{"Hips", no_index, {{0, 0.6, -0.5}}},
                      {"Head", 0, {{0, 0.1, 1.2}}},
                      {"UpperLeg.L", 0, {{0.2, 0, 0}}},
                      {"LowerLeg.L", 2, {{0, -0.3, 0}}},
                      {"UpperLeg.R", 0, {{-0.2, 0, 0}}},
                      {"LowerLeg.R", 4, {{0, -0.3, 0}}}}};
    for (Node& node : animal.nodes) node.kind = NodeKind::bone;
    EXPECT_FALSE(rules_in(check(animal)).contains("mirrored"));
    change_all(animal, {{-1, 0, 0, 0, 1, 0, 0, 0, 1}});
    EXPECT_TRUE(rules_in(check(animal)).contains("mirrored"));
}

TEST(Rules, LeaveAFlatFaceThatOpensWhenPosed) {
    Character figure = sound_figure();
    figure.meshes[0].faces.push_back({1, 17, 29});
    figure.meshes[0].uv_sets.clear();
    EXPECT_FALSE(rules_in(check(figure)).contains("degenerate"));
}

TEST(Rules, LeaveTheFewFacesOfAnOpenStripThatLookAwayFromTheBody) {
    Character figure = sound_figure();
    Mesh& mesh = figure.meshes[0];
    mesh.uv_sets.clear();
    const auto first = static_cast<Index>(mesh.points.size());
    for (const double y : {1.12, 1.15, 1.29}) {
        for (const double x : {-0.03, 0.04}) {
            mesh.points.emplace_back(x, y, 0.12);
            mesh.skin->weights.push_back({{hips, 1}});
        }
    }
    mesh.faces.push_back({first, first + 1, first + 3, first + 2});
    mesh.faces.push_back({first + 4, first + 5, first + 3, first + 2});
    EXPECT_FALSE(rules_in(check(figure)).contains("inside-out"));
    for (const std::size_t back : {1U, 2U})
        std::ranges::reverse(mesh.faces[mesh.faces.size() - back]);
    EXPECT_TRUE(rules_in(check(figure)).contains("inside-out"));
}

TEST(Rules, DoNotTakeALongWalkAboutForACycle) {
    Character figure = sound_figure();
    figure.clips[0] = {"walk", 30, 20, {{hips}}};
    figure.clips[0].node_tracks[0].rotation = {
        Interpolation::linear, {0, 20}, {no_rotation, turn(140, {0, 1, 0})}};
    EXPECT_EQ(describe_findings(check(figure)), describe_findings({}));
}

using CheckCommand = FileTest;

TEST_F(CheckCommand, ExitsWithOneOnlyForAnErrorThatFixThenRemoves) {
    Character figure = sound_figure();
    reverse_faces(figure.meshes[0]);
    const std::string broken = write_character(figure, path("broken.glb"), report)[0].string();
    const std::string fixed = path("fixed.glb").string();

    const Outcome found = run_sinew({"check", broken, "--json"});
    EXPECT_EQ(found.status, 1);
    EXPECT_TRUE(contains(found.out, R"("rule": "inside-out")"));
    EXPECT_TRUE(contains(found.out, R"("severity": "error")"));
    EXPECT_EQ(run_sinew({"check", broken, "--ignore", "inside-out"}).status, 0);
    EXPECT_TRUE(contains(run_sinew({"fix", broken, "-o", fixed}).out, "inside-out: turned over"));
    EXPECT_EQ(run_sinew({"check", fixed}).status, 0);

    const Outcome unknown = run_sinew({"check", fixed, "--ignore", "weights"});
    EXPECT_EQ(unknown.status, 2);
    EXPECT_TRUE(contains(unknown.err, "weight-sum"));
}

TEST_F(CheckCommand, FindsTheKnownFaultsOfRealFiles) {
    SKIP_WITHOUT_CORPUS();
    for (const auto& [file, rule] :
         {std::pair("gltf/files/khronos/CesiumMan.glb", "weight-sum"),
          std::pair("book/files/sphere.mesh", "inside-out"),
          std::pair("fbx/files/blender_293_half_skinned_7400_binary.fbx", "unweighted")}) {
        Character character = read_character(corpus_file(file), report);
        EXPECT_TRUE(rules_in(check(character)).contains(rule)) << file;
        fix(character);
        EXPECT_FALSE(rules_in(check(character)).contains(rule)) << file;
    }
    // Its joints have no recognisable names.
    Character man = read_character(corpus_file("gltf/files/khronos/CesiumMan.glb"), report);
    EXPECT_FALSE(rules_in(check(man)).contains("up-axis"));
    change_all(man, {glm::transpose(z_up_to_y_up)});
    EXPECT_TRUE(rules_in(check(man)).contains("up-axis"));

    const std::string knight = corpus_file("gltf/files/characters/KayKit_Knight.glb").string();
    EXPECT_EQ(run_sinew({"check", knight}).status, 0);
}

}  // namespace
}  // namespace sinew::test
