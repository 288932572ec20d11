#include "server/text/utc.hpp"

#include <fmt/core.h>

#include <array>

namespace ambit::journal {
namespace {

struct Character {
    char32_t code = 0xFFFD;
    std::size_t size = 1;
    bool valid = false;
};

Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) {
        return {lead, 1, true};
    }
    const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || text.size() < size) {
        return {};
    }
    char32_t code = lead & (0x7FU >> size);
    for (const char next : text.substr(1, size - 1)) {
        if ((next & 0xC0) != 0x80) {
            return {};
        }
        code = code << 6 | (next & 0x3F);
    }
    constexpr std::array<char32_t, 5> least_of_size{0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < least_of_size[size] || code > 0x10FFFF || surrogate) {
        return {};
    }
    return {code, size, true};
}

/// Control codes, line separators, and the marks that turn the direction of text.
bool upsets_a_terminal(char32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

/// Takes the pieces of a date from the front of a text, and remembers if one was wrong.
class Scanner {
public:
    explicit Scanner(std::string_view text) : text_(text) {}

    [[nodiscard]] bool at_digit() const {
        return !text_.empty() && text_[0] >= '0' && text_[0] <= '9';
    }
    [[nodiscard]] bool ended_well() const { return fine_ && text_.empty(); }

    bool skip(char wanted) {
        const bool found = text_.starts_with(wanted);
        text_.remove_prefix(found ? 1 : 0);
        return found;
    }
    void expect(char wanted) { fine_ = skip(wanted) && fine_; }

    int number(int digits, int most) {
        int value = 0;
        for (; digits > 0 && at_digit(); --digits) {
            value = value * 10 + (text_[0] - '0');
            text_.remove_prefix(1);
        }
        fine_ = fine_ && digits == 0 && value <= most;
        return value;
    }

    std::chrono::minutes hours_and_minutes() {
        const std::chrono::hours hours(number(2, 23));
        expect(':');
        return hours + std::chrono::minutes(number(2, 59));
    }

private:
    std::string_view text_;
    bool fine_ = true;
};

}  // namespace

std::string json_string(std::string_view text) {
    std::string out = "\"";
    while (!text.empty()) {
        const Character next = first_character(text);
        if (!next.valid || upsets_a_terminal(next.code)) {
            out += fmt::format("\\u{:04x}", static_cast<unsigned>(next.code));
        } else {
            if (next.code == '"' || next.code == '\\') {
                out += '\\';
            }
            out += text.substr(0, next.size);
        }
        text.remove_prefix(next.size);
    }
    return out + '"';
}

std::string format_utc(UtcTime time, bool milliseconds) {
    const auto day = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date(day);
    const std::chrono::hh_mm_ss clock(std::chrono::floor<std::chrono::milliseconds>(time - day));
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", int{date.year()},
                       unsigned{date.month()}, unsigned{date.day()}, clock.hours().count(),
                       clock.minutes().count(), clock.seconds().count(),
                       milliseconds ? fmt::format(".{:03}", clock.subseconds().count()) : "");
}

std::optional<UtcTime> parse_utc(std::string_view text) {
    Scanner scanner(text);
    const std::chrono::year year(scanner.number(4, 2200));
    scanner.expect('-');
    const std::chrono::month month(scanner.number(2, 12));
    scanner.expect('-');
    const std::chrono::day day(scanner.number(2, 31));
    if (!scanner.skip(' ')) {
        scanner.expect('T');
    }
    std::chrono::nanoseconds clock = scanner.hours_and_minutes();
    if (scanner.skip(':')) {
        clock += std::chrono::seconds(scanner.number(2, 59));
        if (scanner.skip('.')) {
            for (std::chrono::nanoseconds unit(100'000'000); scanner.at_digit(); unit /= 10) {
                clock += unit * scanner.number(1, 9);
            }
        }
    }
    if (scanner.skip('+')) {
        clock -= scanner.hours_and_minutes();
    } else if (scanner.skip('-')) {
        clock += scanner.hours_and_minutes();
    } else {
        scanner.skip('Z');
    }
    const std::chrono::year_month_day date(year, month, day);
    if (!scanner.ended_well() || !date.ok() || year < std::chrono::year(1970)) {
        return {};
    }
    return std::chrono::time_point_cast<UtcTime::duration>(std::chrono::sys_days(date) + clock);
}

}  // namespace ambit::journal
