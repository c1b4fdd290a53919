#include "formats/vrm/write_settings.hpp"

#include "avatar/constraints.hpp"
#include "avatar/expressions.hpp"
#include "avatar/springs.hpp"
#include "model/math.hpp"

namespace sinew::vrm {
namespace {

/// VRM's schemas allow no null and no empty array.
void remove_blanks(json& part) {
    if (!part.is_structured()) return;
    for (auto member = part.begin(); member != part.end();) {
        if (part.is_array() || member.key() != "extras") remove_blanks(*member);
        const bool is_blank = member->is_null() || (member->is_array() && member->empty());
        member = is_blank ? part.erase(member) : std::next(member);
    }
}

void declare_extensions(const json& part, gltf::Asset& asset) {
    if (!part.is_structured()) return;
    for (const auto& [key, member] : part.items()) {
        if (key == "extensions" && member.is_object()) {
            for (const auto& inner : member.items()) asset.use_extension(inner.key());
        }
        if (key != "extras") declare_extensions(member, asset);
    }
}

/// For the vectors and lengths of springs, colliders and the gaze.
void change_space_of(json& part, const Json& source, const avatar::Settings& settings) {
    if (!part.is_structured()) return;
    for (std::size_t at = 0; part.is_array() && at < part.size(); ++at)
        change_space_of(part[at], source.item(at), settings);
    for (const std::string& key : part.is_object() ? source.keys() : std::vector<std::string>()) {
        const bool is_direction = key == "gravityDir" || key == "normal";
        if (key == "radius" || key == "hitRadius") {
            part[key] = source[key].number(0) * settings.scale();
        } else if (is_direction || key == "offset" || key == "tail" ||
                   key == "offsetFromHeadBone") {
            const Vec3 moved = settings.space() * source[key].vector(Vec3(0));
            part[key] = gltf::array_of(moved / (is_direction ? settings.scale() : 1) + 0.0);
        } else if (key != "extras") {
            change_space_of(part[key], source[key], settings);
        }
    }
}

/// Renumbers `user[list]` of each user for when the nulls of `owner[list]` are gone.
void close_gaps(json& owner, const char* list, const char* users) {
    std::vector<json> places;
    std::size_t count = 0;
    for (const json& item : owner[list]) places.push_back(item.is_null() ? json() : json(count++));
    for (json& user : owner[users]) {
        if (user.is_null()) continue;
        for (json& index : user[list]) index = places.at(index.get<std::size_t>());
        remove_blanks(user);
    }
}

class SettingsWriter {
public:
    SettingsWriter(const Character& character, const avatar::Settings& settings,
                   const gltf::Arrangement& arrangement, gltf::Asset& asset)
        : character_(character),
          settings_(settings),
          arrangement_(arrangement),
          asset_(asset),
          morphs_(character),
          node_of_instance_(character.instances.size(), no_index) {
        for (const gltf::Placement& placement : arrangement.placements)
            node_of_instance_[placement.source] = placement.instance.node;
        for (const std::string& label : avatar::labels_of(character.materials))
            materials_.emplace(label, materials_.size());
    }

    /// Returns how many references were lost.
    std::size_t write() {
        json extensions = settings_.root()["extensions"].raw();
        extensions.erase(avatar::animation_extension);
        json& main = extensions[avatar::avatar_extension];
        const Json springs = settings_.root().extension(avatar::spring_extension);
        // It fails on what the steps below could not take.
        avatar::find_springs(character_, settings_);
        change_space_of(main["lookAt"], settings_.main()["lookAt"], settings_);
        if (springs) change_space_of(extensions[avatar::spring_extension], springs, settings_);
        // They are listed anew. That of a mesh which is gone is no loss.
        if (main["firstPerson"].is_object()) main["firstPerson"].erase("meshAnnotations");
        number(extensions);
        if (settings_.root().extension(avatar::avatar_extension)) {
            number_morphs(main);
            number_annotations(main);
        }
        if (springs) finish_springs(extensions[avatar::spring_extension]);
        add_extensions(asset_.root, std::move(extensions));
        write_node_extensions();
        return lost_;
    }

private:
    void number(json& extensions) {
        lost_ += translate_references(extensions, [&](std::string_view key, const json& name) {
            if (!name.is_string()) return json();
            if (key == "material") {
                const auto found = materials_.find(name.get<std::string>());
                return found == materials_.end() ? json() : json(found->second);
            }
            const Index node = settings_.node_named(name.get<std::string>());
            return node == no_index ? json() : json(node);
        });
    }

    void number_morphs(json& main) {
        const Json expressions = settings_.main()["expressions"];
        for (const char* group : {"preset", "custom"}) {
            for (const std::string& name : expressions[group].keys()) {
                const Json binds = expressions[group][name]["morphTargetBinds"];
                if (binds) main["expressions"][group][name]["morphTargetBinds"] = targets_of(binds);
            }
        }
    }

    json targets_of(const Json& binds) {
        json out = json::array();
        for (const Json& bind : binds.items()) {
            const std::size_t before = out.size();
            for (const auto& [instance, morph, weight] : morphs_.find(bind, settings_)) {
                if (node_of_instance_[instance] == no_index) continue;
                // Each in-between is a target of its own, and the full shape is the last.
                const Mesh& mesh = character_.meshes[character_.instances[instance].mesh];
                std::size_t end = 0;
                for (const Morph& one : std::span(mesh.morphs).first(morph + 1))
                    end += one.shapes.size();
                json& target = out.emplace_back(bind.raw());
                target.erase("morph");
                target.update({{"node", node_of_instance_[instance]},
                               {"index", end - 1},
                               {"weight", weight}});
            }
            lost_ += out.size() == before ? 1 : 0;
        }
        return out;
    }

    /// A mesh may have been given a node of its own, or been split.
    void number_annotations(json& main) {
        const Json notes = settings_.main()["firstPerson"]["meshAnnotations"];
        if (!notes) return;
        std::map<Index, const json*> of_node;
        for (const Json& note : notes.items())
            of_node.emplace(settings_.node(note["node"]), &note.raw());
        json& out = main["firstPerson"]["meshAnnotations"] = json::array();
        for (const gltf::Placement& placement : arrangement_.placements) {
            const auto note = of_node.find(character_.instances[placement.source].node);
            if (note != of_node.end())
                out.emplace_back(*note->second)["node"] = placement.instance.node;
        }
    }

    /// In 1.0 a last joint only marks the tip, so one that swings gets a node after it.
    void add_tip(json& joints) {
        const auto last = joints.back()["node"].get<Index>();
        const Node& node = arrangement_.nodes.at(last);
        const Vec3 along = glm::conjugate(node.local.rotation) * node.local.translation;
        const Index tip = asset_.add(
            "nodes", {{"name", node.name + "_end"},
                      {"translation",
                       gltf::array_of(unit_or(along, Vec3(0, -1, 0)) * avatar::last_bone_length)}});
        asset_.root["nodes"][last]["children"].push_back(tip);
        joints.push_back({{"node", tip}});
    }

    void finish_springs(json& extension) {
        close_gaps(extension, "colliders", "colliderGroups");
        for (json& group : extension["colliderGroups"]) {
            if (!group.contains("colliders")) group = nullptr;
        }
        close_gaps(extension, "colliderGroups", "springs");
        for (json& spring : extension["springs"]) {
            if (!spring.contains("joints")) {
                spring = nullptr;
            } else if (spring.erase(avatar::swings_to_end_key) > 0) {
                add_tip(spring["joints"]);
            }
        }
    }

    void write_node_extensions() {
        const std::map<Index, avatar::Constraint> constraints = avatar::find_constraints(settings_);
        for (const Json& entry : settings_.root()["nodes"].items()) {
            const Index node = settings_.node(entry["node"]);
            lost_ += node == no_index ? 1 : 0;
            if (node == no_index || !entry["extensions"]) continue;
            json extensions = entry["extensions"].raw();
            number(extensions);
            if (const auto found = constraints.find(node); found == constraints.end()) {
                extensions.erase(avatar::constraint_extension);
            } else if (found->second.kind != avatar::Constraint::Kind::rotation) {
                const std::string kind =
                    found->second.kind == avatar::Constraint::Kind::aim ? "aim" : "roll";
                extensions[avatar::constraint_extension]["constraint"][kind][kind + "Axis"] =
                    avatar::axis_word(found->second);
            }
            add_extensions(asset_.root["nodes"][node], std::move(extensions));
        }
    }

    void add_extensions(json& owner, json extensions) {
        for (const auto& [name, content] : extensions.items()) {
            if (is_consortium_extension(name)) remove_blanks(content);
            if (content.is_null()) continue;
            asset_.use_extension(name);
            declare_extensions(content, asset_);
            owner["extensions"][name] = std::move(content);
        }
    }

    const Character& character_;
    const avatar::Settings& settings_;
    const gltf::Arrangement& arrangement_;
    gltf::Asset& asset_;
    avatar::MorphFinder morphs_;
    std::vector<Index> node_of_instance_;
    std::map<std::string, std::size_t> materials_;
    std::size_t lost_ = 0;
};

}  // namespace

void write_settings(const Character& character, const avatar::Settings& settings,
                    const gltf::Arrangement& arrangement, gltf::Asset& asset, Report& report) {
    report.warn("vrm-left-out", "VRM settings are left out, since edits removed what they name",
                SettingsWriter(character, settings, arrangement, asset).write());
}

json& write_humanoid(const char* extension, std::span<const avatar::Bone> bones,
                     gltf::Asset& asset) {
    asset.use_extension(extension);
    json& main = asset.root["extensions"][extension];
    main["specVersion"] = "1.0";
    json& listed = main["humanoid"]["humanBones"] = json::object();
    for (const avatar::Bone& bone : bones) listed[bone.role]["node"] = bone.node;
    return main;
}

}  // namespace sinew::vrm
