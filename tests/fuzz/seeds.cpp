#include <algorithm>

#include "formats/steps.hpp"
#include "image/image.hpp"
#include "io/bytes.hpp"
#include "maya_seeds.hpp"
#include "support/dds.hpp"
#include "support/fbx_text.hpp"
#include "support/gltf_file.hpp"
#include "support/mmd_files.hpp"
#include "support/pickles.hpp"
#include "support/support.hpp"
#include "support/vrm_file.hpp"
#include "targets.hpp"

namespace sinew::test {
namespace {

using namespace std::string_literals;

Bytes small_png() {
    return encode_png({2, 2, Bytes(16, 200)});
}

/// Three faces from the middle of the sample, with their joints and the first frames of a clip.
Character miniature() {
    Report report;
    Character hero = read_character(project_file("samples/hero.fbx"), report);
    hero.clips[0].loops = true;
    hero.clips[0].events = {{"step", 0}};
    const Mesh whole = std::move(hero.meshes[0]);
    Mesh part{.name = whole.name, .uv_sets = {{"uv"}}, .skin = Skin{.joints = whole.skin->joints}};
    for (std::size_t face = 100; face < 103; ++face) {
        std::vector<Index> corners;
        for (const Index point : whole.faces[face]) {
            const std::size_t corner = whole.faces.start(face) + corners.size();
            corners.push_back(static_cast<Index>(part.points.size()));
            part.points.push_back(whole.points[point]);
            part.normals.push_back(whole.normals[corner]);
            part.uv_sets[0].uvs.push_back(whole.uv_sets[0].uvs[corner]);
            part.skin->weights.push_back(whole.skin->weights[point]);
        }
        part.faces.push_back(corners);
        part.face_materials.push_back(0);
    }
    part.morphs = {
        {"swell", 0, {{0.5, {1}, {{0, 0.1, 0}}}, {1, {1, 2}, {{0, 0.3, 0}, Vec3(0.1)}}}}};
    hero.meshes = {part};
    hero.instances = {{hero.instances[0].node, 0}};
    for (Image& image : hero.images) image.bytes = small_png();
    hero.clips.resize(1);
    hero.clips[0].morph_tracks = {{0, 0, {Interpolation::linear, {0, 0.1}, {0, 1}}}};
    apply_edits(hero, {.ranges = {{"step", 0, 3}}, .prune_joints = true}, report);
    return hero;
}

std::string written(const FuzzTarget& target, const std::string& name,
                    const WriteOptions& options = {}) {
    static const Character character = miniature();
    Report report;
    const FileSet set = encode_character(character, name, report, options, Destination::memory);
    std::string input;
    for (const std::string& part : target.files) {
        const bool is_first = &part == target.files.data();
        const auto file = std::ranges::find(
            set.files, std::filesystem::path(is_first ? name : part), &OutputFile::path);
        if (file != set.files.end())
            input.append(is_first ? "" : next_file).append(as_text(file->bytes));
    }
    return input;
}

std::string text_fbx() {
    FbxText file;
    const int joint =
        file.model("joint", FbxText::property("PreRotation", {0, 30, 0}), 0, "LimbNode");
    file.cluster(file.skin(file.triangle(file.model("skin"))), joint, {0, 1, 2}, {1, 1, 0.5},
                 Vec3(0));
    file.animate(file.take("wave", 0, 0.2), joint, "Lcl Rotation", "d|X", {0, 0, 0.1, 20, 0.2, 5},
                 0x108);
    return file.text();
}

std::vector<std::string> images() {
    const GreyImage grey{2, 2, {0, 9000, 30000, 65535}};
    const auto text = [](const Bytes& bytes) { return std::string(as_text(bytes)); };
    const std::string pixels(16, 'x');
    return {text(small_png()),
            text(encode_grey_png(grey)),
            text(encode_grey_tiff(grey)),
            text(encode_grey_jpeg(grey)),
            text(encode_webp(decode_image(small_png()), ImageContent::color)),
            text(encode_webp(decode_image(small_png()), ImageContent::data)),
            text(coded_dds(2, 2, "DXT5", 0, as_bytes(pixels))),
            text(coded_dds(2, 2, "DX10", 98, as_bytes(pixels))),
            text(dds_file(2, 2, {0x40, 0, 32, 0xFF0000, 0xFF00, 0xFF}, as_bytes(pixels))),
            "BM\x46\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\2\0\0\0\2\0\0\0\1\0\x20\0"s +
                std::string(24, '\0') + pixels,
            "\0\0\x0A\0\0\0\0\0\0\0\0\0\2\0\2\0\x20\x08\x83"s + pixels.substr(0, 4),
            "FOR4\0\0\0\x50"
            "CIMGTBHD\0\0\0\x18\0\0\0\2\0\0\0\2\0\1\0\1\0\0\0\3\0\0\0\1\0\0\0\1"
            "FOR4\0\0\0\x24TBMPRGBA\0\0\0\x18\0\0\0\0\0\1\0\1"s +
                pixels};
}

}  // namespace

std::vector<std::string> seeds_for(const FuzzTarget& target) {
    const auto as = [&](const std::string& name) { return written(target, name); };
    if (target.name == "image") return images();
    if (target.name == "blender") return {read_text(project_file("tests/data/rig.sinew-scene"))};
    if (target.name == "collada") return {read_text(project_file("tests/data/arm.dae"))};
    if (target.name == "usd") {
        Report report;
        return {read_text(project_file("tests/data/seed.sinew-stage")),
                std::string(as_text(write_bytes(bending_arm(), "a.usdz", report)[0].bytes))};
    }
    if (target.name == "fbx") return {as("a.fbx"), text_fbx()};
    if (target.name == "gltf")
        return {as("a.gltf"), as("a.glb"), std::string(as_text(rich_gltf().glb()))};
    if (target.name == "vrm") return vrm_seeds(next_file);
    if (target.name == "book")
        return {as("a.mesh"), written(target, "a.mesh", {.book_chapter = 20})};
    if (target.name == "sinew")
        return {as("a.sinew"), read_text(project_file("tests/data/arm-v1.sinew")),
                read_text(project_file("tests/data/library-v2.sinew")),
                read_text(project_file("tests/data/arm-compressed.sinew"))};
    if (target.name == "maya") return maya_text_seeds();
    if (target.name == "recipe") {
        return {
            std::string(
                R"({"parts": ["a.bvh"], "outputs": ["b.glb", {"file": "b.sinew", "clips": ["b"]}], "clips": [
{"file": "a.bvh", "map": "a.json", "range": [0, "0.1s"], "name": "b", "loop": true, "mirror": true, "plant_feet": true,
 "foot_events": true, "events": [{"time": 1, "name": "c"}], "root_motion": "ground", "root_turn": true}]})")
                .append(next_file)
                .append(R"({"source": {"head": "Head", "neck": null}})")
                .append(next_file)
                .append(read_text(project_file("samples/moves/jacks.bvh"))),
            std::string(
                R"({"parts": ["a.bvh"], "clips": [{"file": "a.bvh", "clip": 0, "map": "a.json"}], "outputs": ["b.fbx"]})")
                .append(next_file)
                .append(
                    R"({"chains": [{"character": ["Hips", "Head"], "source": ["Hips", "Neck"]}]})")
                .append(next_file)
                .append(read_text(project_file("samples/moves/stride.bvh")))};
    }
    if (target.name == "pmx") return {mmd_everything().pmx().append(next_file) + mmd_step().vmd()};
    if (target.name == "pmd") return {mmd_everything().pmd().append(next_file) + mmd_step().vmd()};
    if (target.name == "vmd") return {mmd_step().vmd()};
    if (target.name == "mb") return maya_binary_seeds();
    if (target.name == "mel") return maya_expression_seeds();
    if (target.name != "weights") return {as(target.files[0])};
    return {as("a.xml"),
            as("a.json"),
            as("a.jSkin"),
            python2_skins()[0],
            python2_skins()[2],
            as("a.csv"),
            "hips = pelvis\nneck -> head\n",
            "// Exported skin weight map file\n//\nhero\thips\ta.png\n"s.append(next_file).append(
                as_text(small_png()))};
}

}  // namespace sinew::test
