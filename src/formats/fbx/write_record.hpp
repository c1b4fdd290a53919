#pragma once

#include <list>
#include <span>
#include <string>
#include <string_view>

#include "sinew/model/basics.hpp"

namespace sinew::fbx::writing {

/// A record of a binary FBX while it is being built.
class Entry {
public:
    explicit Entry(std::string_view name = {}) : name_(name) {}

    /// Appends a child with these values, whose types choose their encoding. It stays where it is.
    template <class... Values>
    Entry& add(std::string_view name, const Values&... values) {
        Entry& child = children_.emplace_back(name);
        (child.put(values), ...);
        return child;
    }

    /// A line of `Properties70`.
    template <class... Values>
    void property(std::string_view name, std::string_view type, std::string_view flags,
                  const Values&... values) {
        add("P", name, type, label_of(type), flags, values...);
    }

    /// The whole file, with this entry's children as its records. Throws `Error` past 4 GiB.
    [[nodiscard]] Bytes as_file() const;

private:
    static std::string_view label_of(std::string_view type);

    void put(bool value);
    void put(std::int32_t value);
    void put(std::int64_t value);
    void put(double value);
    void put(const Vec3& value);
    void put(const Mat4& value);
    void put(const char* text) { put(std::string_view(text)); }
    void put(std::string_view text);
    void put(const Bytes& raw);
    void put(const std::vector<std::int32_t>& values);
    void put(const std::vector<std::int64_t>& values);
    void put(const std::vector<float>& values);
    void put(const std::vector<double>& values);

    void start_value(char code);
    template <class Number>
    void put_array(char code, const std::vector<Number>& values);
    void encode(Bytes& file) const;

    std::string name_;
    std::uint32_t value_count_ = 0;
    Bytes values_;
    std::list<Entry> children_;
};

/// The records that every FBX 7400 has before its settings.
void add_header(Entry& root);

}  // namespace sinew::fbx::writing
