#include <set>

#include "geometry/normals.hpp"
#include "image/image.hpp"
#include "mmd_test.hpp"

namespace sinew::test {
namespace {

TEST_F(Mmd, AModelComesIntoSinewsSpaceWithItsFacesOutward) {
    const MmdModel model{.bones = {{"骨", -1, {1, 2, 3}}},
                         .vertices = {{{0, 0, 5}}, {{0, 1, 5}}, {{1, 0, 5}}}};
    for (const std::string& file : {model.pmx(), model.pmd()}) {
        const Character character = read("model", file);
        const Mesh& mesh = character.meshes.at(0);
        EXPECT_EQ(mesh.name, "モデル");
        EXPECT_TRUE(near(character.nodes[node_named(character, "骨")].local.translation,
                         {0.08, 0.16, -0.24}));
        EXPECT_TRUE(near(posed_points(character)[1], {0, 0.08, -0.4}));
        EXPECT_EQ(mesh.normals[0], Vec3f(0, 0, 1));
        EXPECT_GT(area_vector(mesh.points, mesh.faces[0]).z, 0);
        EXPECT_EQ(mesh.uv_sets[0].uvs[0], Vec2f(0.5, 0.75));
        EXPECT_TRUE(near(Vec3(character.materials[0].base_color), {1, 0.214, 0}, 1e-3));
        EXPECT_EQ(character.properties, (std::vector<Property>{{"comment", "規約"}}));
    }
}

TEST_F(Mmd, EveryIndexSizeAndEncodingGivesTheSameCharacter) {
    MmdModel model = mmd_everything();
    const std::vector<Vec3> expected = posed_points(play(model.pmx(), mmd_step()), 0, 0.2);
    for (std::size_t list = 0; list < 6; ++list) {
        for (const std::size_t size : {1, 2, 4}) {
            model.sizes.at(list) = size;
            model.is_utf8 = !model.is_utf8;
            model.extra_uvs = (model.extra_uvs + 1) % 5;
            EXPECT_TRUE(near(posed_points(play(model.pmx(), mmd_step()), 0, 0.2), expected, 0));
        }
    }
}

TEST_F(Mmd, SmallVertexIndicesAreUnsigned) {
    for (const auto& [size, last] : {std::pair{1U, 255}, {2U, 65535}}) {
        MmdModel model{.corners = {0, 1, last}};
        model.sizes[0] = size;
        model.vertices.resize(last + 1U);
        EXPECT_EQ(read("a.pmx", model.pmx()).meshes[0].faces[0][1], last);
    }
}

TEST_F(Mmd, WeightsAreDividedByTheirSumWithoutThoseOfNoBone) {
    const MmdModel model{.bones = {{"a"}, {"b"}},
                         .vertices = {{{}, 1, {0, 1}, {0.25}},
                                      {{}, 2, {1, -1, 0, 1}, {0.25, 0.5, 1.5, 0.25}},
                                      {{}, 0, {-1}}}};
    const Character character = play(model.pmx(), {{{"b", 0, {4, 0, 0}}}});
    EXPECT_TRUE(near(point_on(character, 0, 0), {3, 0, 0}));
    EXPECT_TRUE(near(point_on(character, 0, 1), {1, 0, 0}));
    EXPECT_TRUE(near(point_on(character, 0, 2), {0, 0, 0}));
}

TEST_F(Mmd, QdefKeepsItsDistanceFromATwistingBone) {
    const MmdModel model{.bones = {{"a"}, {"b", 0}},
                         .vertices = {{{0, 1, 0}, 4, {0, 1, 0, 0}, {0.5, 0.5, 0, 0}},
                                      {{0, 1, 0}, 2, {0, 1, 0, 0}, {0.5, 0.5, 0, 0}},
                                      {}},
                         .version = 2.1};
    const Character character = play(model.pmx(), {{{"b", 0, {}, turn(90, {1, 0, 0})}}});
    EXPECT_TRUE(near(point_on(character, 0, 0), {0, std::sqrt(0.5), std::sqrt(0.5)}));
    EXPECT_TRUE(near(point_on(character, 0, 1), {0, 0.5, 0.5}));
}

// An even blend 80 mm from the joint should stay there, and falls short by 1 - cos 22.5 degrees.
TEST_F(Mmd, SdefBecomesLinearWeightsAndItsErrorIsALoss) {
    for (const std::vector<int>& bones : {std::vector{0, 1}, {1, 0}}) {
        report = {};
        const MmdModel model{
            .bones = {{"a"}, {"b", 0, {2, 0, 0}}},
            .vertices = {{{2, 1, 0}, 3, bones, {0.5, 2, 0, 0, 2, 0, 0, 2, 0, 0}}, {}, {}}};
        const Character character = read("a.pmx", model.pmx());
        EXPECT_NEAR(character.meshes[0].skin->weights[0][0].weight, 0.5, 1e-6);
        EXPECT_TRUE(contains(loss("mmd-sdef"), "1 point: they miss by up to 6.09 mm"));
    }
}

TEST_F(Mmd, AParentMayComeAfterItsChild) {
    const MmdModel model{.bones = {{"child", 1, {0, 2, 0}}, {"parent", -1, {0, 1, 0}}}};
    const Character character = play(model.pmx(), {{{"parent", 0, {}, turn(90, {0, 0, 1})}}});
    EXPECT_TRUE(near(bone_on(character, 0, "child"), {-1, 1, 0}));
    EXPECT_TRUE(near(point_on(character, 0, 0), {1, 1, 0}));
}

TEST_F(Mmd, CyclesAndBrokenReferencesAreRepairedAndAreLosses) {
    const MmdModel model{.bones = {{"a", 1, {0, 1, 0}, 0, 0x100, 1},
                                   {"b", 0, {0, 2, 0}, 0, 0x100, 0},
                                   {"c", 2, {0, 3, 0}, 0, 0x100, 2},
                                   {.name = "d", .parent = 9, .tip = 3, .links = {{3}, {9}, {0}}}},
                         .morphs = {{"m", 0, {{0, {1, 0, 0}}, {7}}}, {"n", 1, {{9}}}}};
    const Character character = play(model.pmx(), {{{"a", 0, {1, 0, 0}}}, {{"m"}}});
    EXPECT_TRUE(near(bone_on(character, 0, "b"), {1, 2, 0}));
    EXPECT_EQ(report.count("mmd-cycle"), 2);
    EXPECT_EQ(report.count("mmd-reference"), 4);
    EXPECT_NE(loss("mmd-cycle"), "");
}

TEST_F(Mmd, TexturesAreFoundThroughBackslashesAndInAnotherCase) {
    using namespace std::string_literals;
    // The second byte of 表 is a backslash.
    put("Tex/表.TGA", "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0abc"s);
    const MmdModel model{.materials = {{"tex\\表.tga"}}};
    for (const std::string& file : {model.pmx(), model.pmd()})
        EXPECT_EQ(image_format(read("model", file).images.at(0).bytes), ImageFormat::tga);
}

TEST_F(Mmd, AlphaOfAColourOrOfATextureBlends) {
    put("blush.png", as_text(encode_png({1, 1, {255, 0, 0, 60}})));
    const Character character =
        read("a.pmx", MmdModel{.materials = {{"blush.png"}, {"", 0.5, 0}, {"", 1, 0}}}.pmx());
    EXPECT_EQ(character.materials[0].alpha_mode, AlphaMode::blend);
    EXPECT_EQ(character.materials[1].alpha_mode, AlphaMode::blend);
    EXPECT_EQ(character.materials[2].alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(report.count("mmd-sphere-map"), 1);
}

TEST_F(Mmd, APmdsSphereMapIsPartedFromItsTexture) {
    put("a.bmp", "BM");
    const MmdModel model{.materials = {{"a.bmp*b.sph"}, {"c.SPA", 1, 0}, {"b.sph*a.bmp", 1, 0}}};
    const Character character = read("a.pmd", model.pmd());
    ASSERT_EQ(character.images.size(), 1);
    EXPECT_EQ(character.images[0].name, "a.bmp");
    EXPECT_TRUE(character.materials[1].textures.empty());
    EXPECT_EQ(character.materials[2].textures.size(), 1);
    EXPECT_EQ(report.count("mmd-sphere-map"), 3);
    EXPECT_EQ(report.count("missing-texture"), 0);
}

TEST_F(Mmd, APmdsWeightsAndMorphsPlayWithAnyOfItsExtensions) {
    const MmdModel model{.bones = {{"a"}, {"b"}},
                         .vertices = {{{}, 1, {0, 1}, {0.25}}, {}, {}},
                         .morphs = {{"あ", 1, {{0, {0, 0, 2}}}}}};
    for (int extensions = 0; extensions <= 3; ++extensions) {
        const Character character =
            play(model.pmd(extensions), {{{"b", 0, {4, 0, 0}}}, {{"あ", 0, 0.5}}});
        EXPECT_TRUE(near(point_on(character, 0, 0), {3, 0, 1}));
    }
}

TEST_F(Mmd, ACutFileIsRefusedUnlessTheFormatMayEndThere) {
    const auto sizes_read = [&](const std::string& file) {
        std::set<std::size_t> sizes;
        for (std::size_t size = 0; size <= file.size(); ++size) {
            try {
                std::ignore = read_bytes({"cut", Bytes(file.data(), file.data() + size)}, report);
                sizes.insert(size);
            } catch (const Error& error) {
                EXPECT_TRUE(size < 21 || error.code() == ErrorCode::damaged) << error.what();
            }
        }
        return sizes;
    };
    MmdModel model = mmd_everything();
    const std::size_t with_soft_bodies = model.pmx().size();
    const std::set<std::size_t> found = sizes_read(model.pmx());
    model.version = 2;
    EXPECT_EQ(found, (std::set{model.pmx().size(), with_soft_bodies}));
    EXPECT_EQ(sizes_read(model.pmd()), (std::set{model.pmd(0).size(), model.pmd(1).size(),
                                                 model.pmd(2).size(), model.pmd(3).size()}));
    EXPECT_EQ(sizes_read(mmd_step().vmd()).size(), 6);
}

TEST_F(Mmd, ACountPastTheBytesOrAWrongIndexIsAnErrorAndNothingIsWritten) {
    for (const auto& [file, cause] :
         {std::pair{MmdModel().pmd().replace(283, 4, "\xFF\xFF\xFF\x7F"), "inside the vertices"},
          {mmd_step().vmd().replace(50, 4, "\xFF\xFF\xFF\xFF"), "inside the bone keys"},
          {MmdModel{.corners = {0, 1, 3}}.pmx(), "a point that is not there"},
          {MmdModel{.vertices = {{}, {}, {{}, 0, {1}}}}.pmx(), "a bone that is not there"},
          {MmdModel{.materials = {{"", 1, 6}}}.pmx(), "more faces than the mesh"},
          {MmdModel{.bones = {{"a", -1, Vec3(NAN)}}}.pmx(), "not finite"},
          {MmdModel{.version = 1}.pmx(), "PMX Editor"}}) {
        const Outcome outcome = run_sinew({"convert", put("bad", file), "-o", path("out.glb")});
        EXPECT_EQ(outcome.status, 3);
        EXPECT_TRUE(contains(outcome.err, cause));
        EXPECT_EQ(listing(), std::vector<std::string>{"bad"});
    }
}

}  // namespace
}  // namespace sinew::test
