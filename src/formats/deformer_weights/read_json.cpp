#include "formats/deformer_weights/deformer_weights.hpp"
#include "formats/deformer_weights/document.hpp"
#include "io/bytes.hpp"
#include "io/json.hpp"
#include "io/text_scan.hpp"

namespace sinew::deformer_weights {
namespace {

template <class Value, class ReadValue>
void read_points(const Json& json, PointList<Value>& list, ReadValue read_value) {
    if (json["size"]) list.size = json["size"].whole();
    const Json points = json["points"];
    for (std::size_t at = 0; at < points.size(); ++at) {
        const Json point = points.item(at);
        list.points.push_back({point["index"].whole(), read_value(point["value"])});
    }
    list.place = [json](std::optional<std::size_t> point) {
        return Place::at_item(point ? json["points"].item(*point).path() : json.path());
    };
}

Shape read_shape(const Json& json) {
    Shape shape;
    shape.name = json["name"].text("");
    if (json["max"].number(-1) >= 0) shape.max = json["max"].whole();
    read_points(json, shape, [](const Json& value) {
        return Vec3(value.item(0).number(), value.item(1).number(), value.item(2).number());
    });
    return shape;
}

Layer read_layer(const Json& json) {
    Layer layer;
    layer.deformer = json["deformer"].text("");
    layer.source = json["source"].text();
    layer.shape = json["shape"].text("");
    layer.default_value = json["defaultValue"].number(0);
    read_points(json, layer, [](const Json& value) { return value.number(); });
    return layer;
}

Document read_document(const Json& json) {
    Document document;
    for (const Json& shape : json["shapes"].items()) document.shapes.push_back(read_shape(shape));
    for (const Json& layer : json["weights"].items()) document.layers.push_back(read_layer(layer));
    for (const Json& deformer : json["deformers"].items()) {
        if (!deformer["type"].is_text()) continue;
        document.deformer_types[std::string(deformer["name"].text(""))] = deformer["type"].text();
    }
    return document;
}

}  // namespace

bool recognises_json(ByteView bytes) {
    return has_json_member(as_text(bytes), "deformerWeight");
}

Character read_json(Input& input) {
    const std::string_view text = as_text(input.bytes());
    refuse_merge_conflict(text);
    const Json root = Json::parse(text, input.options().limits);
    try {
        return to_character(read_document(root["deformerWeight"]), input);
    } catch (const Error& error) {
        throw with_json_line(error, text);
    }
}

}  // namespace sinew::deformer_weights
