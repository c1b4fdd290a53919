#include "formats/fbx/takes.hpp"

#include <algorithm>
#include <limits>

#include "formats/fbx/curves.hpp"
#include "model/messages.hpp"

namespace sinew::fbx {
namespace {

/// `X`, `Y` and `Z` are a vector's. Any other name is a scalar's own.
std::size_t component_of(std::string_view name) {
    if (name.starts_with("d|")) name.remove_prefix(2);
    if (name == "Y") return 1;
    return name == "Z" ? 2 : 0;
}

std::string_view property_of_channel(std::string_view channel) {
    if (channel == "T") return "Lcl Translation";
    if (channel == "R") return "Lcl Rotation";
    return channel == "S" ? "Lcl Scaling" : channel;
}

/// Every layer is evaluated at the keys of every other, so their count must have a bound.
void require_room_for_layer(std::size_t count, const Object& layer) {
    constexpr std::size_t most_layers = 256;
    if (count < most_layers) return;
    throw Error(ErrorCode::too_large,
                "more than " + std::to_string(most_layers) + " layers animate one property",
                "Merge the layers, or bake the animation when exporting.", layer.record.place());
}

/// When the first key is and the last. The first is the greater if there are none.
std::pair<double, double> key_range(const Take& take) {
    std::pair range{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
    for (const auto& [property, values] : take.values) {
        for (const LayerValue& value : values) {
            for (const Curve& curve : value.curves) {
                if (curve.keys.size() < 2) continue;
                range = {std::min(range.first, curve.keys.front().time),
                         std::max(range.second, curve.keys.back().time)};
            }
        }
    }
    return range;
}

}  // namespace

TakeReader::TakeReader(const Graph& graph, const Settings& settings, Budget& budget, Report& report)
    : graph_(graph), settings_(settings), budget_(budget), report_(report) {
    for (const Object& object : graph.objects()) {
        if (object.type == "AnimationStack") stacks_.push_back(&object);
        for (const Link& link : object.inputs) {
            if (link.object->type == "AnimationCurveNode" && !link.property.empty()) {
                driven_by_.emplace(link.object, Link{&object, link.property});
            }
        }
    }
    for (const Record& record : graph.root()["Takes"].children) {
        if (record.name != "Take") continue;
        listed_.push_back(&record);
        listed_ranges_.emplace(record.text(), &record["LocalTime"]);
    }
}

Take TakeReader::read(std::size_t index) {
    return stacks_.empty() ? read_listed(*listed_[index]) : read_stack(*stacks_[index]);
}

Take TakeReader::read_stack(const Object& stack) {
    Take take{stack.name};
    const std::vector<const Object*> layers = stack.inputs_of("AnimationLayer");
    const auto is_solo = [](const Object* layer) {
        return layer->properties.integer("Solo", 0) != 0;
    };
    const bool has_solo = std::ranges::any_of(layers, is_solo);
    for (const Object* layer : layers) {
        // Soloing a layer silences all others but the base.
        const bool is_silenced = has_solo && !is_solo(layer) && layer != layers.front();
        if (is_silenced || layer->properties.integer("Mute", 0) != 0) {
            report_.note("muted-layer", "left out animation layers that are muted");
            take.layers.emplace_back();
        } else {
            add_layer(*layer, take);
        }
    }

    std::int64_t start = stack.properties.integer("LocalStart", 0);
    std::int64_t stop = stack.properties.integer("LocalStop", 0);
    if (start == 0 && stop == 0) {
        const auto listed = listed_ranges_.find(stack.name);
        if (listed != listed_ranges_.end()) {
            start = listed->second->integer(0);
            stop = listed->second->integer(1);
        }
    }
    set_range(take, start, stop);
    return take;
}

void TakeReader::add_layer(const Object& layer, Take& take) {
    const Properties& properties = layer.properties;
    Layer added;
    added.mode = static_cast<Layer::Mode>(
        std::clamp<std::int64_t>(properties.integer("BlendMode", 0), 0, 2));
    added.weight_percent = properties.number("Weight", 100);
    added.composes_rotation = properties.integer("RotationAccumulationMode", 0) == 0;
    added.multiplies_scale = properties.integer("ScaleAccumulationMode", 0) == 0;

    for (const Link& link : layer.inputs) {
        if (link.object->type != "AnimationCurveNode") continue;
        if (link.property == "Weight") added.weight_curve = read_curve_node(*link.object).curves[0];
        if (!link.property.empty()) continue;
        const auto [first, last] = driven_by_.equal_range(link.object);
        for (auto driven = first; driven != last; ++driven) {
            const auto& [target, property] = driven->second;
            if (target == &layer) continue;
            LayerValue value = read_curve_node(*link.object);
            value.layer = take.layers.size();
            std::vector<LayerValue>& values = take.values[{target, property}];
            require_room_for_layer(values.size(), layer);
            values.push_back(std::move(value));
        }
    }
    take.layers.push_back(std::move(added));
}

LayerValue TakeReader::read_curve_node(const Object& node) {
    budget_.spend(1 + node.inputs.size(), sizeof(LayerValue), "the animation curves");
    LayerValue value;
    for (const std::string& name :
         {"d|" + node.name, std::string("d|X"), std::string("d|Y"), std::string("d|Z")}) {
        if (node.properties.has(name))
            value.unkeyed[component_of(name)] = node.properties.number(name, 0);
    }
    for (const auto& [curve, component] : node.inputs) {
        Curve& slot = value.curves[component_of(component)];
        if (curve->type == "AnimationCurve" && slot.keys.empty()) {
            slot = read_curve(curve->record, graph_.version(), settings_, budget_);
        }
    }
    return value;
}

Take TakeReader::read_listed(const Record& record) {
    Take take{read_string(record)};
    take.layers.emplace_back();
    for (const Record& entry : record.children) {
        const Object* target = entry.children.empty() ? nullptr : graph_.find(entry, 0);
        if (target == nullptr) continue;
        for (const Record& channel : entry.children) {
            if (channel.text() != "Transform") {
                add_channel(*target, channel.text(), channel, take);
                continue;
            }
            for (const Record& part : channel.children) {
                add_channel(*target, property_of_channel(part.text()), part, take);
            }
        }
    }
    set_range(take, record["LocalTime"].integer(0), record["LocalTime"].integer(1));
    return take;
}

void TakeReader::add_channel(const Object& target, std::string_view property, const Record& channel,
                             Take& take) {
    if (channel.name != "Channel") return;
    LayerValue value;
    const auto fill = [&](std::size_t component, const Record& source) {
        value.curves[component] = read_channel_curve(source, settings_);
        if (source["Default"].exists()) value.unkeyed[component] = source["Default"].number();
    };
    fill(0, channel);
    for (const Record& part : channel.children) {
        if (part.name == "Channel") fill(component_of(part.text()), part);
    }
    take.values[{&target, property}] = {std::move(value)};
}

// The take's own range bounds the clip, whatever span its keys have. Only a take with no range
// goes by its keys.
void TakeReader::set_range(Take& take, std::int64_t start, std::int64_t stop) {
    Timeline& timeline = take.timeline;
    timeline = {settings_.seconds(start), settings_.seconds(std::max(start, stop)),
                settings_.frame_rate};
    const auto [first_key, last_key] = key_range(take);
    if (first_key > last_key) return;

    const double frame = 1 / timeline.rate;
    if (stop < start || (start == 0 && stop == 0)) {
        timeline.start = first_key;
        timeline.stop = last_key;
    } else if (first_key < timeline.start - frame || last_key > timeline.stop + frame) {
        report_.note("keys-outside-take",
                     "cut clips to the range of their take, which the keys outlast");
    }
}

}  // namespace sinew::fbx
