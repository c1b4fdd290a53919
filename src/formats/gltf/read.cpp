#include "formats/gltf/read.hpp"

#include <fmt/format.h>

#include "formats/gltf/gltf.hpp"
#include "formats/gltf/levels.hpp"

namespace sinew::gltf {
namespace {

void check_version(const Json& root) {
    const Json version = root["asset"]["version"];
    // glTF 1.0 could leave its version out or give it as a number, and kept its lists in objects.
    const bool old = version ? !version.is_text() && version.number() < 2
                             : root["meshes"].is_object() || root["nodes"].is_object();
    const std::string_view text = old ? "1.0" : version.text();
    if (text != "2" && !text.starts_with("2.")) {
        throw Error(ErrorCode::unsupported, fmt::format("this is glTF {}", text.substr(0, 16)),
                    "Export or convert it as glTF 2.0.", Place::at_item(version.path()));
    }
}

void report_lost_extras(const Json& root, Report& report) {
    std::size_t count = 0;
    for (const Json& image : root["images"].items()) count += image["extras"] ? 1 : 0;
    for (const Json& mesh : root["meshes"].items()) {
        for (const Json& primitive : mesh["primitives"].items()) {
            const Json extras = primitive["extras"];
            const std::size_t members = extras.is_object() ? extras.keys().size() : 1;
            if (extras && members > (primitive.extra("targetNames") ? 1U : 0U)) ++count;
        }
    }
    report.note("skipped-extras", "the extras of images and primitives are left out", count);
}

}  // namespace

Character read_document(Document& document, std::vector<NodeLink>& links) {
    const Json& root = document.root();
    check_version(root);
    check_extensions(document);
    document.report().note("skipped-camera", "cameras are left out", root["cameras"].size());

    Character character;
    read_scene(document, character);
    read_materials(document, character);
    links = read_nodes(document, character);
    const std::vector<LevelNodes> levels = find_levels(document, links);
    read_instances(document, links, character);
    for (const Json& animation : root["animations"].items()) {
        character.clips.push_back(read_clip(document, animation, links, character));
    }
    report_constraints(document, links, character);
    read_levels(levels, links, character);
    report_lost_extras(root, document.report());
    attach_record(std::move(document.record), character);
    return character;
}

Character read(Input& input) {
    Document document(input);
    std::vector<NodeLink> links;
    return read_document(document, links);
}

}  // namespace sinew::gltf
