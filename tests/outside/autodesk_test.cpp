#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "base/messages.hpp"
#include "edit/levels.hpp"
#include "pipeline/make_levels.hpp"
#include "pose/clip_queries.hpp"
#include "support/detailed.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

namespace fs = std::filesystem;

/// Opens the FBX files that Sinew writes in Autodesk's SDK, which is inside FBX2glTF.
class Autodesk : public FileTest {
protected:
    void SetUp() override {
        const fs::path packed = project_file("node_modules/fbx2gltf/bin/Linux/FBX2glTF");
        if (!fs::exists(packed)) GTEST_SKIP() << "needs `npm ci` at the project's root";
        // The package does not mark it as a program.
        fs::copy_file(packed, path("FBX2glTF"));
        fs::permissions(path("FBX2glTF"), fs::perms::owner_all);
#if !defined(__linux__) || !defined(__x86_64__)
        GTEST_SKIP() << "needs Linux on x86-64";
#endif
    }

    Character through_sdk(const Character& character) {
        // The SDK unpacks images into a folder that is named after the file.
        const std::string name = std::to_string(++count_);
        write_character(character, path(name + ".fbx"), report);
        const Outcome outcome =
            run_program({path_text(path("FBX2glTF")), "--binary", "--anim-framerate", "bake30",
                         "--user-properties", "--input", path_text(path(name + ".fbx")), "--output",
                         path_text(path("sdk.glb"))});
        EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
        return read_character(path("sdk.glb"), report);
    }

    /// The files of the colour maps that faces show.
    static std::set<Bytes> color_maps(const Character& character) {
        std::set<Bytes> maps;
        for (const Mesh& mesh : character.meshes) {
            for (const Index material :
                 std::set(mesh.face_materials.begin(), mesh.face_materials.end())) {
                if (material == no_index) continue;
                const Texture* map = character.materials[material].texture(TextureRole::base_color);
                if (map != nullptr && !character.images[map->image].bytes.empty())
                    maps.insert(character.images[map->image].bytes);
            }
        }
        return maps;
    }

    static std::size_t triangles(const Character& character) {
        std::size_t count = 0;
        for (const Instance& instance : character.instances)
            count += character.meshes[instance.mesh].triangle_count();
        return count;
    }

    void expect_whole(const Character& ours) {
        const Character theirs = through_sdk(ours);
        EXPECT_EQ(triangles(theirs), triangles(ours));
        EXPECT_TRUE(std::ranges::includes(color_maps(theirs), color_maps(ours)));
        for (const Clip& clip : ours.clips) {
            // FBX2glTF drops a clip in which nothing moves, and cuts the others to its frames.
            if (!moves(clip)) continue;
            const auto found = std::ranges::find(
                theirs.clips, clip.name.empty() ? "Take" : clip.name, &Clip::name);
            ASSERT_NE(found, theirs.clips.end()) << clip.name;
            EXPECT_NEAR(found->duration, clip.duration, 1.01 / 30) << clip.name;
        }
    }

private:
    int count_ = 0;
};

TEST_F(Autodesk, OpensTheSampleWithItsTextureAndClips) {
    const Character hero = read_character(project_file("samples/hero.fbx"), report);
    ASSERT_EQ(color_maps(hero).size(), 1U);
    expect_whole(hero);
}

TEST_F(Autodesk, PlaysAClipToItsEndThoughTheMotionStopsEarly) {
    Character arm = bending_arm();
    arm.clips[0].duration = 2;
    const Character theirs = through_sdk(arm);
    EXPECT_NEAR(theirs.clips.at(0).duration, 2, 1e-6);
    EXPECT_LT(diff(arm, theirs).max_mm, 0.1);
}

TEST_F(Autodesk, PlaysEachLevelOfALodGroup) {
    Character ours = detailed_tentacle();
    make_levels(ours, std::array{LodTarget{0.5}, LodTarget{0.25}}, report);
    const Character theirs = through_sdk(ours);
    for (const std::size_t level : {0, 1, 2}) {
        Character one = theirs;
        apply_edits(one, {.meshes = {level_name("*", level)}}, report);
        EXPECT_LT(diff(at_level(ours, level), one).max_mm, 0.1) << level;
    }
}

TEST_F(Autodesk, FindsTheUserProperties) {
    Character arm = bending_arm();
    arm.nodes[1].properties = {{"damage", std::int64_t{7}},
                               {"aim", std::vector{1.0, 2.0, 3.0}},
                               {"tree", Property::Json{"[null]"}}};
    through_sdk(arm);
    std::string file = read_text(path("sdk.glb"));
    std::erase_if(file, [](char letter) { return letter == ' ' || letter == '\n'; });
    for (const char* part :
         {"\"damage\"", "\"value\":7", "\"value\":[1.0,2.0,3.0]", "\"value\":\"[null]\""})
        EXPECT_NE(file.find(part), std::string::npos) << part;
}

TEST_F(Autodesk, OpensEachCharacterOfTheCorpusWithItsTexturesAndClips) {
    SKIP_WITHOUT_CORPUS();
    std::set<fs::path> files;
    for (const std::string suite : {"fbx/", "gltf/", "blend/", "book/"}) {
        for (const auto& each :
             nlohmann::json::parse(read_text(corpus_file(suite + "cases.json")))) {
            const auto tags = each.value("tags", std::set<std::string>());
            if (tags.contains("character"))
                files.insert(corpus_file(suite + each.at("file").get<std::string>()));
        }
    }
    EXPECT_GT(files.size(), 10U);
    for (const fs::path& file : files) {
        SCOPED_TRACE(path_text(file.filename()));
        expect_whole(read_character(file, report));
    }
}

}  // namespace
}  // namespace sinew::test
