#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/input.hpp"

namespace sinew::deformer_weights {

inline constexpr double centimetres_per_metre = 100;

template <class Value>
struct Point {
    std::size_t index = 0;
    Value value{};
};

/// What a shape and a layer share: points by number, and what the file says of them.
template <class Value>
struct PointList {
    std::vector<Point<Value>> points;
    std::optional<std::size_t> size;
    /// Where the list is in the file, or one of its points. Only an error needs to know.
    std::function<Place(std::optional<std::size_t> point)> place;
};

struct Shape : PointList<Vec3> {
    std::string name;
    /// The count of points in older files, and the highest index in newer ones.
    std::optional<std::size_t> max;
};

/// One influence's weights on one shape.
struct Layer : PointList<double> {
    std::string deformer;
    std::string source;
    std::string shape;
    double default_value = 0;  ///< For the points that it does not list.
};

struct Document {
    std::vector<Shape> shapes;
    std::vector<Layer> layers;
    std::map<std::string, std::string> deformer_types;  ///< Only if attributes were exported.
};

/// A character with one weight set for each deformer and shape.
Character to_character(const Document& document, Input& input);

}  // namespace sinew::deformer_weights
