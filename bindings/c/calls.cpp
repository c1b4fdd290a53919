#include "calls.hpp"

#include <memory>
#include <new>

#include "sinew/version.hpp"

namespace sinew::c {
namespace {

struct KeptError {
    Error error;
    std::string file;
};

constexpr const char* no_memory_cause = "there is not enough memory";
constexpr sinew_error no_memory{no_memory_cause, no_memory_cause, "", "", "", -1, -1};

thread_local std::unique_ptr<KeptError> kept_error;
thread_local sinew_error last_error{"", "", "", "", "", -1, -1};

void remember(const Error& thrown) {
    kept_error = std::make_unique<KeptError>(KeptError{thrown, utf8_of(thrown.file())});
    const auto& [error, file] = *kept_error;
    const auto number = [](std::optional<std::size_t> value) {
        return value ? static_cast<std::int64_t>(*value) : -1;
    };
    last_error = {error.what(),
                  error.cause().c_str(),
                  error.remedy().c_str(),
                  file.c_str(),
                  error.place().item.c_str(),
                  number(error.place().line),
                  number(error.place().byte)};
}

sinew_status remember_internal(const char* cause) {
    remember({ErrorCode::unsupported, cause, "This is a fault in Sinew: please report it."});
    return SINEW_INTERNAL;
}

}  // namespace

sinew_status keep_error() noexcept try {
    try {
        throw;
    } catch (const Error& error) {
        static_assert(static_cast<int>(ErrorCode::cancelled) + 1 == SINEW_CANCELLED);
        remember(error);
        return static_cast<sinew_status>(static_cast<int>(error.code()) + 1);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        return remember_internal(error.what());
    } catch (...) {
        return remember_internal("an unknown exception was thrown");
    }
} catch (...) {
    last_error = no_memory;
    return SINEW_TOO_LARGE;
}

void require(bool holds, const char* cause, const char* remedy) {
    if (!holds) throw Error(ErrorCode::usage, cause, remedy);
}

std::string text_of(const char* text) {
    require(text != nullptr, "a name or a path is null");
    return text;
}

std::filesystem::path path_of(const char* utf8) {
    const std::string text = text_of(utf8);
    return std::u8string(text.begin(), text.end());
}

std::string utf8_of(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

}  // namespace sinew::c

const char* sinew_version() {
    return SINEW_VERSION_STRING;
}

const sinew_error* sinew_last_error() {
    return &sinew::c::last_error;
}
