#include "resolver.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <mutex>
#include <stdexcept>

#include <pxr/base/plug/registry.h>
#include <pxr/base/tf/pathUtils.h>
#include <pxr/base/tf/stringUtils.h>
#include <pxr/usd/ar/defineResolver.h>
#include <pxr/usd/ar/filesystemAsset.h>
#include <pxr/usd/usd/schemaRegistry.h>

namespace sinew::usd {
namespace {

using pxr::ArResolvedPath;

/// OpenUSD makes the resolver itself, so what it knows is kept apart from it.
struct KnownLayers {
    std::map<std::string, std::string> file_of_request;
    std::map<std::string, std::string> name_of_file;
    std::set<std::string> requests;
    std::mutex mutex;
    bool is_restricted = false;

    [[nodiscard]] bool may_open(const std::string& file) const {
        return !is_restricted || name_of_file.contains(file);
    }
};

KnownLayers& known_layers() {
    static KnownLayers known;
    return known;
}

/// Plug-ins for other formats would open files by themselves.
bool is_layer(const std::string& name) {
    const std::string extension = pxr::TfStringToLowerAscii(pxr::TfGetExtension(name));
    return extension == "usd" || extension == "usda" || extension == "usdc" || extension == "usdz";
}

}  // namespace

class CopyResolver final : public pxr::ArResolver {
protected:
    [[nodiscard]] std::string _CreateIdentifier(const std::string& path,
                                                const ArResolvedPath& anchor) const override {
        const auto& names = known_layers().name_of_file;
        const auto found = names.find(anchor);
        if (found == names.end() || path.empty()) return path;
        std::string name = path;
        std::ranges::replace(name, '\\', '/');
        const bool is_relative = name[0] != '/' && name.find(':') == std::string::npos;
        return is_relative ? pxr::TfNormPath(pxr::TfGetPathName(found->second) + name) : name;
    }

    [[nodiscard]] ArResolvedPath _Resolve(const std::string& name) const override {
        KnownLayers& known = known_layers();
        if (known.may_open(name)) return ArResolvedPath(name);
        const auto found = known.file_of_request.find(name);
        if (found != known.file_of_request.end()) return ArResolvedPath(found->second);
        const std::scoped_lock lock(known.mutex);
        if (is_layer(name)) known.requests.insert(name);
        return {};
    }

    [[nodiscard]] std::shared_ptr<pxr::ArAsset> _OpenAsset(
        const ArResolvedPath& file) const override {
        if (!known_layers().may_open(file)) return nullptr;
        return pxr::ArFilesystemAsset::Open(file);
    }

    [[nodiscard]] std::string _CreateIdentifierForNewAsset(
        const std::string& path, const ArResolvedPath& /*anchor*/) const override {
        return path;
    }
    [[nodiscard]] ArResolvedPath _ResolveForNewAsset(const std::string& /*name*/) const override {
        return {};
    }
    [[nodiscard]] std::shared_ptr<pxr::ArWritableAsset> _OpenAssetForWrite(
        const ArResolvedPath& /*file*/, WriteMode /*mode*/) const override {
        return nullptr;
    }
};

void restrict_to(const std::vector<LayerCopy>& copies) {
    for (const LayerCopy& copy : copies) {
        known_layers().file_of_request.emplace(copy.request, copy.file);
        if (!copy.file.empty()) known_layers().name_of_file.emplace(copy.file, copy.name);
    }
    // Only a plug-in can be the resolver. One of the type "resource" needs no library.
    const std::string description = "plugInfo.json";
    std::ofstream(description) << R"({"Plugins": [{"Name": "sinew", "Type": "resource", "Info":
        {"Types": {"sinew::usd::CopyResolver": {"bases": ["ArResolver"]}}}}]})";
    pxr::Ar_DefineResolver<CopyResolver, pxr::ArResolver>();
    pxr::PlugRegistry::GetInstance().RegisterPlugins(pxr::TfAbsPath(description));
    pxr::ArSetPreferredResolver("sinew::usd::CopyResolver");
    if (dynamic_cast<CopyResolver*>(&pxr::ArGetUnderlyingResolver()) == nullptr)
        throw std::runtime_error("OpenUSD does not let Sinew choose the files that it opens");
    // OpenUSD's own schemas are layers too.
    pxr::UsdSchemaRegistry::GetInstance();
    known_layers().is_restricted = true;
}

std::set<std::string> open_requests() {
    const std::scoped_lock lock(known_layers().mutex);
    return known_layers().requests;
}

}  // namespace sinew::usd
