#include <ambit/spatial/geometry.hpp>

#include <array>
#include <numbers>

// C libraries differ in the last bit of a sine, and that bit can decide whether an entity is in a
// cone. So these sum Taylor series in doubles, using only operations that IEEE 754 defines exactly.
// The error is far below a float's precision, so the result is nearly always the nearest float.

namespace ambit {
namespace {

/// The terms of 1 - x²/d(1) + x⁴/(d(1) d(2)) - ..., highest first.
template <std::size_t count>
constexpr std::array<double, count> alternating_terms(double (*divisor)(double n)) {
    std::array<double, count> terms{};
    double term = 1;
    for (std::size_t n = 1; n <= count; ++n) {
        terms[count - n] = term;
        term /= -divisor(static_cast<double>(n));
    }
    return terms;
}

constexpr auto cosine_terms = alternating_terms<8>([](double n) { return (2 * n - 1) * 2 * n; });
constexpr auto sine_terms = alternating_terms<7>([](double n) { return 2 * n * (2 * n + 1); });
constexpr auto arc_tangent_terms =
    alternating_terms<14>([](double n) { return (2 * n + 1) / (2 * n - 1); });

template <std::size_t count>
double sum_series(const std::array<double, count>& terms, double x) {
    double sum = terms[0];
    for (std::size_t n = 1; n < count; ++n) {
        sum = sum * (x * x) + terms[n];
    }
    return sum;
}

}  // namespace

Vec2 direction_of(float angle) {
    using std::numbers::pi;
    if (!std::isfinite(angle)) {
        return {NAN, NAN};
    }
    const double turned = std::abs(angle) < 1e6F ? angle : std::fmod(double{angle}, 2 * pi);
    const auto quarters = static_cast<int>(turned * (2 / pi) + std::copysign(0.5, turned));
    // A quarter turn in two parts. The first has so few bits that its product is exact.
    constexpr double coarse = 0x1.921fb544p0;
    constexpr double fine = 0x1.0b4611a626331p-34;
    const double rest = (turned - quarters * coarse) - quarters * fine;

    const auto cosine = static_cast<float>(sum_series(cosine_terms, rest));
    const auto sine = static_cast<float>(rest * sum_series(sine_terms, rest));
    const Vec2 direction = (quarters & 1) != 0 ? Vec2{-sine, cosine} : Vec2{cosine, sine};
    return (quarters & 2) != 0 ? -direction : direction;
}

float angle_of(Vec2 direction) {
    using std::numbers::pi;
    const double x = std::abs(direction.x);
    const double y = std::abs(direction.y);
    // Two that are equal may be zeros or infinities, which do not divide.
    const double slope = x == y ? (x > 0 ? 1 : 0) : (y < x ? y / x : x / y);
    // The series is slow near a slope of 1, so there the angle is measured from the diagonal.
    const bool is_steep = slope > std::numbers::sqrt2 - 1;
    const double rest = is_steep ? (slope - 1) / (slope + 1) : slope;

    double angle = rest * sum_series(arc_tangent_terms, rest) + (is_steep ? pi / 4 : 0);
    angle = y > x ? pi / 2 - angle : angle;
    angle = std::signbit(direction.x) ? pi - angle : angle;
    return std::copysign(static_cast<float>(angle), direction.y);
}

}  // namespace ambit
