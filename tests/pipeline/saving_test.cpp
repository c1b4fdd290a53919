#include "sinew/pipeline/saving.hpp"

#include "sinew/pipeline/pictures.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

using Saving = FileTest;

TEST_F(Saving, LoadingAndThenSavingGivesTheBytesThatConvertingDoes) {
    const std::array inputs{MemoryFile{"hero.fbx", read_file(project_file("samples/hero.fbx"))}};
    const ConvertOptions options{.clips = {"walk"}, .max_influences = 2, .edits = {.trim = true}};
    const Conversion whole = convert_bytes(inputs, "hero.glb", report, options);
    const Conversion halves = save_bytes(load_bytes(inputs, report), "hero.glb", report, options);
    EXPECT_EQ(halves.outputs.at(0).bytes, whole.outputs.at(0).bytes);
    EXPECT_EQ(describe_verdict(halves), describe_verdict(whole));
}

TEST_F(Saving, ALossOnLoadingCountsAgainstTheVerdict) {
    EXPECT_TRUE(save(bending_arm(), path("arm.glb"), report).verified);
    report.lose("skipped-deformer", "skipped a lattice");
    EXPECT_TRUE(
        contains(describe_verdict(save(bending_arm(), path("arm.glb"), report)), "lattice"));
}

TEST_F(Saving, WeightsGoBackIntoAMayaSceneWithATotalOfOne) {
    write_character(bending_arm(), path("arm.ma"), report);
    Character arm = read_character(path("arm.ma"), report);
    arm.meshes[0].skin->weights[1][0].weight = 1.5;
    EXPECT_TRUE(save(arm, path("new.ma"), report).verified);
    EXPECT_EQ(read_character(path("new.ma"), report).meshes[0].skin->weights[1][0].weight, 0.75);
}

TEST_F(Saving, RefusesACharacterThatIsInvalidOrPastALimit) {
    Character arm = bending_arm();
    arm.clips[0].duration = 1e20;
    EXPECT_EQ(error_from([&] { save(arm, path("arm.glb"), report); }).code(), ErrorCode::too_large);
    arm.instances[0].mesh = 9;
    EXPECT_EQ(error_from([&] { save(arm, path("arm.glb"), report); }).code(), ErrorCode::damaged);
    EXPECT_TRUE(listing().empty());
}

TEST_F(Saving, APictureInMemoryIsTheOneOnTheDisk) {
    write_picture(bending_arm(), path("arm.png"), report, {32, 32});
    EXPECT_EQ(picture_bytes(bending_arm(), "arm.png", report, {32, 32}),
              read_file(path("arm.png")));
}

}  // namespace
}  // namespace sinew::test
