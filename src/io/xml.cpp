#include "io/xml.hpp"

#include <fmt/format.h>

#include "base/messages.hpp"
#include "io/csv.hpp"
#include "io/text.hpp"
#include "io/text_scan.hpp"

namespace sinew {

XmlTree::XmlTree(std::string_view whole, std::size_t offset, std::size_t size)
    : whole_(whole), offset_(offset) {
    const std::string_view text = whole.substr(offset, size);
    const pugi::xml_parse_result result =
        xml.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (!result) {
        throw damaged(fmt::format("the XML is not valid: {}", lower_case(result.description())),
                      line_at(whole, offset + static_cast<std::size_t>(result.offset)));
    }
}

Place XmlTree::place(pugi::xml_node node) const {
    return line_at(whole_, offset_ + static_cast<std::size_t>(node.offset_debug()));
}

std::string_view XmlTree::required(pugi::xml_node node, const char* name) const {
    const pugi::xml_attribute attribute = node.attribute(name);
    if (!attribute) throw damaged(fmt::format("<{}> has no {}", node.name(), name), place(node));
    return attribute.value();
}

double XmlTree::number(pugi::xml_node node, std::string_view word) const {
    const std::optional<double> value = csv_number(trim(word));
    if (!value)
        throw damaged(fmt::format("expected a number but found {}", in_quotes(word)), place(node));
    return *value;
}

std::size_t XmlTree::whole(pugi::xml_node node, const char* name) const {
    const std::string_view word = required(node, name);
    const std::int64_t value = parse_integer(trim(word)).value_or(-1);
    if (value < 0 || value >= no_index) {
        throw damaged(fmt::format("{} cannot be a count or an index", in_quotes(word)),
                      place(node));
    }
    return static_cast<std::size_t>(value);
}

std::optional<unsigned> declared_code_page(std::string_view xml) {
    static constexpr std::pair<std::string_view, unsigned> pages[]{
        {"iso-8859-1", 1252},   {"windows-1250", 1250}, {"windows-1251", 1251},
        {"windows-1252", 1252}, {"shift_jis", 932},     {"gb2312", 936},
        {"gbk", 936},           {"euc-kr", 949},        {"big5", 950}};
    if (!xml.starts_with("<?xml")) return std::nullopt;
    pugi::xml_document start;
    start.load_buffer(xml.data(), xml.find('>') + 1, pugi::parse_declaration, pugi::encoding_utf8);
    const std::string declared = lower_case(start.first_child().attribute("encoding").value());
    for (const auto& [name, page] : pages) {
        if (name == declared) return page;
    }
    return std::nullopt;
}

}  // namespace sinew
