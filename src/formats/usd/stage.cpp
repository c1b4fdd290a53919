#include "formats/usd/stage.hpp"

#include <fmt/format.h>

#include "base/messages.hpp"

namespace sinew::usd {

std::string Prim::name() const {
    return std::string(json["displayName"].text(path.substr(path.rfind('/') + 1)));
}

Json Prim::inherited(std::string_view attribute) const {
    const Prim* owner = this;
    while (!(*owner)[attribute] && owner->parent != nullptr) owner = owner->parent;
    return (*owner)[attribute];
}

Json Prim::inherited_targets(std::string_view relationship) const {
    const Prim* owner = this;
    while (!owner->json["targets"][relationship] && owner->parent != nullptr) owner = owner->parent;
    return owner->json["targets"][relationship];
}

Json still_value(const Json& attribute) {
    const Json samples = attribute["samples"];
    return samples.size() > 0 ? samples.item(0) : attribute["default"];
}

std::string_view token_of(const Json& attribute, std::string_view fallback) {
    const Json texts = still_value(attribute)["texts"];
    return texts.size() > 0 ? texts.item(0).text() : fallback;
}

std::vector<std::string_view> tokens_of(const Json& attribute) {
    std::vector<std::string_view> tokens;
    for (const Json& text : still_value(attribute)["texts"].items()) tokens.push_back(text.text());
    return tokens;
}

Stage::Stage(const NeutralFile& source)
    : file(source), time_codes_per_second(source.root()["timeCodesPerSecond"].number()) {
    if (!(time_codes_per_second > 0)) throw damaged("timeCodesPerSecond is not above zero");
    const Limits& limits = file.input().options().limits;
    const std::vector<Json> items = file.root()["prims"].items();
    prims_.reserve(items.size());
    std::vector<std::uint64_t> depths;
    for (const Json& item : items) {
        const std::string_view path = item["path"].text();
        const auto parent = by_path_.find(path.substr(0, path.rfind('/')));
        Prim& prim = prims_.emplace_back(Prim{item,
                                              path,
                                              item["type"].text(),
                                              nullptr,
                                              {},
                                              Json::parse(item["own"].text("null"), limits)});
        depths.push_back(1);
        if (parent != by_path_.end()) {
            prim.parent = parent->second;
            parent->second->children.push_back(&prim);
            depths.back() += depths[static_cast<std::size_t>(prim.parent - prims_.data())];
        }
        if (depths.back() > limits.node_depth) {
            throw Error(ErrorCode::too_large,
                        fmt::format("its prims are nested more than {} deep", limits.node_depth),
                        "If that is meant, raise the limit with --limit node-depth=N.");
        }
        by_path_[path] = &prim;
    }
}

const Prim* Stage::find(std::string_view path) const {
    const auto found = by_path_.find(path);
    return found == by_path_.end() ? nullptr : found->second;
}

const Prim* Stage::target(const Json& targets, std::string_view type) const {
    const Prim* prim = targets.size() > 0 ? find(targets.item(0).text()) : nullptr;
    return prim != nullptr && prim->type == type ? prim : nullptr;
}

std::vector<Mat4> Stage::matrices(const Json& value) const {
    const std::vector<glm::dvec4> columns = reals<glm::dvec4>(value);
    std::vector<Mat4> result;
    for (std::size_t at = 0; at + 3 < columns.size(); at += 4)
        result.emplace_back(columns[at], columns[at + 1], columns[at + 2], columns[at + 3]);
    return result;
}

std::vector<Stage::Sample> Stage::samples(const Json& attribute) const {
    const std::vector<double> codes = reals<double>(attribute["times"]);
    const Json values = attribute["samples"];
    values.require_size(codes.size());
    std::vector<Sample> result;
    for (std::size_t at = 0; at < codes.size(); ++at) {
        const double seconds = codes[at] / time_codes_per_second;
        if (!std::isfinite(seconds)) throw damaged("a time code is not finite");
        // Where one value clip takes over from another, two samples are a hair apart.
        if (!result.empty() && seconds - result.back().seconds < jump_seconds) {
            result.back().seconds = seconds - jump_seconds;
            if (result.size() > 1 && result.back().seconds <= result[result.size() - 2].seconds)
                result.pop_back();
        }
        if (result.empty() || seconds > result.back().seconds)
            result.push_back({seconds, values.item(at)});
    }
    return result;
}

}  // namespace sinew::usd
