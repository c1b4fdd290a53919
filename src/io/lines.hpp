#pragma once

#include <string>
#include <string_view>

#include "sinew/model/error.hpp"

namespace sinew {

/// Walks text by lines, and each line by words. LF, CRLF and CR all end a line, a backslash
/// before the break joins two, and a word that starts with `#` begins a comment.
class Lines {
public:
    explicit Lines(std::string_view text) : text_(text) {}

    /// Moves to the next line that has a word; false at the end of the text.
    bool next();

    /// The line's next word, or empty.
    std::string_view word();

    /// The line's next word as a finite number. Throws `Error` if it is not one.
    double number();

    /// What is left of the line, without the space around it.
    [[nodiscard]] std::string_view rest() const;
    [[nodiscard]] bool has_word() const;

    [[nodiscard]] Place place() const { return Place::at_line(line_number_); }

private:
    std::string_view take_line();

    std::string_view text_;
    std::string_view line_;
    std::string joined_;
    std::size_t line_number_ = 0;
};

}  // namespace sinew
