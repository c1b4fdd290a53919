#include <algorithm>

#include "formats/collada/clips.hpp"
#include "formats/collada/collada.hpp"
#include "formats/collada/controllers.hpp"
#include "formats/collada/materials.hpp"
#include "io/bytes.hpp"
#include "io/text.hpp"
#include "io/text_scan.hpp"
#include "model/math.hpp"
#include "model/weight_rows.hpp"

namespace sinew::collada {
namespace {

/// From the space that `owner` states, or else from `outer`.
SpaceChange read_space(const Document& document, Element owner, SpaceChange outer) {
    const Element unit = owner.child("asset").child("unit");
    if (const pugi::xml_attribute metres = unit.attribute("meter"))
        outer.scale = document.number(unit, metres.value());
    if (outer.scale <= 0) throw document.fault(unit, "is not above zero");
    const Element axis = owner.child("asset").child("up_axis");
    const std::string up = lower_case(document.text(axis));
    if (up == "x_up") {
        outer.axes = {0, 1, 0, -1, 0, 0, 0, 0, 1};
    } else if (up == "y_up" || up == "z_up") {
        outer.axes = up == "z_up" ? z_up_to_y_up : Mat3(1.0);
    } else if (!up.empty()) {
        throw document.fault(axis, "is not X_UP, Y_UP or Z_UP");
    }
    return outer;
}

void report_skipped_parts(const Document& document, const SpaceChange& space) {
    Report& report = document.input.report();
    report.note("skipped-camera", "cameras are left out", document.all("camera").size());
    report.note("skipped-light", "lights are left out", document.all("light").size());
    report.note("skipped-object", "physics and kinematics are left out",
                document.all("physics_model").size() + document.all("kinematics_model").size());
    for (const Element asset : document.all("asset")) {
        const std::string_view owner = asset.parent().name();
        const bool shapes = std::ranges::any_of(
            std::array{"node", "visual_scene", "geometr", "controller", "animation"},
            [&](const char* kind) { return owner.find(kind) != owner.npos; });
        const SpaceChange own = shapes ? read_space(document, asset.parent(), space) : space;
        if (own.axes != space.axes || own.scale != space.scale)
            report.lose("nested-space", "ignored the units and axes that single elements state");
    }
}

Element find_visual_scene(const Document& document) {
    if (const Element instance = document.root.child("scene").child("instance_visual_scene")) {
        if (const Element found =
                document.find(instance, instance.attribute("url").value(), "visual_scene"))
            return found;
    }
    if (document.all("visual_scene").empty())
        throw document.fault(document.root, "has no visual scene");
    return document.all("visual_scene").front();
}

class SceneReader {
public:
    SceneReader(Document& document, Element visual_scene)
        : document_(document),
          scene_(document, visual_scene),
          baker_(document, scene_, read_rate(document, visual_scene), character_.clips),
          materials_(document, character_) {
        for (const Element controller : document.all("controller")) {
            const Element morph = controller.child("morph");
            if (const Element base =
                    document.find(morph, morph.attribute("source").value(), "geometry"))
                unused_morphs_.emplace(base, morph);
        }
    }

    Character read() {
        for (Index node = 0; node < scene_.nodes().size(); ++node) add_node(node);
        std::vector<std::tuple<Index, Element, Deformation>> instances;
        for (Index node = 0; node < scene_.nodes().size(); ++node) {
            for (const Element instance : scene_.nodes()[node].source->instances) {
                const Deformation deformation = trace_instance(document_, instance);
                if (!deformation.morph.empty()) unused_morphs_.erase(deformation.geometry);
                if (!deformation.geometry.empty())
                    instances.emplace_back(node, instance, deformation);
            }
        }
        for (const auto& [node, instance, deformation] : instances)
            add_instance(node, mesh_of(node, instance, deformation));
        return std::move(character_);
    }

private:
    /// What a node of the scene became, and what it has from those above it.
    struct Placed {
        Index node = no_index;
        bool is_at_origin = true;  ///< At all times.
    };

    void add_node(Index index) {
        const SceneNode& node = scene_.nodes()[index];
        const NodeElement& source = *node.source;
        const bool is_joint = std::string_view(source.element.attribute("type").value()) == "JOINT";
        const Mat4 stored = source.transforms.matrix(source.transforms.numbers);
        const std::vector<MatrixKeys> motions = baker_.bake_transform(index, source.transforms);
        Placed placed = node.parent == no_index ? Placed() : placed_[node.parent];
        placed.node = add_matrix_node(
            character_,
            {name_of(source.element), placed.node, {}, is_joint ? NodeKind::bone : NodeKind::plain},
            stored, motions);
        placed.is_at_origin &= motions.empty() && max_difference(stored, Mat4(1.0)) < 1e-7;
        placed_.push_back(placed);
    }

    void add_instance(Index node, Index mesh) {
        if (mesh == no_index) return;
        const auto instance = static_cast<Index>(character_.instances.size());
        const bool is_visible = baker_.add_visibility_tracks(scene_, node, instance);
        character_.instances.push_back({placed_[node].node, mesh, is_visible});
    }

    /// Instances share a mesh unless they differ in materials, or have a skin: that has each
    /// instance's own joints.
    Index mesh_of(Index node, Element instance, const Deformation& deformation) {
        const auto [known, is_new] = geometries_.try_emplace(deformation.geometry);
        if (is_new) known->second = read_geometry(document_, deformation.geometry);
        const Geometry& geometry = known->second;
        if (geometry.mesh.faces.empty()) return no_index;
        const std::vector<Index> materials = materials_.bind(instance, geometry);
        const auto index = static_cast<Index>(character_.meshes.size());
        if (!deformation.skin) {
            const auto [shared, is_first] =
                meshes_.try_emplace({deformation.geometry, deformation.morph, materials}, index);
            if (!is_first) return shared->second;
        }

        const Mesh& base = geometry.mesh;
        document_.input.budget().spend(
            1,
            32ULL * base.points.size() + (1024 + 16ULL * base.corner_count()) *
                                             (2 + base.uv_sets.size() + base.color_sets.size()),
            "the copies of the meshes");
        Mesh mesh = base;
        for (Index& material : mesh.face_materials) material = materials[material];
        if (std::ranges::count(materials, no_index) == std::ssize(materials))
            mesh.face_materials.clear();
        add_morphs(deformation, index, mesh);
        if (!deformation.skin.empty()) {
            read_skin(document_, scene_, deformation.skin, instance, node, mesh);
            place_joints(*mesh.skin, placed_[node].is_at_origin);
        }
        character_.meshes.push_back(std::move(mesh));
        return index;
    }

    void add_morphs(const Deformation& deformation, Index index, Mesh& mesh) {
        const auto unused = unused_morphs_.find(deformation.geometry);
        const bool is_unused = !deformation.morph && unused != unused_morphs_.end();
        const Element morph = is_unused ? unused->second : deformation.morph;
        if (!morph) return;
        mesh.morphs = read_morphs(document_, morph, mesh.points);
        for (Morph& one : mesh.morphs) one.weight *= is_unused ? 0 : 1;
        baker_.add_morph_tracks(morph, index, mesh.morphs.size());
    }

    /// Takes the joints from the scene to the character. A point with no weight stays in the bind
    /// shape, where the model would have it follow the mesh's node.
    void place_joints(Skin& skin, bool is_at_origin) {
        const auto bind_shape = static_cast<Index>(skin.joints.size() - 1);
        for (Joint& joint : std::span(skin.joints).first(bind_shape))
            joint.node = placed_[joint.node].node;
        if (!is_at_origin) {
            const std::array still{Influence{bind_shape, 1}};
            Rows<Influence> weights;
            for (std::size_t point = 0; point < skin.weights.size(); ++point) {
                const std::span<const Influence> row = skin.weights[point];
                weights.push_back(total_weight(row) > negligible_weight ? row : still);
            }
            skin.weights = std::move(weights);
        }
        if (std::ranges::count(skin.weights.items(), bind_shape, &Influence::joint) == 0) {
            skin.joints.pop_back();
            return;
        }
        if (origin_ == no_index) {
            origin_ = static_cast<Index>(character_.nodes.size());
            character_.nodes.push_back({.name = "bind_shape", .kind = NodeKind::helper});
        }
        skin.joints.back().node = origin_;
    }

    Document& document_;
    Character character_;
    Scene scene_;
    ClipBaker baker_;
    MaterialReader materials_;
    std::vector<Placed> placed_;
    Index origin_ = no_index;  ///< A still node, for weights on the bind shape.
    std::map<Element, Geometry> geometries_;
    /// By geometry. Blender writes shape keys as a morph that nothing instances.
    std::map<Element, Element> unused_morphs_;
    std::map<std::tuple<Element, Element, std::vector<Index>>, Index> meshes_;
};

}  // namespace

bool recognises(ByteView bytes) {
    const std::string_view text = trim(as_text(bytes));
    if (!text.starts_with('<')) return false;
    for (auto at = text.find("COLLADA"); at != text.npos; at = text.find("COLLADA", at + 1)) {
        if (text[at - 1] == '<' || text[at - 1] == ':') return true;
    }
    return false;
}

Character read(Input& input) {
    if (const auto page = declared_code_page(as_text(input.bytes()))) input.state_code_page(*page);
    input.decode_text();
    refuse_merge_conflict(as_text(input.bytes()));
    Document document(input);
    const SpaceChange space = read_space(document, document.root, {});
    Character character = SceneReader(document, find_visual_scene(document)).read();
    for (const Element contributor : document.root.child("asset").children("contributor")) {
        if (character.copyright.empty())
            character.copyright = input.decode(document.text(contributor.child("copyright")));
    }
    report_skipped_parts(document, space);
    find_cut_outs(character, input);
    mark_black_colors(character, input.report());
    input.state_space(space);
    change_space(character, space, space);
    return character;
}

}  // namespace sinew::collada
