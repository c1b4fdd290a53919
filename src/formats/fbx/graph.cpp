#include "formats/fbx/graph.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "io/text.hpp"
#include "model/messages.hpp"

namespace sinew::fbx {
namespace {

/// Before its values a property has its name, type and flags; from version 7000, a label too.
std::size_t first_value(const Record& property) {
    return property.name == "P" ? 4 : 3;
}

/// A full name is `Name\0\1Class` in the binary form and `Class::Name` in text.
std::string without_class(const std::string& full) {
    const std::size_t binary_mark = full.find(std::string_view("\0\1", 2));
    if (binary_mark != std::string::npos) return full.substr(0, binary_mark);
    const std::size_t text_mark = full.find("::");
    return text_mark == std::string::npos ? full : full.substr(text_mark + 2);
}

/// These are known by their place among an object's inputs, so one may fill several places.
bool fills_slots(const Object& object) {
    return object.type == "Material" || object.type == "Texture" || object.subtype == "Shape";
}

}  // namespace

std::string read_string(const Record& record, std::size_t value) {
    constexpr std::array<std::pair<std::string_view, char>, 3> escapes{
        {{"&quot;", '"'}, {"&lf;", '\n'}, {"&cr;", '\r'}}};
    std::string_view text = record.text(value);
    std::string result;
    while (!text.empty()) {
        const auto escape = std::ranges::find_if(escapes, [&](const auto& pair) {
            return record.is_text && text.starts_with(pair.first);
        });
        result += escape == escapes.end() ? text[0] : escape->second;
        text.remove_prefix(escape == escapes.end() ? 1 : escape->first.size());
    }
    return result;
}

Properties::Properties(const Record& owner, const Properties* type_template)
    : template_(type_template) {
    for (const char* list : {"Properties70", "Properties60"}) {
        for (const Record& property : owner[list].children) {
            by_name_.emplace_back(property.text(), &property);
        }
    }
    std::ranges::sort(by_name_);
}

const Record* Properties::find(std::string_view name) const {
    // Of two with one name, the later counts.
    const auto after =
        std::ranges::upper_bound(by_name_, name, {}, [](const auto& entry) { return entry.first; });
    if (after != by_name_.begin() && (after - 1)->first == name) return (after - 1)->second;
    return template_ == nullptr ? nullptr : template_->find(name);
}

double Properties::number(std::string_view name, double fallback) const {
    const Record* found = find(name);
    return found == nullptr ? fallback : found->number(first_value(*found), fallback);
}

std::int64_t Properties::integer(std::string_view name, std::int64_t fallback) const {
    const Record* found = find(name);
    return found == nullptr ? fallback : found->integer(first_value(*found), fallback);
}

Vec3 Properties::vector(std::string_view name, const Vec3& fallback) const {
    const Record* found = find(name);
    if (found == nullptr) return fallback;
    const std::size_t first = first_value(*found);
    return {found->number(first, fallback.x), found->number(first + 1, fallback.y),
            found->number(first + 2, fallback.z)};
}

std::string_view Properties::text(std::string_view name) const {
    const Record* found = find(name);
    return found == nullptr ? "" : found->text(first_value(*found));
}

std::vector<const Object*> Object::inputs_of(std::string_view of_type,
                                             std::string_view of_subtype) const {
    std::vector<const Object*> found;
    for (const Link& link : inputs) {
        if (link.object->type == of_type &&
            (of_subtype.empty() || link.object->subtype == of_subtype)) {
            found.push_back(link.object);
        }
    }
    return found;
}

Graph::Graph(const Document& document) : document_(document) {
    for (const char* section : {"Objects", "Connections"}) {
        if (root()[section].exists()) continue;
        throw damaged("the file ends without its " + in_quotes(section) + " section",
                      root().children.empty() ? Place::at_byte(0) : root().children.back().place());
    }
    for (const Record& definition : root()["Definitions"].children) {
        templates_.try_emplace(definition.text(), definition["PropertyTemplate"], nullptr);
    }
    for (const Record& record : root()["Objects"].children) add_object(record);

    std::set<std::tuple<const Object*, const Object*, std::string_view>> made;
    // The scene's root is no object, so what hangs from it has no connection here.
    for (const Record& connection : root()["Connections"].children) {
        const std::string_view kind = connection.text();
        if (kind != "OO" && kind != "OP") continue;
        const Object* source = look_up(connection, 1);
        Object* receiver = look_up(connection, 2);
        if (source == nullptr || receiver == nullptr) continue;
        const std::string_view property = kind == "OP" ? connection.text(3) : "";
        if (fills_slots(*source) || made.emplace(source, receiver, property).second) {
            receiver->inputs.push_back({source, property});
        }
    }
}

void Graph::add_object(const Record& record) {
    const bool has_number =
        !record.values.empty() && std::holds_alternative<std::int64_t>(record.values[0]);
    const std::size_t name_at = has_number ? 1 : 0;
    const auto type_template = templates_.find(record.name);
    objects_.push_back(
        {record, record.name, record.text(name_at + 1),
         to_utf8(without_class(read_string(record, name_at))),
         Properties(record, type_template == templates_.end() ? nullptr : &type_template->second)});

    if (has_number) {
        if (record.integer() != 0) by_number_.emplace(record.integer(), &objects_.back());
        return;
    }
    by_name_.emplace(record.text(), &objects_.back());
}

Object* Graph::look_up(const Record& record, std::size_t value) const {
    if (const std::string_view name = record.text(value); !name.empty()) {
        const auto found = by_name_.find(name);
        return found == by_name_.end() ? nullptr : found->second;
    }
    const auto found = by_number_.find(record.integer(value));
    return found == by_number_.end() ? nullptr : found->second;
}

const Object* Graph::find(const Record& record, std::size_t value) const {
    return look_up(record, value);
}

}  // namespace sinew::fbx
