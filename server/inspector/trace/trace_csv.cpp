#include "server/inspector/trace/trace_csv.hpp"

#include "server/base/limit.hpp"
#include "server/inspector/trace/csv_reader.hpp"
#include "server/inspector/trace/trace_labels.hpp"
#include "server/text/text.hpp"
#include "server/text/text_file.hpp"

#include <algorithm>
#include <span>
#include <tuple>

namespace ambit::inspector {
namespace {

using Cells = std::vector<std::string>;
using Choices = std::span<const ColumnChoice>;
using text::cited;

constexpr std::size_t max_header_line = 1000;
constexpr Limit row_limit{32U << 20U, "rows"};

constexpr std::size_t absent = SIZE_MAX;

std::string line_name(std::size_t line) {
    return "line " + std::to_string(line);
}

struct HeaderRow {
    std::size_t line = 0;
    char separator = ',';
    Cells cells;
    /// For each column that is needed.
    std::vector<std::size_t> places;
    /// A column that is needed and is there twice.
    std::string repeated;

    [[nodiscard]] auto missing() const { return std::count(places.begin(), places.end(), absent); }
};

// NumPy puts a # before the header. A unit other than metres stays, and so matches nothing.
std::string column_name(std::string_view cell) {
    cell.remove_prefix(cell.starts_with('#') ? 1 : 0);
    cell.remove_suffix(cell.ends_with("(m)") || cell.ends_with("[m]") ? 3 : 0);
    return text::lower_case(text::trimmed(cell));
}

std::size_t find_column(const Cells& names, std::size_t column, const ColumnChoice& choice) {
    if (choice.number != 0) {
        // A row of data must not pass for the header, or a file with none would lose that row.
        const std::size_t place = choice.number - 1;
        const bool is_named = names.size() > 1 && place < names.size() && !names[place].empty() &&
                              !text::to_number(with_decimal_point(names[place]));
        return is_named ? place : absent;
    }
    auto found = std::ranges::find(
        names, column_name(choice.is_default() ? column_names[column] : choice.name));
    if (found == names.end() && column == tick_column && choice.is_default()) {
        found = std::ranges::find(names, "frame");
    }
    return found != names.end() ? static_cast<std::size_t>(found - names.begin()) : absent;
}

HeaderRow as_header(std::string_view text, char separator, std::size_t line, Choices choices) {
    HeaderRow header{line, separator, {}, std::vector(choices.size(), absent)};
    try {
        CsvReader(text, separator).next(header.cells);
    } catch (const std::invalid_argument&) {
        // A title may hold a stray quote.
        return header;
    }
    if (separator == ' ' && !header.cells.empty() && header.cells.front() == "#") {
        header.cells.erase(header.cells.begin());
    }
    Cells names(header.cells.size());
    std::transform(header.cells.begin(), header.cells.end(), names.begin(), column_name);
    for (std::size_t column = 0; column < choices.size(); ++column) {
        const std::size_t place = find_column(names, column, choices[column]);
        header.places[column] = place;
        if (place != absent && choices[column].number == 0 &&
            std::ranges::count(names, names[place]) > 1) {
            header.repeated = names[place];
        }
    }
    return header;
}

/// `best` is the line that came nearest to being the header, if any did.
std::string lack_of_header(const HeaderRow& best, Choices choices) {
    const std::string needed =
        choices.size() > z_column
            ? "to measure heights, a trace needs the columns tick (or frame), id, x, y and z"
            : "a trace needs the columns tick (or frame), id, x and y";
    if (best.line == 0) {
        return "line 1: no header here or in the first " + std::to_string(max_header_line) +
               " lines; " + needed;
    }
    const auto column = std::ranges::find(best.places, absent) - best.places.begin();
    const ColumnChoice& choice = choices[column];
    const std::string start = line_name(best.line) + ": the header has no ";
    if (choice.is_default()) {
        return start + "column " + cited(column_names[column]) + "; " + needed;
    }
    return start +
           (choice.number != 0 ? "name for column " + std::to_string(choice.number)
                               : "column " + cited(choice.name)) +
           ", which --columns gives as " + std::string(column_names[column]);
}

void check_distinct(const HeaderRow& header) {
    if (!header.repeated.empty()) {
        throw std::invalid_argument(line_name(header.line) + ": two columns are called " +
                                    cited(header.repeated));
    }
    const std::vector<std::size_t>& places = header.places;
    for (auto place = places.begin(); place != places.end(); ++place) {
        if (const auto first = std::find(places.begin(), place, *place); first != place) {
            throw std::invalid_argument(
                line_name(header.line) + ": the column " + cited(header.cells[*place]) +
                " would be both " + std::string(column_names[first - places.begin()]) + " and " +
                std::string(column_names[place - places.begin()]) + "; give each in --columns");
        }
    }
}

// The header is the first line that has every column. Spaces are the last separator to be tried on
// any line, since a title may mention the columns. `text` keeps what follows the header.
HeaderRow take_header(std::string_view& text, Choices choices) {
    if (text::trimmed(text).empty()) {
        throw std::invalid_argument("the file is empty");
    }
    HeaderRow best{.places = std::vector(choices.size(), absent)};
    for (const std::string_view separators : {",;\t|", " "}) {
        std::string_view rest = text;
        for (std::size_t line = 1; line <= max_header_line && !rest.empty(); ++line) {
            const std::string_view candidate = take_line(rest);
            for (const char separator : separators) {
                HeaderRow header = as_header(candidate, separator, line, choices);
                if (header.missing() == 0) {
                    text = rest;
                    return header;
                }
                if (header.missing() < best.missing()) {
                    best = std::move(header);
                }
            }
        }
    }
    throw std::invalid_argument(lack_of_header(best, choices));
}

// Watches how a file writes fractions, since 1,234 is a different number in different countries.
class DecimalMarks {
public:
    void see(const std::string& number, std::size_t line) {
        const std::size_t comma = number.find(',');
        if (comma != std::string::npos) {
            comma_.note(number, line);
            const std::size_t first = number.find_first_not_of("+-");
            const bool could_be_thousands = number.size() == comma + 4 && comma > first &&
                                            comma <= first + 3 && number[first] != '0';
            comma_is_decimal_ = comma_is_decimal_ || !could_be_thousands;
        } else if (number.find('.') != std::string::npos) {
            point_.note(number, line);
        }
    }

    void check(char separator) const {
        if (comma_.line != 0 && point_.line != 0) {
            throw std::invalid_argument(
                line_name(comma_.line) + ": " + cited(comma_.text) + " has a comma, but " +
                cited(point_.text) + " on " + line_name(point_.line) +
                " has a point; use one decimal mark, and no thousands separator");
        }
        // Spreadsheets separate with semicolons exactly where the comma is the decimal mark.
        if (comma_.line != 0 && !comma_is_decimal_ && separator != ';') {
            throw std::invalid_argument(line_name(comma_.line) + ": the comma in " +
                                        cited(comma_.text) +
                                        " could mark decimals or thousands; write a decimal "
                                        "point, and no thousands separator");
        }
    }

private:
    struct First {
        std::string text;
        std::size_t line = 0;

        void note(const std::string& number, std::size_t at) {
            if (line == 0) {
                *this = {number, at};
            }
        }
    };

    First comma_;
    First point_;
    bool comma_is_decimal_ = false;
};

class RowReader {
public:
    explicit RowReader(HeaderRow header) : header_(std::move(header)) {}

    void read(const Cells& cells, std::size_t line) {
        if (holds_no_data(cells)) {
            return;
        }
        check_width(cells);
        const std::string& tick = cell(cells, tick_column);
        marks_.see(tick, line);
        const auto parse_tick = [](const std::string& text) {
            std::optional<Label> label = Label::number(text);
            if (!label) {
                not_a_number(tick_column, text);
            }
            return *std::move(label);
        };
        rows_.push_back(
            {.tick = ticks_.add(tick, parse_tick),
             .id = ids_.add(cell(cells, id_column), Label::id),
             .x = coordinate(cells, x_column, line),
             .y = coordinate(cells, y_column, line),
             .z = header_.places.size() > z_column ? coordinate(cells, z_column, line) : 0,
             .line = line});
        row_limit.check(rows_.size());
    }

    Trace finish() {
        if (rows_.empty()) {
            throw std::invalid_argument(line_name(header_.line) + ": no rows follow the header");
        }
        marks_.check(header_.separator);
        Labels::Sorted ticks = ticks_.sorted();
        Labels::Sorted ids = ids_.sorted();
        for (Trace::Row& row : rows_) {
            row.tick = ticks.places[row.tick];
            row.id = ids.places[row.id];
        }
        std::sort(rows_.begin(), rows_.end(), [](const Trace::Row& a, const Trace::Row& b) {
            return std::tie(a.tick, a.id, a.line) < std::tie(b.tick, b.id, b.line);
        });
        const auto twice = std::adjacent_find(rows_.begin(), rows_.end(),
                                              [](const Trace::Row& a, const Trace::Row& b) {
                                                  return a.tick == b.tick && a.id == b.id;
                                              });
        if (twice != rows_.end()) {
            throw std::invalid_argument(
                line_name(twice[1].line) + ": id " + text::excerpt(ids.json[twice->id]) +
                " already has a row for tick " + text::excerpt(ticks.json[twice->tick]) + ", on " +
                line_name(twice->line));
        }
        return {std::move(ticks.json), std::move(ids.json), std::move(rows_)};
    }

private:
    // An empty row, a comment, a code fence, or the header of another file that was appended.
    [[nodiscard]] bool holds_no_data(const Cells& cells) const {
        const auto is_empty = [](const std::string& text) { return text.empty(); };
        const std::string& first = cells.front();
        const bool remark = first.empty() || first.starts_with('#') || first.starts_with("```");
        return (remark && std::all_of(cells.begin() + 1, cells.end(), is_empty)) ||
               (header_.separator == ' ' && first == "#") || cells == header_.cells;
    }

    // Spreadsheets add and drop empty cells at the end of a row. Between spaces there are none.
    void check_width(const Cells& cells) const {
        std::size_t used = cells.size();
        while (used > 0 && cells[used - 1].empty()) {
            --used;
        }
        const std::size_t width = header_.cells.size();
        if (used > width || (header_.separator == ' ' && cells.size() < width)) {
            throw std::invalid_argument(
                "the row has " + std::to_string(used) + " cells, but the header has " +
                std::to_string(width) +
                (used > width ? "; quote a cell that holds the separator" : ""));
        }
    }

    [[nodiscard]] const std::string& cell(const Cells& cells, Column column) const {
        const std::size_t place = header_.places[column];
        if (place >= cells.size() || cells[place].empty()) {
            throw std::invalid_argument(std::string(column_names[column]) + " has no value");
        }
        return cells[place];
    }

    double coordinate(const Cells& cells, Column column, std::size_t line) {
        const std::string& text = cell(cells, column);
        const std::optional<double> value = text::to_number(with_decimal_point(text));
        if (!value) {
            not_a_number(column, text);
        }
        marks_.see(text, line);
        return *value;
    }

    [[noreturn]] static void not_a_number(Column column, const std::string& text) {
        throw std::invalid_argument(std::string(column_names[column]) + " is " + cited(text) +
                                    "; write a plain number, with no unit or thousands separator");
    }

    HeaderRow header_;
    Labels ticks_;
    Labels ids_;
    DecimalMarks marks_;
    std::vector<Trace::Row> rows_;
};

}  // namespace

Trace read_trace(std::string_view bytes, const TraceColumns& chosen, bool with_z) {
    const std::string text = text::decode(bytes);
    std::string_view body = text;
    HeaderRow header = take_header(body, Choices(chosen).first(with_z ? z_column + 1 : z_column));
    check_distinct(header);
    CsvReader csv(body, header.separator, header.line + 1);
    RowReader rows(std::move(header));
    const auto place = [&] { return line_name(csv.line()); };
    text::within(place, [&] {
        for (Cells cells; csv.next(cells);) {
            rows.read(cells, csv.line());
        }
    });
    return rows.finish();
}

}  // namespace ambit::inspector
