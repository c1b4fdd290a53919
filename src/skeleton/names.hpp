#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The forms in which names are compared.
namespace sinew {

/// The last step of a path, without its namespace: `|rig:root|rig:hips` gives `hips`.
std::string_view bare_name(std::string_view path);

/// Maya spells a character that it forbids as `FBXASC` and a code: `armFBXASC046L` is `arm.L`.
std::string unescape_name(std::string_view name);

/// The bare name, unescaped.
std::string plain_name(std::string_view path);

/// Letters and digits alone, in lower case: what is left however a program has respelled a name.
/// Full-width ones become ASCII.
std::string normalized_name(std::string_view name);

/// None unless all of `text` is digits.
std::optional<std::size_t> whole_number(std::string_view text);

/// In lower case, without a namespace: `rig:LeftUpLeg_2` gives `left`, `up`, `leg` and `2`.
std::vector<std::string> words_of(std::string_view name);
bool has_word(std::span<const std::string> words, std::initializer_list<std::string_view> wanted);

/// Up to five of `known` that a person may have meant by `name`, the likeliest first. Case,
/// punctuation and namespaces do not count.
std::vector<std::string> similar_names(std::string_view name, std::span<const std::string> known);

}  // namespace sinew
