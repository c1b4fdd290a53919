#include <cmath>

#include "collada_text.hpp"

namespace sinew::test {
namespace {

const std::string slides = R"(<translate sid="t">0 0 0</translate>)";
const std::string has_matrix = R"(<matrix sid="m">1 0 0 0  0 1 0 0  0 0 1 0  0 0 0 1</matrix>)";

/// How far the triangle has slid along X.
double slid(const Character& character, double seconds, std::size_t clip = 0) {
    return posed_points(character, clip, seconds)[1].x;
}

TEST_F(Collada, ChannelsAddressMembersIndicesAndWholeElements) {
    for (const char* target : {"n/t.X", "n/t(0)", "n/m(3)", "n/m(3)(0)", "n/m(0)(3)"}) {
        EXPECT_NEAR(slid(one_node(slides + has_matrix, animation(target, {.values = "0 4"})), 0.5),
                    2, 1e-9)
            << target;
    }
    EXPECT_NEAR(slid(one_node(slides, animation("n/t", {.values = "0 0 0  4 0 0"})), 0.5), 2, 1e-9);
    const Character below =
        scene(animation("top/in.ner/t.X", {.values = "0 4"}),
              node("top", R"(<node sid="in.ner">)" + slides + shows_triangle + "</node>"));
    EXPECT_NEAR(slid(below, 0.5), 2, 1e-9);
}

TEST_F(Collada, AnAngleMakesWholeRevolutionsBetweenKeys) {
    for (const char* target : {"n/r.ANGLE", "n/r(3)", "n/r"}) {
        const Character character =
            one_node(R"(<rotate sid="r">0 0 1 0</rotate>)", animation(target, {.values = "0 900"}));
        EXPECT_TRUE(near(posed_points(character, 0, 0.1)[0], Vec3(0, 1, 0))) << target;
    }
}

TEST_F(Collada, MatrixKeysRotateWithoutShrinking) {
    const std::string keys = animation("n/m", {.values = "1 0 0 0  0 1 0 0  0 0 1 0  0 0 0 1 "
                                                         "0 -3 0 0  3 0 0 0  0 0 3 6  0 0 0 1"});
    const Vec3 halfway(std::sqrt(2), std::sqrt(2), 3);
    const Character character = one_node(has_matrix, keys);
    EXPECT_TRUE(near(posed_points(character, 0, 0.5)[0], halfway));
    EXPECT_EQ(character.clips[0].node_tracks.at(0).rotation.times.size(), 2);
    EXPECT_TRUE(near(posed_points(one_node(slides + has_matrix, keys), 0, 0.5)[0], halfway));
    EXPECT_TRUE(
        near(posed_points(one_node(has_matrix, replaced(keys, "LINEAR", "STEP")), 0, 0.9)[0],
             Vec3(1, 0, 0)));
}

TEST_F(Collada, AMirroredNodeRotatesSmoothlyBetweenFrames) {
    const Character character = one_node(R"(<rotate sid="r">0 0 1 0</rotate><scale>-1 1 1</scale>)",
                                         animation("n/r.ANGLE", {.values = "0 360"}));
    for (int step = 0; step < 97; ++step) {
        const double seconds = step / 97.0;
        EXPECT_TRUE(near(posed_points(character, 0, seconds)[0],
                         turn(360 * seconds, {0, 0, 1}) * Vec3(-1, 0, 0)))
            << seconds;
    }
}

TEST_F(Collada, InterpolationIsNamedKeyByKey) {
    const Character character =
        one_node(slides, animation("n/t.X", {"0 1 2", "1 3 5", "STEP LINEAR STEP"}));
    EXPECT_NEAR(slid(character, 0.99), 1, 1e-9);
    EXPECT_NEAR(slid(character, 1.5), 4, 1e-9);
}

TEST_F(Collada, EachFormOfTangentGivesItsCubic) {
    const auto at = [&](double seconds, const char* kind, const char* in, const char* out) {
        return slid(one_node(slides, animation("n/t.X", {"0 1", "10 18", kind, in, out})), seconds);
    };
    // Control values of 10, 14, 17 and 18 give this half way along the curve.
    const double middle = (10 + 3 * 14 + 3 * 17 + 18) / 8.0;
    // Control times of 0, 0.1, 1 - 0.3667 and 1 put that at 0.4 s.
    EXPECT_NEAR(at(0.4, "BEZIER", "0 10  0.63333333 17", "0.1 14  1 18"), middle, 1e-6);
    EXPECT_NEAR(at(0.5, "BEZIER", "10 17", "14 18"), middle, 1e-6);
    EXPECT_NEAR(at(0.5, "BEZIER", "0 1", "4 0"), middle, 1e-6);
    EXPECT_NEAR(at(0.5, "HERMITE", "0 3", "12 0"), middle, 1e-6);
    EXPECT_NEAR(at(0.4, "HERMITE", "0 0  1.1 3", "0.3 12  0 0"), middle, 1e-6);
    EXPECT_EQ(losses(), "");
}

TEST_F(Collada, ACurveCyclesAsTheSamplerOrMayaSays) {
    const std::string longer = animation("n/t.Y", {"0 3", "0 0"});
    const std::string cycle = animation("n/t.X", {.values = "0 4"});
    EXPECT_NEAR(slid(one_node(slides, longer + cycle), 1.5), 4, 1e-9);
    EXPECT_NEAR(slid(one_node(slides, longer + replaced(cycle, "<sampler",
                                                        R"(<sampler post_behavior="CYCLE")")),
                     1.5),
                2, 1e-9);
    const std::string maya =
        R"(<technique profile="MAYA"><post_infinity>CYCLE_RELATIVE</post_infinity></technique></source>)";
    EXPECT_NEAR(slid(one_node(slides, longer + replaced(cycle, "</source>", maya)), 1.5), 6, 1e-9);
}

TEST_F(Collada, WithoutClipsTheFilesOwnTimeIsKept) {
    const Character late = one_node(slides, animation("n/t.X", {"1 1.04 1.08", "0 4 5"}));
    EXPECT_EQ(late.clips.at(0).name, "a");
    EXPECT_EQ(late.clips[0].rate, 25);
    EXPECT_NEAR(slid(late, 1.02), 2, 1e-9);
    const Character early = one_node(slides, animation("n/t.X", {"-1 1", "0 4"}));
    EXPECT_EQ(early.clips.at(0).source_start, -1);
    EXPECT_NEAR(slid(early, 0.5), 1, 1e-9);
}

TEST_F(Collada, ClipsCutTheirOwnAnimationsAndTheRestMakeAnother) {
    const Character character = one_node(
        slides,
        animation("n/t.X", {"0 4", "0 4"}, "slow") + animation("n/t.X", {"0 4", "0 40"}, "fast") +
            animation("n/t.X", {"0 1", "0 -1"}, "spare") +
            R"(<library_animation_clips><animation_clip name="one" start="1" end="3">)"
            R"(<instance_animation url="#fast"/></animation_clip><animation_clip id="two">)"
            R"(<instance_animation url="#slow"/></animation_clip></library_animation_clips>)");
    ASSERT_EQ(character.clips.size(), 3);
    EXPECT_EQ(character.clips[0].name + character.clips[1].name, "onetwo");
    EXPECT_EQ(character.clips[0].duration, 2);
    EXPECT_NEAR(slid(character, 1, 0), 20, 1e-9);
    EXPECT_NEAR(slid(character, 3, 1), 3, 1e-9);
    EXPECT_NEAR(slid(character, 1, 2), -1, 1e-9);
}

TEST_F(Collada, ASecondChannelForATargetStartsAnotherClip) {
    const Character character = one_node(
        slides, animation("n/t.X", {.values = "0 1"}) + animation("n/t.X", {.values = "0 2"}));
    ASSERT_EQ(character.clips.size(), 2);
    EXPECT_NEAR(slid(character, 1, 1), 2, 1e-9);
}

TEST_F(Collada, VisibilityIsStoredAndKeyed) {
    const Character character =
        one_node("<extra><technique><visibility>0.000</visibility></technique></extra>",
                 animation("n/visibility", {"0 1", "1 0", "STEP"}));
    EXPECT_FALSE(character.instances.at(0).visible);
    const Keys<double>& keys = character.clips.at(0).visibility_tracks.at(0).visible;
    EXPECT_EQ(keys.times, (std::vector<double>{0, 1}));
    EXPECT_EQ(keys.values, (std::vector<double>{1, 0}));
}

TEST_F(Collada, AMeshShowsWhileAllTheNodesAboveItDo) {
    const std::string always = animation("n/visibility", {"0 2", "1 1", "STEP"});
    const std::string hidden = "<extra><technique><visibility>0</visibility></technique></extra>";
    const auto tracks = [&](const std::string& libraries, const std::string& top) {
        return scene(libraries, node("top", top + node("n", shows_triangle)))
            .clips.at(0)
            .visibility_tracks;
    };
    EXPECT_TRUE(tracks(always, "").empty());
    EXPECT_TRUE(tracks(always, hidden).empty());
    const Keys<double> keys = tracks(animation("n/visibility", {"0 2", "1 0", "STEP"}) +
                                         animation("top/visibility", {"0 1", "0 1", "STEP"}),
                                     hidden)
                                  .at(0)
                                  .visible;
    EXPECT_EQ(keys.times, (std::vector<double>{0, 1, 2}));
    EXPECT_EQ(keys.values, (std::vector<double>{0, 1, 0}));
}

TEST_F(Collada, OnlyMotionThatIsLeftOutIsALoss) {
    const auto lost = [&](const std::string& library) {
        one_node(slides, R"(<library_lights><light id="lamp"/></library_lights>)" + library);
        return losses();
    };
    const ColladaKeys keys{.values = "0 1"};
    EXPECT_EQ(lost(animation("lamp/color.R", keys) + animation("n/blendParent1", keys)), "");
    EXPECT_EQ(lost(animation("n/location.X", keys)), "skipped-channel");
    EXPECT_TRUE(
        contains(error_from([&] { lost(animation("n/t(3)", keys)); }).what(), "does not fit"));
    EXPECT_EQ(lost(animation("p(4)", keys)), "skipped-channel");
    EXPECT_EQ(lost(animation("n/t.X", {"0 1", "0 1", "CARDINAL"})), "interpolation");
    EXPECT_EQ(lost(animation("n/t.X", {"0 1", "0 1", "BEZIER", "0 0 2 1", "0.3 0 1 1"})),
              "interpolation");
    EXPECT_EQ(lost(animation("n/t.X", {"0 0.04", "0 1", "BEZIER"})), "");
    EXPECT_EQ(lost(replaced(animation("n/t.X", keys), "</sampler>",
                            input("DRIVER", "n/t.Y") + "</sampler>")),
              "driven-key");
}

}  // namespace
}  // namespace sinew::test
