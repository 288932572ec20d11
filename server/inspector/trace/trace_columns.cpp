#include "server/inspector/trace/trace_columns.hpp"

#include "server/text/text.hpp"

#include <algorithm>
#include <charconv>

namespace ambit::inspector {
namespace {

ColumnChoice parse_choice(const std::string& value) {
    if (!text::to_number(value)) {
        return {value};
    }
    ColumnChoice choice;
    const char* const last = value.data() + value.size();
    if (std::from_chars(value.data(), last, choice.number).ptr != last || choice.number == 0) {
        throw std::invalid_argument("--columns counts columns from 1, so there is no column " +
                                    text::cited(value));
    }
    return choice;
}

}  // namespace

TraceColumns parse_columns(std::string_view list) {
    TraceColumns chosen;
    for (std::size_t start = 0; start <= list.size();) {
        const std::string_view item = list.substr(start, list.find(',', start) - start);
        start += item.size() + 1;
        const std::size_t equals = item.find('=');
        const std::string key = text::lower_case(text::trimmed(item.substr(0, equals)));
        const std::string_view value =
            equals == std::string_view::npos ? "" : text::trimmed(item.substr(equals + 1));
        const auto* const name = std::ranges::find(column_names, key);
        if (name == column_names.end() || value.empty()) {
            throw std::invalid_argument(
                "--columns takes tick, id, x, y or z with a name or a number, such as "
                "tick=t,z=5, not " +
                text::cited(item));
        }
        ColumnChoice& choice = chosen[name - column_names.begin()];
        if (!choice.is_default()) {
            throw std::invalid_argument("--columns gives " + key + " twice");
        }
        choice = parse_choice(std::string(value));
    }
    return chosen;
}

}  // namespace ambit::inspector
