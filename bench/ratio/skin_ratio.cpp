#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <hwy/aligned_allocator.h>

#include "geometry/normals.hpp"
#include "model/math.hpp"
#include "model/weight_rows.hpp"
#include "pack/floats.hpp"
#include "pack/pack.hpp"
#include "ratio.hpp"
#include "sinew/formats/files.hpp"
#include "sinew/pose/pose.hpp"
#include "sinew/runtime/skinning.hpp"
#include "weights/tools/limit.hpp"

// Positions and normals of a character's points, from skinning matrices, into packed arrays.
namespace sinew::bench {
namespace {

constexpr std::array characters{
    "fbx/files/arnaud.fbx", "fbx/files/blender_293_barbarian_7400_binary.fbx",
    "fbx/files/maya_kenney_character_7700_binary.fbx",
    "gltf/files/derived/Quaternius_Character_8influences.glb", "gltf/files/khronos/CesiumMan.glb"};

constexpr int frames = 100;

/// Every array of both sides starts on a cache line, as an engine's would.
template <class Item>
class Aligned {
public:
    explicit Aligned(std::size_t count)
        : items_(hwy::AllocateAligned<std::uint8_t>(count * sizeof(Item))), count_(count) {}
    [[nodiscard]] std::span<Item> span() const {
        return {reinterpret_cast<Item*>(items_.get()), count_};
    }

private:
    hwy::AlignedFreeUniquePtr<std::uint8_t[]> items_;
    std::size_t count_;
};

struct PlainVertex {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec<4, std::uint16_t> joints;
    glm::vec4 weights;
};

void plain_skin(std::span<const PlainVertex> vertices, std::span<const glm::mat4> palette,
                std::span<glm::vec3> positions, std::span<glm::vec3> normals) {
    for (std::size_t at = 0; at < vertices.size(); ++at) {
        const auto& [position, normal, joints, weights] = vertices[at];
        const glm::mat4 blend = palette[joints.x] * weights.x + palette[joints.y] * weights.y +
                                palette[joints.z] * weights.z + palette[joints.w] * weights.w;
        positions[at] = blend * glm::vec4(position, 1);
        normals[at] = glm::normalize(glm::vec3(blend * glm::vec4(normal, 0)));
    }
}

/// The largest skinned mesh alone, with four weights and one smooth normal for each point, so that
/// both sides have the same vertices. It is posed at the middle of a clip.
class Subject {
public:
    explicit Subject(const std::string& file) {
        Report report;
        Character character = read_character(corpus_file(file), report);
        limit_influences(character, 4, report);
        const Mesh source = std::ranges::max(character.meshes, {}, [](const Mesh& mesh) {
            return mesh.skin ? mesh.points.size() : 0;
        });
        const Skin skin = source.skin.value_or(Skin());
        const Pose pose = character.clips.empty() ? stored_pose(character)
                                                  : sample_pose(character, character.clips[0],
                                                                character.clips[0].duration / 2);
        for (const Mat4& matrix : skinning_matrices(skin, world_matrices(character, pose))) {
            plain_palette_.emplace_back(matrix);
            palette_.push_back(pack::narrow(matrix));
        }

        const std::vector<Vec3> normals = point_normals(source.points, source.faces);
        Mesh mesh{.points = source.points, .faces = source.faces, .skin = skin};
        for (const Index point : mesh.faces.items()) mesh.normals.emplace_back(normals[point]);
        for (std::size_t point = 0; point < mesh.points.size(); ++point) {
            PlainVertex& vertex = vertices_.emplace_back(
                PlainVertex{mesh.points[point], normals[point], {0, 0, 0, 0}, {0, 0, 0, 0}});
            int slot = 0;
            for (const auto& [joint, weight] : skin.weights[point]) {
                vertex.joints[slot] = static_cast<std::uint16_t>(joint);
                vertex.weights[slot++] =
                    static_cast<float>(weight / total_weight(skin.weights[point]));
            }
        }
        file_ = pack_character({character.nodes, {mesh}}, report);
    }

    [[nodiscard]] Times benchmark(const std::string& what) const {
        const std::size_t count = vertices_.size();
        const Aligned<std::uint8_t> file(file_.size());
        std::ranges::copy(file_, file.span().begin());
        const runtime::Mesh& mesh = pack::open_asset(file.span()).meshes[0];
        const Aligned<glm::vec3> plain_positions(count);
        const Aligned<glm::vec3> plain_normals(count);
        const Aligned<runtime::Float3> positions(count);
        const Aligned<runtime::Float3> normals(count);
        runtime::Skinner skinner(mesh);

        const Times times = compare_times(
            [&] {
                for (int frame = 0; frame < frames; ++frame)
                    plain_skin(vertices_, plain_palette_, plain_positions.span(),
                               plain_normals.span());
            },
            [&] {
                for (int frame = 0; frame < frames; ++frame) {
                    skinner.pose_palette(palette_);
                    skinner.skin(
                        {{positions.span().data(), count}, {normals.span().data(), count}});
                }
            });

        for (std::size_t vertex = 0; vertex < count; ++vertex) {
            const auto gap = [&](const Aligned<glm::vec3>& plain,
                                 const Aligned<runtime::Float3>& ours) {
                return glm::distance(Vec3(plain.span()[mesh.points[vertex]]),
                                     pack::widen(ours.span()[vertex]));
            };
            require_agreement(what, gap(plain_positions, positions), 1e-5);
            require_agreement(what, gap(plain_normals, normals), 1e-3);
        }
        print_row(fmt::format("{}, {} points", what, count), times);
        return times;
    }

private:
    std::vector<PlainVertex> vertices_;
    std::vector<glm::mat4> plain_palette_;
    std::vector<runtime::Matrix> palette_;
    Bytes file_;
};

}  // namespace

double run() {
    const std::vector<Subject> subjects(characters.begin(), characters.end());
    return compare_on_each_target([&](const std::string& target) {
        Times all;
        for (std::size_t at = 0; at < subjects.size(); ++at) {
            const std::string name = std::filesystem::path(characters[at]).stem().string();
            all += subjects[at].benchmark(name.substr(0, 16));
        }
        print_row(fmt::format("all, with {}", target), all);
        return all;
    });
}

}  // namespace sinew::bench
