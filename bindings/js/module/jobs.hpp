#pragma once

#include <map>

#include "options.hpp"

namespace sinew::js {

/// A character, with what was reported of it so far, whose losses count in its verdicts.
struct Loaded {
    Character character;
    Report report;
};

/// What JavaScript refers to by number.
struct Session {
    std::map<unsigned, Loaded> characters;
    unsigned last_handle = 0;
    std::vector<MemoryFile> outputs;  ///< Of the last job, whose reply gives their addresses.
};

/// Runs the library's function that `request["job"]` names. `watched` is an empty report that has
/// the caller's watcher. Inputs are read from the file system, which JavaScript has filled.
Json run_job(const Json& request, const Report& watched, Session& session);

}  // namespace sinew::js
