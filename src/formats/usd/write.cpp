#include "animation/frame_keys.hpp"
#include "base/messages.hpp"
#include "formats/usd/package.hpp"
#include "formats/usd/time_samples.hpp"
#include "formats/usd/usd.hpp"
#include "formats/usd/writer.hpp"
#include "image/image.hpp"
#include "io/json_events.hpp"
#include "io/text.hpp"
#include "pose/clip_queries.hpp"

namespace sinew::usd {
namespace {

/// Many files begin with a take in which nothing moves.
const Clip* choose_clip(const Character& character, Report& report) {
    const std::vector<Clip>& clips = character.clips;
    if (clips.empty()) return nullptr;
    const auto moving = std::ranges::find_if(clips, [](const Clip& clip) { return moves(clip); });
    const Clip& clip = moving == clips.end() ? clips[0] : *moving;
    if (clips.size() > 1) {
        report.warn("clips-left-out",
                    fmt::format("USD has one timeline: wrote {}; choose another clip with --clip",
                                in_quotes(clip.name)));
    }
    return &clip;
}

/// As PNG or JPEG, which are all that every program reads. None if it cannot be had so.
std::optional<Image> portable_image(const Image& image, Report& report) {
    const ImageFormat format = image_format(image.bytes);
    if (format == ImageFormat::png || format == ImageFormat::jpeg) return image;
    try {
        return Image{image.name, encode_png(decode_image(image.bytes))};
    } catch (const Error&) {
        report.warn("texture-left-out",
                    fmt::format("left out the texture {}, which {}", in_quotes(image.name),
                                image.bytes.empty() ? "is missing" : "cannot be made a PNG"));
        return std::nullopt;
    }
}

/// Writes the nodes that are not in the skeleton.
class XformWriter {
public:
    explicit XformWriter(Writer& writer) : writer_(writer) {
        const Character& character = writer.character;
        for (Index node = 0; node < character.nodes.size(); ++node) {
            if (!writer.rig.is_in_skeleton[node])
                children_[character.nodes[node].parent].push_back(node);
        }
        for (Index at = 0; at < character.instances.size(); ++at)
            instances_[writer.rig.bindings[at] ? no_index : character.instances[at].node].push_back(
                at);
    }

    /// The top prim, which is no node, has the skinned meshes.
    void write_below(Index node, Identifiers identifiers) {
        for (const Index instance : instances_[node])
            write_instance(writer_, instance, identifiers);
        for (const Index child : children_[node]) {
            write_start(child, identifiers);
            write_below(child, {});
            writer_.layer.close();
        }
    }

private:
    void write_start(Index index, Identifiers& siblings) {
        const Node& node = writer_.character.nodes[index];
        writer_.layer.open(
            {"Xform", siblings.make(node.name), node.name, {}, own_data(node.properties)});
        const NodeTrack none;
        const NodeTrack& track =
            writer_.rig.tracks[index] != nullptr ? *writer_.rig.tracks[index] : none;
        write_operation("float3 xformOp:translate", node.local.translation, track.translation);
        write_operation("quatf xformOp:orient", node.local.rotation, track.rotation);
        write_operation("float3 xformOp:scale", node.local.scale, track.scale);
        writer_.layer.line(
            R"(uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient", "xformOp:scale"])");
    }

    template <class Value>
    void write_operation(std::string_view declaration, const Value& stored,
                         const Keys<Value>& keys) {
        writer_.layer.set(declaration, stored);
        if (keys.empty()) return;
        TimeSamples times(*writer_.clip);
        times.add(keys);
        writer_.layer.set_samples(declaration, times.samples(),
                                  [&](double seconds) { return sample(keys, seconds); });
    }

    Writer& writer_;
    std::map<Index, std::vector<Index>> children_;
    std::map<Index, std::vector<Index>> instances_;
};

void write_settings(Writer& writer) {
    LayerText& layer = writer.layer;
    layer.line("#usda 1.0\n(");
    if (!writer.character.copyright.empty())
        layer.line("    customLayerData = {{ string copyright = {} }}",
                   literal(writer.character.copyright));
    layer.line("    defaultPrim = \"Character\"\n    metersPerUnit = 1\n    upAxis = \"Y\"");
    if (const Clip* clip = writer.clip) {
        layer.line("    timeCodesPerSecond = {0}\n    framesPerSecond = {0}", clip->rate);
        layer.line("    startTimeCode = 0\n    endTimeCode = {}",
                   FrameSpan{clip->rate}.frame_at(clip->duration));
    }
    layer.line(")");
}

nlohmann::json describe_scene(const Character& character, const Clip* clip) {
    nlohmann::json own{{"scene", own_data(character.properties)}};
    if (clip == nullptr) return own;
    nlohmann::json& about = own["clip"] = own_data(clip->properties);
    about["name"] = clip->name;
    if (clip->source_start != 0) about["start"] = clip->source_start;
    if (clip->loops) about["loop"] = true;
    if (!clip->events.empty()) about["events"] = events_json(clip->events);
    return own;
}

/// `store` returns the asset path of a PNG or JPEG.
std::string write_layer(const Character& character, Report& report,
                        const std::function<std::string(const Image&)>& store) {
    const Clip* clip = choose_clip(character, report);
    const auto store_image = [&](const Image& image) {
        const std::optional<Image> portable = portable_image(image, report);
        return portable ? store(*portable) : "";
    };
    Writer writer{character, clip, report, store_image, make_rig(character, clip)};
    for (std::size_t at = 0; clip != nullptr && at < clip->visibility_tracks.size(); ++at) {
        const VisibilityTrack& track = clip->visibility_tracks[at];
        if (!track.visible.empty()) writer.visibility[track.instance] = &track.visible;
    }
    write_settings(writer);
    const bool has_skeleton = !writer.rig.joints.empty();
    writer.layer.open({.type = has_skeleton ? "SkelRoot" : "Xform",
                       .identifier = "Character",
                       .own = describe_scene(character, clip)});
    if (has_skeleton) write_skeleton(writer);
    write_materials(writer);
    Identifiers identifiers;
    for (const char* taken : {"Skeleton", "Materials"}) identifiers.make(taken);
    XformWriter(writer).write_below(no_index, identifiers);
    writer.layer.close();
    return writer.layer.text();
}

}  // namespace

void write_text(const Character& character, Output& output) {
    output.add_text(output.path, write_layer(character, output.report, [&](const Image& image) {
                        return "./" + output.add_image(image);
                    }));
}

void write_package(const Character& character, Output& output) {
    std::vector<MemoryFile> members{{"character.usda"}};
    Identifiers identifiers;
    const std::string layer = write_layer(character, output.report, [&](const Image& image) {
        // Some systems take names that differ only in case for one.
        const std::string stem = identifiers.make(lower_case(image_stem(image)));
        members.push_back({"textures/" + stem + image_extension_of(image), image.bytes});
        return members.back().name;
    });
    members[0].bytes.assign(layer.begin(), layer.end());
    output.add(output.path, make_package(members));
}

}  // namespace sinew::usd
