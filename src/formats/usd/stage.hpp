#pragma once

#include <map>
#include <optional>

#include "animation/curve.hpp"
#include "formats/neutral_file.hpp"

/// The flat stage: a neutral file with the stage's settings, by their USD names, and its `prims`,
/// parents first. Each has its `attributes`, the `targets` of its UsdSkel relationships, its bound
/// `material`, and a `transform` in the form of an attribute.
///
/// An attribute has a `default` value, `samples` at `times`, or a `source` that it is connected to.
/// A value has `reals`, `integers` or `texts`. A quaternion's w is last, and a USD matrix, whose
/// vectors are rows, is in the order of GLM's.
namespace sinew::usd {

inline constexpr std::string_view stage_magic = "SINEWUSD";

/// A jump becomes a ramp of this many seconds: just so long that its ends stay two moments.
inline constexpr double jump_seconds = 1.1 * same_moment;

/// An object of the stage.
struct Prim {
    Json json;
    std::string_view path;
    std::string_view type;
    const Prim* parent = nullptr;
    std::vector<const Prim*> children;
    Json own;  ///< What Sinew's writer has added, where USD has no place for it.

    /// Its display name, if it has one.
    [[nodiscard]] std::string name() const;
    /// An attribute, or nothing if that is not authored.
    Json operator[](std::string_view attribute) const { return json["attributes"][attribute]; }
    /// That of the nearest prim that has it, from this one up.
    [[nodiscard]] Json inherited(std::string_view attribute) const;
    [[nodiscard]] Json inherited_targets(std::string_view relationship) const;
};

/// The one value of an attribute that is not played: at any time, a sample wins over the default.
Json still_value(const Json& attribute);
std::string_view token_of(const Json& attribute, std::string_view fallback = {});
std::vector<std::string_view> tokens_of(const Json& attribute);

/// Whether a primvar has one value for its whole mesh.
inline bool is_constant(const Json& primvar) {
    return primvar["interpolation"].text("constant") == "constant";
}

class Stage {
public:
    explicit Stage(const NeutralFile& source);

    [[nodiscard]] const std::vector<Prim>& prims() const { return prims_; }
    /// Null unless there is one.
    [[nodiscard]] const Prim* find(std::string_view path) const;
    /// The first of a relationship's targets, if it is of this type.
    [[nodiscard]] const Prim* target(const Json& targets, std::string_view type) const;

    /// Each item is a number or a GLM vector.
    template <class Item>
    [[nodiscard]] std::vector<Item> reals(const Json& value) const {
        return file.array<Item, double>(value["reals"]);
    }
    /// A negative one becomes too large for an index.
    [[nodiscard]] std::vector<Index> integers(const Json& value) const {
        return file.array<Index, Index>(value["integers"]);
    }
    [[nodiscard]] std::vector<Mat4> matrices(const Json& value) const;

    /// The only item of an attribute. Exporters give shader inputs more or fewer components than
    /// they should have: a single one stands for all, and missing ones are those of `fallback`.
    template <class Item>
    [[nodiscard]] Item real(const Json& attribute, Item fallback) const {
        const std::vector<double> parts = reals<double>(still_value(attribute));
        if (parts.size() == 1) return Item(parts[0]);
        if constexpr (std::is_arithmetic_v<Item>) {
            return parts.empty() ? fallback : parts[0];
        } else {
            for (int at = 0; at < Item::length() && at < std::ssize(parts); ++at)
                fallback[at] = static_cast<typename Item::value_type>(parts[at]);
            return fallback;
        }
    }

    struct Sample {
        double seconds = 0;  ///< From time code 0.
        Json value;
    };
    [[nodiscard]] std::vector<Sample> samples(const Json& attribute) const;

    const NeutralFile& file;
    double time_codes_per_second;

private:
    std::vector<Prim> prims_;
    std::map<std::string_view, Prim*> by_path_;
};

Character read_stage(const NeutralFile& file);

}  // namespace sinew::usd
