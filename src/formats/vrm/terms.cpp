#include "formats/vrm/terms.hpp"

#include "edit/vrm_properties.hpp"
#include "formats/gltf/read.hpp"
#include "io/json_properties.hpp"
#include "io/text.hpp"

namespace sinew::vrm {
namespace {

constexpr const char* public_licence = "https://vrm.dev/licenses/1.0/";

/// For each permission, its values from the strictest, which is also the default.
const json& permissions() {
    static const json all = json::parse(R"({
        "avatarPermission": ["onlyAuthor", "onlySeparatelyLicensedPerson", "everyone"],
        "commercialUsage": ["personalNonProfit", "personalProfit", "corporation"],
        "creditNotation": ["required", "unnecessary"],
        "modification": ["prohibited", "allowModification", "allowModificationRedistribution"],
        "allowRedistribution": [false, true],
        "allowExcessivelyViolentUsage": [false, true],
        "allowExcessivelySexualUsage": [false, true],
        "allowPoliticalOrReligiousUsage": [false, true],
        "allowAntisocialOrHateUsage": [false, true]})");
    return all;
}

/// `more` joins the text as a line, unless it is there.
void add_words(json& meta, const char* key, const std::string& more) {
    std::string text =
        meta.contains(key) && meta[key].is_string() ? meta[key].get<std::string>() : "";
    if (text.find(more) != std::string::npos) return;
    meta[key] = text + (text.empty() ? "" : "\n") + more;
}

/// There is a place for one. Others go with the licences of third parties.
void add_licence_url(json& meta, const std::string& url) {
    if (!url.empty() && *meta.emplace("otherLicenseUrl", url).first != url)
        add_words(meta, "thirdPartyLicenses", url);
}

/// What 0.x does not state stays forbidden.
json upgrade_terms(const Json& old) {
    const auto text = [&](const char* key) { return gltf::words_of(old[key]); };
    json meta = json::object();
    add_words(meta, "name", text("title"));
    add_words(meta, "version", text("version"));
    add_words(meta, "contactInformation", text("contactInformation"));
    if (!text("author").empty()) meta["authors"].push_back(text("author"));
    if (!text("reference").empty()) meta["references"].push_back(text("reference"));
    if (text("allowedUserName") == "Everyone") meta["avatarPermission"] = "everyone";
    if (text("allowedUserName") == "ExplicitlyLicensedPerson")
        meta["avatarPermission"] = "onlySeparatelyLicensedPerson";
    meta["allowExcessivelyViolentUsage"] = text("violentUssageName") == "Allow";
    meta["allowExcessivelySexualUsage"] = text("sexualUssageName") == "Allow";
    add_licence_url(meta, text("otherLicenseUrl"));
    add_licence_url(meta, text("otherPermissionUrl"));

    const std::string licence = text("licenseName");
    const auto has = [&](const char* part) { return licence.find(part) != std::string::npos; };
    if (text("commercialUssageName") == "Allow" && !has("_NC"))
        meta["commercialUsage"] = "personalProfit";
    if (licence != "CC0" && !licence.starts_with("CC_BY")) return meta;
    meta["allowRedistribution"] = true;
    if (!has("_ND")) meta["modification"] = "allowModificationRedistribution";
    if (licence == "CC0") {
        meta["creditNotation"] = "unnecessary";
        add_licence_url(meta, "https://creativecommons.org/publicdomain/zero/1.0/");
        return meta;
    }
    // Only the licence itself can say that it must be shared alike.
    std::string kind = lower_case(licence.substr(3));
    std::ranges::replace(kind, '_', '-');
    add_licence_url(meta, "https://creativecommons.org/licenses/" + kind + "/4.0/");
    return meta;
}

json terms_in(const Property::Value& value) {
    const Json meta = avatar::object_in(value);
    if (!meta["licenseUrl"] && !meta["authors"]) return upgrade_terms(meta);
    json terms = meta.raw();
    terms.erase("thumbnailImage");
    return terms;
}

void restrict_permissions(json& meta, const json& other) {
    for (const auto& [key, values] : permissions().items()) {
        const auto rank_in = [&key = key, &values = values](const json& terms) {
            const auto found = std::find(values.begin(), values.end(), terms.value(key, json()));
            return found == values.end() ? 0 : static_cast<std::size_t>(found - values.begin());
        };
        meta[key] = values[std::min(rank_in(meta), rank_in(other))];
    }
}

void combine_terms(json& meta, const json& other) {
    restrict_permissions(meta, other);
    for (const char* key : {"authors", "references"}) {
        for (const json& item : other.value(key, json())) {
            if (!meta[key].is_array()) meta[key] = json::array();
            if (std::count(meta[key].begin(), meta[key].end(), item) == 0)
                meta[key].push_back(item);
        }
    }
    const auto text = [&](const char* key) {
        const json value = other.value(key, json());
        return value.is_string() ? value.get<std::string>() : "";
    };
    add_words(meta, "thirdPartyLicenses", text("thirdPartyLicenses"));
    add_licence_url(meta, text("otherLicenseUrl"));
    if (meta.value("licenseUrl", json(public_licence)) != text("licenseUrl"))
        add_licence_url(meta, text("licenseUrl"));
}

}  // namespace

void read_terms(const Json& meta, Character& character, Budget& budget) {
    if (!meta.is_object()) {
        add_vrm_meta(character, Property::Json{"{}"});
        return;
    }
    // VRM 1.0 and 0.x have different keys.
    constexpr std::array<std::pair<const char*, const char*>, 8> parts{
        {{"copyrightInformation", ""},
         {"authors", "by "},
         {"author", "by "},
         {"licenseUrl", "licence: "},
         {"licenseName", "licence: "},
         {"otherLicenseUrl", "other licence: "},
         {"otherPermissionUrl", "other permissions: "},
         {"thirdPartyLicenses", "third parties: "}}};
    std::string& credit = character.copyright;
    for (const auto& [key, label] : parts) {
        const std::string words = gltf::words_of(meta[key]);
        if (!words.empty() && credit.find(label + words) == std::string::npos)
            credit.append(credit.empty() ? "" : "; ").append(label).append(words);
    }
    add_vrm_meta(character, property_value(meta, budget));
}

json write_terms(const Character& character, const std::string& name, Report& report) {
    const std::vector<Property::Value> sources = vrm_metas(character);
    json meta = sources.empty() ? json::object() : terms_in(sources[0]);
    for (std::size_t at = 1; at < sources.size(); ++at) combine_terms(meta, terms_in(sources[at]));
    if (!meta.contains("licenseUrl")) restrict_permissions(meta, json(meta));
    if (sources.size() != 1) {
        add_words(meta, "copyrightInformation", character.copyright);
        report.note("vrm-terms", sources.empty()
                                     ? "the source states no VRM licence, so it permits nothing"
                                     : "the licence permits only what all of the inputs' do");
    }
    meta.emplace("name", name);
    meta.emplace("licenseUrl", public_licence);
    if (meta["authors"].empty()) meta["authors"] = json::array({"unknown"});
    return meta;
}

}  // namespace sinew::vrm
