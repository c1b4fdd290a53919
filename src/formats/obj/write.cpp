#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "formats/obj/mtl.hpp"
#include "formats/obj/obj.hpp"
#include "sinew/geometry/triangles.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew::obj {
namespace {

/// A name as one word, so that it cannot end its line or start a comment.
std::string as_word(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char c) { return c <= ' ' || c == '#' || c == '\\' || c == 0x7F; }, '_');
    return name.empty() ? "unnamed" : name;
}

std::vector<std::string> material_names(const Character& character) {
    std::vector<std::string> names;
    std::set<std::string> taken;
    for (const Material& material : character.materials) {
        std::string name = as_word(material.name);
        while (!taken.insert(name).second) name += fmt::format(".{}", names.size());
        names.push_back(name);
    }
    return names;
}

class Writer {
public:
    explicit Writer(const std::vector<std::string>& materials) : materials_(materials) {}

    template <class... Arguments>
    void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
    }

    void add(const std::string& name, const Mesh& mesh, const Surface& surface) {
        print("o {}\n", as_word(name));
        for (const Vec3& point : surface.points) {
            print("v {:.9g} {:.9g} {:.9g}\n", point.x, point.y, point.z);
        }
        const Vertices vertices = split_at_seams(mesh);
        const bool has_uvs = !mesh.uv_sets.empty();
        for (const Index corner : vertices.first_corner) {
            if (has_uvs)
                print("vt {} {}\n", mesh.uv_sets[0].uvs[corner].x, mesh.uv_sets[0].uvs[corner].y);
        }
        for (const Index corner : vertices.first_corner) {
            if (surface.normals.empty()) break;
            const Vec3f& normal = surface.normals[corner];
            print("vn {} {} {}\n", normal.x, normal.y, normal.z);
        }
        for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
            use_material(mesh.material_of(face));
            add_face(mesh, face, surface, vertices);
        }
        next_point_ += mesh.points.size();
        if (has_uvs) next_uv_ += vertices.first_corner.size();
        if (!surface.normals.empty()) next_normal_ += vertices.first_corner.size();
    }

    [[nodiscard]] std::string_view text() const { return {text_.data(), text_.size()}; }

private:
    void use_material(Index material) {
        if (material == material_) return;
        print("usemtl {}\n", material == no_index ? "(null)" : materials_[material]);
        material_ = material;
    }

    void add_face(const Mesh& mesh, std::size_t face, const Surface& surface,
                  const Vertices& vertices) {
        const std::size_t count = mesh.faces[face].size();
        print("f");
        for (std::size_t step = 0; step < count; ++step) {
            const std::size_t corner =
                mesh.faces.start(face) + (surface.mirrored ? (count - step) % count : step);
            const Index vertex = vertices.of_corner[corner];
            print(" {}", next_point_ + mesh.faces.items()[corner]);
            if (!mesh.uv_sets.empty()) print("/{}", next_uv_ + vertex);
            if (!surface.normals.empty()) {
                print("{}/{}", mesh.uv_sets.empty() ? "/" : "", next_normal_ + vertex);
            }
        }
        print("\n");
    }

    const std::vector<std::string>& materials_;
    fmt::memory_buffer text_;
    Index material_ = no_index;
    std::size_t next_point_ = 1;
    std::size_t next_uv_ = 1;
    std::size_t next_normal_ = 1;
};

void report_losses(const Character& character, Report& report) {
    report.warn("clips-left-out", "OBJ holds one pose: left out clips", character.clips.size());
    for (const Mesh& mesh : character.meshes) {
        report.warn("skin-left-out", "OBJ holds one pose: left out skins", mesh.skin ? 1 : 0);
        report.warn("morphs-left-out", "OBJ holds one pose: left out morphs", mesh.morphs.size());
        report.note("layers-left-out", "left out colours, tangents and further UV sets",
                    mesh.color_sets.size() + (mesh.tangents.empty() ? 0 : 1) +
                        std::max<std::size_t>(mesh.uv_sets.size(), 1) - 1);
    }
}

}  // namespace

void write(const Character& character, Output& output) {
    if (character.instances.empty()) {
        throw Error(ErrorCode::mismatch, "there is no mesh, and OBJ holds nothing else",
                    "Write .glb to keep a skeleton and clips, or `pose -o x.json` for the joints.");
    }
    const std::vector<std::string> materials = material_names(character);
    Writer writer(materials);
    writer.print("# Sinew{}\n", output.space == EngineSpace() ? ": metres, Y up" : "");
    if (!materials.empty())
        writer.print("mtllib {}\n", write_library(character, materials, output));

    const Pose pose = stored_pose(character);
    const std::vector<Mat4> world = world_matrices(character, pose);
    for (const Instance& instance : character.instances) {
        writer.add(character.nodes[instance.node].name, character.meshes[instance.mesh],
                   pose_surface(character, instance, pose, world));
    }
    output.add_text(output.path, writer.text());
    report_losses(character, output.report);
}

}  // namespace sinew::obj
