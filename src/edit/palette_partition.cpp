#include "edit/palette_partition.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "model/weight_rows.hpp"

// The fewest palettes is a set-union bin packing, which is NP-hard. Palettes are grown greedily in
// a few ways, and the best result is kept. All the search is over clusters, not faces.
namespace sinew {
namespace {

void sort_distinct(std::vector<Index>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// For each number below `count`, the rows that have it, ascending.
Rows<Index> invert_rows(const Rows<Index>& rows, std::size_t count) {
    std::vector<Index> ends(count);
    for (const Index item : rows.items()) ++ends[item];
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), Index{0});
    std::vector<Index> items(rows.items().size());
    for (Index row = 0; row < rows.size(); ++row) {
        for (const Index item : rows[row]) items[ends[item]++] = row;
    }
    return Rows<Index>::adopt(std::move(ends), std::move(items));
}

struct PalettePiece {
    std::set<Index> joints;
    std::set<Index> materials;
    std::vector<Index> clusters;
};

/// Fills one piece at a time with the cluster that adds the fewest joints to it.
class PaletteGrower {
public:
    PaletteGrower(const FaceClusters& clusters, std::size_t most_joints)
        : clusters_(clusters),
          most_joints_(most_joints),
          is_waiting_(clusters.joints.size()),
          present_(clusters.joints.size()) {}

    /// Adds pieces for `seeds`. Where nothing adjoins a piece, it takes the earliest that fits.
    void cover(std::vector<Index> seeds, std::vector<PalettePiece>& pieces) {
        for (const Index cluster : seeds) is_waiting_[cluster] = true;
        while (!seeds.empty()) {
            PalettePiece& piece = pieces.emplace_back();
            for (Index next = seeds[0]; next != no_index; next = choose_next(piece, seeds))
                take(next, piece);
            for (const Index joint : piece.joints) {
                for (const Index cluster : clusters_.of_joint[joint]) present_[cluster] = 0;
            }
            adjoining_.clear();
            std::erase_if(seeds, [&](Index cluster) { return !is_waiting_[cluster]; });
        }
    }

private:
    [[nodiscard]] std::size_t missing(Index cluster) const {
        return clusters_.joints[cluster].size() - present_[cluster];
    }

    /// Takes its joints, and so every cluster that has no others.
    void take(Index chosen, PalettePiece& piece) {
        for (const Index joint : clusters_.joints[chosen]) {
            if (!piece.joints.insert(joint).second) continue;
            for (const Index cluster : clusters_.of_joint[joint]) {
                if (!is_waiting_[cluster]) continue;
                if (++present_[cluster] == 1) adjoining_.push_back(cluster);
                if (missing(cluster) > 0) continue;
                is_waiting_[cluster] = false;
                piece.clusters.push_back(cluster);
                piece.materials.insert(clusters_.materials[cluster]);
            }
        }
    }

    Index choose_next(const PalettePiece& piece, std::span<const Index> seeds) {
        const auto fits = [&, room = most_joints_ - piece.joints.size()](Index cluster) {
            return is_waiting_[cluster] && missing(cluster) <= room;
        };
        // What does not fit now never will: a joint that it gains is one less of room.
        std::erase_if(adjoining_, std::not_fn(fits));
        if (!adjoining_.empty()) {
            return std::ranges::min(adjoining_, {}, [&](Index cluster) {
                return std::pair(missing(cluster), most_joints_ - present_[cluster]);
            });
        }
        const auto seed = std::ranges::find_if(seeds, fits);
        return seed == seeds.end() ? no_index : *seed;
    }

    const FaceClusters& clusters_;
    std::size_t most_joints_;
    std::vector<bool> is_waiting_;
    std::vector<Index> present_;  ///< For each cluster, how many of its joints the piece has.
    std::vector<Index> adjoining_;
};

/// First fit, with the largest first.
std::vector<PalettePiece> merge_pieces(std::vector<PalettePiece> pieces, std::size_t most_joints) {
    std::ranges::stable_sort(pieces, std::greater(),
                             [](const PalettePiece& piece) { return piece.joints.size(); });
    std::vector<PalettePiece> merged;
    for (PalettePiece& piece : pieces) {
        const auto host = std::ranges::find_if(merged, [&](const PalettePiece& other) {
            std::size_t size = other.joints.size();
            return std::ranges::all_of(piece.joints, [&](Index joint) {
                return other.joints.contains(joint) || ++size <= most_joints;
            });
        });
        if (host == merged.end()) {
            merged.push_back(std::move(piece));
            continue;
        }
        host->joints.merge(piece.joints);
        host->materials.merge(piece.materials);
        host->clusters.insert(host->clusters.end(), piece.clusters.begin(), piece.clusters.end());
    }
    return merged;
}

/// The piece of each cluster.
class PieceAssignment {
public:
    PieceAssignment(const FaceClusters& clusters, std::vector<PalettePiece> pieces)
        : clusters_(&clusters), pieces_(std::move(pieces)), piece_of_(clusters.joints.size()) {
        for (Index piece = 0; piece < pieces_.size(); ++piece) {
            for (const Index cluster : pieces_[piece].clusters) piece_of_[cluster] = piece;
        }
    }

    /// Moves clusters to neighbouring pieces that have their joints, while that repeats fewer
    /// points. `borders_of` has the borders of each cluster.
    void shorten_borders(const Rows<Index>& borders_of) {
        constexpr int most_rounds = 8;
        bool has_moved = true;
        for (int round = 0; has_moved && round < most_rounds; ++round) {
            has_moved = false;
            for (Index cluster = 0; cluster < piece_of_.size(); ++cluster) {
                const Index best = best_piece(cluster, borders_of[cluster]);
                if (std::exchange(piece_of_[cluster], best) != best) has_moved = true;
            }
        }
    }

    /// Draws, pieces and repeated points.
    [[nodiscard]] std::array<std::size_t, 3> cost() const {
        std::set<std::pair<Index, Index>> draws;
        for (Index cluster = 0; cluster < piece_of_.size(); ++cluster)
            draws.emplace(piece_of_[cluster], clusters_->materials[cluster]);
        std::size_t repeats = 0;
        std::vector<Index> around;
        for (Index border = 0; border < clusters_->borders.size(); ++border) {
            list_pieces(border, no_index, around);
            repeats += around.size() - 1;
        }
        return {draws.size(), std::set(piece_of_.begin(), piece_of_.end()).size(), repeats};
    }

    /// For each piece that has any.
    [[nodiscard]] Rows<Index> faces() const {
        Rows<Index> piece_of_face;
        for (const Index cluster : clusters_->of_face)
            piece_of_face.push_back({piece_of_[cluster]});
        const Rows<Index> all = invert_rows(piece_of_face, pieces_.size());
        Rows<Index> faces;
        for (std::size_t piece = 0; piece < all.size(); ++piece) {
            if (!all[piece].empty()) faces.push_back(all[piece]);
        }
        return faces;
    }

private:
    void list_pieces(Index border, Index ignored_cluster, std::vector<Index>& around) const {
        around.clear();
        for (const Index cluster : clusters_->borders[border]) {
            if (cluster != ignored_cluster) around.push_back(piece_of_[cluster]);
        }
        sort_distinct(around);
    }

    /// Of those that can draw the cluster, the one that has most of its points already.
    [[nodiscard]] Index best_piece(Index cluster, std::span<const Index> borders) const {
        std::map<Index, std::size_t> shared;
        std::vector<Index> around;
        for (const Index border : borders) {
            list_pieces(border, cluster, around);
            for (const Index piece : around) ++shared[piece];
        }
        Index best = piece_of_[cluster];
        std::size_t most = shared[best];
        for (const auto& [piece, count] : shared) {
            if (count > most && pieces_[piece].materials.contains(clusters_->materials[cluster]) &&
                std::ranges::includes(pieces_[piece].joints, clusters_->joints[cluster]))
                std::tie(best, most) = std::pair(piece, count);
        }
        return best;
    }

    const FaceClusters* clusters_;
    std::vector<PalettePiece> pieces_;
    std::vector<Index> piece_of_;
};

/// Palettes list parents first, as a rule, so the first two begin at the root and at the tips.
std::array<std::vector<Index>, 3> seed_orders(const Rows<Index>& joints) {
    std::vector<Index> all(joints.size());
    std::iota(all.begin(), all.end(), 0);
    std::array orders{all, all, all};
    std::ranges::stable_sort(orders[0], {}, [&](Index at) { return joints[at].back(); });
    std::ranges::stable_sort(orders[1], std::greater(), [&](Index at) { return joints[at][0]; });
    std::ranges::stable_sort(orders[2], std::greater(),
                             [&](Index at) { return joints[at].size(); });
    return orders;
}

PieceAssignment grow_pieces(const FaceClusters& clusters, std::span<const Index> order,
                            bool by_material, std::size_t most_joints) {
    std::map<Index, std::vector<Index>> batches;
    for (const Index cluster : order)
        batches[by_material ? clusters.materials[cluster] : 0].push_back(cluster);
    std::vector<PalettePiece> pieces;
    PaletteGrower grower(clusters, most_joints);
    for (auto& [material, seeds] : batches) grower.cover(std::move(seeds), pieces);
    return {clusters, merge_pieces(std::move(pieces), most_joints)};
}

void list_face_joints(const Skin& skin, std::span<const Index> face, std::vector<Index>& joints) {
    joints.clear();
    for (const Index point : face) {
        if (total_weight(skin.weights[point]) <= negligible_weight) {
            joints.push_back(static_cast<Index>(skin.joints.size()));
            continue;
        }
        for (const auto& [joint, weight] : skin.weights[point]) {
            if (weight != 0) joints.push_back(joint);
        }
    }
    sort_distinct(joints);
}

}  // namespace

FaceClusters cluster_faces(const Mesh& mesh, const Skin& skin) {
    FaceClusters clusters;
    std::map<Index, std::map<std::vector<Index>, Index>> known;
    std::vector<Index> row;
    for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
        list_face_joints(skin, mesh.faces[face], row);
        const auto [entry, is_new] = known[mesh.material_of(face)].try_emplace(
            row, static_cast<Index>(clusters.joints.size()));
        clusters.of_face.push_back(entry->second);
        if (!is_new) continue;
        clusters.joints.push_back(row);
        clusters.materials.push_back(mesh.material_of(face));
    }
    clusters.of_joint = invert_rows(clusters.joints, skin.joints.size() + 1);
    const Rows<Index> faces_of = invert_rows(mesh.faces, mesh.points.size());
    for (std::size_t point = 0; point < faces_of.size(); ++point) {
        row.clear();
        for (const Index face : faces_of[point]) row.push_back(clusters.of_face[face]);
        sort_distinct(row);
        if (row.size() > 1) clusters.borders.push_back(row);
    }
    return clusters;
}

Rows<Index> partition_by_palette(const FaceClusters& clusters, std::size_t most_joints) {
    const Rows<Index> borders_of = invert_rows(clusters.borders, clusters.joints.size());
    std::vector<PieceAssignment> tries;
    for (const std::vector<Index>& order : seed_orders(clusters.joints)) {
        for (const bool by_material : {false, true}) {
            tries.push_back(grow_pieces(clusters, order, by_material, most_joints));
            tries.back().shorten_borders(borders_of);
        }
    }
    return std::ranges::min_element(tries, {}, &PieceAssignment::cost)->faces();
}

}  // namespace sinew
