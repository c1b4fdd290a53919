#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace sinew::test {

/// Parts one input into the files of a format that has several.
inline constexpr std::string_view next_file = "\n@next@\n";

/// One fuzzer.
struct FuzzTarget {
    std::string name;
    std::string sources;             ///< Patterns under `src`, for the words of its dictionary.
    std::vector<std::string> files;  ///< The names of an input's parts. The first is opened.
};

std::span<const FuzzTarget> fuzz_targets();

/// Sound inputs, most of them a miniature of the sample.
std::vector<std::string> seeds_for(const FuzzTarget& target);

/// Reads an input in `folder`, and uses what it holds. Returns false if it was refused with an
/// `Error`; any other ending is a fault.
bool try_input(const FuzzTarget& target, std::string_view input,
               const std::filesystem::path& folder);

}  // namespace sinew::test
