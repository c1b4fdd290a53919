#include "formats/gltf/compress.hpp"

#include "formats/gltf/filters.hpp"
#include "formats/gltf/streams.hpp"

namespace sinew::gltf {
namespace {

using nlohmann::json;

/// For each plain accessor of times, the compressed one.
std::map<Index, Index> compress_times(const Asset& plain, Streams& streams) {
    std::map<Index, Index> added;
    std::vector<std::pair<Index, Column>> columns;
    for (const json& animation : plain.root["animations"]) {
        for (const json& sampler : animation["samplers"]) {
            const Index input = sampler["input"];
            if (added.emplace(input, 0).second)
                columns.emplace_back(input, Column::of(plain, input));
        }
    }
    // The longest come first, so that the others may be found in them.
    std::ranges::stable_sort(columns, std::greater(),
                             [](const auto& one) { return one.second.count(); });
    for (auto& [input, column] : columns) {
        column.set_bounds();
        added[input] = streams.add(std::move(column), Use::times);
    }
    return added;
}

Index compress_output(const Asset& plain, const json& sampler, const json& target,
                      const std::map<Index, int>& rotation_bits, Streams& streams) {
    Column column = Column::of(plain, sampler["output"]);
    const std::size_t keys = plain.root["accessors"][sampler["input"].get<Index>()]["count"];
    const std::size_t per_key = column.count() / keys;
    const auto& path = target["path"].get_ref<const std::string&>();
    const auto bits = rotation_bits.find(target.value("node", no_index));
    if (path != "rotation" || bits == rotation_bits.end()) {
        if (column.accessor["componentType"] == Component::float32)
            column.set_floats(column.floats());
    } else if (bits->second <= most_filter_bits) {
        column.to_quaternions(bits->second);
    } else {
        column.round_floats(1 - bits->second);
    }
    return streams.add(std::move(column), Use::other, per_key);
}

void compress_clips(const Asset& plain, const Precision& precision, Streams& streams, json& clips) {
    const std::map<Index, Index> times = compress_times(plain, streams);
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        json samplers;
        std::map<std::string, std::size_t> shared;
        for (json& channel : clips[clip]["channels"]) {
            json sampler = clips[clip]["samplers"][channel["sampler"].get<Index>()];
            sampler["output"] = compress_output(plain, sampler, channel["target"],
                                                precision.rotation_bits[clip], streams);
            sampler["input"] = times.at(sampler["input"]);
            if (sampler["interpolation"] == word_for(Interpolation::linear, interpolation_words))
                sampler.erase("interpolation");
            const auto [entry, is_new] = shared.try_emplace(
                sampler.dump(-1, ' ', false, json::error_handler_t::replace), samplers.size());
            if (is_new) samplers.push_back(std::move(sampler));
            channel["sampler"] = entry->second;
        }
        clips[clip]["samplers"] = std::move(samplers);
    }
}

}  // namespace

void compress_asset(Asset& asset, const Precision& precision) {
    const Asset plain = asset;
    json& root = asset.root;
    root.erase("accessors");
    root.erase("bufferViews");
    asset.buffer.clear();

    Streams streams(asset);
    // Clips name the most accessors, and so get the shortest numbers.
    if (root.contains("animations")) compress_clips(plain, precision, streams, root["animations"]);
    compress_meshes(plain, precision.uv_exponent, streams, asset);
    for (std::size_t at = 0; root.contains("skins") && at < root["skins"].size(); ++at) {
        json& binds = root["skins"][at]["inverseBindMatrices"];
        binds = streams.add(Column::of(plain, binds), Use::binds);
    }
    streams.finish();
    for (std::size_t at = 0; root.contains("images") && at < root["images"].size(); ++at) {
        json& image = root["images"][at];
        if (image.contains("bufferView"))
            image["bufferView"] = asset.add_view(plain.view(image["bufferView"]));
    }
    shorten_numbers(root, precision.node_digits);
}

}  // namespace sinew::gltf
