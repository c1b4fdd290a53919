#pragma once

#include <map>
#include <set>
#include <string>

#include "sinew/model/character.hpp"

namespace sinew::weight_maps {

/// Names for nodes as fields of an index.
class NodeNames {
public:
    explicit NodeNames(const std::vector<Node>& nodes);

    /// The node's name or, if another has it too, its path: `root|hips`.
    [[nodiscard]] std::string of(Index node) const;

private:
    const std::vector<Node>& nodes_;
    std::map<std::string, std::size_t> uses_;
};

/// `name` without what would end a field or a line, or begin a comment.
std::string index_field(std::string_view name);

/// Gives out image file names that differ by more than letter case.
class ImageNames {
public:
    /// Names that are too long become `<fallback>_<number>`.
    explicit ImageNames(std::string_view fallback);

    /// `<mesh>_<joint>` without paths or namespaces, and numbered if that is taken.
    std::string next(std::string_view mesh, std::string_view joint);

private:
    std::string fallback_;
    std::set<std::string> taken_;
    std::size_t counter_ = 0;
};

}  // namespace sinew::weight_maps
