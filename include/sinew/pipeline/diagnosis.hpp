#pragma once

#include "sinew/check/engine.hpp"
#include "sinew/pipeline/jobs.hpp"

namespace sinew {

/// Reads the vertices that an engine computed for `moment`, in Sinew's world space, and diagnoses
/// that engine. Throws `Error` if the file cannot be read or has no points, or at an unknown clip.
[[nodiscard]] Diagnosis diagnose_engine(const Character& character,
                                        const std::filesystem::path& computed, const Moment& moment,
                                        Report& report);

/// For a person to read.
[[nodiscard]] std::string describe(const Diagnosis& diagnosis);

/// The same as JSON.
[[nodiscard]] std::string describe_json(const Diagnosis& diagnosis);

}  // namespace sinew
