#include "server/inspector/trace/csv_reader.hpp"

#include "server/text/text.hpp"

#include <algorithm>

namespace ambit::inspector {
namespace {

// As many as a spreadsheet has.
constexpr maps::Limit columns{16'384, "columns"};

bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

}  // namespace

std::string_view take_line(std::string_view& text) {
    const std::string_view line(text.begin(), std::find_if(text.begin(), text.end(), is_line_end));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return line;
}

bool CsvReader::next(std::vector<std::string>& cells) {
    cells.clear();
    if (rest_.empty()) {
        return false;
    }
    line_ = next_line_;
    skip_spaces();
    while (true) {
        cells.push_back(rest_.starts_with('"') ? quoted_cell() : plain_cell());
        columns.check(cells.size());
        skip_spaces();
        if (rest_.empty() || is_line_end(rest_.front())) {
            break;
        }
        if (separator_ != ' ') {
            if (rest_.front() != separator_) {
                throw std::invalid_argument("a quoted cell has text after its closing quote");
            }
            rest_.remove_prefix(1);
            skip_spaces();
        }
    }
    take_line(rest_);
    ++next_line_;
    return true;
}

void CsvReader::skip_spaces() {
    while (rest_.starts_with(' ') || (rest_.starts_with('\t') && separator_ != '\t')) {
        rest_.remove_prefix(1);
    }
}

bool CsvReader::ends_cell(char c) const {
    return c == separator_ || is_line_end(c) || (separator_ == ' ' && c == '\t');
}

std::string CsvReader::plain_cell() {
    const std::string_view cell(rest_.begin(), std::find_if(rest_.begin(), rest_.end(),
                                                            [&](char c) { return ends_cell(c); }));
    rest_.remove_prefix(cell.size());
    return std::string(maps::trimmed(cell));
}

std::string CsvReader::quoted_cell() {
    std::string cell;
    for (std::size_t at = 1; at < rest_.size(); ++at) {
        const std::string_view ahead = rest_.substr(at);
        if (ahead.starts_with("\"\"")) {
            ++at;
        } else if (ahead.starts_with('"')) {
            rest_.remove_prefix(at + 1);
            return std::string(maps::trimmed(cell));
        } else if (is_line_end(ahead.front()) && !ahead.starts_with("\r\n")) {
            ++next_line_;
        }
        cell += ahead.front();
    }
    throw std::invalid_argument("a quote is opened and never closed");
}

}  // namespace ambit::inspector
