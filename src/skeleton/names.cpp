#include "skeleton/names.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <set>

namespace sinew {
namespace {

enum class Letter { other, digit, lower, upper };

Letter kind_of(char letter) {
    if (letter >= '0' && letter <= '9') return Letter::digit;
    if (letter >= 'A' && letter <= 'Z') return Letter::upper;
    const bool is_ascii = static_cast<unsigned char>(letter) < 0x80;
    return !is_ascii || (letter >= 'a' && letter <= 'z') ? Letter::lower : Letter::other;
}

char lower_letter(char letter) {
    return kind_of(letter) == Letter::upper ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// The ASCII character whose full-width form (U+FF01 to U+FF5E) starts `text`, or else 0.
char from_full_width(std::string_view text) {
    if (text.size() < 3 || text[0] != '\xEF' || (text[1] != '\xBC' && text[1] != '\xBD')) return 0;
    const int code = (text[1] == '\xBC' ? 0x20 : 0x60) + (text[2] & 0x3F);
    return static_cast<char>(code < 0x7F ? code : 0);
}

/// Edit distance takes quadratic time, and it is their ends that tell long names apart.
std::string compared_part(std::string_view path) {
    constexpr std::size_t longest = 64;
    const std::string name = normalized_name(plain_name(path));
    return name.substr(name.size() - std::min(name.size(), longest));
}

/// The fewest letters to add, drop or replace.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> costs(to.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t at = 1; at < costs.size(); ++at) {
            const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
            diagonal = costs[at];
            costs[at] = std::min({replaced, costs[at] + 1, costs[at - 1] + 1});
        }
    }
    return costs.back();
}

/// From 0, for names that are alike, to 1.
double unlikeness(const std::string& wanted, const std::string& own) {
    const auto length = static_cast<double>(std::max({wanted.size(), own.size(), std::size_t{1}}));
    const double share = static_cast<double>(edit_distance(wanted, own)) / length;
    // Part of a name is often all that is remembered.
    const bool is_part = wanted.size() >= 3 && own.find(wanted) != std::string::npos;
    return is_part ? share * 0.4 : share;
}

}  // namespace

std::string_view bare_name(std::string_view path) {
    return path.substr(path.find_last_of(":|") + 1);
}

std::optional<std::size_t> whole_number(std::string_view text) {
    std::size_t number = 0;
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, number);
    if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
    return number;
}

std::string unescape_name(std::string_view name) {
    constexpr std::string_view mark = "FBXASC";
    constexpr std::size_t length = mark.size() + 3;
    std::string plain;
    while (!name.empty()) {
        const bool is_marked = name.size() >= length && name.starts_with(mark);
        const std::size_t code =
            is_marked ? whole_number(name.substr(mark.size(), 3)).value_or(256) : 256;
        plain += code < 256 ? static_cast<char>(code) : name[0];
        name.remove_prefix(code < 256 ? length : 1);
    }
    return plain;
}

std::string plain_name(std::string_view path) {
    return unescape_name(bare_name(path));
}

std::string normalized_name(std::string_view name) {
    std::string kept;
    while (!name.empty()) {
        const char narrow = from_full_width(name);
        const char letter = narrow != 0 ? narrow : name[0];
        name.remove_prefix(narrow != 0 ? 3 : 1);
        if (kind_of(letter) != Letter::other) kept += lower_letter(letter);
    }
    return kept;
}

std::vector<std::string> words_of(std::string_view name) {
    name = bare_name(name);
    std::vector<std::string> words;
    Letter last = Letter::other;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const Letter kind = kind_of(name[at]);
        const bool starts_capitalised =
            kind == Letter::upper && at + 1 < name.size() && kind_of(name[at + 1]) == Letter::lower;
        const bool goes_on = kind == last || (last == Letter::upper && kind == Letter::lower);
        last = kind;
        if (kind == Letter::other) continue;
        if (starts_capitalised || !goes_on) words.emplace_back();
        words.back() += lower_letter(name[at]);
    }
    return words;
}

bool has_word(std::span<const std::string> words, std::initializer_list<std::string_view> wanted) {
    return std::find_first_of(words.begin(), words.end(), wanted.begin(), wanted.end()) !=
           words.end();
}

std::vector<std::string> similar_names(std::string_view name, std::span<const std::string> known) {
    constexpr std::size_t most = 5;
    constexpr double farthest = 0.4;
    const std::string wanted = compared_part(name);
    std::set<std::pair<double, std::string_view>> ranked;
    for (const std::string& other : known) {
        const double distance = unlikeness(wanted, compared_part(other));
        if (distance <= farthest) ranked.emplace(distance, other);
        if (ranked.size() > most) ranked.erase(std::prev(ranked.end()));
    }
    std::vector<std::string> names;
    names.reserve(ranked.size());
    for (const auto& entry : ranked) names.emplace_back(entry.second);
    return names;
}

}  // namespace sinew
