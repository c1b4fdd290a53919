#include "weights/match_surfaces.hpp"

#include <algorithm>

#include "model/math.hpp"
#include "sinew/model/error.hpp"
#include "weights/inpaint.hpp"
#include "weights/parallel.hpp"
#include "weights/point_cloud.hpp"

namespace sinew {
namespace {

/// Some knots, to be found by position.
class KnotCloud {
public:
    void add(Index knot, const Vec3& position) {
        knots_.push_back(knot);
        positions_.push_back(position);
    }

    /// After the last `add`. Returns whether there are any.
    bool close() {
        if (!knots_.empty()) cloud_ = std::make_unique<PointCloud>(positions_);
        return cloud_ != nullptr;
    }

    [[nodiscard]] std::pair<Index, double> nearest(const Vec3& position) const {
        const auto [site, distance] = cloud_->nearest(position);
        return {knots_[cloud_->sites()[site][0]], distance};
    }

private:
    std::vector<Index> knots_;
    std::vector<Vec3> positions_;
    std::unique_ptr<PointCloud> cloud_;
};

class Matcher {
public:
    Matcher(const Sheet& target, const Sheet& source, const NearestSurface& surface,
            const TransferOptions& options)
        : target_(target),
          source_(source),
          graph_(weld_seams(target.surface, target.rows)),
          size_(box_around(target.surface.points).diagonal),
          max_distance_(options.max_distance.value_or(0.05 * size_)),
          least_cosine_(std::cos(glm::radians(options.max_angle))),
          places_(graph_.size()),
          rows_(graph_.size()) {
        const std::vector<Sheet::Facing> facings = target.facings();
        for_each_index(places_.size(), [&](std::size_t knot) {
            const Sheet::Facing& facing = facings[graph_.points[knot][0]];
            places_[knot] = surface.nearest(position(knot), facing.normal, facing.centre);
        });
    }

    SurfaceMatch run(TransferMethod method, Report& report) {
        for_each_index(rows_.size(), [&](std::size_t knot) {
            if (method == TransferMethod::nearest || agrees(knot, normal(knot))) copy(knot);
        });
        copy_linings();
        SurfaceMatch match;
        for (const Index knot : graph_.knot_of) match.is_matched.push_back(!rows_[knot].empty());
        inpaint(target_, graph_, rows_, report);
        pin_loose_pieces();
        inpaint(target_, graph_, rows_, report);
        for (const Index knot : graph_.knot_of) {
            if (rows_[knot].empty()) copy(knot);
            match.rows.push_back(rows_[knot]);
            match.places.push_back(places_[knot]);
        }
        return match;
    }

private:
    [[nodiscard]] const Vec3& position(std::size_t knot) const {
        return target_.surface.points[graph_.points[knot][0]];
    }
    [[nodiscard]] const Vec3& normal(std::size_t knot) const {
        return target_.normals[graph_.points[knot][0]];
    }

    /// A point that lies on the source needs no normal to vouch for it.
    [[nodiscard]] bool agrees(std::size_t knot, const Vec3& facing) const {
        const NearestSurface::Place& place = places_[knot];
        const Vec3 smooth = unit_or(place.of(source_.normals), place.normal);
        const double cosine = std::max(glm::dot(smooth, facing), glm::dot(place.normal, facing));
        return place.distance <= max_distance_ &&
               (cosine >= least_cosine_ || place.distance < 1e-4 * size_);
    }

    void copy(std::size_t knot) { rows_[knot] = source_.row_at(places_[knot]); }

    [[nodiscard]] KnotCloud weighted_knots() const {
        KnotCloud cloud;
        for (Index knot = 0; knot < rows_.size(); ++knot) {
            if (!rows_[knot].empty()) cloud.add(knot, position(knot));
        }
        return cloud;
    }

    /// The inner side of thick cloth faces the body. So does a sleeve that hangs beside the chest,
    /// but only a lining has a matched layer right behind it.
    void copy_linings() {
        KnotCloud matched = weighted_knots();
        if (!matched.close()) return;
        for_each_index(rows_.size(), [&](std::size_t knot) {
            if (!rows_[knot].empty() || !agrees(knot, -normal(knot))) return;
            const auto [outer, distance] = matched.nearest(position(knot));
            const Vec3 step = position(outer) - position(knot);
            if (distance < 0.02 * size_ &&
                glm::dot(normal(outer), -normal(knot)) >= least_cosine_ &&
                glm::dot(step, normal(outer)) >= 0) {
                copy(knot);
            }
        });
    }

    /// A piece with no match, such as a button, hangs by its nearest tenth from what is nearest.
    void pin_loose_pieces() {
        std::vector<bool> is_open(rows_.size());
        std::transform(rows_.begin(), rows_.end(), is_open.begin(), std::mem_fn(&Row::empty));
        const Rows<Index> pieces = find_pieces(graph_, is_open);
        if (pieces.empty()) return;
        KnotCloud solved = weighted_knots();
        const bool has_solved = solved.close();
        for_each_index(pieces.size(), [&](std::size_t piece) {
            std::vector<std::tuple<double, Index, Index>> pins;
            for (const Index knot : pieces[piece]) {
                pins.emplace_back(places_[knot].distance, knot, no_index);
                if (!has_solved) continue;
                const auto [holder, distance] = solved.nearest(position(knot));
                pins.back() = std::min(pins.back(), {distance, knot, holder});
            }
            std::ranges::sort(pins);
            pins.resize(pins.size() / 10 + 1);
            for (const auto& [distance, knot, holder] : pins)
                rows_[knot] = holder == no_index ? source_.row_at(places_[knot]) : rows_[holder];
        });
    }

    const Sheet& target_;
    const Sheet& source_;
    SurfaceGraph graph_;
    double size_;
    double max_distance_;
    double least_cosine_;
    std::vector<NearestSurface::Place> places_;
    std::vector<Row> rows_;
};

}  // namespace

std::vector<NearestSurface::Corners> weighted_triangles(const Sheet& source) {
    std::vector<NearestSurface::Corners> triangles = source.triangles();
    std::erase_if(triangles, [&](const NearestSurface::Corners& corners) {
        return std::ranges::all_of(corners,
                                   [&](Index point) { return source.rows[point].empty(); });
    });
    if (!triangles.empty()) return triangles;
    throw Error(ErrorCode::mismatch, "the source has no surface with weights",
                "Give a skinned character after --from.");
}

double mean_gap(const Sheet& target, const NearestSurface& source) {
    const std::vector<Vec3>& points = target.surface.points;
    const std::size_t count = std::min<std::size_t>(points.size(), 1000);
    double sum = 0;
    for (std::size_t at = 0; at < count; ++at)
        sum += source.nearest(points[at * points.size() / count], Vec3(0)).distance;
    return sum / static_cast<double>(count);
}

SurfaceMatch match_surfaces(const Sheet& target, const Sheet& source, const NearestSurface& surface,
                            const TransferOptions& options, Report& report) {
    report.progress("matching surfaces", 0);
    return Matcher(target, source, surface, options).run(options.method, report);
}

}  // namespace sinew
