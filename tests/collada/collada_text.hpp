#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/support.hpp"

namespace sinew::test {

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_TRUE(contains(text, from));
    for (auto at = text.find(from); at != text.npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

inline std::string source(std::string_view id, std::string_view values, int stride = 1,
                          std::string_view type = "float") {
    return fmt::format(
        R"(<source id="{0}"><{3}_array id="{0}-array">{1}</{3}_array><technique_common>)"
        R"(<accessor source="#{0}-array" stride="{2}"/></technique_common></source>)",
        id, values, stride, type);
}

inline std::string input(std::string_view semantic, std::string_view id, int offset = 0) {
    return fmt::format(R"(<input semantic="{}" source="#{}" offset="{}"/>)", semantic, id, offset);
}

/// All geometries use the same ids inside, as those of some exporters do.
inline std::string geometry(std::string_view id, std::string_view points, std::string_view rest) {
    return fmt::format(
        R"(<library_geometries><geometry id="{}"><mesh>{}<vertices id="v">{}</vertices>{})"
        "</mesh></geometry></library_geometries>",
        id, source("p", points, 3), input("POSITION", "p"), rest);
}

/// The unit vectors along X, Y and Z.
inline std::string unit_triangle() {
    return geometry(
        "triangle", "1 0 0  0 1 0  0 0 1",
        R"(<triangles material="slot">)" + input("VERTEX", "v") + "<p>0 1 2</p></triangles>");
}

inline const std::string shows_triangle = R"(<instance_geometry url="#triangle"/>)";

inline std::string node(std::string_view id, std::string_view content) {
    return fmt::format(R"(<node id="{}">{}</node>)", id, content);
}

struct ColladaKeys {
    std::string times = "0 1";
    std::string values;
    std::string interpolation = "LINEAR";
    std::string in_tangents;
    std::string out_tangents;
};

inline std::string animation(std::string_view target, const ColladaKeys& keys,
                             std::string_view id = "a") {
    std::string text = source("t", keys.times) + source("o", keys.values) +
                       source("k", keys.interpolation, 1, "Name");
    std::string inputs = input("INPUT", "t") + input("OUTPUT", "o") + input("INTERPOLATION", "k");
    if (!keys.in_tangents.empty()) {
        text += source("in", keys.in_tangents) + source("out", keys.out_tangents);
        inputs += input("IN_TANGENT", "in") + input("OUT_TANGENT", "out");
    }
    return fmt::format(
        R"(<library_animations><animation id="{}"><animation>{}<sampler id="s">{}</sampler>)"
        R"(<channel source="#s" target="{}"/></animation></animation></library_animations>)",
        id, text, inputs, target);
}

inline std::string document(std::string_view libraries, std::string_view nodes) {
    return fmt::format(R"(<COLLADA>{}{}<library_visual_scenes><visual_scene id="scene">{})"
                       "</visual_scene></library_visual_scenes></COLLADA>",
                       libraries, unit_triangle(), nodes);
}

class Collada : public FileTest {
protected:
    Character scene(std::string_view libraries, std::string_view nodes) {
        report = {};
        return read("a.dae", document(libraries, nodes));
    }

    /// The unit triangle on the node "n".
    Character one_node(const std::string& transforms, std::string_view libraries = "") {
        return scene(libraries, node("n", transforms + shows_triangle));
    }

    /// The ids of what was reported as lost.
    [[nodiscard]] std::string losses() const {
        std::string ids;
        for (const Report::Entry& entry : report.entries()) ids += entry.is_loss ? entry.id : "";
        return ids;
    }

    Error refusal(const std::string& text) {
        return error_from([&] { read("a.dae", text); });
    }

    const std::string arm = read_text(project_file("tests/data/arm.dae"));
};

}  // namespace sinew::test
