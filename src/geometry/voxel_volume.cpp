#include "geometry/voxel_volume.hpp"

#include <algorithm>
#include <queue>

#include "model/bounding_box.hpp"

namespace sinew {
namespace {

constexpr double most_cells_across = 200;
constexpr double most_solid_voxels = 150'000;
/// Rays miss the cells' centres by this much, so that they do not run along a mesh's edges.
constexpr Vec3 ray_offset(0.5003141, 0.5002718, 0.5001414);

/// In units of cells.
using GridTriangle = std::array<Vec3, 3>;

struct CellGrid {
    explicit CellGrid(const glm::ivec3& cells)
        : sides(cells),
          strides(1, sides.x, std::ptrdiff_t{sides.x} * sides.y),
          count(static_cast<std::size_t>(strides.z * sides.z)) {}

    [[nodiscard]] std::size_t at(const glm::ivec3& cell) const {
        return static_cast<std::size_t>(cell.x + cell.y * strides.y + cell.z * strides.z);
    }

    glm::ivec3 sides;
    glm::vec<3, std::ptrdiff_t> strides;
    std::size_t count;
};

/// A stray point must not make the cells large. It counts only if the triangles have no extent.
BoundingBox box_around_triangles(std::span<const Vec3> points,
                                 std::span<const std::array<Index, 3>> triangles) {
    BoundingBox box;
    for (const std::array<Index, 3>& corners : triangles) {
        for (const Index point : corners) box.add(points[point]);
    }
    return box.diagonal() > 0 ? box : box_around(points);
}

void mark_surface(const CellGrid& grid, const GridTriangle& triangle, std::vector<bool>& is_solid) {
    const auto steps_for = [](const Vec3& way) {
        return 1 + static_cast<int>(2 * glm::length(way));
    };
    const auto& [a, b, c] = triangle;
    const int rows = std::max(steps_for(b - a), steps_for(c - a));
    for (int row = 0; row <= rows; ++row) {
        const Vec3 from = glm::mix(a, b, double(row) / rows);
        const Vec3 to = glm::mix(a, c, double(row) / rows);
        const int steps = steps_for(to - from);
        for (int step = 0; step <= steps; ++step)
            is_solid[grid.at(glm::mix(from, to, double(step) / steps))] = true;
    }
}

/// Adds 1 where a ray along `axis` enters through the triangle's front, and -1 through its back.
void add_crossings(const CellGrid& grid, const GridTriangle& triangle, int axis,
                   std::vector<std::int8_t>& crossings) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const auto area = [&](const Vec3& p, const Vec3& q, const Vec3& r) {
        return (q[u] - p[u]) * (r[v] - p[v]) - (q[v] - p[v]) * (r[u] - p[u]);
    };
    const auto& [a, b, c] = triangle;
    const double whole = area(a, b, c);
    if (whole == 0) return;
    const BoundingBox box = box_around(triangle);
    const glm::ivec3 low(glm::ceil(box.low - ray_offset));
    const glm::ivec3 high(glm::floor(box.high - ray_offset));
    glm::ivec3 cell(0);
    for (cell[u] = low[u]; cell[u] <= high[u]; ++cell[u]) {
        for (cell[v] = low[v]; cell[v] <= high[v]; ++cell[v]) {
            const Vec3 ray = Vec3(cell) + ray_offset;
            const Vec3 shares = Vec3(area(ray, b, c), area(a, ray, c), area(a, b, ray)) / whole;
            if (!(std::min({shares.x, shares.y, shares.z}) >= 0)) continue;
            cell[axis] = static_cast<int>(std::clamp(
                glm::dot(shares, Vec3(a[axis], b[axis], c[axis])), box.low[axis], box.high[axis]));
            std::int8_t& sum = crossings[grid.at(cell)];
            sum = static_cast<std::int8_t>(sum + (whole < 0 ? 1 : -1));
        }
    }
}

/// For each cell, from how many of the six directions it seems to be inside: its winding number
/// along that ray is positive. A hole in the surface misleads only the rays that pass through it.
std::vector<std::uint8_t> count_inside_votes(const CellGrid& grid,
                                             std::span<const GridTriangle> triangles) {
    std::vector<std::uint8_t> votes(grid.count);
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<std::int8_t> crossings(grid.count);
        for (const GridTriangle& triangle : triangles)
            add_crossings(grid, triangle, axis, crossings);
        const auto stride = static_cast<std::size_t>(grid.strides[axis]);
        const std::size_t length = stride * grid.sides[axis];
        for (std::size_t block = 0; block < grid.count; block += length) {
            for (std::size_t at = block + stride; at < block + length; ++at)
                crossings[at] = static_cast<std::int8_t>(crossings[at] + crossings[at - stride]);
            for (std::size_t at = 0; at < length; ++at) {
                const std::int8_t winding = crossings[block + at];
                const std::int8_t total = crossings[block + length - stride + at % stride];
                votes[block + at] += (winding > 0 ? 1 : 0) + (winding > total ? 1 : 0);
            }
        }
    }
    return votes;
}

/// The cells that can be reached from the grid's first, face to face, without meeting a solid one.
std::vector<bool> flood_from_outside(const CellGrid& grid, const std::vector<bool>& is_solid) {
    std::vector<bool> is_outside(grid.count);
    std::vector<std::size_t> front{0};
    std::vector<std::size_t> next;
    for (is_outside[0] = true; !front.empty(); front.swap(next), next.clear()) {
        for (const std::size_t cell : front) {
            for (int way = 0; way < 6; ++way) {
                // The border is empty, so a step that wraps round it is harmless.
                const std::size_t other = cell + grid.strides[way / 2] * (way % 2 == 0 ? 1 : -1);
                if (other >= grid.count || is_outside[other] || is_solid[other]) continue;
                is_outside[other] = true;
                next.push_back(other);
            }
        }
    }
    return is_outside;
}

}  // namespace

VoxelVolume::VoxelVolume(std::span<const Vec3> points,
                         std::span<const std::array<Index, 3>> triangles) {
    const Vec3 sides = box_around_triangles(points, triangles).sides();
    const double finest = std::max({sides.x, sides.y, sides.z}) / most_cells_across;
    // A coarse grid tells how much is solid.
    fill(points, triangles, 4 * finest);
    fill(points, triangles,
         std::max(finest, cell_size_ * std::cbrt(static_cast<double>(size()) / most_solid_voxels)));
    for (int step = 0; step < 27; ++step) {
        const Cell way(step % 3 - 1, step / 3 % 3 - 1, step / 9 - 1);
        if (way != Cell(0)) {
            steps_.emplace_back((std::ptrdiff_t{way.z} * sides_.y + way.y) * sides_.x + way.x,
                                glm::length(Vec3(way)) * cell_size_);
        }
    }
    measure_depths();
}

void VoxelVolume::measure_depths() {
    using Reached = std::pair<double, Index>;
    std::priority_queue<Reached, std::vector<Reached>, std::greater<>> queue;
    depths_.assign(size(), std::numeric_limits<double>::infinity());
    const auto reach = [&](Index voxel, double depth) {
        if (depth < depths_[voxel]) queue.emplace(depths_[voxel] = depth, voxel);
    };
    for (Index voxel = 0; voxel < size(); ++voxel) {
        std::size_t neighbours = 0;
        for_each_neighbour(voxel, [&](Index /*other*/, double /*step*/) { ++neighbours; });
        if (neighbours < steps_.size()) reach(voxel, cell_size_ / 2);
    }
    while (!queue.empty()) {
        const Reached next = queue.top();
        queue.pop();
        if (next.first > depths_[next.second]) continue;
        for_each_neighbour(next.second,
                           [&](Index other, double step) { reach(other, next.first + step); });
    }
}

double VoxelVolume::depth_at(const Vec3& place) const {
    const Index voxel = voxel_at(place);
    return voxel == no_index ? 0 : depths_[voxel];
}

VoxelVolume::Ascent VoxelVolume::ascend(const Vec3& start, const Vec3& direction) const {
    const double first = depth_at(start);
    Ascent best;
    for (int step = 1; step < most_cells_across; ++step) {
        const double distance = step * cell_size_;
        const double depth = depth_at(start + direction * distance);
        const double gain = depth - first - distance / 2;
        if (depth == 0 || gain < best.gain - 3 * cell_size_) break;
        if (gain > best.gain) best = {distance, gain};
    }
    return best;
}

void VoxelVolume::fill(std::span<const Vec3> points,
                       std::span<const std::array<Index, 3>> triangles, double cell_size) {
    const BoundingBox box = box_around_triangles(points, triangles);
    cell_size_ = cell_size;
    // An odd number of cells about the centre is as symmetric as the mesh.
    sides_ = 2 * Cell(box.half_sides() / cell_size + 0.51) + 3;
    origin_ = box.centre() - Vec3(sides_) * (cell_size / 2);
    const CellGrid grid(sides_);
    const auto in_cells = [&](Index point) {
        return glm::clamp((points[point] - origin_) / cell_size, Vec3(1.001), Vec3(sides_) - 1.001);
    };
    std::vector<GridTriangle> placed;
    std::vector<bool> is_surface(grid.count);
    for (const auto& [a, b, c] : triangles)
        mark_surface(grid, placed.emplace_back(GridTriangle{in_cells(a), in_cells(b), in_cells(c)}),
                     is_surface);

    // Votes fill open shells, and flooding fills closed ones whose faces are reversed.
    const std::vector<std::uint8_t> votes = count_inside_votes(grid, placed);
    const std::vector<bool> is_outside = flood_from_outside(grid, is_surface);
    numbers_.assign(grid.count, no_index);
    cells_.clear();
    Cell cell(0);
    for (cell.z = 1; cell.z + 1 < sides_.z; ++cell.z) {
        for (cell.y = 1; cell.y + 1 < sides_.y; ++cell.y) {
            for (cell.x = 1; cell.x + 1 < sides_.x; ++cell.x) {
                const std::size_t at = grid.at(cell);
                if (is_outside[at] && votes[at] < 4) continue;
                numbers_[at] = static_cast<Index>(cells_.size());
                cells_.push_back(cell);
            }
        }
    }
}

Index VoxelVolume::voxel_at(const Vec3& place) const {
    const Vec3 cell = (place - origin_) / cell_size_;
    const bool is_in_grid = glm::all(glm::greaterThanEqual(cell, Vec3(0))) &&
                            glm::all(glm::lessThan(cell, Vec3(sides_)));
    return is_in_grid ? numbers_[offset_of(cell)] : no_index;
}

}  // namespace sinew
