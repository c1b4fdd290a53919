#include "formats/fbx/materials.hpp"

#include <algorithm>

#include <glm/trigonometric.hpp>

#include "io/text.hpp"
#include "model/messages.hpp"

namespace sinew::fbx {
namespace {

/// The names that a texture or a video gives for its file, the relative one first.
std::vector<std::string> file_names(const Object& object) {
    std::vector<std::string> names;
    for (const char* field : {"RelativeFilename", "FileName", "Filename"}) {
        std::string name = read_string(object.record[field]);
        if (!name.empty()) names.push_back(std::move(name));
    }
    return names;
}

/// The first texture with a file, looking through layered textures and shader graphs.
const Object* file_texture(const Object& source) {
    constexpr std::size_t most_visits = 64;
    std::vector<const Object*> queue{&source};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const Object& object = *queue[next];
        if (object.type != "Texture" && object.type != "LayeredTexture") continue;
        if (!file_names(object).empty() || !object.inputs_of("Video").empty()) return &object;
        for (const Link& link : object.inputs) {
            if (queue.size() == most_visits) break;
            queue.push_back(link.object);
        }
    }
    return nullptr;
}

/// Raw bytes in the binary form, and pieces of base64 in text.
Bytes read_content(const Record& content) {
    std::string joined;
    for (std::size_t piece = 0; piece < content.values.size(); ++piece)
        joined += content.text(piece);
    if (!content.is_text) return {joined.begin(), joined.end()};
    std::optional<Bytes> decoded = decode_base64(joined);
    if (!decoded) throw damaged("an embedded file is not base64", content.place());
    return std::move(*decoded);
}

Texture read_placement(const Object& source, const Mesh& mesh) {
    const Properties& properties = source.properties;
    Texture texture;
    const auto set = std::ranges::find(mesh.uv_sets, properties.text("UVSet"), &UvSet::name);
    if (set != mesh.uv_sets.end()) texture.uv_set = static_cast<Index>(set - mesh.uv_sets.begin());
    if (properties.integer("WrapModeU", 0) == 1) texture.wrap_u = Wrap::clamp;
    if (properties.integer("WrapModeV", 0) == 1) texture.wrap_v = Wrap::clamp;
    texture.uv_scale = Vec2(properties.vector("Scaling", Vec3(1)));
    texture.uv_rotation = glm::radians(properties.vector("Rotation", Vec3(0)).z);
    texture.uv_offset = Vec2(properties.vector("Translation", Vec3(0)));
    return texture;
}

}  // namespace

MaterialReader::MaterialReader(const Graph& graph, const Settings& settings, Input& input,
                               Character& character)
    : settings_(settings), input_(input), character_(character) {
    for (const Object& object : graph.objects()) {
        if (object.type != "Video" || object.record["Content"].text().empty()) continue;
        for (std::string& name : file_names(object))
            embedded_.emplace(std::move(name), &object.record["Content"]);
    }
}

void MaterialReader::assign(const Object& model, Geometry& geometry) {
    std::vector<Index> materials;
    for (const Object* source : model.inputs_of("Material"))
        materials.push_back(material_of(*source, geometry.mesh));
    if (materials.empty()) geometry.mesh.face_materials.clear();
    for (Index& slot : geometry.mesh.face_materials)
        slot = materials[slot < materials.size() ? slot : 0];
    add_layer_textures(model, geometry);
}

Index MaterialReader::material_of(const Object& source, const Mesh& mesh) {
    const auto [known, is_new] =
        materials_.try_emplace(&source, static_cast<Index>(character_.materials.size()));
    if (!is_new) return known->second;

    Material& material = character_.materials.emplace_back(read_material_values(source, settings_));
    for (const auto& [texture, property] : source.inputs) {
        if (texture->type != "Texture" && texture->type != "LayeredTexture") continue;
        std::optional<TextureRole> role = role_of_property(property);
        // Only Blender means metalness and roughness by these two of Phong's.
        const bool is_phong = property == "ReflectionFactor" || property == "ShininessExponent";
        if (is_phong && !settings_.is_from_blender) role.reset();
        if (role) {
            add_texture(material, *role, *texture, mesh);
        } else {
            input_.report().note(
                "skipped-texture",
                "skipped textures that have no place in a metal/roughness material");
        }
    }
    return known->second;
}

// In version 6100 the textures hang on the model, and a layer gives each polygon's.
void MaterialReader::add_layer_textures(const Object& model, Geometry& geometry) {
    constexpr std::pair<std::string_view, TextureRole> layers[]{
        {"LayerElementTexture", TextureRole::base_color},
        {"LayerElementTransparentTextures", TextureRole::opacity},
        {"LayerElementNormalMapTextures", TextureRole::normal},
        {"LayerElementEmissiveTextures", TextureRole::emissive}};
    const std::vector<const Object*> textures = model.inputs_of("Texture");
    const Mesh& mesh = geometry.mesh;
    for (const auto& [layer, role] : layers) {
        const std::vector<std::int64_t> ids =
            read_integers(model.record[layer]["TextureId"], input_.budget());
        for (std::size_t face = 0; face < mesh.face_materials.size() && !ids.empty(); ++face) {
            const std::size_t at =
                std::min<std::size_t>(geometry.polygon_of_face[face], ids.size() - 1);
            Material& material = character_.materials[mesh.face_materials[face]];
            if (static_cast<std::uint64_t>(ids[at]) < textures.size() &&
                material.texture(role) == nullptr) {
                add_texture(material, role, *textures[ids[at]], mesh);
            }
        }
    }
}

void MaterialReader::add_texture(Material& material, TextureRole role, const Object& source,
                                 const Mesh& mesh) {
    const Object* file = file_texture(source);
    if (file != &source) {
        input_.report().note("texture-graph",
                             "kept only the first image of layered and computed textures");
    }
    if (file == nullptr || material.texture(role) != nullptr) return;
    Texture texture = read_placement(*file, mesh);
    texture.role = role;
    texture.image = image_of(*file);
    if (texture.image == no_index) return;
    material.textures.push_back(texture);

    // A texture replaces its value in FBX, and multiplies it in the model.
    if (character_.images[texture.image].bytes.empty()) return;
    if (role == TextureRole::base_color) material.base_color = {1, 1, 1, material.base_color.a};
    if (role == TextureRole::metallic) material.metallic = 1;
    if (role == TextureRole::roughness) material.roughness = 1;
    if (role == TextureRole::emissive) material.emissive = Vec3f(1);
    if (role == TextureRole::opacity) {
        material.base_color.a = 1;
        material.alpha_mode = AlphaMode::blend;
    }
    // One image for both means its alpha, which the base colour already carries.
    const Texture* color = material.texture(TextureRole::base_color);
    const Texture* opacity = material.texture(TextureRole::opacity);
    if (color != nullptr && opacity != nullptr && color->image == opacity->image) {
        std::erase_if(material.textures,
                      [](const Texture& each) { return each.role == TextureRole::opacity; });
    }
}

Index MaterialReader::image_of(const Object& texture) {
    std::vector<std::string> names = file_names(texture);
    const Record* content = nullptr;
    for (const Object* video : texture.inputs_of("Video")) {
        std::ranges::move(file_names(*video), std::back_inserter(names));
        if (!video->record["Content"].text().empty()) content = &video->record["Content"];
    }
    if (names.empty() && content == nullptr) return no_index;
    if (names.empty()) names.push_back(texture.name);

    const auto [known, is_new] = images_.try_emplace(names.front() + '\n' + names.back(),
                                                     static_cast<Index>(character_.images.size()));
    if (!is_new) return known->second;
    for (const std::string& name : names) {
        if (content == nullptr && embedded_.contains(name)) content = embedded_[name];
    }
    if (content == nullptr) {
        character_.images.push_back(input_.read_image(names));
    } else {
        character_.images.push_back({names.front(), read_content(*content)});
        input_.budget().spend(character_.images.back().bytes.size(), 1, "the embedded images");
    }
    return known->second;
}

}  // namespace sinew::fbx
