#pragma once

#include <map>

#include "support/gltf_file.hpp"

namespace sinew::test {

/// A T-posed skeleton with its hips `height` metres up, and a triangle on its head that has the
/// morphs "smile" and "shut". "hair" hangs from the head with two nodes below it.
struct VrmFile : GltfFile {
    enum class Kind { version0, version1, animation };

    explicit VrmFile(Kind kind, double height = 1) {
        const double front = kind == Kind::version0 ? -1 : 1;
        const auto bone = [&](const std::string& role, const std::string& parent, Vec3 offset) {
            bones[role]["node"] = add(role, parent, offset * Vec3(front, 1, front) * height);
        };
        root["nodes"][0]["name"] = "face";
        bone("hips", "", {0, 1, 0});
        bone("spine", "hips", {0, 0.1, 0});
        bone("head", "spine", {0, 0.5, 0});
        for (const auto& [side, x] : {std::pair<std::string, double>{"left", 1}, {"right", -1}}) {
            bone(side + "UpperLeg", "hips", {0.1 * x, 0, 0});
            bone(side + "LowerLeg", side + "UpperLeg", {0, -0.5, 0});
            bone(side + "Foot", side + "LowerLeg", {0, -0.5, 0});
            bone(side + "UpperArm", "spine", {0.2 * x, 0.4, 0});
            bone(side + "LowerArm", side + "UpperArm", {0.3 * x, 0, 0});
            bone(side + "Hand", side + "LowerArm", {0.3 * x, 0, 0});
        }
        root["scenes"][0]["nodes"] = json::array({number("hips")});
        if (kind == Kind::animation) {
            root["nodes"][0].erase("mesh");
            root.erase("meshes");
            extension("VRMC_vrm_animation") = {{"specVersion", "1.0"},
                                               {"humanoid", {{"humanBones", bones}}}};
            return;
        }
        node("head")["children"].push_back(0);
        add("hair", "head", {0.1 * front, 0, 0});
        add("hair1", "hair", {0.1 * front, 0, 0});
        add("hair2", "hair1", {0.1 * front, 0, 0});
        primitive()["targets"][0]["POSITION"] = floats("VEC3", {0, 0, 1, 0, 0, 0, 0, 0, 0});
        primitive()["targets"][1]["POSITION"] = floats("VEC3", {0, 0, 0, 0, 1, 0, 0, 0, 0});
        primitive()["extras"]["targetNames"] = {"smile", "shut"};
        primitive()["material"] = 0;
        attributes()["TEXCOORD_0"] = floats("VEC2", {0, 0, 1, 0, 0, 1});
        root["materials"][0]["name"] = "skin";
        for (const std::uint8_t grey : {10, 200}) {
            root["textures"].push_back({{"source", root["images"].size()}});
            root["images"].push_back({{"bufferView", view(encode_png({1, 1, Bytes(4, grey)}))}});
        }
        kind == Kind::version0 ? describe_as_version0() : describe_as_version1();
    }

    std::size_t add(const std::string& name, const std::string& parent, const Vec3& offset) {
        const std::size_t index = numbers[name] = root["nodes"].size();
        root["nodes"].push_back({{"name", name}, {"translation", {offset.x, offset.y, offset.z}}});
        if (!parent.empty()) node(parent)["children"].push_back(index);
        return index;
    }

    [[nodiscard]] std::size_t number(const std::string& name) const { return numbers.at(name); }
    json& node(const std::string& name) { return root["nodes"][number(name)]; }

    json& extension(const std::string& name) {
        if (!root["extensions"].contains(name)) root["extensionsUsed"].push_back(name);
        return root["extensions"][name];
    }

    /// Linear keys at 0 and 1 s, in the first clip.
    void key(const std::string& name, const std::string& path, const std::vector<float>& values) {
        const json sampler{{"input", floats("SCALAR", {0, 1})},
                           {"output", floats(path == "rotation" ? "VEC4" : "VEC3", values)}};
        json& clip = root["animations"][0];
        clip["channels"].push_back({{"sampler", clip["samplers"].size()},
                                    {"target", {{"node", number(name)}, {"path", path}}}});
        clip["samplers"].push_back(sampler);
    }

    /// From one rotation to another.
    void rotate(const std::string& name, const Quat& from, const Quat& to) {
        std::vector<float> values;
        for (const double part : {from.x, from.y, from.z, from.w, to.x, to.y, to.z, to.w})
            values.push_back(static_cast<float>(part));
        key(name, "rotation", values);
    }

    json bones;
    std::map<std::string, std::size_t> numbers;

private:
    /// With node numbers in place of `$head` and the like.
    [[nodiscard]] json numbered(std::string text) const {
        for (const char* name : {"head", "hair2", "hair1", "hair"}) {
            const std::string mark = std::string("$") + name;
            for (std::size_t at = 0; (at = text.find(mark)) != std::string::npos;)
                text.replace(at, mark.size(), std::to_string(number(name)));
        }
        return json::parse(text);
    }

    void describe_as_version0() {
        json& vrm = extension("VRM") = numbered(R"({
            "meta": {"title": "Old", "author": "Ann", "licenseName": "CC_BY_NC_SA", "texture": 1,
                "allowedUserName": "Everyone", "commercialUssageName": "Allow",
                "violentUssageName": "Disallow", "sexualUssageName": "Allow"},
            "firstPerson": {"firstPersonBoneOffset": {"x": 0.01, "y": 0.02, "z": 0.03},
                "meshAnnotations": [{"mesh": 0, "firstPersonFlag": "ThirdPersonOnly"}]},
            "blendShapeMaster": {"blendShapeGroups": [
                {"name": "Joy", "presetName": "joy", "binds": [{"mesh": 0, "index": 0, "weight": 50}]},
                {"name": "Pale", "presetName": "unknown", "materialValues": [
                    {"materialName": "skin", "propertyName": "_Color", "targetValue": [1, 1, 0, 1]}]}]},
            "secondaryAnimation": {
                "colliderGroups": [{"node": $head, "colliders": [
                    {"offset": {"x": 0.1, "y": 0.2, "z": 0.3}, "radius": 0.05}]}],
                "boneGroups": [{"bones": [$hair], "center": -1, "colliderGroups": [0],
                    "stiffiness": 2, "dragForce": 0.4, "hitRadius": 0.02}]},
            "materialProperties": [{"name": "skin", "shader": "VRM/MToon", "renderQueue": 3000,
                "floatProperties": {"_BlendMode": 2, "_CullMode": 0, "_ShadeShift": -0.5,
                    "_ShadeToony": 0.5, "_OutlineWidthMode": 1, "_OutlineWidth": 0.5},
                "vectorProperties": {"_ShadeColor": [0.5, 1, 0, 1]},
                "textureProperties": {"_MainTex": 0, "_ShadeTexture": 1}}]})");
        for (const auto& [role, bone] : bones.items())
            vrm["humanoid"]["humanBones"].push_back({{"bone", role}, {"node", bone["node"]}});
    }

    void describe_as_version1() {
        extension("VRMC_vrm") = numbered(R"({"specVersion": "1.0",
            "meta": {"name": "New", "authors": ["Bo"], "licenseUrl": "https://vrm.dev/licenses/1.0/",
                "avatarPermission": "everyone", "commercialUsage": "corporation",
                "allowRedistribution": true, "modification": "allowModification"},
            "expressions": {"preset": {
                "happy": {"overrideBlink": "blend",
                    "morphTargetBinds": [{"node": 0, "index": 0, "weight": 0.5}]},
                "blink": {"morphTargetBinds": [{"node": 0, "index": 1, "weight": 1}]}}}})");
        extension("VRMC_vrm")["humanoid"]["humanBones"] = bones;
        extension("VRMC_springBone") = numbered(R"({"specVersion": "1.0",
            "colliders": [{"node": $head, "shape": {"capsule":
                {"offset": [0, 0.5, 0], "tail": [0, 0.5, 0.2], "radius": 0.05}}}],
            "colliderGroups": [{"colliders": [0]}],
            "springs": [{"colliderGroups": [0], "joints": [
                {"node": $hair1, "stiffness": 2, "gravityPower": 1}, {"node": $hair2}]}]})");
        root["materials"][0]["extensions"]["VRMC_materials_mtoon"] =
            json::parse(R"({"specVersion": "1.0", "shadeMultiplyTexture": {"index": 1}})");
        node("hair")["extensions"]["VRMC_node_constraint"] = numbered(
            R"({"specVersion": "1.0", "constraint": {"rotation": {"source": $head, "weight": 0.5}}})");
        root["extensionsUsed"].push_back("VRMC_node_constraint");
    }
};

/// For the fuzzer: each version, and after `separator` an animation for it.
inline std::vector<std::string> vrm_seeds(std::string_view separator) {
    VrmFile motion(VrmFile::Kind::animation);
    motion.extension("VRMC_vrm_animation")["expressions"]["preset"]["happy"]["node"] =
        motion.add("happy", "", {});
    motion.key("happy", "translation", {0, 0, 0, 1, 0, 0});
    motion.key("hips", "translation", {0, 1, 0, 0, 1, 1});
    motion.key("head", "rotation", {0, 0, 0, 1, 0, 0.6F, 0, 0.8F});
    std::vector<std::string> seeds;
    for (const VrmFile::Kind kind : {VrmFile::Kind::version0, VrmFile::Kind::version1})
        seeds.emplace_back(as_text(VrmFile(kind).glb()))
            .append(separator)
            .append(as_text(motion.glb()));
    return seeds;
}

}  // namespace sinew::test
