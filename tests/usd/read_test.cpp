#include <fmt/format.h>

#include "formats/usd/package.hpp"
#include "formats/usd/usd.hpp"
#include "io/bytes.hpp"
#include "openusd.hpp"

namespace sinew::test {
namespace {

namespace fs = std::filesystem;

class UsdRead : public FileTest {
protected:
    void SetUp() override { SKIP_WITHOUT_OPENUSD(); }

    static fs::path stage_file(const std::string& name) {
        return project_file("tests/usd/stages/" + name + ".usda");
    }
    static std::string triangle() { return read_text(stage_file("parts/triangle")); }
    static std::string reference_to(const std::string& asset) {
        return "#usda 1.0\ndef \"A\" (references = @" + asset + "@) {}\n";
    }
    /// A stage of one triangle, with further properties.
    Character read_triangle(const std::string& properties, const std::string& settings = "",
                            const ReadOptions& options = {}) {
        put("triangle.usda", triangle());
        return read_character(
            put("a.usda",
                fmt::format(
                    "#usda 1.0\n({})\ndef \"A\" (references = @triangle.usda@) {{\n{}\n}}\n",
                    settings, properties)),
            report, options);
    }
    [[nodiscard]] bool has_loss() const {
        return std::ranges::any_of(report.entries(), &Report::Entry::is_loss);
    }
};

class UsdStage : public UsdRead, public testing::WithParamInterface<std::string> {};

TEST_P(UsdStage, PosesAsOpenUsdDoes) {
    // Transforms are sampled until straight lines follow them.
    expect_openusd_agrees(stage_file(GetParam()), read_character(stage_file(GetParam()), report),
                          GetParam() == "transforms" ? 1e-3 : 1e-5);
    EXPECT_EQ(has_loss(), GetParam() == "animations");
}

TEST_P(UsdStage, IsWrittenAgainAndVerified) {
    write_character(read_character(stage_file(GetParam()), report), path("first.usdz"), report);
    const Conversion again = convert(std::array{path("first.usdz")}, path("second.usda"), report);
    EXPECT_TRUE(again.verified) << testing::PrintToString(again.reasons);
    const Diff found = diff(read_character(stage_file(GetParam()), report),
                            read_character(path("second.usda"), report), {.quick = true});
    EXPECT_TRUE(found.is_same()) << describe(found);
}

INSTANTIATE_TEST_SUITE_P(, UsdStage,
                         testing::Values("animations", "binds", "composition", "inheritance",
                                         "shapes", "transforms", "visibility"),
                         [](const auto& test) { return test.param; });

TEST_F(UsdRead, ListsTheLayersThatWereReadAndNoOthers) {
    std::set<fs::path> names;
    for (const fs::path& file : read_character(stage_file("composition"), report).origin.files)
        names.insert(file.stem());
    EXPECT_EQ(names, (std::set<fs::path>{"composition", "layer", "arm", "triangle", "clip"}));
}

TEST_F(UsdRead, TakesALayerOutsideTheTreeOnlyFromASearchPath) {
    const fs::path outside = put("outside/part.usda", triangle());
    fs::create_directories(path("in"));
    fs::create_symlink(outside, path("in/link.usda"));
    put("in/.hidden.usda", triangle());
    for (const std::string& asset : {std::string("../outside/part.usda"), outside.string(),
                                     std::string("link.usda"), std::string(".hidden.usda")}) {
        Report own;
        const fs::path file = put("in/a.usda", reference_to(asset));
        EXPECT_TRUE(read_character(file, own).meshes.empty()) << asset;
        EXPECT_EQ(own.count("missing-layer"), 1U) << asset;
        EXPECT_FALSE(convert(std::array{file}, path("a.glb"), own).verified);
        EXPECT_EQ(read_character(file, own, {.search_paths = {path("outside")}}).meshes.size(),
                  asset == ".hidden.usda" ? 0U : 1U);
    }
}

TEST_F(UsdRead, ReportsALossForEveryKindOfLinkThatLeadsNowhere) {
    for (const char* text :
         {"(subLayers = [@none.usda@])\n", "def \"A\" (payload = @none.usdc@) {}\n",
          "def \"A\" (references = @none.abc@) {}\n", "def \"A\" (references = </None>) {}\n",
          "def \"A\" (references = @a.usda@</A>) {}\n",
          R"(def Xform "A" (clips = {dictionary default = {
                 asset[] assetPaths = [@none.usda@]
                 string primPath = "/A"
                 double2[] active = [(0, 0)]
             }}) {}
          )"}) {
        report = {};
        read("a.usda", std::string("#usda 1.0\n") + text);
        EXPECT_TRUE(has_loss()) << text;
    }
}

TEST_F(UsdRead, FindsLayersInMemoryAndInPackages) {
    const auto bytes_of = [](const std::string& text) { return Bytes(text.begin(), text.end()); };
    const Bytes package = usd::make_package(
        std::vector<MemoryFile>{{"root.usda", bytes_of(reference_to("./in/part.usda"))},
                                {"in/part.usda", bytes_of(triangle())}});
    ReadOptions options;
    options.resolver = [&](const std::string& name) {
        return name == "sub/set.usdz" ? std::optional(package) : std::nullopt;
    };
    const std::string root = "#usda 1.0\ndef \"B\" (references = @./sub/set.usdz@</A>) {}\n";
    EXPECT_EQ(read_bytes({"a.usda", bytes_of(root)}, report, options).meshes.size(), 1U);
    EXPECT_FALSE(has_loss());
}

TEST_F(UsdRead, GoesByContentHoweverItWasSaved) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char letter : triangle()) saved += letter == '\n' ? "\r\n" : std::string{letter};
    put("Part é.USDC", saved);
    EXPECT_EQ(read("a.dat", reference_to("C:\\art\\part é.usdc")).meshes.size(), 1U);
    std::string old = triangle();
    std::ranges::replace(old, '\n', '\r');
    EXPECT_EQ(read("b.usda", old).meshes.size(), 1U);
}

TEST_F(UsdRead, RefusesACutFileOfEachKindAndNamesIt) {
    const fs::path text = stage_file("parts/arm");
    ASSERT_EQ(run_program({openusd_program("usdcat"), text, "-o", path("whole.usdc")}).status, 0);
    write_character(bending_arm(), path("whole.usdz"), report);
    for (const fs::path& whole : {text, path("whole.usdc"), path("whole.usdz")}) {
        const std::string bytes = read_text(whole);
        for (const std::size_t size : {bytes.size() / 2, bytes.size() - 9}) {
            const fs::path cut = put("cut.usd", bytes.substr(0, size));
            for (const fs::path& file : {cut, put("above.usda", reference_to("cut.usd"))}) {
                const Error error = error_from([&] { std::ignore = read_character(file, report); });
                EXPECT_EQ(error.code(), ErrorCode::damaged) << whole << error.what();
                EXPECT_TRUE(contains(error.what(), "cut.usd"));
            }
        }
    }
}

TEST_F(UsdRead, RefusesFacesThatDoNotFit) {
    for (const char* fault :
         {"int[] faceVertexCounts = [4]", "int[] faceVertexCounts = [-1]",
          "int[] faceVertexIndices = [0, 1, 3]", "int[] faceVertexCounts = [2]"})
        EXPECT_EQ(error_from([&] { read_triangle(fault); }).code(), ErrorCode::damaged) << fault;
}

TEST_F(UsdRead, StopsReferencesThatMultiply) {
    std::string text = "#usda 1.0\ndef \"P0\" (references = @triangle.usda@) {}\n";
    for (int level = 1; level < 30; ++level) {
        text += fmt::format(
            "def \"P{0}\" {{\ndef \"A\" (references = </P{1}>; instanceable = true) {{}}\n"
            "def \"B\" (references = </P{1}>; instanceable = true) {{}}\n}}\n",
            level, level - 1);
    }
    put("triangle.usda", triangle());
    const auto read_it = [&] {
        std::ignore =
            read_character(put("a.usda", text), report, {.limits = {.expansion_bytes = 1 << 20}});
    };
    EXPECT_EQ(error_from(read_it).code(), ErrorCode::too_large);
}

TEST_F(UsdRead, GivesEachCornerItsPrimvarsAndReversesLeftHandedFaces) {
    const Mesh mesh = read_triangle(R"(
        int[] faceVertexCounts = [2, 3, 3]
        int[] faceVertexIndices = [0, 1, 0, 1, 2, 2, 1, 0]
        int[] holeIndices = [2]
        uniform token orientation = "leftHanded"
        uniform token subdivisionScheme = "none"
        normal3f[] normals = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
        float2[] primvars:UVMap = [(0, 0), (1, 0), (0, 1)] (interpolation = "faceVarying")
        int[] primvars:UVMap:indices = [0, 0, 2, 0, 1, 0, 0, 0]
        color3f[] primvars:displayColor = [(0, 0, 0), (1, 0, 0), (0, 0, 0)] (interpolation = "uniform")
        float[] primvars:displayOpacity = [0.5])")
                          .meshes.at(0);
    EXPECT_TRUE(std::ranges::equal(mesh.faces.items(), std::array{0U, 2U, 1U}));
    EXPECT_EQ(mesh.normals, (std::vector<Vec3f>{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}));
    EXPECT_EQ(mesh.uv_sets.at(0).uvs, (std::vector<Vec2f>{{0, 1}, {1, 0}, {0, 0}}));
    EXPECT_EQ(mesh.color_sets.at(0).colors, std::vector<Vec4f>(3, {1, 0, 0, 0.5}));
}

TEST_F(UsdRead, IgnoresTheNormalsOfASubdivisionSurface) {
    const Character character = read_triangle(R"(
        point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
        normal3f[] normals = [(1, 0, 0), (1, 0, 0), (1, 0, 0)])");
    EXPECT_EQ(character.meshes.at(0).normals, std::vector<Vec3f>(3, {0, 0, 1}));
    EXPECT_TRUE(character.clips.empty());
}

TEST_F(UsdRead, LeavesOutMeshesThatAreNeverVisible) {
    std::vector<std::string> names;
    for (const Mesh& mesh : read_character(stage_file("visibility"), report).meshes)
        names.push_back(mesh.name);
    EXPECT_EQ(names, (std::vector<std::string>{"Inherits", "Late", "Rendered"}));
    EXPECT_EQ(report.count("invisible-meshes"), 1U);
    EXPECT_TRUE(read_triangle(R"(token visibility.timeSamples = {1: "invisible"})").meshes.empty());
}

TEST_F(UsdRead, GoesOnPastFaultsThatOnlyAffectShading) {
    const Character character = read_triangle(R"(
        uniform token subdivisionScheme = "none"
        normal3f[] normals = [(nan, 0, 0), (0, 0, 1), (0, 0, 1)]
        texCoord2f[] primvars:st = [(1, 1), (0, inf), (1, 0)] (interpolation = "vertex")
        texCoord2f[] primvars:gaps = [(1, 1)] (interpolation = "vertex")
        int[] primvars:gaps:indices = [0, -1, 0]
        rel material:binding = </A/M>
        def Material "M" {
            token outputs:surface.connect = </A/M/Surface.outputs:surface>
            def Shader "Surface" {
                uniform token info:id = "UsdPreviewSurface"
                float inputs:diffuseColor = 0.5
                color4f inputs:emissiveColor = (1, 0, 0.25, 1)
            }
        })");
    ASSERT_EQ(character.meshes.at(0).uv_sets.size(), 1U);
    EXPECT_EQ(character.meshes[0].uv_sets[0].uvs, (std::vector<Vec2f>{{1, 1}, {0, 0}, {1, 0}}));
    EXPECT_EQ(character.materials.at(0).base_color, Vec4f(0.5, 0.5, 0.5, 1));
    EXPECT_EQ(character.materials[0].emissive, Vec3f(1, 0, 0.25));
    EXPECT_EQ(report.count("not-a-number"), 2U);
    EXPECT_EQ(report.count("skipped-primvar"), 1U);
    EXPECT_FALSE(has_loss());
    for (const Report::Entry& entry : report.entries())
        EXPECT_FALSE(contains(entry.message, "anon:"));
}

TEST_F(UsdRead, ReportsALossWhereItsSkinningIsNotThatOfUsd) {
    put("arm.usda", read_text(stage_file("parts/arm")));
    for (const char* skin :
         {R"(uniform token[] skel:joints = ["Shoulder", "Shoulder/Elbow", "Shoulder"])",
          R"(uniform token[] skel:blendShapes = ["a", "a"]
             rel skel:blendShapeTargets = [<A>, <B>]
             def BlendShape "A" {}
             def BlendShape "B" {})",
          R"(uniform token primvars:skel:skinningMethod = "dualQuaternion"
             float[] primvars:skel:jointWeights = [1, 0, 0.3, 0.5, 1, 0, 1, 0, 1, 0, 1, 0])"}) {
        report = {};
        read("a.usda", fmt::format("#usda 1.0\ndef \"A\" (references = @arm.usda@) {{\n"
                                   "over \"Skin\" {{\n{}\n}}\n}}\n",
                                   skin));
        EXPECT_TRUE(has_loss()) << skin;
    }
}

TEST_F(UsdRead, KeepsMotionBeforeTimeCodeZeroOnlyWhenAsked) {
    const std::string motion = R"(
        double3 xformOp:translate.timeSamples = {-24: (0, 0, 0), 24: (200, 0, 0)}
        uniform token[] xformOpOrder = ["xformOp:translate"])";
    const std::string range = "startTimeCode = -24; endTimeCode = 24";
    const Character whole = read_triangle(motion, range, {.whole_take = true});
    EXPECT_FALSE(has_loss());
    EXPECT_TRUE(near(posed_points(whole, 0, 1.5)[0], {2.5, 0, 0}));
    EXPECT_TRUE(near(posed_points(read_triangle(motion, range), 0, 0.5)[0], {2.5, 0, 0}));
    EXPECT_TRUE(has_loss());
}

TEST_F(UsdRead, FindsATextureBesideTheLayerThatNamesItThroughANodeGraph) {
    put("looks/skin.png", "near");
    put("skin.png", "far");
    put("looks/look.usda", R"(#usda 1.0
        def Material "M" {
            asset inputs:map = @./skin.png@
            token outputs:surface.connect = </M/Graph.outputs:out>
            def NodeGraph "Graph" {
                token outputs:out.connect = </M/Graph/Surface.outputs:surface>
                def Shader "Surface" {
                    uniform token info:id = "UsdPreviewSurface"
                    color3f inputs:diffuseColor.connect = </M/Graph/Map.outputs:rgb>
                }
                def Shader "Map" {
                    uniform token info:id = "UsdUVTexture"
                    asset inputs:file.connect = </M.inputs:map>
                }
            }
        })");
    const Character character = read_triangle(R"(
        def "Look" (references = @./looks/look.usda@</M>) {}
        def GeomSubset "All" {
            int[] indices = [0]
            rel material:binding = </A/Look>
        })");
    EXPECT_EQ(character.meshes.at(0).material_of(0), 0U);
    EXPECT_EQ(character.materials.at(0).roughness, 0.5);
    EXPECT_EQ(as_text(character.images.at(0).bytes), "near");
    EXPECT_EQ(character.origin.files.back().filename(), "skin.png");
    EXPECT_FALSE(has_loss());
}

using UsdFlatStage = FileTest;

TEST_F(UsdFlatStage, IsReadWithNoOpenUsd) {
    const ReadOptions options;
    Input input(path("arm.usda"), {}, options, report);
    Character arm =
        usd::read_flat_stage(read_file(project_file("tests/data/seed.sinew-stage")), input);
    EXPECT_TRUE(near(posed_points(arm, 0, 0).at(2), {2, 0, 0}));
    EXPECT_TRUE(near(posed_points(arm, 0, 1).at(2), {1, 1, 0}));
}

}  // namespace
}  // namespace sinew::test
