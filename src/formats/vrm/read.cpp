#include "formats/gltf/read.hpp"

#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "avatar/bones.hpp"
#include "avatar/constraints.hpp"
#include "avatar/expressions.hpp"
#include "avatar/springs.hpp"
#include "base/messages.hpp"
#include "edit/vrm_properties.hpp"
#include "formats/gltf/container.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/vrm/terms.hpp"
#include "formats/vrm/upgrade.hpp"
#include "formats/vrm/vrm.hpp"
#include "io/bytes.hpp"
#include "skeleton/names.hpp"

namespace sinew::vrm {
namespace {

using avatar::animation_extension;
using avatar::avatar_extension;

bool has_root_extension(ByteView bytes, std::string_view name) {
    if (!gltf::recognises(bytes)) return false;
    try {
        const std::string_view text = gltf::open_container(bytes).json;
        return text.find(fmt::format("\"{}\"", name)) != std::string_view::npos &&
               Json::parse(text, {.nesting = 1000}).extension(name);
    } catch (const Error&) {
        // The glTF reader will say what is wrong.
        return false;
    }
}

/// Moves out of `owner` the extensions that are not glTF's own, which the settings then carry.
json take_extensions(json& owner, std::set<std::string>& names) {
    json taken = json::object();
    if (!owner.contains("extensions") || !owner["extensions"].is_object()) return taken;
    for (const auto& [name, content] : owner["extensions"].items()) {
        if (name.starts_with("KHR_") || name.starts_with("EXT_") || name.starts_with("MSFT_") ||
            name == old_extension || !content.is_object())
            continue;
        taken[name] = std::exchange(content, nullptr);
        names.insert(name);
    }
    return taken;
}

/// Leaves plain glTF in `root`. What it returns still has the file's indices.
json take_settings(json& root, Report& report) {
    std::set<std::string> names;
    json settings{{"extensions", take_extensions(root, names)}};
    for (std::size_t node = 0; root["nodes"].is_array() && node < root["nodes"].size(); ++node) {
        if (json own = take_extensions(root["nodes"][node], names); !own.empty())
            settings["nodes"].push_back({{"node", node}, {"extensions", std::move(own)}});
    }
    const auto undeclare = [&](const char* list, bool all_taken) {
        if (!root[list].is_array()) return;
        std::erase_if(root[list].get_ref<json::array_t&>(), [&](const json& item) {
            const std::string name = item.is_string() ? item.get<std::string>() : "";
            return name.starts_with(old_extension) || (all_taken && names.contains(name));
        });
    };
    undeclare("extensionsUsed", true);
    undeclare("extensionsRequired", false);
    for (const std::string& name : names) {
        if (is_consortium_extension(name)) continue;
        report.warn("unknown-extension",
                    fmt::format("the extension {} is kept for VRM as it is, so any index in it "
                                "may no longer fit",
                                in_quotes(name)));
    }
    return settings;
}

/// Puts names in place of the file's indices.
class Namer {
public:
    Namer(gltf::Document& document, const Character& character,
          std::span<const gltf::NodeLink> links)
        : document_(document),
          character_(character),
          links_(links),
          finder_(character.nodes),
          morphs_(character),
          materials_(avatar::labels_of(character.materials)) {
        for (const Node& node : character.nodes) ++namesakes_[bare_name(node.name)];
        for (const Mesh& mesh : character.meshes)
            morph_labels_.push_back(avatar::labels_of(mesh.morphs));
    }

    void name_all(json& settings) {
        const Lookup lookup = [&](std::string_view key, const json& index) {
            return key == "material" ? label(materials_, index) : node_name(index);
        };
        if (settings["extensions"].contains(avatar_extension))
            name_morphs(settings["extensions"][avatar_extension]["expressions"]);
        lost_ += translate_references(settings["extensions"], lookup);
        for (json& entry : settings["nodes"]) {
            entry["node"] = node_name(entry["node"]);
            lost_ += translate_references(entry["extensions"], lookup);
        }
        document_.report().warn(
            "vrm-left-out", "VRM settings that name what is not in the file are left out", lost_);
    }

    json label(std::span<const std::string> labels, const json& index) {
        const std::size_t at = place_in(labels.size(), index);
        if (at == labels.size()) return {};
        document_.budget().spend(labels[at].size(), 8, "VRM settings");
        return labels[at];
    }

private:
    /// `count` if it is no index.
    static std::size_t place_in(std::size_t count, const json& index) {
        const double number = index.is_number() ? index.get<double>() : -1;
        return number >= 0 && number < static_cast<double>(count) ? static_cast<std::size_t>(number)
                                                                  : count;
    }

    json node_name(const json& index) {
        const std::size_t at = place_in(links_.size(), index);
        if (at == links_.size()) return {};
        const Index node = links_[at].node;
        // Each search for it goes through its namesakes.
        document_.budget().spend(namesakes_[bare_name(character_.nodes[node].name)], 64,
                                 "VRM settings");
        std::string name = finder_.unique_name(node);
        document_.budget().spend(name.size(), 8, "VRM settings");
        return name;
    }

    json name_bind(const json& bind) {
        if (!bind.is_object()) return {};
        const std::size_t at = place_in(links_.size(), bind.value("node", json()));
        if (at == links_.size() || links_[at].mesh == no_index) return {};
        const json morph = label(morph_labels_[links_[at].mesh], bind.value("index", json()));
        if (morph.is_null()) return {};
        json named = bind;
        named.erase("index");
        named["morph"] = morph;
        if (morphs_.labelled(morph.get<std::string>()).size() == 1) named.erase("node");
        return named;
    }

    void name_morphs(json& part) {
        if (!part.is_object()) return;
        for (const auto& [key, member] : part.items()) {
            if (key != "morphTargetBinds" || !member.is_array()) {
                name_morphs(member);
                continue;
            }
            for (json& bind : member) bind = name_bind(bind);
            lost_ += std::erase(member.get_ref<json::array_t&>(), json());
        }
    }

    gltf::Document& document_;
    const Character& character_;
    std::span<const gltf::NodeLink> links_;
    NodeFinder finder_;
    avatar::MorphFinder morphs_;
    std::vector<std::string> materials_;
    std::vector<std::vector<std::string>> morph_labels_;
    std::map<std::string_view, std::size_t> namesakes_;
    std::size_t lost_ = 0;
};

/// Uses each part once, so that a malformed one is left out now and fails no later step.
void drop_malformed(gltf::Document& document, const Character& character, json& settings) {
    const avatar::Settings stored(character);
    const Json main = stored.main();
    json& extensions = settings["extensions"];
    json& own =
        extensions[extensions.contains(avatar_extension) ? avatar_extension : animation_extension];
    const auto attempt = [&](std::string_view what, json& owner, const char* key, const auto& use) {
        bool is_sound = false;
        document.attempt("vrm-left-out", what, [&] {
            use();
            is_sound = true;
        });
        if (!is_sound) owner.erase(key);
    };
    attempt("the humanoid", own, "humanoid", [&] {
        const Json bones = main["humanoid"]["humanBones"];
        for (const std::string& role : bones.keys()) std::ignore = stored.node(bones[role]["node"]);
    });
    attempt("the list of expressions", own, "expressions",
            [&] { avatar::check_expressions(character, stored); });
    attempt("the gaze", own, "lookAt", [&] {
        std::ignore = main["lookAt"]["offsetFromHeadBone"].vector(Vec3(0));
        std::ignore = stored.node(main["lookAt"]["node"]);
    });
    attempt("the first-person view", own, "firstPerson", [&] {
        for (const Json& note : main["firstPerson"]["meshAnnotations"].items())
            std::ignore = stored.node(note["node"]);
    });
    attempt("the list of springs", extensions, avatar::spring_extension,
            [&] { avatar::find_springs(character, stored); });
    const bool has_nodes = settings.contains("nodes");
    attempt("the list of constraints", settings, "nodes",
            [&] { avatar::find_constraints(stored); });
    if (has_nodes && !settings.contains("nodes"))
        document.report().lose("skipped-constraint",
                               "joints that VRM constraints drive keep only their own keys");
}

/// The index of its image, or null.
json find_thumbnail(const Json& root, const Json& meta) {
    if (!meta.is_object()) return {};
    const json& texture = meta["texture"].raw();
    return texture.is_number_unsigned()
               ? root["textures"].item(texture.get<std::size_t>())["source"].raw()
               : meta["thumbnailImage"].raw();
}

}  // namespace

bool recognises(ByteView bytes) {
    return has_root_extension(bytes, avatar_extension) || has_root_extension(bytes, old_extension);
}

bool recognises_animation(ByteView bytes) {
    return has_root_extension(bytes, animation_extension);
}

Character read(Input& input) {
    gltf::Document document(input);
    // A copy keeps the file's own JSON alive once the document has another.
    const Json file = document.root();
    const bool is_old = !file.extension(avatar_extension) && file.extension(old_extension);
    const Json model = file.extension(is_old ? old_extension : avatar_extension);
    const Json main = model ? model : file.extension(animation_extension);
    if (!main.is_object()) main.fail("the VRM extension is not an object");

    json root = file.raw();
    if (is_old) {
        upgrade_extensions(document, root);
        upgrade_materials(document, root);
        remove_unset_references(root);
    }
    json settings = take_settings(root, input.report());
    document.replace_root(root);
    std::vector<gltf::NodeLink> links;
    Character character = gltf::read_document(document, links);
    // The settings go by name.
    for (Index node = 0; node < links.size(); ++node) {
        std::string& name = character.nodes[links[node].node].name;
        if (name.empty()) name = fmt::format("node{}", node);
    }

    Namer namer(document, character, links);
    if (model) {
        read_terms(model["meta"], character, input.budget());
        settings["extensions"][avatar_extension].erase("meta");
        settings["thumbnail"] =
            namer.label(avatar::labels_of(character.images), find_thumbnail(file, model["meta"]));
    }
    namer.name_all(settings);
    set_vrm_space(character, is_old ? avatar::half_turn : Mat3(1.0));
    avatar::store_settings(character, settings);
    drop_malformed(document, character, settings);
    avatar::store_settings(character, settings);

    const avatar::Settings stored(character);
    avatar::state_roles(character, stored);
    if (model && character.stated_roles.empty())
        input.report().warn("vrm-left-out", "it names no human bones, so its roles are guessed");
    avatar::bake_constraints(character, 0, input.budget(), input.report());
    return character;
}

}  // namespace sinew::vrm
