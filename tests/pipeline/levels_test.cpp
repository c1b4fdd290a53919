#include "edit/levels.hpp"

#include <nlohmann/json.hpp>

#include "geometry/normals.hpp"
#include "geometry/topology.hpp"
#include "pack/pack.hpp"
#include "pipeline/make_levels.hpp"
#include "runtime/checksum.hpp"
#include "sinew/check/check.hpp"
#include "sinew/pack/packing.hpp"
#include "sinew/runtime/animation.hpp"
#include "sinew/runtime/levels.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/detailed.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

class Levels : public FileTest {
protected:
    Character with_levels(Character character, const std::vector<LodTarget>& targets) {
        results = make_levels(character, targets, report);
        validate(character);
        return character;
    }
    Character simplified(const Character& character, const LodTarget& target) {
        return at_level(with_levels(character, {target}), 1);
    }
    Character layered() { return with_levels(detailed_tentacle(), {{0.5}, {0.25}}); }
    std::filesystem::path saved(const Character& character, const std::string& name) {
        write_character(character, path(name), report);
        return path(name);
    }
    static std::size_t border_edges(const Mesh& mesh) {
        const Topology topology = find_topology(mesh);
        std::size_t count = 0;
        for (std::size_t edge = 0; edge < topology.edges.size(); ++edge)
            count += topology.edges[edge].size() == 1 ? 1 : 0;
        return count;
    }

    std::vector<LodResult> results;
};

TEST_F(Levels, AShareIsOfAllTheMeshesTriangles) {
    layered();
    ASSERT_EQ(results[0].full_triangles, 2U * 2 * 23 * 12);
    EXPECT_NEAR(results[0].triangles, 552, 1);
    EXPECT_NEAR(results[1].triangles, 276, 1);
    EXPECT_TRUE(results[0].met && results[1].met);
    EXPECT_LT(results[0].rms_mm, results[1].rms_mm);
}

TEST_F(Levels, ALengthHoldsInMotionAndWithMorphs) {
    const Character full = detailed_tentacle();
    for (const double tolerance : {0.002, 0.01}) {
        const Diff found =
            diff(full, simplified(full, {.tolerance = tolerance}), {.surface = true});
        EXPECT_LE(found.max_mm, results[0].max_mm + 1e-3);
        EXPECT_LE(results[0].max_mm, tolerance * 1000);
        EXPECT_LT(results[0].triangles, results[0].full_triangles * 2 / 3);
    }
}

TEST_F(Levels, AStraightLimbKeepsRingsOnlyWhereItBends) {
    const Character bending = tentacle(40, 8, 4, 2);
    Character rigid = bending;
    rigid.meshes[0].skin.reset();
    simplified(rigid, {.tolerance = 0.002});
    const std::size_t when_rigid = results[0].triangles;
    simplified(bending, {.tolerance = 0.002});
    EXPECT_GT(results[0].triangles, 2 * when_rigid);
}

TEST_F(Levels, NoFaceReachesAcrossAUvSeamAndNoCrackOpens) {
    // Each half of the tube has a chart of its own, and every face has its own normal.
    Character full = tentacle(24, 12, 3, 2);
    Mesh& mesh = full.meshes[0];
    mesh.normals = flat_normals(mesh);
    mesh.uv_sets = {{"map"}};
    for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
        double side = 0;
        for (const Index point : mesh.faces[face]) side += mesh.points[point].z;
        for (const Index point : mesh.faces[face])
            mesh.uv_sets[0].uvs.emplace_back(mesh.points[point].x + (side > 0 ? 10 : 0),
                                             mesh.points[point].y);
    }
    const Mesh lower = simplified(full, {0.25}).meshes[0];
    EXPECT_TRUE(results[0].met);
    EXPECT_LE(border_edges(lower), 24U);
    const std::vector<Vec3f> flat = flat_normals(lower);
    for (std::size_t corner = 0; corner < lower.corner_count(); ++corner) {
        const Vec2f uv = lower.uv_sets[0].uvs[corner];
        const Vec3 point = lower.points[lower.faces.items()[corner]];
        EXPECT_EQ(uv.x > 5, lower.uv_sets[0].uvs[corner / 3 * 3].x > 5);
        EXPECT_GT(uv.x > 5 ? point.z : -point.z, -0.003);
        EXPECT_NEAR(uv.y, point.y, 0.02);
        EXPECT_GT(glm::dot(lower.normals[corner], flat[corner]), 0.8F);
    }
}

TEST_F(Levels, BordersWhereMeshesMeetKeepEveryPoint) {
    Character full = bare(tentacle(10, 12, 2, 1).meshes[0]);
    full.nodes.push_back({"above", no_index, {{0, 1, 0}}});
    full.meshes.push_back(full.meshes[0]);
    full.instances.push_back({1, 1});
    const Character lower = simplified(full, {0.09});
    const auto points_at = [&](Index mesh, double height) {
        return std::ranges::count(lower.meshes[mesh].points, height,
                                  [](const Vec3& point) { return point.y; });
    };
    EXPECT_EQ(points_at(0, 1), 12);
    EXPECT_EQ(points_at(1, 0), 12);
    EXPECT_LT(points_at(0, 0), 12);
}

TEST_F(Levels, ATargetThatCannotBeMetIsSaid) {
    const std::array inputs{saved(detailed_tentacle(), "in.glb")};
    for (const LodTarget& target :
         {LodTarget{0.001}, LodTarget{.tolerance = 0.0005, .max_influences = 1}}) {
        Report own;
        const Conversion done =
            convert(inputs, path("out.glb"), own, {.strict = true, .lod = {target}});
        EXPECT_FALSE(done.levels.at(0).met);
        EXPECT_FALSE(done.verified);
        EXPECT_EQ(own.count("level-missed"), 1U);
        EXPECT_TRUE(done.files_written.empty());
    }
}

TEST_F(Levels, ALevelMayShedInfluences) {
    const Character lower = simplified(tentacle(24, 8, 6, 4), {.share = 0.5, .max_influences = 2});
    const Rows<Influence>& weights = lower.meshes[0].skin->weights;
    for (std::size_t point = 0; point < weights.size(); ++point)
        EXPECT_LE(weights[point].size(), 2U);
}

TEST_F(Levels, ComeBackFromEachFormatThatHoldsThem) {
    const Character source = layered();
    for (const std::string name : {"a.glb", "a.gltf", "a.fbx", "a.sinew"}) {
        SCOPED_TRACE(name);
        const Character once = read_character(saved(source, name), report);
        const Character back = read_character(saved(once, "again_" + name), report);
        EXPECT_EQ(back.nodes.size(), once.nodes.size());
        EXPECT_EQ(back.instances.size(), 2U);
        ASSERT_EQ(back.levels.size(), 4U);
        const auto skinned = std::ranges::find(back.meshes, "tentacle", &Mesh::name);
        EXPECT_NEAR(levels_by_mesh(back).at(skinned - back.meshes.begin()).at(1).error,
                    levels_by_mesh(source)[0][1].error, 1e-6);
        for (const std::size_t level : {0, 1, 2})
            EXPECT_LT(diff(at_level(source, level), at_level(back, level)).max_mm, 0.3);
    }
    EXPECT_EQ(report.count("lod-group") + report.count("unknown-extension"), 0U);
}

TEST_F(Levels, AreNotPosedComparedOrCheckedBesideTheFullMesh) {
    const Character full = detailed_tentacle();
    const Character source = layered();
    EXPECT_EQ(posed_points(source), posed_points(full));
    EXPECT_TRUE(diff(full, source).is_same());
    EXPECT_EQ(check(source).size(), check(full).size());
    EXPECT_TRUE(contains(describe(source), "Meshes: 2\n"));
    EXPECT_EQ(nlohmann::json::parse(describe_json(source, report))["meshes"].size(), 2U);
}

TEST_F(Levels, FollowEditsThatRenumberMeshesAndNodes) {
    Character source = detailed_tentacle();
    source.nodes.push_back({"unused"});
    source = with_levels(source, {{0.5}});
    Character expected = at_level(source, 1);
    const Edits edits{.root_motion = RootMotion::ground,
                      .prune_joints = true,
                      .dropped_meshes = {source.meshes[0].name}};
    for (Character* character : {&source, &expected}) {
        apply_edits(*character, edits, report);
        convert_space(*character, {.up = Axis::plus_z, .metres_per_unit = 0.01});
    }
    validate(source);
    ASSERT_EQ(source.levels.size(), 1U);
    keep_level(source, 1);
    EXPECT_TRUE(near(posed_points(source, 0, 0.3), posed_points(expected, 0, 0.3)));
}

TEST_F(Levels, AFormatThatCannotHoldThemSaysSo) {
    const Character back = read_character(saved(layered(), "a.obj"), report);
    EXPECT_EQ(report.count("levels-left-out"), 2U);
    EXPECT_EQ(back.meshes.size(), 2U);
    const std::array inputs{saved(detailed_tentacle(), "in.glb")};
    EXPECT_EQ(error_from([&] { convert(inputs, path("b.obj"), report, {.lod = {{0.5}}}); }).code(),
              ErrorCode::usage);
}

TEST_F(Levels, TheCommandWritesAFileForEach) {
    const Outcome outcome = run_sinew({"convert", saved(detailed_tentacle(), "in.glb"), "--lod",
                                       "50%,10mm", "--lod-files", "--json", "-o", path("a.glb")});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto json = nlohmann::json::parse(outcome.out);
    EXPECT_TRUE(json["verified"].get<bool>());
    EXPECT_TRUE(read_character(path("a.glb"), report).levels.empty());
    const Character second = read_character(path("a_LOD2.glb"), report);
    EXPECT_EQ(second.meshes.at(0).triangle_count() + second.meshes.at(1).triangle_count(),
              json["levels"][1]["triangles"].get<std::size_t>());
    for (const auto& [tolerance, status] : {std::pair("10mm", 0), {"1mm", 1}}) {
        EXPECT_EQ(run_sinew({"diff", path("a.glb"), path("a_LOD2.glb"), "--surface", "--tolerance",
                             tolerance})
                      .status,
                  status);
    }
}

TEST_F(Levels, TheCommandRefusesTargetsThatMeanNothing) {
    const auto input = saved(bending_arm(), "in.glb");
    for (const char* list : {"50", "0%", "150%", "25%,50%", "10mm,2mm", "0mm", "2mm,", "nan%"}) {
        EXPECT_EQ(run_sinew({"convert", input, "--lod", list, "-o", path("a.glb")}).status, 2)
            << list;
    }
}

TEST_F(Levels, TheRuntimeSkinsALevelWithTheFullMeshsMorphWeights) {
    Character source = layered();
    source.meshes[0].morphs[0].weight = 1;
    const Bytes file = pack_character(source, report);
    const runtime::Asset& asset = pack::open_asset(file);
    EXPECT_EQ(asset.meshes.size(), 2U);
    const runtime::Instance& instance = asset.instances[0];
    const auto levels = runtime::levels_of_detail(asset, instance);
    ASSERT_EQ(levels.size(), 2U);
    EXPECT_FLOAT_EQ(levels[1].error, static_cast<float>(levels_by_mesh(source)[0][1].error));

    std::vector<runtime::Matrix> model(asset.parents.size());
    runtime::local_to_model(asset, asset.stored_locals.span(), model);
    const runtime::Mesh& mesh = levels[1].mesh;
    runtime::Skinner skinner(mesh);
    std::vector<runtime::Float3> positions(mesh.positions.size());
    ASSERT_TRUE(skinner.pose(model, instance.node, asset.stored_morph_weights.span()));
    ASSERT_TRUE(skinner.skin({positions}));
    const std::vector<Vec3> expected = posed_points(at_level(source, 2));
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        const auto [x, y, z] = positions[vertex];
        EXPECT_TRUE(near(Vec3(x, y, z), expected[mesh.points[vertex]], 1e-5));
    }
}

TEST_F(Levels, ALengthMayNotGiveAFinerLevelThanTheShareBeforeIt) {
    const LodTarget fine{.tolerance = 1e-5};
    EXPECT_EQ(error_from([&] {
                  with_levels(detailed_tentacle(), {{0.1}, fine});
              }).code(),
              ErrorCode::usage);
    EXPECT_EQ(count_levels(with_levels(detailed_tentacle(), {fine, {0.1}})), 2U);
}

TEST_F(Levels, GoWithTheInfluencesThatTheirErrorsWereMeasuredWith) {
    const Word input = saved(layered(), "a.glb");
    for (const auto& [most, levels] : {std::pair("16", 2U), {"1", 0U}}) {
        EXPECT_EQ(
            run_sinew({"convert", input, "--max-influences", most, "-o", path("b.glb")}).status, 0);
        EXPECT_EQ(count_levels(read_character(path("b.glb"), report)), levels);
    }
}

TEST_F(Levels, TheirFilesReplaceNoOtherInputOrOutput) {
    std::filesystem::create_directory(path("in"));
    const Word first = saved(detailed_tentacle(), "in/a.glb");
    const Word second = saved(detailed_tentacle(), "in/a_LOD1.glb");
    const Bytes before = read_file(path("in/a_LOD1.glb"));
    EXPECT_TRUE(contains(
        run_sinew({"convert", first, second, "--in-place", "--lod", "50%", "--lod-files"}).err,
        "would replace an input"));
    EXPECT_TRUE(read_file(path("in/a_LOD1.glb")) == before);

    EXPECT_EQ(run_sinew({"batch", path("in"), "-o", path("out"), "--to", "glb", "--lod", "50%",
                         "--lod-files"})
                  .status,
              3);
    EXPECT_FALSE(std::filesystem::exists(path("out/a_LOD1.glb")));
}

TEST_F(Levels, TheRuntimeRefusesALevelThatReachesOutOfBounds) {
    const Bytes sound = pack_character(layered(), report);
    const runtime::Asset& asset = pack::open_asset(sound);
    const runtime::Mesh& mesh = runtime::levels_of_detail(asset, asset.instances[0])[0].mesh;
    for (const std::uint32_t* field :
         {&mesh.first_morph, &mesh.parts[0].material, &mesh.positions.count, &mesh.morphs.count}) {
        Bytes file = sound;
        const auto place = reinterpret_cast<const std::uint8_t*>(field) - sound.data();
        *reinterpret_cast<std::uint32_t*>(file.data() + place) = 70'000;
        reinterpret_cast<runtime::Asset*>(file.data())->checksum = runtime::checksum_of(file);
        EXPECT_EQ(runtime::open(file).status, runtime::Status::damaged);
    }
}

}  // namespace
}  // namespace sinew::test
