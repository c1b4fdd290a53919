#include <algorithm>
#include <cmath>

#include "formats/fbx/fbx.hpp"
#include "formats/fbx/settings.hpp"
#include "formats/fbx/user_properties.hpp"
#include "formats/fbx/write_scene.hpp"

namespace sinew::fbx {
namespace writing {
namespace {

void add_axis(Entry& properties, const std::string& name, const Vec3& direction) {
    const std::int32_t axis = direction.x != 0 ? 0 : direction.y != 0 ? 1 : 2;
    properties.property(name, "int", "", axis);
    properties.property(name + "Sign", "int", "", direction[axis] < 0 ? -1 : 1);
}

void add_settings(Entry& root, const Character& character, const Output& output) {
    Entry& settings = root.add("GlobalSettings");
    settings.add("Version", 1000);
    Entry& properties = settings.add("Properties70");
    const Mat3 axes = output.space.axes();
    add_axis(properties, "UpAxis", axes[1]);
    add_axis(properties, "FrontAxis", axes[2]);
    add_axis(properties, "CoordAxis", axes[0]);
    add_axis(properties, "OriginalUpAxis", axes[1]);
    for (const char* name : {"UnitScaleFactor", "OriginalUnitScaleFactor"})
        properties.property(name, "double", "", output.space.metres_per_unit * 100);

    const Clip none;
    const Clip& first = character.clips.empty() ? none : character.clips[0];
    properties.property("TimeMode", "enum", "", time_mode_of(first.rate));
    properties.property("TimeSpanStart", "KTime", "", to_ticks(0));
    properties.property("TimeSpanStop", "KTime", "", to_ticks(first.duration));
    properties.property("CustomFrameRate", "double", "", first.rate);
    for (const Clip& clip : character.clips) {
        output.report.note("rate-changed",
                           "an FBX has one frame rate: clips keep their timing at the first one's",
                           std::abs(clip.rate - first.rate) > 1e-3 ? 1 : 0);
    }
}

void add_document(Entry& root, const Character& character) {
    Entry& documents = root.add("Documents");
    documents.add("Count", 1);
    Entry& document = documents.add("Document", Id{1}, "Scene", "Scene");
    Entry& properties = document.add("Properties70");
    properties.property("SourceObject", "object", "");
    properties.property(
        "ActiveAnimStackName", "KString", "",
        std::string_view(character.clips.empty() ? "" : character.clips[0].name.c_str()));
    if (!character.copyright.empty())
        properties.property(copyright_property, "KString", "U",
                            std::string_view(character.copyright));
    write_user_properties(properties, character.properties, Owner::scene);
    document.add("RootNode", Id{0});
    root.add("References");
}

void fill_definitions(Entry& definitions, std::map<std::string, std::int32_t> counts) {
    counts["GlobalSettings"] = 1;
    std::int32_t total = 0;
    for (const auto& [type, count] : counts) total += count;
    definitions.add("Version", 100);
    definitions.add("Count", total);
    for (const auto& [type, count] : counts)
        definitions.add("ObjectType", std::string_view(type)).add("Count", count);
}

}  // namespace

Scene::Object Scene::add(std::string_view type, std::string_view name, std::string_view class_name,
                         std::string_view subtype) {
    // A zero ends the name and starts the class, so a name may have none of its own.
    std::string label(name);
    std::ranges::replace(label, '\0', ' ');
    label.append({'\0', '\1'}).append(class_name);
    ++counts_[std::string(type)];
    const Id id = next_id_++;
    return {id, objects_.add(type, id, std::string_view(label), subtype)};
}

std::int64_t to_ticks(double seconds) {
    if (!(seconds < 1e8)) {
        throw Error(ErrorCode::mismatch, "a clip lasts longer than FBX can count",
                    "Cut it with --range.");
    }
    return std::llround(seconds * ticks_per_second);
}

}  // namespace writing

void write(const Character& character, Output& output) {
    using namespace writing;
    Character named = character;
    Names names = make_names_unique(named, output.report);
    Entry root;
    add_header(root);
    add_settings(root, named, output);
    add_document(root, named);
    Entry& definitions = root.add("Definitions");
    Entry& objects = root.add("Objects");
    Scene scene(objects, root.add("Connections"));
    const std::vector<Id> materials = write_materials(scene, named, output.report);
    write_takes(
        scene, root.add("Takes"), named,
        write_models(scene, named, materials, std::move(names), output.space.metres_per_unit));
    fill_definitions(definitions, scene.counts());
    output.add(output.path, root.as_file());
}

}  // namespace sinew::fbx
