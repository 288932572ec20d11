#include "server/inspector/trace/csv_reader.hpp"

#include "server/base/limit.hpp"
#include "server/text/text.hpp"

#include <algorithm>

namespace ambit::inspector {
namespace {

// As many as a spreadsheet has.
constexpr Limit columns{16'384, "columns"};

bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

/// A null cell is one that was empty with no quotes.
constexpr unsigned char lenient = CSV_REPALL_NL | CSV_EMPTY_IS_NULL;
constexpr unsigned char strict = lenient | CSV_STRICT;

}  // namespace

std::string_view take_line(std::string_view& text) {
    const std::string_view line(text.begin(), std::find_if(text.begin(), text.end(), is_line_end));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return line;
}

CsvReader::CsvReader(std::string_view text, char separator, std::size_t first_line)
    : rest_(text), separator_(separator), next_line_(first_line) {
    csv_init(&parser_, strict);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    // The parser's buffer grows by this much at a time.
    csv_set_blk_size(&parser_, 1U << 16U);
    if (separator == ' ') {
        // The parser has one separator, so a tab ends a cell by posing as a line end.
        csv_set_space_func(&parser_, [](unsigned char) { return 0; });
        csv_set_term_func(&parser_, [](unsigned char c) {
            return c == '\t' || is_line_end(static_cast<char>(c)) ? 1 : 0;
        });
    }
}

CsvReader::~CsvReader() {
    csv_free(&parser_);
}

bool CsvReader::next(std::vector<std::string>& cells) {
    cells.clear();
    if (rest_.empty()) {
        return false;
    }
    cells_ = &cells;
    line_ = next_line_;
    // The parser counts no lines, so it is fed one at a time.
    for (row_has_ended_ = false; !row_has_ended_; ++next_line_) {
        if (rest_.empty()) {
            throw std::invalid_argument("a quote is opened and never closed");
        }
        const std::string_view before = rest_;
        const std::string_view line = take_line(rest_);
        feed(before.substr(0, before.size() - rest_.size()));
        feed(line.size() == before.size() ? "\n" : "");
    }
    columns.check(cells.size());
    cells.resize(std::max<std::size_t>(cells.size(), 1));
    return true;
}

void CsvReader::feed(std::string_view bytes) {
    const auto parse = [this](std::string_view part) {
        return csv_parse(&parser_, part.data(), part.size(), on_cell, on_terminator, this);
    };
    for (bytes.remove_prefix(parse(bytes)); !bytes.empty(); bytes.remove_prefix(parse(bytes))) {
        if (csv_error(&parser_) != CSV_EPARSE) {
            throw std::bad_alloc();
        }
        if (parser_.quoted != 0) {
            throw std::invalid_argument("a quoted cell has text after its closing quote");
        }
        // Strict parsing also stops at a quote inside a plain cell, as in 5" disk, which is fine.
        csv_set_opts(&parser_, lenient);
        bytes.remove_prefix(parse(bytes.substr(0, 1)));
        csv_set_opts(&parser_, strict);
    }
}

void CsvReader::on_cell(void* bytes, std::size_t size, void* reader) noexcept {
    auto& self = *static_cast<CsvReader*>(reader);
    const bool is_between_spaces = bytes == nullptr && self.separator_ == ' ';
    if (!is_between_spaces && self.cells_->size() <= columns.most) {
        self.cells_->emplace_back(text::trimmed({static_cast<const char*>(bytes), size}));
    }
}

void CsvReader::on_terminator(int terminator, void* reader) noexcept {
    static_cast<CsvReader*>(reader)->row_has_ended_ = terminator != '\t';
}

}  // namespace ambit::inspector
