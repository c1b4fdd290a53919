#include <gmock/gmock.h>

#include "animation/clip_time.hpp"
#include "animation/tracks.hpp"
#include "pose/clip_queries.hpp"
#include "runtime/checksum.hpp"
#include "runtime/sections.hpp"
#include "sinew/pack/packing.hpp"
#include "support/humanoids.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::FieldsAre;

class Finishing : public FileTest {
protected:
    Character edited(Character character, const Edits& edits) {
        apply_edits(character, edits, report);
        validate(character);
        return character;
    }

    /// It turns a quarter to its left as it walks.
    [[nodiscard]] Character turning() const {
        Character curved = actor;
        track_for(curved.clips[0], 0).rotation = {
            .times = {0, 1.2}, .values = {turn(0, {0, 1, 0}), turn(90, {0, 1, 0})}};
        return curved;
    }

    Character hero = sample_file("hero.fbx");
    /// Its left foot lands at 0 s and its right at 0.6 s, and each stays down for 0.72 s.
    Character actor = sample_file("moves/stride.bvh");
};

TEST_F(Finishing, MirroringReflectsEachJointWhateverTheAxesAndNames) {
    std::mt19937 random(1);
    for (const Character& rig : {hero, disguised(hero, 1, random)}) {
        const Character both = edited(rig, {.mirrors = {{"wave", "other"}}});
        ASSERT_EQ(both.clips.back().name, "other");
        const Index wave = find_clip(both, "wave");
        for (const auto& [one, other] :
             {std::pair{"hand.L", "hand.R"}, {"foot.R", "foot.L"}, {"head", "head"}}) {
            EXPECT_TRUE(near(place_of(both, node_named(hero, other), 2, 0.9),
                             place_of(both, node_named(hero, one), wave, 0.9) * Vec3(-1, 1, 1),
                             1e-5))
                << one;
        }
        const Character twice = edited(both, {.mirrors = {{"other"}}});
        EXPECT_TRUE(near(posed_points(twice, 2, 0.9), posed_points(both, wave, 0.9), 1e-5));
    }
}

TEST_F(Finishing, MirroringPairsAJointWithAJointAndNotWithAMeshOfItsName) {
    const Index wave = find_clip(hero, "wave");
    // By rounding, the left mesh is nearer the right joint's reflection than the left joint is.
    hero.nodes[node_named(hero, "forearm.L")].local.translation.z += 1e-5;
    const Character plain = edited(hero, {.mirrors = {{"wave"}}});
    for (const std::string name : {"forearm.L", "forearm.R"})
        hero.nodes.push_back(
            {name, node_named(hero, name), {{0, 0, name.back() == 'L' ? -1e-5 : 0}}});
    EXPECT_TRUE(near(posed_points(edited(hero, {.mirrors = {{"wave"}}}), wave, 0.9),
                     posed_points(plain, wave, 0.9), 1e-6));
}

TEST_F(Finishing, MirroringSwapsEventsAndRefusesALopsidedRestPose) {
    actor.clips[0].events = {{"left_foot", 0}, {"bright", 0.1}, {"stepR", 0.6}};
    EXPECT_EQ(edited(actor, {.mirrors = {{"0"}}}).clips[0].events,
              (std::vector<ClipEvent>{{"right_foot", 0}, {"bright", 0.1}, {"stepL", 0.6}}));
    actor.nodes[node_named(actor, "LeftArm")].local.rotation = turn(80, {0, 0, 1});
    EXPECT_TRUE(
        contains(error_from([&] { edited(actor, {.mirrors = {{"0"}}}); }).what(), "not symmetric"));
}

TEST_F(Finishing, ALoopEndsInItsFirstPoseButKeepsItsTravel) {
    actor.clips[0] = cut_clip(actor.clips[0], 0, 1.1);
    const Character closed = edited(actor, {.loops = {"*"}});
    EXPECT_TRUE(closed.clips[0].loops);
    const Vec3 travel = (place_of(actor, 0, 0, 1.1) - place_of(actor, 0, 0, 0)) * Vec3(1, 0, 1);
    for (Index node = 0; node < actor.nodes.size(); ++node)
        EXPECT_TRUE(near(place_of(closed, node, 0, 1.1), place_of(actor, node, 0, 0) + travel,
                         1e-5 * glm::length(travel)))
            << node;
}

TEST_F(Finishing, ALoopClosesTheBobOfTheHipsAndAFootThatHangsFromTheRoot) {
    const Index foot = node_named(actor, "LeftFoot");
    Clip cut = cut_clip(actor.clips[0], 0, 0.9);
    const auto loose = static_cast<Index>(actor.nodes.size());
    track_for(cut, loose).translation = {
        .times = {0, 0.9}, .values = {place_of(actor, foot, 0, 0), place_of(actor, foot, 0, 0.9)}};
    actor.nodes.push_back({"loose", no_index, {}, NodeKind::bone});
    actor.clips = {cut};
    const Character closed = edited(actor, {.loops = {"*"}});
    const Vec3 travel = (place_of(actor, 0, 0, 0.9) - place_of(actor, 0, 0, 0)) * Vec3(1, 0, 1);
    for (const Index node : {Index{0}, loose})
        EXPECT_TRUE(near(place_of(closed, node, 0, 0.9), place_of(actor, node, 0, 0) + travel,
                         1e-5 * glm::length(travel)));
}

TEST_F(Finishing, GoesByTheRolesOfAMap) {
    const auto map = put("map.json", R"({"character": {"leftFoot": null}})");
    const auto run = [&](const ConvertOptions& options) {
        convert(std::array{project_file("samples/hero.fbx")}, path("a.glb"), report, options);
    };
    run({.edits = {.foot_events = {"walk"}}});
    EXPECT_TRUE(contains(error_from([&] {
                             run({.edits = {.foot_events = {"walk"}}, .retarget = {.map = map}});
                         }).what(),
                         "feet were not found"));
}

TEST_F(Finishing, ALoopKeepsATurn) {
    const Character closed = edited(turning(), {.loops = {"*"}});
    EXPECT_LT(key_distance(sample_pose(closed, closed.clips[0], 1.2).locals[0].rotation,
                           turn(90, {0, 1, 0})),
              1e-5);
}

TEST_F(Finishing, RootMotionTakesTheTurnOnRequest) {
    const Character curved = turning();
    const Index hand = node_named(curved, "LeftHand");
    const double size = glm::length(place_of(curved, hand, 0, 0));
    const Character stripped =
        edited(curved, {.root_motion = RootMotion::strip, .root_turn = true});
    const Character straight = edited(actor, {.root_motion = RootMotion::strip});
    const Character grounded =
        edited(curved, {.root_motion = RootMotion::ground, .root_turn = true});
    for (const double seconds : {0.2, 0.55, 1.2}) {
        EXPECT_TRUE(near(place_of(stripped, hand, 0, seconds), place_of(straight, hand, 0, seconds),
                         1e-5 * size));
        EXPECT_TRUE(near(place_of(grounded, hand + 1, 0, seconds),
                         place_of(curved, hand, 0, seconds), 1e-4 * size));
    }
    EXPECT_LT(key_distance(sample_pose(grounded, grounded.clips[0], 0.6).locals[0].rotation,
                           turn(45, {0, 1, 0})),
              1e-5);
}

TEST_F(Finishing, RootMotionComesFromTheHipsWhereTheyWalkAwayFromAStandingRoot) {
    Character rooted = edited(actor, {.root_motion = RootMotion::ground});
    const Index hips = node_named(rooted, actor.nodes[0].name);
    const Vec3 start = place_of(actor, 0, 0, 0);
    const auto add_clip = [&](const Vec3& step) {
        Clip& clip = rooted.clips.emplace_back(Clip{.duration = 1});
        track_for(clip, hips).translation = {.times = {0, 1}, .values = {start, start + step}};
    };
    const Vec3 fall = Vec3(0, -0.8, 1) * start.y;
    add_clip({0, 0, start.y});
    add_clip(fall);
    const Character stripped = edited(rooted, {.root_motion = RootMotion::strip});
    EXPECT_TRUE(near(place_of(stripped, hips, 1, 1), start, 1e-6));
    EXPECT_TRUE(near(place_of(stripped, hips, 2, 1), start + fall, 1e-6));
    const Character stated =
        edited(rooted, {.root_motion = RootMotion::strip, .root = "root_motion"});
    EXPECT_TRUE(near(place_of(stated, hips, 1, 1), place_of(rooted, hips, 1, 1), 1e-6));
}

TEST_F(Finishing, PlantingFeetRemovesADriftOfTheRoot) {
    const Index foot = node_named(actor, "LeftFoot");
    const double leg = glm::distance(place_of(actor, node_named(actor, "LeftLeg"), 0, 0),
                                     place_of(actor, foot, 0, 0)) *
                       2;
    Keys<Vec3>& travel = track_for(actor.clips[0], 0).translation;
    for (std::size_t key = 0; key < travel.times.size(); ++key)
        travel.values[key].x += 0.1 * leg * travel.times[key];
    const auto slide_in = [&](const Character& one) {
        return glm::distance(place_of(one, foot, 0, 0.1), place_of(one, foot, 0, 0.6)) / leg;
    };
    EXPECT_NEAR(slide_in(actor), 0.05, 1e-3);
    const Character planted = edited(actor, {.plant_feet = {"*"}});
    EXPECT_LT(slide_in(planted), 1e-4);
    const Index head = node_named(actor, "Head");
    EXPECT_TRUE(near(place_of(planted, head, 0, 0.3), place_of(actor, head, 0, 0.3), 0.01 * leg));
}

TEST_F(Finishing, FindsEachFootstepOnceOnTheSpotToo) {
    for (const Character& walker : {actor, edited(actor, {.root_motion = RootMotion::strip})}) {
        EXPECT_THAT(edited(walker, {.loops = {"*"}, .foot_events = {"*"}}).clips[0].events,
                    ElementsAre(FieldsAre("right_foot", DoubleNear(0.6, 0.07)),
                                FieldsAre("left_foot", DoubleNear(1.2, 0.07))));
    }
}

TEST_F(Finishing, EventsFollowARangeAndMustBeInTheirClip) {
    actor.clips[0].events = {{"early", 0.1}, {"kept", 0.5}};
    actor.clips[0].loops = true;
    const Clip part = edited(actor, {.ranges = {{"part", 0.25, 1, true}}}).clips[0];
    EXPECT_EQ(part.events, (std::vector<ClipEvent>{{"kept", 0.25}}));
    EXPECT_FALSE(part.loops);
    EXPECT_EQ(error_from([&] {
                  edited(actor, {.events = {{"0", "late", 99}}});
              }).code(),
              ErrorCode::usage);
}

TEST_F(Finishing, EventsAndLoopsSurviveTheFormatsThatHoldThem) {
    const std::string odd_name = "腳步 \"1\" &quot;";
    ASSERT_EQ(
        run_sinew({"convert", project_file("samples/hero.fbx"), "--event", "walk:0.75s=" + odd_name,
                   "--event", "walk:6=step", "--loop", "walk", "-o", path("a.glb")})
            .status,
        0);
    std::filesystem::path last = path("a.glb");
    for (const char* name : {"b.fbx", "c.sinew", "d.gltf"}) {
        convert(std::array{last}, path(name), report);
        last = path(name);
        const Character back = read_character(last, report);
        const Clip& walk = back.clips[find_clip(back, "walk")];
        EXPECT_EQ(walk.events, (std::vector<ClipEvent>{{"step", 0.25}, {odd_name, 0.75}})) << name;
        EXPECT_TRUE(walk.loops) << name;
        EXPECT_TRUE(walk.properties.empty()) << name;
        EXPECT_FALSE(back.clips[find_clip(back, "wave")].loops) << name;
    }
    EXPECT_EQ(report.count("events-left-out"), 0U);
    convert(std::array{last}, path("e.ma"), report);
    EXPECT_EQ(report.count("events-left-out"), 3U);
}

TEST_F(Finishing, TheRuntimeReadsEventsFromAFileOfVersion2) {
    const Bytes file = read_file(project_file("tests/data/stride-v2.sinew"));
    const runtime::Asset* asset = runtime::open(file).asset;
    ASSERT_NE(asset, nullptr);
    EXPECT_EQ(asset->version, 2U);
    EXPECT_TRUE(runtime::loops(*asset, asset->clips[0]));
    const auto events = runtime::events(*asset, asset->clips[0]);
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].name.view(), "step");
    EXPECT_EQ(events[0].time, 0.5F);

    const Bytes plain = pack_character(actor, report);
    const runtime::Asset* first = runtime::open(plain).asset;
    EXPECT_EQ(first->version, 1U);
    EXPECT_FALSE(runtime::loops(*first, first->clips[0]));
    EXPECT_TRUE(runtime::events(*asset, first->clips[0]).empty()) << "a clip of another asset";
}

TEST_F(Finishing, TheRuntimeSkipsAnUnknownSectionUnlessItIsRequired) {
    Bytes file = read_file(project_file("tests/data/stride-v2.sinew"));
    auto& asset = *reinterpret_cast<runtime::Asset*>(file.data());
    const auto start = static_cast<std::size_t>(
        reinterpret_cast<const std::uint8_t*>(runtime::section_table(asset).data()) - file.data());
    file[start] = '?';
    asset.checksum = runtime::checksum_of(file);
    EXPECT_EQ(runtime::open(file).status, runtime::Status::ok);
    EXPECT_FALSE(runtime::loops(asset, asset.clips[0]));
    file[start + 4] = 1;
    asset.node_names.count = 0;  // Such a section may make that sound.
    asset.checksum = runtime::checksum_of(file);
    EXPECT_EQ(runtime::open(file).status, runtime::Status::newer_version);
}

}  // namespace
}  // namespace sinew::test
