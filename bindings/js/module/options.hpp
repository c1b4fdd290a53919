#pragma once

#include <nlohmann/json.hpp>

#include "sinew/check/check.hpp"
#include "sinew/pipeline/jobs.hpp"

namespace sinew::js {

using Json = nlohmann::json;

/// Each sets the fields that `json` has, which src/options.ts lists. An unknown key or a value of
/// the wrong type throws `Error`, naming it as a part of `name`.
void read_value(const Json& json, const std::string& name, ReadOptions& options);
void read_value(const Json& json, const std::string& name, ConvertOptions& options);
void read_value(const Json& json, const std::string& name, CheckOptions& options);
void read_value(const Json& json, const std::string& name, FixOptions& options);
void read_value(const Json& json, const std::string& name, DiffOptions& options);
void read_value(const Json& json, const std::string& name, Moment& moment);

}  // namespace sinew::js
