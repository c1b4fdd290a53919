#include "formats/vrm/upgrade.hpp"

#include <set>

#include "avatar/expressions.hpp"
#include "avatar/springs.hpp"
#include "formats/gltf/asset.hpp"
#include "io/text.hpp"

namespace sinew::vrm {
namespace {

using Renames = std::map<std::string_view, std::string_view>;

std::string renamed(const Renames& renames, std::string_view name, std::string_view fallback) {
    const auto found = renames.find(name);
    return std::string(found == renames.end() ? fallback : found->second);
}

/// VRM 0.x has these vectors in Unity's axes, which are those of 1.0 with X reversed.
json upgrade_vector(const Json& vector, const Vec3& fallback) {
    return {0 - vector["x"].number(fallback.x), vector["y"].number(fallback.y),
            vector["z"].number(fallback.z)};
}

class Upgrader {
public:
    explicit Upgrader(gltf::Document& document)
        : document_(document),
          nodes_(document.root()["nodes"]),
          old_(document.root().extension(old_extension)) {
        for (Index node = 0; node < nodes_.size(); ++node) {
            if (const Json mesh = nodes_.item(node)["mesh"]; is_set(mesh))
                nodes_of_mesh_[mesh.number()].push_back(node);
        }
        const Json materials = document.root()["materials"];
        for (Index material = 0; material < materials.size(); ++material)
            materials_.try_emplace(materials.item(material)["name"].text(""), material);
    }

    json humanoid() {
        json bones = json::object();
        for (const Json& bone : old_["humanoid"]["humanBones"].items()) {
            std::string name(bone["bone"].text(""));
            // Each bone of the thumb has the name that the next has in 1.0.
            if (const std::size_t at = name.find("Thumb"); at != std::string::npos) {
                const std::string part = name.substr(at + 5);
                name =
                    name.substr(0, at + 5) +
                    renamed({{"Proximal", "Metacarpal"}, {"Intermediate", "Proximal"}}, part, part);
            }
            if (is_set(bone["node"])) bones[name]["node"] = bone["node"].whole();
        }
        return {{"humanBones", bones}};
    }

    json expressions() {
        const Renames presets{{"a", "aa"},
                              {"i", "ih"},
                              {"u", "ou"},
                              {"e", "ee"},
                              {"o", "oh"},
                              {"joy", "happy"},
                              {"angry", "angry"},
                              {"sorrow", "sad"},
                              {"fun", "relaxed"},
                              {"neutral", "neutral"},
                              {"blink", "blink"},
                              {"blink_l", "blinkLeft"},
                              {"blink_r", "blinkRight"},
                              {"lookup", "lookUp"},
                              {"lookdown", "lookDown"},
                              {"lookleft", "lookLeft"},
                              {"lookright", "lookRight"}};
        json all = json::object();
        for (const Json& group : old_["blendShapeMaster"]["blendShapeGroups"].items()) {
            // VRoid has this later preset under a name of its own.
            const std::string_view own = group["name"].text("");
            const std::string name = renamed(presets, lower_case(group["presetName"].text("")),
                                             own == "Surprised" ? "surprised" : own);
            if (!all[avatar::expression_group(name)].emplace(name, expression(group)).second)
                document_.report().warn("vrm-left-out",
                                        "of expressions with one name, one is kept");
        }
        return all;
    }

    json first_person() {
        const Renames types{{"FirstPersonOnly", "firstPersonOnly"},
                            {"ThirdPersonOnly", "thirdPersonOnly"},
                            {"Both", "both"}};
        json out = json::object();
        for (const Json& note : old_["firstPerson"]["meshAnnotations"].items()) {
            const std::string type = renamed(types, note["firstPersonFlag"].text(""), "auto");
            for (const Index node : nodes_with(note["mesh"]))
                out["meshAnnotations"].push_back({{"node", node}, {"type", type}});
        }
        return out;
    }

    json look_at() {
        const Json source = old_["firstPerson"];
        const bool by_bones = source["lookAtTypeName"].text("") != "BlendShape";
        json out{
            {"type", by_bones ? "bone" : "expression"},
            {"offsetFromHeadBone", upgrade_vector(source["firstPersonBoneOffset"], {0, 0.06, 0})}};
        for (const std::string way :
             {"HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"}) {
            const Json range = source["lookAt" + way];
            out["rangeMap" + way] = {{"inputMaxValue", range["xRange"].number(90)},
                                     {"outputScale", range["yRange"].number(by_bones ? 10 : 1)}};
        }
        return out;
    }

    /// Null if there are none.
    json springs() {
        const Json source = old_["secondaryAnimation"];
        json out{{"specVersion", "1.0"}};
        for (const Json& group : source["colliderGroups"].items()) {
            json members = json::array();
            for (const Json& sphere : group["colliders"].items()) {
                members.push_back(out["colliders"].size());
                json& collider = out["colliders"].emplace_back();
                collider["node"] = group["node"].number(-1);
                collider["shape"]["sphere"] = {
                    {"offset", upgrade_vector(sphere["offset"], Vec3(0))},
                    {"radius", sphere["radius"].number(0)}};
            }
            out["colliderGroups"].push_back({{"colliders", members}});
        }
        for (const Json& group : source["boneGroups"].items()) add_springs(group, out);
        return out.contains("springs") ? out : json();
    }

private:
    std::span<const Index> nodes_with(const Json& mesh) {
        const std::vector<Index>& nodes = nodes_of_mesh_[mesh.number(-1)];
        document_.budget().spend(nodes.size(), 512, "VRM settings");
        return nodes;
    }

    json expression(const Json& group) {
        const Renames colors{{"_Color", "color"},
                             {"_EmissionColor", "emissionColor"},
                             {"_ShadeColor", "shadeColor"},
                             {"_RimColor", "rimColor"},
                             {"_OutlineColor", "outlineColor"}};
        json out{{"isBinary", group["isBinary"].flag()}};
        for (const Json& bind : group["binds"].items()) {
            for (const Index node : nodes_with(bind["mesh"])) {
                out["morphTargetBinds"].push_back({{"node", node},
                                                   {"index", bind["index"].number(-1)},
                                                   {"weight", bind["weight"].number(100) / 100}});
            }
        }
        for (const Json& bind : group["materialValues"].items()) {
            const auto material = materials_.find(bind["materialName"].text(""));
            const std::string_view property = bind["propertyName"].text("");
            const glm::dvec4 value = leading_numbers(bind["targetValue"], {1, 1, 0, 0});
            if (material != materials_.end() && colors.contains(property)) {
                out["materialColorBinds"].push_back({{"material", material->second},
                                                     {"type", colors.at(property)},
                                                     {"targetValue", gltf::array_of(value)}});
            } else if (material != materials_.end() && property.starts_with("_MainTex_ST")) {
                out["textureTransformBinds"].emplace_back(texture_placement(
                    {value.z, value.w}, {value.x, value.y}))["material"] = material->second;
            } else {
                document_.report().warn("vrm-left-out",
                                        "material values that VRM 1.0 lacks are left out");
            }
        }
        return out;
    }

    /// A group swings all that is below its bones. In 1.0 a spring is one line of joints.
    void add_springs(const Json& group, json& out) {
        json joint{{"stiffness", group["stiffiness"].number(1)},
                   {"dragForce", std::clamp(group["dragForce"].number(0.4), 0.0, 1.0)},
                   {"hitRadius", group["hitRadius"].number(0)},
                   {"gravityPower", group["gravityPower"].number(0)},
                   {"gravityDir", upgrade_vector(group["gravityDir"], {0, -1, 0})}};
        json blank{{"name", group["comment"].text("")}, {avatar::swings_to_end_key, true}};
        if (is_set(group["center"])) blank["center"] = group["center"].whole();
        for (const Json& met : group["colliderGroups"].items()) {
            if (is_set(met) && met.whole() < out["colliderGroups"].size())
                blank["colliderGroups"].push_back(met.whole());
        }
        const std::size_t blank_size = 16 * blank.dump().size();
        std::vector<Json> roots = group["bones"].items();
        for (std::size_t at = 0; at < roots.size(); ++at) {
            document_.budget().spend(1, blank_size, "VRM settings");
            json spring = blank;
            for (Json node = roots[at];
                 is_set(node) && swinging_.insert(node.index_in(nodes_)).second;) {
                joint["node"] = node.whole();
                spring["joints"].push_back(joint);
                const Json children = nodes_.item(node.whole())["children"];
                for (std::size_t other = 1; other < children.size(); ++other)
                    roots.push_back(children.item(other));
                node = children.item(0);
            }
            if (spring.contains("joints")) out["springs"].push_back(std::move(spring));
        }
    }

    gltf::Document& document_;
    Json nodes_;
    Json old_;
    std::map<double, std::vector<Index>> nodes_of_mesh_;
    std::map<std::string_view, Index> materials_;
    std::set<Index> swinging_;
};

/// Leaves extras and extensions alone. Returns whether `part` is a texture that is not set.
bool remove_unset_in(json& part) {
    if (!part.is_structured()) return false;
    const bool is_unset = part.is_object() && part.value("index", json()) == -1;
    for (auto member = part.begin(); member != part.end();) {
        // Of the other numbers in glTF, only the scale of a normal map can be negative.
        const bool is_reference = part.is_object() && member.key() != "scale";
        const bool is_own =
            part.is_array() || (member.key() != "extras" && member.key() != "extensions");
        const bool goes = is_own && (remove_unset_in(*member) || *member == -1) && is_reference;
        member = goes ? part.erase(member) : std::next(member);
    }
    return is_unset;
}

}  // namespace

void remove_unset_references(json& root) {
    for (const char* list : {"nodes", "meshes", "skins", "materials", "textures", "accessors"}) {
        if (root.contains(list)) remove_unset_in(root[list]);
    }
}

void upgrade_extensions(gltf::Document& document, json& root) {
    Upgrader upgrader(document);
    json main = json::object();
    json springs;
    const auto attempt = [&](std::string_view what, json& part, json (Upgrader::*make)()) {
        document.attempt("vrm-left-out", what, [&] { part = (upgrader.*make)(); });
    };
    attempt("the humanoid", main["humanoid"], &Upgrader::humanoid);
    attempt("the list of expressions", main["expressions"], &Upgrader::expressions);
    attempt("the first-person view", main["firstPerson"], &Upgrader::first_person);
    attempt("the gaze", main["lookAt"], &Upgrader::look_at);
    attempt("the list of springs", springs, &Upgrader::springs);
    root["extensions"][avatar::avatar_extension] = std::move(main);
    if (!springs.is_null()) root["extensions"][avatar::spring_extension] = std::move(springs);
}

}  // namespace sinew::vrm
