#include "pack/vertex_order.hpp"

#include <algorithm>
#include <list>
#include <numeric>
#include <tuple>

#include "sinew/runtime/mesh.hpp"

namespace sinew::pack {
namespace {

/// Vertices with the same joints that are not yet in a block.
struct Family {
    std::span<const Influence> row;
    std::span<const Index> vertices;
};

/// How far down the sorted families a block looks for the next that suits it.
constexpr std::size_t search_width = 128;

/// The family that adds the fewest joints to the block, and among those the one with the most.
std::list<Family>::iterator best_match(std::list<Family>& families, std::span<const Index> joints) {
    auto best = families.begin();
    std::pair<std::ptrdiff_t, std::ptrdiff_t> least{no_index, 0};
    auto family = families.begin();
    for (std::size_t seen = 0; seen < search_width && family != families.end(); ++seen, ++family) {
        const auto added = std::ranges::count_if(family->row, [&](const Influence& influence) {
            return !std::ranges::binary_search(joints, influence.joint);
        });
        const std::pair cost{added, -std::ssize(family->row)};
        if (cost < least) std::tie(least, best) = std::pair(cost, family);
    }
    return best;
}

}  // namespace

std::vector<Index> order_for_blocks(std::span<const Index> point_of_vertex,
                                    const Rows<Influence>& weights) {
    const auto row_of = [&](Index vertex) { return weights[point_of_vertex[vertex]]; };
    const auto is_before = [&](Index a, Index b) {
        return std::ranges::lexicographical_compare(row_of(a), row_of(b), {}, &Influence::joint,
                                                    &Influence::joint);
    };
    std::vector<Index> sorted(point_of_vertex.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::ranges::stable_sort(sorted, is_before);

    // A family fills whole blocks by itself, and only what is left over must share.
    std::vector<Index> order;
    order.reserve(sorted.size());
    std::list<Family> families;
    for (auto from = sorted.begin(); from != sorted.end();) {
        const auto to = std::upper_bound(from, sorted.end(), *from, is_before);
        const auto left_over = to - (to - from) % runtime::block_size;
        order.insert(order.end(), from, left_over);
        if (left_over != to) families.push_back({row_of(*from), {left_over, to}});
        from = to;
    }

    std::vector<Index> joints;
    while (!families.empty()) {
        const std::size_t room = runtime::block_size - order.size() % runtime::block_size;
        if (room == runtime::block_size) joints.clear();
        const auto family = joints.empty() ? families.begin() : best_match(families, joints);
        for (const Influence& influence : family->row) {
            const auto place = std::ranges::lower_bound(joints, influence.joint);
            if (place == joints.end() || *place != influence.joint)
                joints.insert(place, influence.joint);
        }
        const auto taken = family->vertices.first(std::min(room, family->vertices.size()));
        order.insert(order.end(), taken.begin(), taken.end());
        family->vertices = family->vertices.subspan(taken.size());
        if (family->vertices.empty()) families.erase(family);
    }
    return order;
}

}  // namespace sinew::pack
