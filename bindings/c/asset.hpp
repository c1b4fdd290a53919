#pragma once

#include <unordered_map>

#include "sinew/model/basics.hpp"
#include "sinew/runtime/asset.hpp"
#include "storage.hpp"

/// The bytes of a `.sinew`, with their description for C.
struct sinew_asset {
    /// Throws `Error` if the runtime refuses them.
    sinew_asset(sinew::Bytes file, const sinew::Report& loading);

    sinew::Bytes bytes;
    const sinew::runtime::Asset* packed = nullptr;
    sinew::c::Storage storage;
    sinew_asset_info info{};
    std::unordered_map<const sinew::runtime::Event*, const sinew_event*> events;
};
