#include "formats/gltf/filters.hpp"
#include "formats/gltf/quantize.hpp"

namespace sinew::gltf {
namespace {

/// Of a mesh's tolerance, the most that its morphs take. Its points take most of the rest, and each
/// point's weights take what that point has left.
constexpr double morph_share = 0.3;
constexpr double point_share = 0.85;

/// Of a mesh's diagonal: the largest step of its grid.
constexpr double coarsest_step = 1.0 / 256;

/// How far a bend of 45 degrees moves a point, for each metre from its pivot.
constexpr double bend_chord = 0.766;

constexpr double whole_weight = 65535;

int point_exponent(const Mesh& mesh, const MeshSensitivity& sensitivity, double tolerance) {
    const double share =
        (mesh.morphs.empty() ? 1 : 1 - morph_share) * (mesh.skin ? point_share : 1);
    const double step = sensitivity.stretch > 0
                            ? share * tolerance / (half_cell * sensitivity.stretch)
                            : tolerance;  // Nothing shows it.
    return exponent_below(std::min(step, coarsest_step * box_around(mesh.points).diagonal()));
}

/// Rounds to the grid, or to a finer one if that would move `value` more than `most`. Returns how
/// far it moved.
double round_within(Vec3& value, int exponent, double most) {
    const Vec3 exact = value;
    value = round_to_grid(exact, exponent);
    if (glm::distance(value, exact) > most)
        value = round_to_grid(exact, std::min(exponent, exponent_below(most / half_cell)));
    return glm::distance(value, exact);
}

class MeshQuantizer {
public:
    MeshQuantizer(Mesh& mesh, const MeshSensitivity& sensitivity, std::vector<double> clearances,
                  double tolerance)
        : mesh_(mesh),
          sensitivity_(sensitivity),
          stretch_(sensitivity.stretch > 0 ? sensitivity.stretch : 1),
          tolerance_(tolerance),
          clearances_(std::move(clearances)),
          errors_(mesh.points.size()),
          morph_play_(mesh.points.size()) {}

    void round_morphs() {
        const double gain = stretch_ * sensitivity_.morph_total;
        const int exponent = exponent_below(morph_share * tolerance_ / (half_cell * gain));
        for (Morph& morph : mesh_.morphs) {
            for (MorphShape& shape : morph.shapes) {
                for (std::size_t at = 0; at < shape.points.size(); ++at) {
                    const Index point = shape.points[at];
                    const double most = morph.weight == 0 ? tolerance_ : clearances_[point] / 4;
                    const double moved = round_within(shape.offsets[at], exponent, most / gain);
                    errors_[point] = std::max(errors_[point], moved * gain);
                    morph_play_[point] =
                        std::max(morph_play_[point],
                                 glm::length(shape.offsets[at]) * sensitivity_.morph_total);
                }
            }
        }
    }

    void round_points(int exponent) {
        for (std::size_t point = 0; point < errors_.size(); ++point) {
            const double moved = stretch_ * round_within(mesh_.points[point], exponent,
                                                         clearances_[point] / stretch_);
            errors_[point] += moved;
            clearances_[point] -= moved;
        }
    }

    /// Leaves all the weights as they are if 16 bits are too few for one point.
    void round_weights(Rows<Influence>& weights) {
        Rows<Influence> rounded;
        std::vector<double> errors = errors_;
        std::vector<Influence> row;
        for (std::size_t point = 0; point < errors.size(); ++point) {
            const std::optional<double> error = round_row(point, weights[point], row);
            if (!error) return;
            errors[point] += *error;
            std::erase_if(row, [](const Influence& influence) { return influence.weight == 0; });
            rounded.push_back(row);
        }
        weights = std::move(rounded);
        errors_ = std::move(errors);
    }

    [[nodiscard]] double worst_error() const {
        return errors_.empty() ? 0 : std::ranges::max(errors_);
    }

private:
    /// A game may bend what no clip does, so each joint between the two has a `test_bend`.
    [[nodiscard]] double spread_at(std::size_t point, Index main, Index other) const {
        const MeshSensitivity::Spread& spread = sensitivity_.spreads.at({main, other});
        const Vec3& place = mesh_.points[point];
        double most = spread.at_centre +
                      spread.slope * (glm::distance(place, spread.centre) + morph_play_[point]);
        const Vec3 stored = transform_point(sensitivity_.stored_skinning[main], place);
        for (const Vec3& pivot : spread.pivots)
            most = std::max(most, bend_chord * glm::distance(stored, pivot));
        return mesh_.skin->method == SkinningMethod::linear ? most : 2 * most;
    }

    /// Lesser weights become multiples of 256 where they can, and the main joint takes the rest.
    /// Each low byte is then the same as its neighbour's, and costs next to nothing. Returns the
    /// error.
    std::optional<double> round_row(std::size_t point, std::span<const Influence> exact,
                                    std::vector<Influence>& row) const {
        row.assign(exact.begin(), exact.end());
        const Index main = row[0].joint;
        std::vector<double> spreads(row.size());
        std::vector<double> steps(row.size(), 256);
        for (std::size_t at = 1; at < row.size(); ++at)
            spreads[at] = spread_at(point, main, row[at].joint);
        while (true) {
            double left = whole_weight;
            double error = 0;
            Vec3 at_rest(0.0);
            std::pair<double, std::size_t> worst{-1, 0};  // Of those that can be finer.
            for (std::size_t at = 1; at < row.size(); ++at) {
                const double units =
                    steps[at] * std::round(exact[at].weight * whole_weight / steps[at]);
                left -= units;
                row[at].weight = units / whole_weight;
                const double change = row[at].weight - exact[at].weight;
                error += std::abs(change) * spreads[at];
                if (steps[at] > 1) worst = std::max(worst, {std::abs(change) * spreads[at], at});
                const std::vector<Mat4>& skinning = sensitivity_.stored_skinning;
                at_rest += change * transform_point(skinning[row[at].joint] - skinning[main],
                                                    mesh_.points[point]);
            }
            row[0].weight = left / whole_weight;
            const bool is_finest = worst.second == 0;
            const bool is_clear = is_finest || glm::length(at_rest) <= clearances_[point];
            if (left > 0 && is_clear && errors_[point] + error <= tolerance_) return error;
            if (is_finest) return {};
            steps[worst.second] = 1;
        }
    }

    Mesh& mesh_;
    const MeshSensitivity& sensitivity_;
    double stretch_;
    double tolerance_;
    // For each point:
    std::vector<double> clearances_;
    std::vector<double> errors_;
    std::vector<double> morph_play_;  ///< How far the morphs can move it.
};

}  // namespace

double quantize_meshes(const Character& source, std::span<Mesh> baked, Arrangement& arrangement,
                       const Sensitivity& sensitivity, double tolerance) {
    std::vector<int> exponents;
    for (std::size_t mesh = 0; mesh < baked.size(); ++mesh)
        exponents.push_back(point_exponent(baked[mesh], sensitivity.of_mesh[mesh], tolerance));
    std::vector<std::vector<double>> clearances =
        find_clearances(source, arrangement, exponents, tolerance);
    double worst = 0;
    for (std::size_t mesh = 0; mesh < baked.size(); ++mesh) {
        MeshQuantizer quantizer(baked[mesh], sensitivity.of_mesh[mesh], std::move(clearances[mesh]),
                                tolerance);
        quantizer.round_morphs();
        quantizer.round_points(exponents[mesh]);
        if (auto& binding = arrangement.bindings[mesh]) quantizer.round_weights(binding->weights);
        worst = std::max(worst, quantizer.worst_error());
    }
    return worst;
}

}  // namespace sinew::gltf
