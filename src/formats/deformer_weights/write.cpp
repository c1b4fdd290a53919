#include <fmt/format.h>

#include "formats/deformer_weights/deformer_weights.hpp"
#include "formats/deformer_weights/document.hpp"
#include "io/bytes.hpp"
#include "io/text.hpp"
#include "io/text_scan.hpp"
#include "weights/matching/extract.hpp"

namespace sinew::deformer_weights {
namespace {

constexpr std::string_view identity = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 ";
constexpr std::string_view json_identity = "[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]";

/// A file's text, made in the bytes that are to be written so that it is never held twice.
class Text {
public:
    Text(std::span<const WeightSet> sets, std::string_view start) {
        // Growing would copy it all. Room that is never written takes no memory.
        constexpr std::size_t longest_position = 128;
        constexpr std::size_t longest_weight = 68;
        constexpr std::size_t usual_heading = 512;
        std::size_t room = 0;
        for (const WeightSet& set : sets) {
            room += set.positions.size() * longest_position +
                    set.weights.items().size() * longest_weight +
                    (set.joints.size() + 2) * usual_heading;
        }
        bytes_.reserve(room);
        add(start);
    }

    void add(std::string_view text) { append_bytes(bytes_, as_bytes(text)); }

    template <class... Values>
    void print(fmt::format_string<Values...> format, Values&&... values) {
        fmt::memory_buffer line;
        fmt::format_to(fmt::appender(line), format, std::forward<Values>(values)...);
        add({line.data(), line.size()});
    }

    [[nodiscard]] bool is_at_list_start() const { return bytes_.back() == '['; }
    Bytes take() { return std::move(bytes_); }

private:
    Bytes bytes_;
};

/// A length in centimetres, without the stray last digit that the change of units can add.
double centimetres(double metres) {
    const double scaled = metres * centimetres_per_metre;
    const double rounded = parse_number(fmt::format("{:.15g}", scaled)).value_or(scaled);
    return rounded / centimetres_per_metre == metres ? rounded : scaled;
}

/// XML has no way to spell non-characters and most controls, so they take the escape that Maya
/// gives them.
std::string xml_string(std::string_view name) {
    std::string markup_free;
    for (const char letter : name) {
        const bool is_markup = std::string_view("\"&<>").find(letter) != std::string_view::npos;
        markup_free += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
    }
    const auto spelled = [](char32_t code, std::string_view bytes) {
        const bool is_forbidden = (code < ' ' && code != '\t' && code != '\n' && code != '\r') ||
                                  (code & 0xFFFEU) == 0xFFFE;
        if (!is_forbidden) return fmt::format("&#{};", static_cast<std::uint32_t>(code));
        std::string escapes;
        for (const char byte : bytes)
            escapes += fmt::format("FBXASC{:03}", static_cast<unsigned char>(byte));
        return escapes;
    };
    return '"' + replace_unsafe(markup_free, spelled) + '"';
}

std::vector<WeightSet> sets_to_write(const Character& character, Report& report) {
    std::vector<WeightSet> sets = extract_weight_sets(character, MeshNaming::shape, report);
    for (const WeightSet& set : sets) {
        if (set.method.value_or(SkinningMethod::linear) == SkinningMethod::linear) continue;
        report.warn("skinning-method",
                    "left out dual-quaternion skinning, which a .jSkin can hold");
    }
    return sets;
}

std::size_t last_point(const WeightSet& set) {
    return set.weights.empty() ? 0 : set.weights.size() - 1;
}

std::size_t last_point(const JointWeights& weights) {
    return weights.empty() ? 0 : weights.back().first;
}

const char* comma(bool is_first) {
    return is_first ? "" : ",";
}

void append_xml_shape(Text& text, const WeightSet& set) {
    text.print("  <shape name={} group=\"0\" stride=\"3\" size=\"{}\" max=\"{}\">\n",
               xml_string(set.mesh), set.weights.size(), last_point(set));
    for (std::size_t point = 0; point < set.positions.size(); ++point) {
        const Vec3& at = set.positions[point];
        text.print("    <point index=\"{}\" value=\" {} {} {}\"/>\n", point, centimetres(at.x),
                   centimetres(at.y), centimetres(at.z));
    }
    text.add("  </shape>\n");
}

void append_xml_layers(Text& text, const WeightSet& set) {
    std::size_t joint = 0;
    for (const JointWeights& weights : weights_by_joint(set)) {
        text.print(
            "  <weights deformer={} source={} shape={} layer=\"{}\" defaultValue=\"0.000\" "
            "size=\"{}\" max=\"{}\"{}>\n",
            xml_string(set.skin), xml_string(set.joints[joint]), xml_string(set.mesh), joint,
            weights.size(), last_point(weights), weights.empty() ? "/" : "");
        for (const auto& [point, weight] : weights) {
            text.print("    <point index=\"{}\" value=\"{}\"/>\n", point, weight);
        }
        if (!weights.empty()) text.add("  </weights>\n");
        ++joint;
    }
}

void append_json_shape(Text& text, const WeightSet& set) {
    text.print(
        "\n      {{\n        \"name\": {}, \"group\": 0, \"stride\": 3, \"size\": {}, "
        "\"max\": {},\n        \"worldMatrix\": {},\n        \"points\": [",
        json_string(set.mesh), set.weights.size(), last_point(set), json_identity);
    for (std::size_t point = 0; point < set.positions.size(); ++point) {
        const Vec3& at = set.positions[point];
        text.print("{}\n          {{\"index\": {}, \"value\": [{}, {}, {}]}}", comma(point == 0),
                   point, json_real(centimetres(at.x)), json_real(centimetres(at.y)),
                   json_real(centimetres(at.z)));
    }
    text.add("\n        ]\n      }");
}

void append_json_layers(Text& text, const WeightSet& set) {
    std::size_t joint = 0;
    for (const JointWeights& weights : weights_by_joint(set)) {
        text.print(
            "{}\n      {{\n        \"deformer\": {}, \"source\": {}, \"shape\": {},\n"
            "        \"layer\": {}, \"defaultValue\": 0.0,\n        \"points\": [",
            comma(text.is_at_list_start()), json_string(set.skin), json_string(set.joints[joint]),
            json_string(set.mesh), joint);
        for (const auto& [point, weight] : weights) {
            text.print("{}\n          {{\"index\": {}, \"value\": {}}}",
                       comma(text.is_at_list_start()), point, json_real(weight));
        }
        text.print("\n        ],\n        \"size\": {}, \"max\": {}\n      }}", weights.size(),
                   last_point(weights));
        ++joint;
    }
}

}  // namespace

void write_xml(const Character& character, Output& output) {
    const std::vector<WeightSet> sets = sets_to_write(character, output.report);
    Text text(sets, "<?xml version=\"1.0\"?>\n<deformerWeight>\n");
    // Matching needs no `worldMatrix`, so the reader ignores it.
    text.print("  <headerInfo fileName=\"\" worldMatrix=\"{}\"/>\n", identity);
    for (const WeightSet& set : sets) append_xml_shape(text, set);
    for (const WeightSet& set : sets) append_xml_layers(text, set);
    text.add("</deformerWeight>\n");
    output.add(output.path, text.take());
}

void write_json(const Character& character, Output& output) {
    const std::vector<WeightSet> sets = sets_to_write(character, output.report);
    Text text(
        sets,
        "{\n  \"deformerWeight\": {\n    \"headerInfo\": {\"fileName\": \"\"},\n    \"shapes\": [");
    for (const WeightSet& set : sets) {
        text.add(comma(text.is_at_list_start()));
        append_json_shape(text, set);
    }
    text.add("\n    ],\n    \"weights\": [");
    for (const WeightSet& set : sets) append_json_layers(text, set);
    text.add("\n    ]\n  }\n}\n");
    output.add(output.path, text.take());
}

}  // namespace sinew::deformer_weights
