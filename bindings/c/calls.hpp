#pragma once

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <span>
#include <string>

#include "sinew.h"
#include "sinew/model/basics.hpp"
#include "sinew/model/error.hpp"

/// What every function of the C interface does with its arguments and its errors.
namespace sinew::c {

/// Keeps the exception in flight as this thread's last error.
sinew_status keep_error() noexcept;

template <class Call>
sinew_status guarded(const Call& call) noexcept {
    try {
        call();
        return SINEW_OK;
    } catch (...) {
        return keep_error();
    }
}

/// Throws `Error` with `ErrorCode::usage` unless it holds. It allocates only then.
void require(bool holds, const char* cause, const char* remedy = "See sinew.h.");

/// Clears the output first, so that a call that fails leaves nothing stale in it.
template <class Result, class Call>
sinew_status returning(Result* output, const Call& call) noexcept {
    return guarded([&] {
        require(output != nullptr, "the pointer for the result is null");
        *output = Result{};
        *output = call();
    });
}

Bytes bytes_of(const void* bytes, std::size_t size);
std::string text_of(const char* text);
std::filesystem::path path_of(const char* utf8);
std::string utf8_of(const std::filesystem::path& path);

template <class Item>
std::span<const Item> span_of(const Item* items, std::size_t count) {
    require(items != nullptr || count == 0, "an array is null, and its count is not 0");
    return {items, count};
}

template <class Enum>
Enum enum_of(std::uint32_t value, Enum last) {
    require(value <= static_cast<std::uint32_t>(last), "a value is none of its enum's");
    return static_cast<Enum>(value);
}

/// An older program's struct is shorter, and a newer one's may be longer.
template <class Options>
Options options_of(const Options* given) {
    Options options{};
    if (given == nullptr) return options;
    std::size_t size = 0;
    std::memcpy(&size, given, sizeof size);
    require(size >= sizeof size && size <= 4096, "the options do not state their size",
            "Set `struct_size` to the size of the struct.");
    const std::span bytes(reinterpret_cast<const unsigned char*>(given), size);
    const std::size_t known = std::min(size, sizeof options);
    if (std::ranges::any_of(bytes.subspan(known), std::identity{}))
        throw Error(ErrorCode::unsupported, "an option is newer than this library",
                    "Update Sinew.");
    std::memcpy(&options, given, known);
    return options;
}

/// For a struct of `sinew.h` that has the layout of one of the runtime's.
template <class To, class From>
To* as(From* items) {
    static_assert(sizeof(To) == sizeof(From) && alignof(To) == alignof(From));
    return reinterpret_cast<To*>(items);
}

}  // namespace sinew::c
