#pragma once

namespace sinew::blend {

/// False in a build whose `read` only says why it cannot.
bool can_read();

}  // namespace sinew::blend
