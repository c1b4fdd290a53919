#pragma once

#include <string>
#include <vector>

#include "sinew/model/character.hpp"

namespace sinew {

/// What the vertices that an engine computed say about that engine.
struct Diagnosis {
    struct Item {
        std::string id;       ///< A stable name for the kind, such as `no-inverse-bind`.
        std::string message;  ///< What the engine did.
        std::string remedy;   ///< The right formula.
    };

    /// None if the engine is right. Several were made together. If no known mistake reproduces the
    /// vertices there is one, `unknown-mistake`.
    std::vector<Item> mistakes;
    std::vector<Item> alternatives;  ///< Other mistakes that give the same vertices.
    std::vector<Item> notes;         ///< Fair shortcuts that the engine takes, and what it omits.

    bool is_reproduced = false;  ///< The right formula, or `mistakes`, gives these vertices.
    bool by_number = false;      ///< They were matched by their order, not by nearness.
    /// In metres: how closely they are reproduced, or else how far `joint`'s points are out.
    double distance = 0;
    std::string joint;  ///< If they are not reproduced: the first whose points go wrong, if any.
};

/// Tries the classic mistakes of skinning until one turns `character`, at `seconds` into `clip`,
/// into the points of `computed`. Those may be in any order, split or welded, and of any of the
/// meshes. A `clip` of `no_index` is the stored pose.
/// Throws `Error` with `ErrorCode::mismatch` if either has no points to compare.
[[nodiscard]] Diagnosis diagnose_engine(const Character& character, const Character& computed,
                                        Index clip, double seconds);

}  // namespace sinew
