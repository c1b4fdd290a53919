#pragma once

#include <optional>
#include <string_view>

#include <pugixml.hpp>

#include "sinew/model/error.hpp"

namespace sinew {

/// Some XML, parsed. Whatever is wrong with it is an `Error` that gives the line.
class XmlTree {
public:
    /// It starts `offset` bytes into `whole`, which must outlive the tree.
    explicit XmlTree(std::string_view whole, std::size_t offset = 0,
                     std::size_t size = std::string_view::npos);

    /// Counts lines, so it is for errors alone.
    [[nodiscard]] Place place(pugi::xml_node node) const;

    [[nodiscard]] std::string_view required(pugi::xml_node node, const char* name) const;

    /// A finite number, with a decimal point or a decimal comma.
    [[nodiscard]] double number(pugi::xml_node node, std::string_view word) const;

    /// An attribute that is a count or an index.
    [[nodiscard]] std::size_t whole(pugi::xml_node node, const char* name) const;

    pugi::xml_document xml;

private:
    std::string_view whole_;
    std::size_t offset_;
};

/// The Windows code page of the encoding that the XML declaration names, if it is one.
std::optional<unsigned> declared_code_page(std::string_view xml);

}  // namespace sinew
