#pragma once

#include <span>
#include <string>

#include "sinew/check/check.hpp"

/// What `check` and `fix` return, as text that is safe for a terminal and as JSON.
namespace sinew {

[[nodiscard]] std::string describe_findings(std::span<const Finding> findings);
[[nodiscard]] std::string describe_findings_json(std::span<const Finding> findings);

[[nodiscard]] std::string describe_changes(std::span<const Change> changes);
[[nodiscard]] std::string describe_changes_json(std::span<const Change> changes);

}  // namespace sinew
