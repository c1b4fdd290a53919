#pragma once

#include <array>
#include <string>
#include <vector>

#include "sinew/model/basics.hpp"

/// The three files as they are, and their bytes. Decoding throws `Error` with the offset.
namespace sinew::book {

inline constexpr std::size_t most_of_anything = 65535;
inline constexpr std::size_t most_weighted_bones = 128;
inline constexpr std::size_t slots = 4;
inline constexpr int frames_a_second = 24;

enum class FileKind { none, mesh, weight, skeleton_anim };
FileKind kind_of(ByteView bytes);

/// Chapter 20 changed two layouts.
enum class Layout { chapter_18, chapter_20 };

struct Vertex {
    Vec3f position{0};
    Vec4f color{1};
    Vec2f uv{0};
};

struct MeshFile {
    std::string name;
    std::vector<Vertex> vertices;
    std::vector<Vec3f> normals;  ///< Only some files of the later layout have them.
    std::vector<std::uint16_t> indices;
};

/// -1 marks an unused slot in both.
struct VertexWeights {
    std::array<std::int8_t, slots> bones{-1, -1, -1, -1};
    std::array<std::int8_t, slots> percents{-1, -1, -1, -1};
};

/// In the layout of chapter 20 there are no children or T-pose, and a frame's matrices are the
/// finished skinning matrices.
struct AnimationFile {
    Layout layout = Layout::chapter_18;
    std::string name;
    int rate = frames_a_second;
    std::vector<std::string> bones;
    std::vector<std::vector<std::uint16_t>> children;
    std::vector<glm::mat4> t_pose;
    std::size_t frame_count = 0;
    std::vector<glm::mat4> frames;  ///< Frame by frame, one for each bone.
};

MeshFile decode_mesh(ByteView bytes);
/// `bone_count` bounds the bone indices.
std::vector<VertexWeights> decode_weights(ByteView bytes, std::size_t vertex_count,
                                          std::size_t bone_count);
AnimationFile decode_animation(ByteView bytes);

Bytes encode(const MeshFile& mesh, Layout layout);
Bytes encode(std::span<const VertexWeights> weights);
Bytes encode(const AnimationFile& animation);

inline constexpr std::string_view weight_magic = "weight";
inline constexpr std::string_view animation_magic = "skeleton_anim";
inline constexpr std::size_t mesh_name_size = 32;

}  // namespace sinew::book
