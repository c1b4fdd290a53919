#include <nlohmann/json.hpp>

#include "support/support.hpp"

namespace sinew::test {
namespace {

using Messages = FileTest;

TEST_F(Messages, NameTheirFileAndCountRepeats) {
    std::string library;
    for (const char letter : std::string("abcdefgh"))
        library += std::string("newmtl ") + letter + "\nmap_Kd absent_" + letter + ".png\n";
    put("a.mtl", library);
    std::string model = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (const char letter : std::string("abcdefgh"))
        model += std::string("usemtl ") + letter + "\nf 1 2 3\n";
    const Word input = put("a.obj", model);
    const std::string printed = run_sinew({"info", input}).err;
    EXPECT_TRUE(printed.starts_with("sinew: warning: " + input + ": cannot find the texture"))
        << printed;
    EXPECT_EQ(std::ranges::count(printed, '\n'), 3);
    EXPECT_TRUE(printed.ends_with("(and 5 more like it)\n"));
}

TEST_F(Messages, OfErrorsAreJsonWithJson) {
    const Word input = put("a.obj", "v 0 0 0\nf 1 2 3\n");
    const Outcome damaged = run_sinew({"info", input, "--json"});
    EXPECT_EQ(damaged.status, 3);
    const auto error = nlohmann::json::parse(damaged.out)["error"];
    EXPECT_EQ(error["code"], "damaged");
    EXPECT_EQ(error["file"], input);
    EXPECT_EQ(error["line"], 2);
    EXPECT_TRUE(contains(damaged.err, error["message"].get<std::string>()));

    const Outcome misused = run_sinew({"convert", "--json", "--no-such-flag"});
    EXPECT_EQ(misused.status, 2);
    EXPECT_EQ(nlohmann::json::parse(misused.out)["error"]["code"], "usage");
    EXPECT_EQ(run_sinew({"info", input}).out, "");
}

TEST_F(Messages, SpellOutBidirectionalControlsAndNonCharacters) {
    const std::string override_mark{'\xE2', '\x80', '\xAE'};
    const std::string name = "a" + override_mark + "b\uFFFF\U0010FFFE\u00E9";
    EXPECT_EQ(printable(name), "a\\u{202e}b\\u{ffff}\\u{10fffe}\u00E9");

    Character arm = bending_arm();
    arm.nodes[1].name = name;
    const std::string json = describe_json(arm, report);
    EXPECT_FALSE(contains(json, override_mark));
    EXPECT_EQ(nlohmann::json::parse(json)["nodes"][1]["name"], name);

    write_character(arm, path("a.glb"), report);
    EXPECT_TRUE(convert(std::array{path("a.glb")}, path("a.xml"), report).verified);
    EXPECT_FALSE(contains(read_text(path("a.xml")), override_mark));
    EXPECT_FALSE(contains(read_text(path("a.xml")), "\uFFFF"));
}

TEST_F(Messages, SayThatACopyrightIsLeftOut) {
    Character arm = bending_arm();
    arm.copyright = "CC-BY Somebody";
    write_character(arm, path("a.obj"), report);
    EXPECT_EQ(report.count("copyright-left-out"), 1U);
}

using Options = FileTest;

TEST_F(Options, ClipTakesAWildcard) {
    Character arm = bending_arm();
    for (const char* name : {"walk_left", "walk_right"}) {
        arm.clips.push_back(arm.clips[0]);
        arm.clips.back().name = name;
    }
    write_character(arm, path("a.glb"), report);
    EXPECT_EQ(run_sinew({"convert", path("a.glb"), "--clip", "walk*", "-o", path("b.glb")}).status,
              0);
    EXPECT_EQ(read_character(path("b.glb"), report).clips.size(), 2U);
    EXPECT_EQ(find_clip(arm, "*right"), 2U);
    EXPECT_TRUE(
        contains(error_from([&] { (void)find_clip(arm, "walk*"); }).what(), "several clips"));
}

TEST_F(Options, BindPoseUndoesTheStoredPose) {
    Character arm = bending_arm();
    arm.nodes[1].local.rotation = turn(90, {0, 0, 1});
    // The shoulder then has the most weight, and stands where it was bound.
    arm.meshes[0].skin->weights[1][0].weight = 2;
    write_character(arm, path("a.glb"), report);
    EXPECT_EQ(run_sinew({"pose", path("a.glb"), "--bind-pose", "-o", path("a.obj")}).status, 0);
    EXPECT_TRUE(near(posed_points(read_character(path("a.obj"), report)), arm.meshes[0].points));
    EXPECT_EQ(run_sinew({"pose", path("a.glb"), "--bind-pose", "--time", "1", "-o", path("a.obj")})
                  .status,
              2);
}

}  // namespace
}  // namespace sinew::test
