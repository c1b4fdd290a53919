#include "collada_text.hpp"

namespace sinew::test {
namespace {

using Points = std::vector<Vec3>;

TEST_F(Collada, TheLastTransformActsFirst) {
    const Character character = one_node(
        "<translate>1 0 0</translate><rotate>0 0 2 90</rotate><rotate>0 0 0 30</rotate>"
        "<scale>2 3 4</scale><matrix>1 0 0 0  0 1 0 0  0 0 1 1  0 0 0 1</matrix>");
    EXPECT_TRUE(near(posed_points(character), Points{{1, 2, 4}, {-2, 0, 4}, {1, 0, 8}}));
}

TEST_F(Collada, LookatPointsMinusZAtItsTarget) {
    EXPECT_TRUE(near(posed_points(one_node("<lookat>5 0 0  0 0 0  0 2 0</lookat>")),
                     Points{{5, 0, -1}, {5, 1, 0}, {6, 0, 0}}));
}

TEST_F(Collada, SkewAndShearAreKept) {
    const Points sheared{{1, 0, 0}, {1, 1, 0}, {0, 0, 1}};
    EXPECT_TRUE(near(posed_points(one_node("<skew>45  0 1 0  1 0 0</skew>")), sheared));
    EXPECT_TRUE(near(posed_points(one_node("<matrix>1 1 0 0  0 1 0 0  0 0 1 0  0 0 0 1</matrix>")),
                     sheared));
    // An axis that leans 45 degrees already is set upright.
    EXPECT_TRUE(near(posed_points(one_node("<skew>-45  1 1 0  1 0 0</skew>"))[1], Vec3(-1, 1, 0)));
}

TEST_F(Collada, UnitsAndAxesAreConverted) {
    EXPECT_TRUE(near(
        posed_points(one_node("", R"(<asset><unit meter="2"/><up_axis>Z_UP</up_axis></asset>)")),
        Points{{2, 0, 0}, {0, 0, -2}, {0, 2, 0}}));
    EXPECT_TRUE(near(posed_points(one_node("", "<asset><up_axis> X_UP </up_axis></asset>")),
                     Points{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}));
    one_node(R"(<asset><unit meter="2"/></asset>)");
    EXPECT_EQ(losses(), "nested-space");
}

TEST_F(Collada, AnInstancedNodeSharesItsMeshAndMovesInEachPlace) {
    const std::string copy = R"(<instance_node url="#part"/>)";
    const Character character =
        scene("<library_nodes>" +
                  node("part", R"(<translate sid="t">0 0 0</translate>)" + shows_triangle) +
                  "</library_nodes>" + animation("part/t.Y", {.values = "0 2"}),
              node("a", copy) + node("b", "<translate>5 0 0</translate>" + copy));
    EXPECT_EQ(character.meshes.size(), 1);
    const Points points = posed_points(character, 0, 1);
    EXPECT_TRUE(near(Points{points.at(0), points.at(3)}, Points{{1, 2, 0}, {6, 2, 0}}));
}

TEST_F(Collada, CyclesAndVastRepeatsOfNodesAreRefused) {
    EXPECT_TRUE(
        contains(refusal(document("", node("a", node("b", R"(<instance_node url="#a"/>)")))).what(),
                 "instance of itself"));
    std::string nodes = node("n60", "");
    for (int level = 0; level < 60; ++level) {
        nodes += node(
            fmt::format("n{}", level),
            fmt::format(R"(<instance_node url="#n{0}"/><instance_node url="#n{0}"/>)", level + 1));
    }
    EXPECT_EQ(refusal(document("", nodes)).code(), ErrorCode::too_large);
}

TEST_F(Collada, NestingIsBoundedButLongChainsOfNodesAreRead) {
    const auto nested = [](const std::string& name, int depth) {
        std::string text;
        for (int level = 0; level < 2 * depth; ++level)
            text += fmt::format("<{}{}>", level < depth ? "" : "/", name);
        return document("", text);
    };
    EXPECT_EQ(read("a.dae", nested("node", 1000)).nodes.size(), 1000);
    EXPECT_TRUE(contains(refusal(nested("node", 100'000)).what(), "node-depth"));
    EXPECT_TRUE(contains(refusal(nested("extra", 100'000)).what(), "nesting"));
}

TEST_F(Collada, PrimitivesKeepTheirPolygonsAndWinding) {
    const auto faces = [&](const std::string& kind, const std::string& content) {
        const Mesh mesh =
            scene(geometry("g", "0 0 0  1 0 0  0 1 0  1 1 0  0 2 0",
                           fmt::format("<{0}>{1}{2}</{0}>", kind, input("VERTEX", "v"), content)),
                  node("n", R"(<instance_geometry url="#g"/>)"))
                .meshes.at(0);
        std::string text;
        for (std::size_t face = 0; face < mesh.faces.size(); ++face)
            text += fmt::format("{} ", fmt::join(mesh.faces[face], ""));
        return text;
    };
    EXPECT_EQ(faces("polylist", "<vcount>4 2 3</vcount><p>0 1 3 2  0 1  2 3 4</p>"), "0132 234 ");
    EXPECT_EQ(faces("polygons", "<p>0 1 3 2</p><p>2 3 4</p>"), "0132 234 ");
    EXPECT_EQ(faces("tristrips", "<p>0 1 2 3 4 4</p><p>4 3 2</p>"), "012 213 234 432 ");
    EXPECT_EQ(faces("trifans", "<p>0 1 3 2</p>"), "013 032 ");
    EXPECT_EQ(losses(), "");
    EXPECT_EQ(faces("polygons", "<ph><p>0 1 4</p><h>1 2 3</h></ph>"), "014 ");
    EXPECT_EQ(losses(), "filled-hole");
}

TEST_F(Collada, InputsShareOffsetsAndAccessorsSkipValues) {
    const std::string uvs =
        R"(<source id="uv"><float_array id="all">9  0.1 9 0.2  0.3 9 0.4</float_array><technique_common>)"
        R"(<accessor source="#all" offset="1" count="2" stride="3"><param name="S"/><param/>)"
        R"(<param name="T"/></accessor></technique_common></source>)";
    const std::string text = geometry(
        "g", "0 0 0  1 0 0  0 1 0",
        uvs + source("c", "1 0 0  0 1 0", 3) + source("n", "0 1 0  -1.#IND00 NaN 0  1 0 0", 3) +
            "<triangles>" + input("VERTEX", "v", 1) + input("TEXCOORD", "uv") +
            input("COLOR", "c") + "<p>1 0  0 1  -1 2</p></triangles>");
    const Mesh mesh = scene(replaced(text, "</vertices>", input("NORMAL", "n") + "</vertices>"),
                            node("n", R"(<instance_geometry url="#g"/>)"))
                          .meshes.at(0);
    EXPECT_EQ(mesh.uv_sets.at(0).uvs, (std::vector<Vec2f>{{0.3, 0.4}, {0.1, 0.2}, {0, 0}}));
    EXPECT_EQ(mesh.color_sets.at(0).colors[0], Vec4f(0, 1, 0, 1));
    EXPECT_EQ(mesh.normals, (std::vector<Vec3f>{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}));
}

TEST_F(Collada, WhatIsNotAMeshOfThisFileIsALoss) {
    scene("", node("n", R"(<instance_geometry url="other.dae#triangle"/>)"));
    EXPECT_EQ(losses(), "missing-instance");
    scene(R"(<library_geometries><geometry id="g"><spline/></geometry></library_geometries>)",
          node("n", R"(<instance_geometry url="#g"/>)"));
    EXPECT_EQ(losses(), "skipped-geometry");
}

}  // namespace
}  // namespace sinew::test
