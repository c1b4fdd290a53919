#pragma once

#include <set>
#include <string>
#include <vector>

namespace sinew::usd {

/// Sinew's answer to a request for a layer.
struct LayerCopy {
    std::string request;
    std::string file;  ///< Its copy, or empty if there is no such layer within reach.
    std::string name;  ///< Where it was found, which the paths in it are relative to.
};

/// From now on OpenUSD can open these copies and no other file. It is told so through a file that
/// is made in the working folder. Throws `std::runtime_error` if it does not comply.
void restrict_to(const std::vector<LayerCopy>& copies);

/// The layers that OpenUSD has asked for, and that Sinew has yet to answer for.
std::set<std::string> open_requests();

}  // namespace sinew::usd
