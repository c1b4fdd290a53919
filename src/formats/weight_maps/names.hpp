#pragma once

#include <set>
#include <string>
#include <string_view>

namespace sinew::weight_maps {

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
