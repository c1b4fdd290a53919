#pragma once

#include <functional>

#include "sinew/model/character.hpp"

namespace sinew::avatar {

/// Calls `rename`, which may change only the names of nodes and morphs. Any VRM settings and roles
/// then name the same ones as before.
void rename_with_settings(Character& character, const std::function<void()>& rename);

}  // namespace sinew::avatar
