#pragma once

#include <string>
#include <string_view>

#include "sinew/model/error.hpp"

/// Looking through text without parsing it, which works on a file that is cut short.
namespace sinew {

/// The line that holds this byte. LF, CRLF and CR all end a line.
Place line_at(std::string_view text, std::size_t offset);

/// Throws `Error` at the first line that starts an unresolved merge conflict.
void refuse_merge_conflict(std::string_view text);

/// Whether `text` is a JSON object with this member of its own, however much of it is missing.
bool has_json_member(std::string_view text, std::string_view key);

/// An error that names a place in this JSON by its path, with the line of that place too.
Error with_json_line(const Error& error, std::string_view text);

/// UTF-8 text as a JSON string, in its quotes.
std::string json_string(std::string_view text);

/// The shortest text that reads back as `number`, and as a real number rather than an integer.
std::string json_real(double number);

}  // namespace sinew
