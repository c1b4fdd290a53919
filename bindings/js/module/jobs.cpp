#include "jobs.hpp"

#include "sinew/formats/table.hpp"
#include "sinew/pipeline/findings.hpp"
#include "sinew/pipeline/saving.hpp"
#include "sinew/version.hpp"

namespace sinew::js {
namespace {

/// One request, and what it works with.
struct Job {
    const Json& request;
    const Report& watched;
    Session& session;

    template <class Options>
    [[nodiscard]] Options options(Options defaults = {}) const {
        read_value(request.at("options"), "options", defaults);
        return defaults;
    }

    [[nodiscard]] Loaded& loaded(const char* key = "character") const {
        const auto found = session.characters.find(request.at(key));
        if (found != session.characters.end()) return found->second;
        throw Error(ErrorCode::usage, "the character was disposed of", "Load it again.");
    }

    [[nodiscard]] std::vector<std::filesystem::path> paths(const char* key) const {
        const std::vector<std::string> names = request.at(key);
        return {names.begin(), names.end()};
    }

    [[nodiscard]] ReadOptions read_defaults() const {
        // A file is held beside what is made of it, in 4 GiB of addresses.
        return {.search_paths = paths("folders"), .limits = {.file_bytes = 1U << 30U}};
    }
};

/// The entries as `describe_json` gives them.
Json entries_of(const Report& report) {
    return Json::parse(describe_json(Character(), report))["report"];
}

Json describe_library(const Job& /*job*/) {
    Json json{{"version", SINEW_VERSION_STRING}};
    for (const FileFormat& format : file_formats()) {
        json["file_formats"].push_back({{"name", format.name},
                                        {"extension", format.extension},
                                        {"can_read", format.can_read},
                                        {"can_write", format.can_write},
                                        {"is_weights_only", format.is_weights_only},
                                        {"compresses", format.compresses}});
    }
    constexpr std::array repairs{"none", "on_request", "safe"};
    for (const RuleInfo& rule : check_rules()) {
        json["check_rules"].push_back(
            {{"id", rule.id},
             {"summary", rule.summary},
             {"repair", repairs.at(static_cast<std::size_t>(rule.repair))},
             {"remedy", rule.remedy}});
    }
    return json;
}

Json load_job(const Job& job) {
    Loaded loaded{.report = job.watched};
    loaded.character = load(job.paths("inputs"), loaded.report, job.options(job.read_defaults()));
    job.session.characters.emplace(++job.session.last_handle, std::move(loaded));
    return job.session.last_handle;
}

Json dispose_job(const Job& job) {
    return job.session.characters.erase(job.request.at("character").get<unsigned>());
}

Json describe_job(const Job& job) {
    const auto& [character, report] = job.loaded();
    return Json::parse(describe_json(character, report));
}

Json saved(const Job& job, Loaded loaded, const ConvertOptions& options) {
    Conversion conversion =
        save_bytes(std::move(loaded.character), job.request.at("output"), loaded.report, options);
    Json json = Json::parse(describe_json(conversion));
    json.erase("files");
    json.erase("retargeted");
    json["verdict"] = describe_verdict(conversion);
    json["report"] = entries_of(loaded.report);
    json["outputs"] = Json::array();
    job.session.outputs = std::move(conversion.outputs);
    for (const auto& [name, bytes] : job.session.outputs) {
        json["outputs"].push_back({{"name", name},
                                   {"address", reinterpret_cast<std::uintptr_t>(bytes.data())},
                                   {"size", bytes.size()}});
    }
    return json;
}

Json save_job(const Job& job) {
    return saved(job, job.loaded(), job.options(ConvertOptions{.read = job.read_defaults()}));
}

Json convert_job(const Job& job) {
    const ConvertOptions options = job.options(ConvertOptions{.read = job.read_defaults()});
    Loaded loaded{.report = job.watched};
    loaded.character = load(job.paths("inputs"), loaded.report, options.read);
    return saved(job, std::move(loaded), options);
}

Json check_job(const Job& job) {
    const auto& [character, report] = job.loaded();
    const std::vector<Finding> findings = check(character, job.options<CheckOptions>(), report);
    return Json::parse(describe_findings_json(findings))["findings"];
}

Json fix_job(const Job& job) {
    // A job that fails or is cancelled leaves the character as it was.
    Character repaired = job.loaded().character;
    const std::vector<Change> changes =
        fix(repaired, job.options(FixOptions{.report = &job.watched}));
    job.loaded().character = std::move(repaired);
    return Json::parse(describe_changes_json(changes))["changes"];
}

Json diff_job(const Job& job) {
    const Diff found = diff(job.loaded().character, job.loaded("second").character,
                            job.options(DiffOptions{.report = &job.watched}));
    Json json = Json::parse(describe_json(found));
    json["verdict"] = describe(found);
    return json;
}

Json pose_job(const Job& job) {
    const Character& character = job.loaded().character;
    Report report = job.watched;
    write_pose(character, pose_at(character, job.options<Moment>(), report),
               job.request.at("output").get<std::string>(), report);
    return entries_of(report);
}

}  // namespace

Json run_job(const Json& request, const Report& watched, Session& session) {
    const std::map<std::string, Json (*)(const Job&)> jobs{{"library", describe_library},
                                                           {"load", load_job},
                                                           {"dispose", dispose_job},
                                                           {"describe", describe_job},
                                                           {"save", save_job},
                                                           {"convert", convert_job},
                                                           {"check", check_job},
                                                           {"fix", fix_job},
                                                           {"diff", diff_job},
                                                           {"pose", pose_job}};
    return jobs.at(request.at("job"))({request, watched, session});
}

}  // namespace sinew::js
