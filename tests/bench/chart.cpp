#include "tests/bench/bench.hpp"

#include <fmt/format.h>

#include <cmath>

namespace ambit::bench {

std::string chart_svg(const Rows& rows) {
    constexpr int line = 15;
    constexpr double left = 210;
    // The scale is logarithmic, and starts at a quarter so that a loss has a bar too.
    const auto width_of = [](double ratio) { return std::max(44 * std::log2(4 * ratio), 1.0); };
    std::string body;
    int y = 30;
    const Row* first = nullptr;
    for (const Row& row : rows) {
        if (first == nullptr || row.scene != first->scene) {
            first = &row;
            y += line / 2;
            body += fmt::format(R"(<text x="10" y="{}" font-weight="bold">{}</text>)"
                                "\n",
                                y + 10, row.scene);
        }
        const double ratio = row.ms / first->ms;
        body += fmt::format(
            R"(<text x="{}" y="{}" text-anchor="end">{}</text><rect x="{}" y="{}" width="{:.0f}" height="12" fill="{}"/>)"
            R"(<text x="{:.0f}" y="{}">{:.2f} ms, {:.1f}×</text>)"
            "\n",
            left - 6, y + 10, row.index, left, y, width_of(ratio),
            &row == first ? "#1f6feb" : "#b6bec8", left + width_of(ratio) + 6, y + 10, row.ms,
            ratio);
        y += line;
    }
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="860" height="{}" font-family="sans-serif" font-size="11">)"
        "\n"
        R"(<rect width="100%" height="100%" fill="white"/>)"
        "\n"
        R"(<text x="10" y="20" font-size="13">Median time, as a multiple of the first row's (log scale)</text>)"
        "\n{}</svg>\n",
        y + 10, body);
}

}  // namespace ambit::bench
