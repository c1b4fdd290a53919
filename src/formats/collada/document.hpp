#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "formats/input.hpp"
#include "io/xml.hpp"

namespace sinew::collada {

using Element = pugi::xml_node;

/// The numbers of a `<source>`, as its accessor picks them: rows of one width.
struct Source {
    std::vector<double> values;  ///< What was not finite is 0.
    std::size_t width = 1;
    bool is_finite = true;

    [[nodiscard]] std::size_t size() const { return values.size() / width; }
    std::span<const double> operator[](std::size_t row) const {
        return std::span(values).subspan(row * width, width);
    }
};

/// The XML, with its elements by id and without namespace prefixes. Reading an element's content
/// spends from the budget, since any number of others may refer to it.
class Document : public XmlTree {
public:
    explicit Document(Input& reading);

    /// The element of this kind, or of any, that a URL or an id in `from` names. It may be null.
    [[nodiscard]] Element find(Element from, std::string_view url, std::string_view kind) const;
    /// The same by an attribute of `from`. Throws `Error` if there is none.
    [[nodiscard]] Element follow(Element from, const char* attribute, std::string_view kind) const;
    /// What an `<instance_...>` names. If that is not in the file, it is null and reported as lost.
    [[nodiscard]] Element instanced(Element instance, std::string_view kind) const;
    /// The `<source>` of the input that `parent` must have.
    [[nodiscard]] Element source_of(Element parent, const char* semantic) const;
    /// All the assets, or all the elements of a kind that libraries hold, however nested.
    [[nodiscard]] std::span<const Element> all(std::string_view kind) const;

    [[nodiscard]] std::string text(Element element) const;
    [[nodiscard]] std::vector<double> numbers(Element element, std::size_t least) const;
    /// For a setting that has a default. It is empty unless all are finite numbers.
    [[nodiscard]] std::vector<double> setting(Element element) const;
    [[nodiscard]] bool flag(Element element, bool otherwise) const;
    /// A negative one is `no_index`.
    [[nodiscard]] std::vector<Index> indices(Element element) const;
    /// Some exporters leave spaces in names. Where there are more words than the array counts,
    /// those are joined that `is_name` takes together.
    [[nodiscard]] std::vector<std::string> names(
        Element source, const std::function<bool(std::string_view)>& is_name = {}) const;

    /// For what only shades, in which exporters leave NaN.
    const Source& shading(Element source);
    /// Throws `Error` unless the numbers are finite, and a row has at least `width`.
    const Source& source(Element source, std::size_t width = 1);

    [[nodiscard]] Error fault(Element element, std::string_view cause) const;
    [[nodiscard]] Error too_deep(Element element, std::string_view limit) const;

    Input& input;
    Element root;

private:
    struct Named {
        std::string_view id;
        std::string_view kind;  ///< Arrays of all types are `array`.
        std::ptrdiff_t offset = 0;
        Element element;
    };

    void index(Element element);
    template <class Value>
    std::size_t pick(Element source, Element array, std::vector<Value>& values) const;
    [[nodiscard]] Element array_of(Element source) const;

    std::vector<Named> named_;  ///< Sorted.
    std::map<std::string_view, std::vector<Element>> libraries_;
    std::map<Element, Source> sources_;
};

inline bool is(Element element, std::string_view kind) {
    return element.name() == kind;
}

inline Element input_of(Element parent, const char* semantic) {
    return parent.find_child_by_attribute("input", "semantic", semantic);
}

/// Its name, or else its id or its sid.
std::string name_of(Element element);

/// A value that some program's technique has in an `<extra>` of `owner`. It may be null.
Element extra_of(Element owner, const char* name);

/// From 16 numbers, row by row. The last row is taken to be 0 0 0 1.
Mat4 matrix_of(std::span<const double> rows);

}  // namespace sinew::collada
