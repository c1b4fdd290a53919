#include "formats/collada/targets.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace sinew::collada {

/// An id, the sids below it, and perhaps a member or indices.
struct TargetFinder::Address {
    explicit Address(std::string_view text) {
        while (text.ends_with(')') && text.find('(') != text.npos && indices.size() < 2) {
            const std::size_t open = text.rfind('(');
            const std::int64_t index =
                parse_integer(text.substr(open + 1, text.size() - open - 2)).value_or(-1);
            if (index < 0 || index >= no_index) break;
            indices.insert(indices.begin(), static_cast<std::size_t>(index));
            text = text.substr(0, open);
        }
        constexpr std::array<std::string_view, 4> members{".X", ".Y", ".Z", ".ANGLE"};
        for (std::size_t member = 0; member < members.size() && indices.empty(); ++member) {
            if (!text.ends_with(members[member])) continue;
            text.remove_suffix(members[member].size());
            indices.push_back(member);
            is_angle = member == 3;
        }
        id = text.substr(0, text.find('/'));
        for (text.remove_prefix(id.size()); !text.empty();
             text.remove_prefix(sids.back().size() + 1))
            sids.push_back(text.substr(1, text.find('/', 1) - 1));
    }

    std::string_view id;
    std::vector<std::string_view> sids;
    std::vector<std::size_t> indices;
    bool is_angle = false;
};

namespace {

/// The `<morph>` whose weights an element is or holds.
Element morph_of(Element element) {
    if (is(element, "controller")) return element.child("morph");
    if (is(element, "float_array")) element = element.parent();
    return is(element.parent(), "morph") ? element.parent() : Element();
}

/// Whether a channel that fits nothing was meant to shape or move the scene. Others are for
/// materials, lights, cameras and a program's own attributes. `owner` is null for a node.
bool is_motion(Element owner, std::string_view sid, bool has_indices) {
    for (Element above = owner; !above.empty(); above = above.parent()) {
        if (is(above, "geometry") || is(above, "controller")) return true;
    }
    if (!owner.empty()) return false;
    const std::string name = lower_case(sid);
    return name.empty() || has_indices ||
           std::ranges::any_of(std::array{"trans", "loc", "pos", "rot", "orient", "scal", "matrix",
                                          "skew", "look", "morph", "weight"},
                               [&](const char* word) { return name.find(word) != name.npos; });
}

}  // namespace

TargetFinder::TargetFinder(Document& document, const Scene& scene,
                           std::span<const Element> channels)
    : document_(document), scene_(scene) {
    // Most exporters put the column first. The last row of a matrix starts with zeros.
    for (const Element channel : channels) {
        const Address address(channel.attribute("target").value());
        if (address.indices.size() != 2 || address.indices[0] == 3 || address.indices[1] != 3)
            continue;
        const Element output =
            document.source_of(document.follow(channel, "source", "sampler"), "OUTPUT");
        has_rows_first_ |= std::ranges::any_of(document.source(output).values,
                                               [](double value) { return std::abs(value) > 1e-6; });
    }
}

bool TargetFinder::is_for_morph(Element channel) const {
    return !morph_of(document_.find(channel, Address(channel.attribute("target").value()).id, ""))
                .empty();
}

std::vector<Target> TargetFinder::find(Element channel, std::size_t width) const {
    const std::string_view text = document_.required(channel, "target");
    const Address address(text);
    const Element owner = document_.find(channel, address.id, "");
    if (const Element morph = morph_of(owner)) {
        return {{{Subject::Kind::morph, no_index, morph},
                 address.indices.empty() ? 0 : address.indices[0]}};
    }

    std::span<const Index> nodes;
    for (const NodeKey key : {NodeKey::id, NodeKey::sid, NodeKey::name}) {
        if (nodes.empty() && (key == NodeKey::id || !owner)) nodes = scene_.named(key, address.id);
    }
    std::vector<Target> targets;
    for (const Index node : nodes) {
        if (const auto target = in_node(channel, node, address, width)) targets.push_back(*target);
    }
    if (!targets.empty()) return targets;

    const bool is_outside_scene = nodes.empty() && is(owner, "node");
    const std::string_view sid = address.sids.empty() ? "" : address.sids.back();
    if (!is_outside_scene &&
        is_motion(nodes.empty() ? owner : Element(), sid, !address.indices.empty())) {
        document_.input.report().lose(
            "skipped-channel",
            "left out channels that fit no transform or morph weight of the file");
    } else {
        document_.input.report().note("skipped-animation",
                                      "left out the animation of materials, cameras and the like");
    }
    return {};
}

std::optional<Target> TargetFinder::in_node(Element channel, Index node, const Address& address,
                                            std::size_t width) const {
    using enum TransformStack::Kind;
    if (address.sids.empty()) return std::nullopt;
    for (std::size_t step = 0; step + 1 < address.sids.size(); ++step) {
        node = scene_.first_below(scene_.named(NodeKey::sid, address.sids[step]), {&node, 1});
        if (node == no_index) return std::nullopt;
    }
    const auto& steps = scene_.nodes()[node].source->transforms.steps;
    document_.input.budget().spend(1, 128 + steps.size() + address.sids.size(), "the channels");
    if (address.sids.back() == "visibility" && width == 1)
        return Target{{Subject::Kind::visibility, node}};
    const auto step = std::ranges::find(steps, address.sids.back(), &TransformStack::Step::sid);
    if (step == steps.end()) return std::nullopt;

    // Some exporters name the angle and give the whole rotation, and some do the reverse.
    const std::vector<std::size_t>& indices = address.indices;
    std::uint64_t first = 0;
    if (indices.size() == 2) {
        first = has_rows_first_ ? 4ULL * indices[0] + indices[1] : 4ULL * indices[1] + indices[0];
    } else if (indices.size() == 1 && width < step->size) {
        first = address.is_angle && step->kind == skew ? 0 : indices[0];
    } else if (step->kind == rotate && width == 1) {
        first = 3;
    }
    if (first + width > step->size || (indices.empty() && first + width != step->size))
        throw document_.fault(channel, "does not fit the transform that it animates");
    return Target{{Subject::Kind::transform, node}, step->first + static_cast<std::size_t>(first)};
}

}  // namespace sinew::collada
