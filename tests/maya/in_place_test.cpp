#include "maya/scenes.hpp"

namespace sinew::test {
namespace {

TEST_F(Maya, PutsWeightsBackInTheirOwnFormAndChangesNoOtherByte) {
    const std::vector<Influence> weights{{0, 0.1}, {1, 0.9}};
    EXPECT_EQ(rewritten(read("a.ma", "\xEF\xBB\xBF" + skinned_plane(packed)), weights),
              "\xEF\xBB\xBF" + std::string(skinned_plane("@"))
                                   .replace(skinned_plane("@").find(";\n    @"), 7,
                                            ";\n\tsetAttr \".wl[0:3].w\"\n\t\t2 2 0.1 7 0.9\n\t\t2 "
                                            "2 0.1 7 0.9\n\t\t2 2 0.1 7 0.9\n\t\t0;"));
    EXPECT_TRUE(
        contains(rewritten(read("b.ma", skinned_plane(R"(setAttr ".wl[0].w[2]" 1;)")), weights),
                 "\tsetAttr \".wl[2].w[7]\" 0.9;\n"));
}

TEST_F(Maya, WarnsOfWeightsThatMayaWouldNotDivideByTheirTotal) {
    const Character character = read("a.ma", skinned_plane(packed));
    rewritten(character, {{0, 0.25}, {1, 0.75}});
    EXPECT_EQ(report.count("weights-not-normalized"), 0U);
    rewritten(character, {{0, 0.125}, {1, 0.375}});
    EXPECT_EQ(report.count("weights-not-normalized"), 3U);
}

TEST_F(Maya, LeavesUnchangedWeightsAloneAndWritesANewSceneIfMoreHasChanged) {
    Character character = read("a.ma", skinned_plane(per_vertex));
    write_character(character, path("same.ma"), report);
    EXPECT_EQ(read_text(path("same.ma")), skinned_plane(per_vertex));

    character.meshes[0].points[0].x = -5;
    write_character(character, path("new.ma"), report);
    EXPECT_EQ(report.count("rig-not-kept"), 1U);
    EXPECT_TRUE(
        near(posed_points(read_character(path("new.ma"), report)), posed_points(character)));
}

TEST_F(Maya, SaysWhenAnEditCannotGoBackIntoTheScene) {
    Character arm = bending_arm();
    arm.materials = {{"skin"}};
    arm.meshes[0].face_materials = {0, 0};
    arm.meshes[0].morphs = {{"bulge", 0, {{1, {4}, {{0, 0.125, 0}}}}}};
    write_character(arm, path("arm.ma"), report);
    const Character original = read_character(path("arm.ma"), report);
    const auto warns = [&](const char* id, const auto& edit) {
        Character edited = original;
        edit(edited.meshes[0], edited.materials.at(0));
        Report own;
        write_character(edited, path("edited.ma"), own);
        return own.count(id) == 1;
    };
    EXPECT_FALSE(warns("rig-not-kept", [](Mesh&, Material&) {}));
    EXPECT_TRUE(warns("rig-not-kept", [](Mesh&, Material& material) { material.name = "red"; }));
    EXPECT_TRUE(warns("rig-not-kept", [](Mesh&, Material& material) { material.emissive.r = 1; }));
    EXPECT_TRUE(warns("rig-not-kept", [](Mesh& mesh, Material&) { mesh.morphs[0].name = "flex"; }));
    EXPECT_TRUE(warns("rig-not-kept", [](Mesh& mesh, Material&) {
        mesh.normals.assign(8, {1, 0, 0});
    }));
    EXPECT_TRUE(warns("binds-not-kept",
                      [](Mesh& mesh, Material&) { mesh.skin->joints[1].inverse_bind[3].x = 5; }));
}

TEST_F(Maya, AddsAnInfluenceAsMayaDoes) {
    const std::string text = skinned_plane(packed + R"( setAttr -s 2 ".ma"; setAttr -s 2 ".lw";
    setAttr ".gm" -type "matrix" 1 0 0 0 0 1 0 0 0 0 1 0 50 0 0 1;
    setAttr ".pm[8]" -type "matrix" 9 0 0 0 0 9 0 0 0 0 9 0 0 0 0 1;)") +
                             R"(createNode joint -n "c" -p "a";
createNode joint -n "c" -p "b";
    rename -uid "1";
    setAttr ".tx" 2;
connectAttr "a.liw" "skin.lw[2]";
connectAttr "a.obcc" "skin.ifcl[2]";
// End of a.ma
)";
    Character character = read("a.ma", text);
    const auto node = std::ranges::find(character.nodes, node_named(character, "b"), &Node::parent);
    const Joint joint{static_cast<Index>(node - character.nodes.begin()),
                      Transform{{1, 2, 3}, turn(30, {0, 0, 1})}.matrix()};
    character.meshes[0].skin->joints.push_back(joint);
    const std::string written = rewritten(character, {{0, 0.5}, {2, 0.5}});

    EXPECT_TRUE(contains(written, R"(setAttr -s 3 ".ma"; setAttr -s 3 ".lw";)"));
    EXPECT_TRUE(contains(written, "\n\tsetAttr \".dpf[9]\" 4;"));
    EXPECT_TRUE(contains(written, "rename -uid \"1\";\n\taddAttr -ci true -sn \"liw\""));
    EXPECT_TRUE(written.ends_with(R"(
connectAttr "|b|c.wm" "skin.ma[9]";
connectAttr "|b|c.liw" "skin.lw[9]";
connectAttr "|b|c.obcc" "skin.ifcl[9]";
// End of a.ma
)"));
    const Joint back = read("b.ma", written).meshes[0].skin->joints.at(2);
    EXPECT_EQ(back.node, joint.node);
    EXPECT_TRUE(near(back.inverse_bind, joint.inverse_bind, 1e-12));
}

TEST_F(Maya, AddsNoInfluenceThatHasNoWeight) {
    Character character = read("a.ma", skinned_plane(packed));
    character.meshes[0].skin->joints.push_back({node_named(character, "plane")});
    EXPECT_FALSE(contains(rewritten(character, {{0, 1}}), "plane.wm"));
}

TEST_F(Maya, RefusesToAddAnInstancedInfluence) {
    Character character = read(
        "a.ma", skinned_plane(packed) + R"(createNode joint -n "c" -p "a"; parent -add "c" "b";)");
    character.meshes[0].skin->joints.push_back({node_named(character, "c")});
    EXPECT_TRUE(contains(error_from([&] {
                             rewritten(character, {{2, 1}});
                         }).what(),
                         "Add Influence"));
}

}  // namespace
}  // namespace sinew::test
