#include "pipeline/make_levels.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "check/diff/surface_distance.hpp"
#include "edit/levels.hpp"
#include "edit/simplify.hpp"
#include "report/diff.hpp"
#include "weights/tools/limit.hpp"

namespace sinew {
namespace {

/// Makes one level, in a copy of the character whose meshes it replaces.
class LevelMaker {
public:
    LevelMaker(const Character& full, const LodTarget& target, const Report& report)
        : full_(full), report_(scratch_report(report)), level_(full) {
        if (target.max_influences) limit_influences(level_, *target.max_influences, report_);
        source_ = {level_.nodes, level_.meshes, level_.instances};
        source_.clips = level_.clips;
        meshes_ = moving_meshes(source_);
    }

    [[nodiscard]] const std::vector<MovingMesh>& meshes() const { return meshes_; }
    [[nodiscard]] Mesh& mesh(Index index) { return level_.meshes[index]; }

    void reduce_to(std::size_t triangles) {
        std::vector<SimplifiedMesh> simplified = simplify_to_count(meshes_, triangles, report_);
        for (std::size_t at = 0; at < meshes_.size(); ++at)
            mesh(meshes_[at].index) = std::move(simplified[at].mesh);
    }

    /// Simplifies, measures, and tries again with tighter limits wherever it went too far. A mesh
    /// that never comes within its aim is left whole.
    void reduce_within(double tolerance, bool has_other_weights) {
        std::vector<Attempt> open;
        for (const MovingMesh& moving : meshes_) {
            open.push_back(
                {&moving, tolerance, std::vector(moving.source->points.size(), 0.9 * tolerance)});
        }
        if (has_other_weights) allow_for_weights(open);
        constexpr int most_rounds = 24;
        for (int round = 0; round < most_rounds && !open.empty(); ++round) {
            parallel_for(open.size(), [&](std::size_t at) {
                Attempt& attempt = open[at];
                attempt.made = simplify_within(*attempt.moving, attempt.limits,
                                               attempt.made.collapses, report_);
                mesh(attempt.moving->index) = attempt.made.mesh;
            });
            std::erase_if(open, [&](Attempt& attempt) { return !tighten(attempt, round); });
        }
        for (const Attempt& attempt : open) mesh(attempt.moving->index) = *attempt.moving->source;
    }

    /// Each instance of one mesh, or of all, against its own full mesh.
    [[nodiscard]] SurfacePlan plan_for(Index only_mesh = no_index) const {
        SurfacePlan plan{.has_stored_pose = true, .report = &report_};
        for (const Clip& clip : full_.clips) plan.clips.push_back({&clip, &clip});
        for (Index at = 0; at < full_.instances.size(); ++at) {
            const Index own = full_.instances[at].mesh;
            if (!full_.meshes[own].faces.empty() && (only_mesh == no_index || own == only_mesh))
                plan.pairs.push_back({{at}, {at}});
        }
        return plan;
    }

    [[nodiscard]] SurfaceDistance measure(const SurfacePlan& plan) const {
        return measure_surfaces(full_, level_, plan);
    }

private:
    struct Attempt {
        const MovingMesh* moving;
        double aim;
        std::vector<double> limits;  ///< For each point of the full mesh.
        SimplifiedMesh made;
    };

    /// Where fewer influences alone pass the tolerance, keeping triangles would not help.
    void allow_for_weights(std::vector<Attempt>& attempts) const {
        for (Attempt& attempt : attempts) {
            SurfacePlan plan = plan_for(attempt.moving->index);
            plan.wants_rms = false;
            const double least = measure(plan).worst().worst;
            if (least > attempt.aim) attempt.aim += least;
        }
    }

    /// Returns whether the mesh was past its aim. A few frames show most such places.
    bool tighten(Attempt& attempt, int round) const {
        SurfacePlan plan = plan_for(attempt.moving->index);
        plan.wants_rms = false;
        plan.tolerance = attempt.aim;
        plan.most_frames = 200;
        SurfaceDistance found = measure(plan);
        if (found.worst().worst <= attempt.aim && found.is_sampled) {
            plan.most_frames.reset();
            found = measure(plan);
        }
        if (found.worst().worst <= attempt.aim) return false;

        std::vector<double> factors(attempt.limits.size(), round < 8 ? 1 : 0.9);
        const auto mark = [&](std::size_t point, double excess) {
            if (excess > 0) factors[point] = std::min(factors[point], 0.7 * attempt.aim / excess);
        };
        for (const SurfaceGap& gap : found.gaps) {
            const auto& [on_full, on_level] = gap.excesses;
            for (std::size_t point = 0; point < on_full.size(); ++point)
                mark(point, on_full[point]);
            for (std::size_t point = 0; point < on_level.size(); ++point)
                mark(attempt.made.source_points[point], on_level[point]);
        }
        for (std::size_t point = 0; point < factors.size(); ++point)
            attempt.limits[point] *= factors[point];
        return true;
    }

    const Character& full_;
    Report report_;  ///< It cancels, and does not tell of each measurement.
    Character level_;
    Character source_;  ///< With the level's influences, and all of its triangles.
    std::vector<MovingMesh> meshes_;
};

std::size_t triangles_allowed(const LodTarget& target, std::size_t full) {
    return static_cast<std::size_t>(target.share * static_cast<double>(full) + 1e-6);
}

/// Adds the level's meshes to `lower`, and to `levels` as if those followed the character's own.
LodResult make_level(const Character& full, const LodTarget& target, unsigned number,
                     std::vector<Mesh>& lower, std::vector<LevelOfDetail>& levels, Report& report) {
    LevelMaker maker(full, target, report);
    LodResult result{number};
    for (const MovingMesh& moving : maker.meshes())
        result.full_triangles += moving.source->triangle_count();
    const std::size_t allowed = triangles_allowed(target, result.full_triangles);
    if (target.tolerance) {
        maker.reduce_within(*target.tolerance, target.max_influences.has_value());
    } else {
        maker.reduce_to(allowed);
    }
    const SurfacePlan plan = maker.plan_for();
    const SurfaceDistance found = maker.measure(plan);
    std::vector<double> errors(full.meshes.size());
    for (std::size_t pair = 0; pair < plan.pairs.size(); ++pair) {
        double& error = errors[full.instances[plan.pairs[pair].first[0]].mesh];
        error = std::max(error, found.gaps[pair].worst);
    }
    for (const MovingMesh& moving : maker.meshes()) {
        levels.push_back({moving.index, static_cast<Index>(full.meshes.size() + lower.size()),
                          errors[moving.index]});
        Mesh& mesh = lower.emplace_back(std::move(maker.mesh(moving.index)));
        mesh.name = level_name(mesh.name, number);
        mesh.properties.clear();
        result.triangles += mesh.triangle_count();
    }
    result.max_mm = found.worst().worst * 1000;
    result.rms_mm = found.rms * 1000;
    result.is_sampled = found.is_sampled;
    result.met =
        target.tolerance ? found.worst().worst <= *target.tolerance : result.triangles <= allowed;
    if (result.triangles == result.full_triangles && result.met)
        report.warn("level-saves-nothing",
                    fmt::format("level {} has all the triangles of the full mesh", number));
    return result;
}

Error finer_than_the_last() {
    return {ErrorCode::usage, "a level of detail is finer than the one before it",
            "Give the finest first, as in 2mm,10mm or 50%,25%."};
}

}  // namespace

void require_sound_targets(std::span<const LodTarget> targets) {
    const auto require = [](bool holds, const char* cause, const char* remedy) {
        if (!holds) throw Error(ErrorCode::usage, cause, remedy);
    };
    require(targets.size() <= most_lod_targets, "there are too many levels of detail",
            "Give 16 or fewer.");
    const LodTarget* last = nullptr;
    for (const LodTarget& target : targets) {
        require(target.tolerance ? *target.tolerance > 0 && std::isfinite(*target.tolerance)
                                 : target.share > 0 && target.share <= 1,
                "a level of detail is out of range",
                "Give a length above 0, or a share above 0% and up to 100%.");
        require(target.max_influences != 0U, "a point cannot have no influences",
                "Allow 1 or more.");
        if (last != nullptr && last->tolerance.has_value() == target.tolerance.has_value() &&
            (target.tolerance ? target.tolerance < last->tolerance : target.share > last->share))
            throw finer_than_the_last();
        last = &target;
    }
}

std::vector<LodResult> make_levels(Character& character, std::span<const LodTarget> targets,
                                   Report& report) {
    if (std::ranges::all_of(character.instances, [&](const Instance& instance) {
            return character.meshes[instance.mesh].faces.empty();
        })) {
        throw Error(ErrorCode::usage, "there is no mesh to make levels of detail from",
                    "Name a character with faces, or leave out --lod.");
    }
    report.note("levels-replaced", "replaced the input's levels of detail",
                count_levels(character));
    drop_levels(character);
    std::vector<Mesh> lower;
    std::vector<LevelOfDetail> levels;
    std::vector<LodResult> results;
    for (const LodTarget& target : targets) {
        const auto number = static_cast<unsigned>(results.size() + 1);
        report.progress("simplifying", (number - 1.0) / static_cast<double>(targets.size()));
        results.push_back(make_level(character, target, number, lower, levels, report));
        // Only now can a length be compared with a share.
        if (number > 1 &&
            targets[number - 2].tolerance.has_value() != target.tolerance.has_value() &&
            results.back().triangles > results[number - 2].triangles)
            throw finer_than_the_last();
    }
    std::ranges::move(lower, std::back_inserter(character.meshes));
    character.levels = std::move(levels);
    return results;
}

std::string describe_miss(const LodResult& result, const LodTarget& target) {
    if (target.tolerance) {
        return fmt::format("level {} is {} off, and not within {}{}", result.level,
                           millimetres(result.max_mm), millimetres(*target.tolerance * 1000),
                           target.max_influences ? ": allow it more influences" : "");
    }
    return fmt::format(
        "level {} has {} triangles, and not {}: each piece and hole keeps a few, as do borders "
        "where meshes meet",
        result.level, result.triangles, triangles_allowed(target, result.full_triangles));
}

}  // namespace sinew
