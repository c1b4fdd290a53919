#include "targets.hpp"

#include <array>
#include <cstring>
#include <fstream>

#include "formats/maya/parse/expression.hpp"
#include "formats/steps.hpp"
#include "formats/usd/package.hpp"
#include "formats/usd/usd.hpp"
#include "image/image.hpp"
#include "io/bytes.hpp"
#include "maya_seeds.hpp"
#include "runtime/checksum.hpp"
#include "sinew/runtime/player.hpp"
#include "sinew/runtime/skinning.hpp"
#include "sinew/runtime/spring_groups.hpp"
#include "sinew/sinew.hpp"
#include "skeleton/humanoid.hpp"
#include "support/animate_every_way.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace fs = std::filesystem;
namespace {

/// Low, so that what is allowed is also quick.
constexpr Limits limits{.expansion_bytes = 4U << 20U,
                        .image_pixels = 1U << 18U,
                        .nodes = 2000,
                        .points = 20'000,
                        .clip_seconds = 60};

/// Otherwise hardly any input would get past the checksum.
void mend_checksum(Bytes& file) {
    if (file.size() < sizeof(runtime::Asset)) return;
    const auto size = static_cast<std::uint32_t>(file.size());
    std::memcpy(&file[offsetof(runtime::Asset, file_size)], &size, sizeof size);
    const std::uint32_t sum = runtime::checksum_of(file);
    std::memcpy(&file[offsetof(runtime::Asset, checksum)], &sum, sizeof sum);
}

void play(ByteView file) {
    const runtime::Asset* asset = runtime::open(file).asset;
    if (asset == nullptr) return;
    static const Bytes sound = read_file(project_file("tests/data/library-v2.sinew"));
    const runtime::Asset& other = *runtime::open(sound).asset;
    animate_every_way(*asset, *asset);
    animate_every_way(*asset, other);
    animate_every_way(other, *asset);
    for (const runtime::SpringGroup& group : runtime::spring_groups(*asset))
        std::ignore = runtime::Springs(*asset, group.chains, group.colliders);
    runtime::Player player(*asset, {0});
    for (const runtime::Clip& clip : asset->clips) {
        player.cross_fade(clip, 0.5F);
        player.advance(0.3F);
        for (const runtime::Event& event : runtime::events(*asset, clip))
            std::ignore = runtime::find_node(*asset, event.name.view());
    }
    for (const runtime::Instance& instance : asset->instances) {
        const runtime::Mesh& mesh = asset->meshes[instance.mesh];
        std::vector<runtime::Float3> positions(mesh.positions.size());
        std::vector<runtime::Float3> normals(mesh.normals.size());
        runtime::Skinner skinner(mesh);
        skinner.pose(player.model(), instance.node, player.pose().morph_weights);
        skinner.skin({positions, normals});
    }
}

/// Puts all of the first skin's weight on a new influence, and writes that into the scene.
void write_back(Character character, const std::string& name) {
    const auto mesh = std::ranges::find_if(character.meshes,
                                           [](const Mesh& one) { return one.skin.has_value(); });
    if (mesh == character.meshes.end()) return;
    const std::array row{Influence{static_cast<Index>(mesh->skin->joints.size()), 1}};
    mesh->skin->joints.push_back({static_cast<Index>(character.nodes.size() / 2)});
    mesh->skin->weights = {};
    for (std::size_t point = 0; point < mesh->points.size(); ++point)
        mesh->skin->weights.push_back(row);
    Report report;
    encode_character(character, name, report, {}, Destination::memory);
}

/// Whatever a reader lets through, the rest must take.
void use(const Character& character, std::size_t choice) {
    const Pose pose = character.clips.empty() ? stored_pose(character)
                                              : sample_pose(character, character.clips[0], 0.1);
    const std::vector<Mat4> world = world_matrices(character, pose);
    for (const Instance& instance : character.instances)
        std::ignore = pose_surface(character, instance, pose, world);

    std::ignore = find_humanoid(character);

    constexpr std::array outputs{"o.glb", "o.fbx", "o.ma",  "o.sinew", "o.mesh", "o.bvh",
                                 "o.obj", "o.csv", "o.vrm", "o.vrma",  "o.usdz"};
    // Writing is slower than reading, so most inputs go without.
    choice %= 5 * outputs.size();
    Report report;
    try {
        if (choice < outputs.size())
            encode_character(character, outputs[choice], report, {}, Destination::memory);
    } catch (const Error&) {
        return;
    }
}

template <class Action>
bool succeeds(const Action& action) {
    try {
        action();
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// A package, or what OpenUSD hands over.
void read_usd(ByteView bytes, const fs::path& folder) {
    if (usd::recognises(bytes)) return usd::check_package(bytes);
    Report report;
    const ReadOptions options{.limits = limits};
    Input input(folder / "a.usda", {}, options, report);
    use(usd::read_flat_stage(bytes, input), crc32(bytes));
}

/// One that parses is also run.
bool try_expression(std::string_view text) {
    try {
        std::ignore = maya::Expression::parse(text);
    } catch (const maya::Expression::Refusal&) {
        return false;
    }
    const std::string scene = scene_around(text);
    return succeeds([&] {
        Report report;
        std::ignore =
            read_bytes({"a.ma", {scene.begin(), scene.end()}}, report, {.limits = limits});
    });
}

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
    static const std::vector<FuzzTarget> all{
        {"fbx", "formats/fbx/*", {"a.fbx"}},
        {"gltf", "formats/gltf/*", {"a.gltf", "a.bin"}},
        {"vrm", "formats/vrm/* avatar/*", {"a.vrm", "a.vrma"}},
        {"maya", "formats/maya/*/*", {"a.ma", "part.ma"}},
        {"mb", "formats/maya/binary/* formats/maya/read/*", {"a.mb", "part.mb"}},
        {"mel", "formats/maya/parse/expression*", {}},
        {"sinew", "runtime/asset.cpp", {"a.sinew"}},
        {"blender", "formats/blend/read*", {"a.sinew-scene"}},
        {"book", "formats/book/*", {"a.mesh", "a.weight", "a.skeleton_anim"}},
        {"obj", "formats/obj/*", {"a.obj", "a.mtl"}},
        {"bvh", "formats/bvh/*", {"a.bvh"}},
        {"collada", "formats/collada/* io/xml.cpp", {"a.dae"}},
        {"pmx", "formats/mmd/*", {"a.pmx", "a.vmd"}},
        {"pmd", "formats/mmd/*", {"a.pmd", "a.vmd"}},
        {"vmd", "formats/mmd/*", {"a.vmd"}},
        {"weights",
         "formats/*weight*/* formats/jskin/* pipeline/joint_mappings.cpp",
         {"a.xml", "a.png"}},
        {"recipe",
         "pipeline/recipe.cpp pipeline/humanoid_map.cpp",
         {"a.sinew.json", "a.json", "a.bvh"}},
        {"usd", "formats/usd/read* formats/usd/stage.cpp formats/usd/package.cpp", {}},
        {"image", "io/image*", {}}};
    return all;
}

bool try_input(const FuzzTarget& target, std::string_view input, const fs::path& folder) {
    if (target.name == "image") {
        return succeeds([&] {
            decode_image(as_bytes(input), limits);
            decode_grey(as_bytes(input), limits);
        });
    }
    if (target.name == "mel") return try_expression(input);
    if (target.name == "usd") return succeeds([&] { read_usd(as_bytes(input), folder); });
    const std::size_t choice = crc32(as_bytes(input));
    for (const std::string& name : target.files) {
        const std::string_view part = input.substr(0, input.find(next_file));
        input.remove_prefix(std::min(input.size(), part.size() + next_file.size()));
        Bytes bytes(part.begin(), part.end());
        if (target.name == "sinew") {
            mend_checksum(bytes);
            play(bytes);
        }
        fs::remove(folder / name);
        if (!bytes.empty()) std::ofstream(folder / name, std::ios::binary) << as_text(bytes);
    }

    const fs::path first = folder / target.files[0];
    std::vector inputs{first};
    for (const char* motion : {"a.vmd", "a.vrma"}) {
        if (target.files.size() > 1 && target.files[1] == motion && fs::exists(folder / motion))
            inputs.push_back(folder / motion);
    }
    const bool is_mapping = target.name == "weights" &&
                            succeeds([&] { std::ignore = read_joint_mappings(first, limits); });
    return succeeds([&] {
               // An input that comes to look like a .blend must not start Blender.
               Report report;
               const Character character =
                   load(inputs, report, {.limits = limits, .blender = folder / "none"});
               use(character, choice);
               if (target.name == "maya" || target.name == "mb")
                   succeeds([&] { write_back(character, target.files[0]); });
           }) ||
           is_mapping;
}

}  // namespace sinew::test
