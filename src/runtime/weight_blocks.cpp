#include "runtime/weight_blocks.hpp"

#include <algorithm>

namespace sinew::runtime {

Skinner::Blocks::Blocks(const Mesh& mesh) {
    const std::size_t count = mesh.positions.size();
    std::vector<std::size_t> places(mesh.joints.size());  // In `joints`, where it last came.
    for (std::size_t first = 0; first < count; first += block_size) {
        const std::size_t start = joints.size();
        const auto for_each_weight = [&](const auto& visit) {
            for (std::size_t set = 0; set < mesh.influences.size(); set += count) {
                for (std::size_t lane = 0; lane < std::min<std::size_t>(block_size, count - first);
                     ++lane) {
                    const Influences& four = mesh.influences[set + first + lane];
                    for (std::size_t slot = 0; slot < 4; ++slot) {
                        if (four.weights[slot] != 0)
                            visit(four.joints[slot], lane, four.weights[slot]);
                    }
                }
            }
        };
        for_each_weight([&](std::uint16_t joint, std::size_t /*lane*/, float /*weight*/) {
            std::size_t& place = places[joint];
            if (place >= start && place < joints.size() && joints[place] == joint) return;
            place = joints.size();
            joints.push_back(joint);
        });
        if (joints.size() == start) joints.push_back(0);
        std::sort(joints.begin() + static_cast<std::ptrdiff_t>(start), joints.end());
        for (std::size_t place = start; place < joints.size(); ++place)
            places[joints[place]] = place;
        weights.resize(joints.size());
        for_each_weight([&](std::uint16_t joint, std::size_t lane, float weight) {
            weights[places[joint]].weights[lane] += weight;
        });
        ends.push_back(static_cast<std::uint32_t>(joints.size()));
    }
}

}  // namespace sinew::runtime
