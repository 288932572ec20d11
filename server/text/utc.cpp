#include "server/text/utc.hpp"

#include <date/date.h>

#include <algorithm>
#include <sstream>

namespace ambit::text {

using std::chrono::system_clock;

std::string format_utc(system_clock::time_point time, bool milliseconds) {
    const auto format = [](auto rounded) {
        return date::format(std::locale::classic(), "%FT%TZ", rounded);
    };
    return milliseconds ? format(std::chrono::floor<std::chrono::milliseconds>(time))
                        : format(std::chrono::floor<std::chrono::seconds>(time));
}

std::optional<system_clock::time_point> parse_utc(std::string_view text) {
    std::string spelling(text);
    std::ranges::replace(spelling, ' ', 'T');
    // The library reads as many decimals as its duration has, and can overflow one of nanoseconds.
    if (const std::size_t point = spelling.find('.'); point != std::string::npos) {
        const std::size_t end =
            std::min(spelling.find_first_not_of("0123456789", point + 1), spelling.size());
        const std::size_t kept = std::min(point + 7, end);
        spelling.erase(kept, end - kept);
    }
    // If the library looks for seconds and finds no digit, it rounds a variable that it never set.
    // So it looks only once it has read a colon, which rules out %T, and a digit must follow each.
    const auto is_bare_colon = [](char first, char next) {
        return first == ':' && (next < '0' || next > '9');
    };
    if (spelling.ends_with(':') ||
        std::ranges::adjacent_find(spelling, is_bare_colon) != spelling.end()) {
        return std::nullopt;
    }
    for (const std::string clock : {"%FT%R:%S", "%FT%R"}) {
        for (const char* zone : {"Z", "%Ez", ""}) {
            std::istringstream in(spelling);
            in.imbue(std::locale::classic());
            // Fields, unlike a time point, cannot overflow before the year has been checked.
            date::fields<std::chrono::microseconds> fields;
            std::chrono::minutes offset(0);
            date::from_stream(in, (clock + zone).c_str(), fields,
                              static_cast<std::string*>(nullptr), &offset);
            const auto year = static_cast<int>(fields.ymd.year());
            if (!in.fail() && std::chrono::abs(offset) < std::chrono::hours(24) &&
                in.peek() == EOF && fields.ymd.ok() && year >= 1970 && year <= 2200 &&
                fields.tod.in_conventional_range()) {
                return std::chrono::time_point_cast<system_clock::duration>(
                    date::sys_days(fields.ymd) + fields.tod.to_duration() - offset);
            }
        }
    }
    return std::nullopt;
}

}  // namespace ambit::text
