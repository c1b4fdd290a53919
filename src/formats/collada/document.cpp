#include "formats/collada/document.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/gtc/type_ptr.hpp>

#include "base/messages.hpp"
#include "io/bytes.hpp"
#include "io/csv.hpp"
#include "io/text.hpp"
#include "io/uri.hpp"

namespace sinew::collada {
namespace {

template <class Use>
void for_words(std::string_view text, const Use& use) {
    const auto is_space = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
    for (auto start = text.begin(); start != text.end();) {
        const auto end = std::find_if(start, text.end(), is_space);
        if (end != start) use(std::string_view(start, end));
        start = std::find_if_not(end, text.end(), is_space);
    }
}

/// For each value of a row, whether to keep it. A `<param>` with no name is skipped, unless none
/// has one.
std::vector<bool> kept_columns(Element accessor, std::size_t stride) {
    std::vector<bool> kept;
    for (const Element param : accessor.children("param")) {
        const bool is_matrix = std::string_view(param.attribute("type").value()) == "float4x4";
        kept.insert(kept.end(), is_matrix ? 16 : 1, *param.attribute("name").value() != '\0');
    }
    if (std::count(kept.begin(), kept.end(), true) == 0) kept.clear();
    kept.resize(stride, true);
    return kept;
}

/// Takes the longest run that is a name each time, or else one word.
std::vector<std::string> join_words(std::span<const std::string> words,
                                    const std::function<bool(std::string_view)>& is_name) {
    constexpr std::size_t most_words = 8;
    std::vector<std::string> names;
    while (!words.empty()) {
        const auto joined = [&](std::size_t count) {
            return fmt::format("{}", fmt::join(words.first(count), " "));
        };
        std::size_t count = std::min(most_words, words.size());
        while (count > 1 && !is_name(joined(count))) --count;
        names.push_back(joined(count));
        words = words.subspan(count);
    }
    return names;
}

Element accessor_of(Element source) {
    return source.child("technique_common").child("accessor");
}

}  // namespace

Document::Document(Input& reading)
    : XmlTree(as_text(reading.bytes())), input(reading), root(xml.document_element()) {
    // Nodes nest as deep as a skeleton does, and have a limit of their own.
    std::vector<std::uint64_t> depths{0};
    for (Element element = root; !depths.empty();) {
        index(element);
        depths.push_back(depths.back() + (is(element, "node") ? 0 : 1));
        if (depths.back() > input.options().limits.nesting) throw too_deep(element, "nesting");
        Element next = element.first_child();
        for (; !next && !depths.empty(); element = element.parent()) {
            depths.pop_back();
            if (element == root) depths.clear();
            next = element.next_sibling();
        }
        element = next;
    }
    if (!is(root, "COLLADA")) throw fault(root, "is not <COLLADA>");
    std::ranges::stable_sort(named_, {},
                             [](const Named& one) { return std::pair(one.id, one.kind); });
}

void Document::index(Element element) {
    if (const std::string_view name = element.name(); name.find(':') != name.npos)
        element.set_name(std::string(name.substr(name.find(':') + 1)).c_str());
    const std::string_view kind = element.name();
    if (const std::string_view id = element.attribute("id").value(); !id.empty()) {
        named_.push_back(
            {id, kind.ends_with("_array") ? "array" : kind, element.offset_debug(), element});
    }
    const std::string_view holder = element.parent().name();
    if (holder.starts_with("library_") || holder == kind || kind == "asset")
        libraries_[kind].push_back(element);
}

Element Document::find(Element from, std::string_view url, std::string_view kind) const {
    url = trim(url);
    if (url.starts_with('#')) url.remove_prefix(1);
    for (const std::string& id : {std::string(url), percent_decode(url)}) {
        auto found = std::ranges::equal_range(named_, std::string_view(id), {}, &Named::id);
        if (!kind.empty()) found = std::ranges::equal_range(found, kind, {}, &Named::kind);
        if (found.empty()) continue;
        if (kind.empty()) return found.front().element;
        // Some exporters use the same ids in each mesh. A source stands before its users.
        const auto after = std::ranges::upper_bound(found, from.offset_debug(), {}, &Named::offset);
        return (after == found.begin() ? after : after - 1)->element;
    }
    return {};
}

Element Document::follow(Element from, const char* attribute, std::string_view kind) const {
    const std::string_view url = required(from, attribute);
    if (const Element found = find(from, url, kind)) return found;
    throw fault(from, fmt::format("names the {} {}, which is not there", kind, in_quotes(url)));
}

Element Document::instanced(Element instance, std::string_view kind) const {
    const Element found = find(instance, required(instance, "url"), kind);
    if (!found) {
        input.report().lose("missing-instance",
                            fmt::format("left out each {} that is in another file, or in none: "
                                        "export again with references resolved",
                                        kind));
    }
    return found;
}

Element Document::source_of(Element parent, const char* semantic) const {
    const Element found = input_of(parent, semantic);
    if (!found) throw fault(parent, fmt::format("has no {} input", semantic));
    return follow(found, "source", "source");
}

std::span<const Element> Document::all(std::string_view kind) const {
    const auto found = libraries_.find(kind);
    return found == libraries_.end() ? std::span<const Element>() : found->second;
}

std::string Document::text(Element element) const {
    // A comment cuts the text into parts.
    std::string text;
    for (const Element part : element.children()) text.append(part.value()).push_back(' ');
    input.budget().spend(text.size(), 1, "reading the same elements again and again");
    return std::string(trim(text));
}

std::vector<double> Document::numbers(Element element, std::size_t least) const {
    std::vector<double> values;
    for_words(text(element),
              [&](std::string_view word) { values.push_back(number(element, word)); });
    if (values.size() < least)
        throw fault(element, fmt::format("has {} of its {} numbers", values.size(), least));
    return values;
}

std::vector<double> Document::setting(Element element) const {
    std::vector<double> values;
    for_words(text(element),
              [&](std::string_view word) { values.push_back(csv_number(word).value_or(NAN)); });
    if (std::ranges::any_of(values, [](double value) { return !std::isfinite(value); }))
        values.clear();
    return values;
}

bool Document::flag(Element element, bool otherwise) const {
    const std::string word = lower_case(text(element));
    return word.empty() ? otherwise : word != "false" && csv_number(word) != 0.0;
}

std::vector<Index> Document::indices(Element element) const {
    std::vector<Index> values;
    for_words(text(element), [&](std::string_view word) {
        const std::optional<std::int64_t> value = parse_integer(word);
        if (!value) throw fault(element, "has " + in_quotes(word) + " for a whole number");
        values.push_back(*value < 0
                             ? no_index
                             : static_cast<Index>(std::min<std::int64_t>(*value, no_index - 1)));
    });
    return values;
}

Element Document::array_of(Element source) const {
    const Element accessor = accessor_of(source);
    Element array = find(accessor, accessor.attribute("source").value(), "array");
    if (!array) {
        array = source.find_child(
            [](Element child) { return std::string_view(child.name()).ends_with("_array"); });
    }
    if (!array) throw fault(source, "has no array");
    return array;
}

/// Leaves of an array's values those that the source's accessor picks, and returns a row's width.
template <class Value>
std::size_t Document::pick(Element source, Element array, std::vector<Value>& values) const {
    const Element accessor = accessor_of(source);
    const auto stated = [&](Element element, const char* name, std::size_t otherwise) {
        return element.attribute(name).empty() ? otherwise : whole(element, name);
    };
    const std::size_t stride = std::max<std::size_t>(stated(accessor, "stride", 1), 1);
    const std::size_t offset = std::min(stated(accessor, "offset", 0), values.size());
    input.budget().spend(values.size() + std::uint64_t{stride}, sizeof(Value), "the sources");
    const std::vector<bool> kept = kept_columns(accessor, stride);
    const auto width = static_cast<std::size_t>(std::count(kept.begin(), kept.end(), true));

    // The last row may stop at its last kept value.
    const auto tail =
        static_cast<std::size_t>(std::find(kept.rbegin(), kept.rend(), true) - kept.rbegin());
    const std::size_t present = width == 0 ? 0 : (values.size() - offset + tail) / stride;
    const std::size_t wanted = stated(accessor, "count", present);
    // Exporters get one of the two counts wrong. If both are too high, values are missing.
    if (const std::size_t count = stated(array, "count", 0);
        wanted > present && count > values.size())
        throw fault(array, fmt::format("has {} of its {} values", values.size(), count));

    std::vector<Value> picked;
    for (std::size_t at = 0; at < std::min(wanted, present) * stride; ++at) {
        if (kept[at % stride]) picked.push_back(std::move(values[offset + at]));
    }
    values = std::move(picked);
    return std::max<std::size_t>(width, 1);
}

std::vector<std::string> Document::names(
    Element source, const std::function<bool(std::string_view)>& is_name) const {
    const Element array = array_of(source);
    std::vector<std::string> words;
    for_words(text(array), [&](std::string_view word) { words.emplace_back(word); });
    if (is_name && words.size() > array.attribute("count").as_ullong(words.size()))
        words = join_words(words, is_name);
    pick(source, array, words);
    return words;
}

const Source& Document::shading(Element source) {
    const auto [known, is_new] = sources_.try_emplace(source);
    Source& result = known->second;
    if (!is_new) return result;
    const Element array = array_of(source);
    for_words(text(array), [&](std::string_view word) {
        const std::optional<double> plain = parse_number(word);
        // Microsoft's C library printed NaN as -1.#IND and 1.#QNAN.
        const bool is_nan = !plain && word.find('#') != word.npos;
        result.values.push_back(plain ? *plain : is_nan ? NAN : number(array, word));
    });
    result.width = pick(source, array, result.values);
    for (double& value : result.values) {
        if (std::isfinite(value)) continue;
        value = 0;
        result.is_finite = false;
    }
    return result;
}

const Source& Document::source(Element source, std::size_t width) {
    const Source& result = shading(source);
    if (!result.is_finite) throw fault(array_of(source), "has a number that is not finite");
    if (result.width < width && result.size() > 0)
        throw fault(source, fmt::format("has rows of {}, not of {}", result.width, width));
    return result;
}

Error Document::fault(Element element, std::string_view cause) const {
    return damaged(fmt::format("<{}> {}", element.name(), cause), place(element));
}

Error Document::too_deep(Element element, std::string_view limit) const {
    return {ErrorCode::too_large, "the elements nest too deep",
            fmt::format("If that is meant, raise the limit with --limit {}=N.", limit),
            place(element)};
}

std::string name_of(Element element) {
    // Names are copied with each instance.
    constexpr std::size_t longest = 1024;
    for (const char* key : {"name", "id", "sid"}) {
        const std::string_view name = element.attribute(key).value();
        if (!name.empty()) return std::string(utf8_prefix(name, longest));
    }
    return element.name();
}

Element extra_of(Element owner, const char* name) {
    for (const Element extra : owner.children("extra")) {
        for (const Element technique : extra.children("technique")) {
            if (const Element value = technique.child(name)) return value;
        }
    }
    return {};
}

Mat4 matrix_of(std::span<const double> rows) {
    return {glm::dmat4x3(glm::transpose(glm::make_mat4(rows.data())))};
}

}  // namespace sinew::collada
