#pragma once

#include <algorithm>

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "sinew/sinew.hpp"

/// How the library's enums and bytes cross to Python.
namespace sinew::python {

namespace nb = nanobind;
using namespace nb::literals;

/// Which part of a node's transform some keys set.
enum class TransformPart { translation, rotation, scale };

template <std::size_t Size>
struct QuotedNames {
    constexpr QuotedNames(const char (&list)[Size]) { std::copy_n(list, Size, text); }

    /// Empty past the last.
    [[nodiscard]] constexpr std::string_view operator[](std::size_t index) const {
        std::string_view rest(text);
        for (std::size_t quote = 0; quote <= 2 * index; ++quote) {
            if (rest.find('\'') == std::string_view::npos) return {};
            rest.remove_prefix(rest.find('\'') + 1);
        }
        return rest.substr(0, rest.find('\''));
    }

    char text[Size]{};
};

}  // namespace sinew::python

namespace nanobind::detail {

/// An enum as one of some strings, which are listed in the order of its values.
template <class Enum, sinew::python::QuotedNames Names>
struct EnumCaster {
    NB_TYPE_CASTER(Enum, const_name("typing.Literal[") + const_name(Names.text) + const_name("]"))

    bool from_python(handle source, std::uint8_t /*flags*/, cleanup_list* /*list*/) noexcept {
        std::string_view name;
        if (!try_cast(source, name)) return false;
        for (std::size_t at = 0; !Names[at].empty(); ++at) {
            value = static_cast<Enum>(at);
            if (Names[at] == name) return true;
        }
        return false;
    }

    static handle from_cpp(Enum one, rv_policy /*policy*/, cleanup_list* /*list*/) noexcept {
        const std::string_view name = Names[static_cast<std::size_t>(one)];
        return PyUnicode_FromStringAndSize(name.data(), static_cast<Py_ssize_t>(name.size()));
    }
};

#define SINEW_ENUM(type, names) \
    template <>                 \
    struct type_caster<sinew::type> : EnumCaster<sinew::type, names> {}

SINEW_ENUM(AlphaMode, "'opaque', 'mask', 'blend'");
SINEW_ENUM(Axis, "'x', '-x', 'y', '-y', 'z', '-z'");
SINEW_ENUM(BvhRoot, "'automatic', 'absolute', 'relative'");
SINEW_ENUM(ErrorCode,
           "'usage', 'cannot_read', 'cannot_write', 'unknown_format', 'unsupported', 'damaged', "
           "'too_large', 'mismatch', 'cancelled'");
SINEW_ENUM(FindingSeverity, "'error', 'warning', 'note'");
SINEW_ENUM(Handedness, "'right', 'left'");
SINEW_ENUM(Interpolation, "'step', 'linear', 'cubic'");
SINEW_ENUM(LimitMethod, "'fit', 'largest'");
SINEW_ENUM(MirrorSide, "'left', 'right'");
SINEW_ENUM(NodeKind, "'plain', 'bone', 'helper'");
SINEW_ENUM(Retarget, "'automatic', 'always', 'never'");
SINEW_ENUM(RootMotion, "'keep', 'strip', 'ground'");
SINEW_ENUM(Severity, "'note', 'warning'");
SINEW_ENUM(Show, "'shaded', 'skeleton', 'weights', 'influences', 'checker', 'normals', 'wire'");
SINEW_ENUM(SkinningMethod, "'linear', 'dual_quaternion', 'blended'");
SINEW_ENUM(TextureFormat, "'png', 'jpeg', 'webp'");
SINEW_ENUM(TextureRole,
           "'base_color', 'opacity', 'normal', 'metallic_roughness', 'metallic', 'roughness', "
           "'occlusion', 'emissive'");
SINEW_ENUM(TransferMethod, "'inpaint', 'nearest'");
SINEW_ENUM(python::TransformPart, "'translation', 'rotation', 'scale'");

#undef SINEW_ENUM

template <>
struct type_caster<sinew::Bytes> {
    NB_TYPE_CASTER(sinew::Bytes, io_name("bytes | bytearray | memoryview", "bytes"))

    bool from_python(handle source, std::uint8_t /*flags*/, cleanup_list* /*list*/) noexcept {
        Py_buffer buffer;
        if (PyObject_GetBuffer(source.ptr(), &buffer, PyBUF_SIMPLE) != 0)
            return PyErr_Clear(), false;
        const auto* const first = static_cast<const std::uint8_t*>(buffer.buf);
        bool fits = true;
        try {
            value.assign(first, first + buffer.len);
        } catch (const std::bad_alloc&) {
            fits = false;
        }
        PyBuffer_Release(&buffer);
        return fits;
    }

    static handle from_cpp(const sinew::Bytes& bytes, rv_policy /*policy*/,
                           cleanup_list* /*list*/) noexcept {
        return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(bytes.data()),
                                         static_cast<Py_ssize_t>(bytes.size()));
    }
};

}  // namespace nanobind::detail
