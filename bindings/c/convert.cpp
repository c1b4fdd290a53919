#include <cmath>

#include "asset.hpp"
#include "handles.hpp"
#include "sinew/pipeline/saving.hpp"

struct sinew_conversion {
    std::vector<sinew::MemoryFile> outputs;
    sinew::c::Storage storage;
    sinew_conversion_info info{};
};

namespace sinew::c {
namespace {

template <class Number>
std::optional<Number> unless_zero(Number number) {
    return number == 0 ? std::nullopt : std::optional(number);
}

/// These count from 1 in C, where 0 is the default.
template <class Enum>
std::optional<Enum> optional_enum_of(std::uint32_t value, Enum last) {
    return value == 0 ? std::nullopt : std::optional(enum_of(value - 1, last));
}

std::vector<std::filesystem::path> paths_of(const char* const* paths, std::size_t count) {
    std::vector<std::filesystem::path> all;
    for (const char* path : span_of(paths, count)) all.push_back(path_of(path));
    return all;
}

std::vector<MemoryFile> files_of(const sinew_memory_file* files, std::size_t count) {
    std::vector<MemoryFile> all;
    for (const auto& [name, bytes, size] : span_of(files, count))
        all.push_back({text_of(name), bytes_of(bytes, size)});
    return all;
}

ReadOptions read_options_of(const sinew_options& given) {
    ReadOptions read{.search_paths = paths_of(given.search_paths, given.search_path_count),
                     .input_up = optional_enum_of(given.input_up, Axis::minus_z),
                     .input_scale = unless_zero(given.input_scale),
                     .code_page = unless_zero(given.code_page),
                     .whole_take = given.whole_take != 0};
    if (given.resolver == nullptr) return read;
    read.resolver = [given](const std::string& name) -> std::optional<Bytes> {
        const void* bytes = nullptr;
        std::size_t size = 0;
        if (given.resolver(given.user, name.c_str(), &bytes, &size) == 0) return std::nullopt;
        return bytes_of(bytes, size);
    };
    return read;
}

/// The library's options, and a report that has the callbacks.
struct Job {
    explicit Job(const sinew_options* stated) {
        const sinew_options given = options_of(stated);
        options.read = read_options_of(given);
        for (const char* clip : span_of(given.clips, given.clip_count))
            options.clips.push_back(text_of(clip));
        options.write.space = {optional_enum_of(given.space.up, Axis::minus_z),
                               optional_enum_of(given.space.forward, Axis::minus_z),
                               optional_enum_of(given.space.handedness, Handedness::left),
                               unless_zero(given.space.metres_per_unit), given.space.flip_v != 0};
        require(given.tolerance >= 0 && std::isfinite(given.tolerance),
                "the tolerance is no length", "Give it in metres.");
        options.write.tolerance = unless_zero(given.tolerance);
        options.tolerance = options.write.tolerance.value_or(options.tolerance);
        options.max_influences = unless_zero(given.max_influences);
        options.max_joints = unless_zero(given.max_joints);
        options.textures.max_size = unless_zero(given.max_texture_size);
        options.edits.root_motion = enum_of(given.root_motion, RootMotion::ground);
        options.join_meshes = given.join_meshes != 0;
        options.edits.humanoid = given.humanoid != 0;
        options.textures.tangents = given.tangents != 0;
        options.write.compress = given.compress != 0;
        options.write.in_place = given.in_place != 0;
        options.verify = given.no_verify == 0;
        options.strict = given.strict != 0;
        if (given.watch != nullptr) {
            report.watch([given](std::string_view task, double share) {
                given.watch(given.user, std::string(task).c_str(), share);
            });
        }
        if (given.cancel_when != nullptr)
            report.cancel_when([given] { return given.cancel_when(given.user) != 0; });
    }

    sinew_conversion* handle_of(Conversion conversion) const {
        const auto kept = std::make_shared<sinew_conversion>();
        Storage& storage = kept->storage;
        kept->outputs = std::move(conversion.outputs);
        for (const auto& path : conversion.files_written) kept->outputs.push_back({utf8_of(path)});
        kept->info = {
            .verdict = storage.text(describe_verdict(conversion)),
            .json = storage.text(describe_json(conversion)),
            .max_mm = conversion.verification ? conversion.verification->diff.max_mm : -1,
            .outputs = storage.array(kept->outputs,
                                     [](const MemoryFile& file) {
                                         return sinew_memory_file{file.name.c_str(),
                                                                  file.bytes.data(),
                                                                  file.bytes.size()};
                                     }),
            .report = storage.entries(report),
            .output_count = count_of(kept->outputs),
            .report_count = count_of(report.entries()),
            .verified = conversion.verified,
        };
        return make_handle(kept);
    }

    sinew_asset* handle_of(Character character) {
        options.verify = options.strict = options.write.compress = false;
        Conversion packed = save_bytes(std::move(character), "asset.sinew", report, options);
        return make_handle(
            std::make_shared<sinew_asset>(std::move(packed.outputs.at(0).bytes), report));
    }

    ConvertOptions options;
    Report report;
};

}  // namespace
}  // namespace sinew::c

using namespace sinew;
using namespace sinew::c;

sinew_status sinew_load(const char* const* inputs, size_t count, const sinew_options* options,
                        sinew_asset** asset) {
    return returning(asset, [&] {
        Job job(options);
        return job.handle_of(load(paths_of(inputs, count), job.report, job.options.read));
    });
}

sinew_status sinew_load_bytes(const sinew_memory_file* inputs, size_t count,
                              const sinew_options* options, sinew_asset** asset) {
    return returning(asset, [&] {
        Job job(options);
        return job.handle_of(load_bytes(files_of(inputs, count), job.report, job.options.read));
    });
}

sinew_status sinew_convert(const char* const* inputs, size_t count, const char* output,
                           const sinew_options* options, sinew_conversion** conversion) {
    return returning(conversion, [&] {
        Job job(options);
        return job.handle_of(
            convert(paths_of(inputs, count), path_of(output), job.report, job.options));
    });
}

sinew_status sinew_convert_bytes(const sinew_memory_file* inputs, size_t count, const char* output,
                                 const sinew_options* options, sinew_conversion** conversion) {
    return returning(conversion, [&] {
        Job job(options);
        return job.handle_of(
            convert_bytes(files_of(inputs, count), text_of(output), job.report, job.options));
    });
}

sinew_status sinew_conversion_get_info(const sinew_conversion* conversion,
                                       const sinew_conversion_info** info) {
    return returning(info, [&] { return &object_of(conversion)->info; });
}

void sinew_conversion_destroy(sinew_conversion* conversion) {
    destroy_handle(conversion);
}
