#include "calls.hpp"

#include <array>
#include <new>

#include "sinew/version.hpp"

namespace sinew::c {
namespace {

// Options end with no padding, since a field added there would leave their size as it was.
#define SINEW_ENDS_WITH(type, field) \
    static_assert(offsetof(type, field) + sizeof(type::field) == sizeof(type))
SINEW_ENDS_WITH(sinew_options, resolver);
SINEW_ENDS_WITH(sinew_animator_options, reserved);
SINEW_ENDS_WITH(sinew_layer_options, reserved);
SINEW_ENDS_WITH(sinew_play_options, no_loop);
SINEW_ENDS_WITH(sinew_two_bone_options, keep_end_rotation);
SINEW_ENDS_WITH(sinew_aim_options, max_angle);
SINEW_ENDS_WITH(sinew_skin_options, vertex_count);

constexpr const char* no_memory_cause = "there is not enough memory";
constexpr sinew_error no_memory{no_memory_cause, no_memory_cause, "", "", "", -1, -1};

// Plain arrays, since MinGW frees a thread's variables before it runs their destructors.
thread_local std::array<std::array<char, 4096>, 5> error_texts;
thread_local sinew_error last_error{"", "", "", "", "", -1, -1};

/// A long text is cut between two characters.
const char* keep_text(std::size_t slot, const std::string& text) {
    auto& room = error_texts[slot];
    std::size_t size = std::min(text.size(), room.size() - 1);
    while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) --size;
    room[text.copy(room.data(), size)] = '\0';
    return room.data();
}

void remember(const Error& error) {
    const auto number = [](std::optional<std::size_t> value) {
        return value ? static_cast<std::int64_t>(*value) : -1;
    };
    last_error = {keep_text(0, error.what()),       keep_text(1, error.cause()),
                  keep_text(2, error.remedy()),     keep_text(3, utf8_of(error.file())),
                  keep_text(4, error.place().item), number(error.place().line),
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

Bytes bytes_of(const void* bytes, std::size_t size) {
    const ByteView view = span_of(static_cast<const std::uint8_t*>(bytes), size);
    return {view.begin(), view.end()};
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
