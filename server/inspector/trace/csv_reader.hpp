#pragma once

#include <csv.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ambit::inspector {

/// Splits text into rows of cells, with RFC 4180's quotes and any kind of line end. Spaces around a
/// cell are dropped. If the separator is a space, a run of spaces and tabs counts as one.
class CsvReader {
public:
    /// `text` must outlive the reader. `first_line` is the number of its first line.
    CsvReader(std::string_view text, char separator, std::size_t first_line = 1);
    CsvReader(const CsvReader&) = delete;
    CsvReader& operator=(const CsvReader&) = delete;
    ~CsvReader();

    /// Replaces what `cells` held with at least one cell; false at the end. Throws
    /// std::invalid_argument for a bad quote.
    bool next(std::vector<std::string>& cells);

    /// The line on which the last row began.
    [[nodiscard]] std::size_t line() const { return line_; }

private:
    static void on_cell(void* bytes, std::size_t size, void* reader) noexcept;
    static void on_terminator(int terminator, void* reader) noexcept;
    void feed(std::string_view bytes);

    csv_parser parser_{};
    std::string_view rest_;
    char separator_;
    std::size_t line_ = 0;
    std::size_t next_line_;
    std::vector<std::string>* cells_ = nullptr;
    bool row_has_ended_ = false;
};

/// Removes the first line from `text`, and returns it without its end.
std::string_view take_line(std::string_view& text);

}  // namespace ambit::inspector
