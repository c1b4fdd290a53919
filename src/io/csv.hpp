#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/model/error.hpp"

namespace sinew {

/// Walks the records of a table as spreadsheets save it (RFC 4180). Space round a cell is dropped
/// unless it is quoted, and so are empty records and those that start with `#`.
class CsvReader {
public:
    CsvReader(std::string_view text, char separator, std::size_t start = 0)
        : text_(text), separator_(separator), at_(start) {}

    /// Moves to the next record; false at the end. Throws `Error` at a quote that is never closed.
    bool next();

    /// Empty past the last.
    [[nodiscard]] std::string_view cell(std::size_t column) const {
        return column < cells_.size() ? cells_[column] : std::string_view();
    }
    /// Without the empty ones at the end.
    [[nodiscard]] std::size_t size() const { return cells_.size(); }
    [[nodiscard]] Place place() const;

private:
    std::string take_cell();
    std::string take_quoted();

    std::string_view text_;
    char separator_;
    std::size_t at_;
    std::size_t record_start_ = 0;
    std::vector<std::string> cells_;
};

/// A name as a cell that no spreadsheet takes for a formula, a number or a date: such a name gains
/// an apostrophe in front. `csv_name` undoes that.
std::string csv_text(std::string_view name);
std::string_view csv_name(std::string_view cell);

/// A finite number with a decimal point or comma, or a percentage.
std::optional<double> csv_number(std::string_view cell);

}  // namespace sinew
