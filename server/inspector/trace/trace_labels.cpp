#include "server/inspector/trace/trace_labels.hpp"

#include "server/text/text.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace ambit::inspector {

std::string with_decimal_point(std::string_view text) {
    std::string out(text);
    std::replace(out.begin(), out.end(), ',', '.');
    return out;
}

std::optional<Label> Label::number(std::string_view text) {
    const std::string spelling = with_decimal_point(text);
    if (!text::to_number(spelling)) {
        return std::nullopt;
    }
    std::string_view rest = spelling;
    const bool negative = rest.starts_with('-');
    rest.remove_prefix(negative || rest.starts_with('+') ? 1 : 0);
    const std::string_view power = rest.substr(std::min(rest.find_first_of("eE"), rest.size()));
    rest.remove_suffix(power.size());
    std::string_view whole = rest.substr(0, rest.find('.'));
    const std::string_view fraction = rest.substr(std::min(whole.size() + 1, rest.size()));
    whole.remove_prefix(std::min(whole.find_first_not_of('0'), whole.size()));

    Label label;
    label.json_.append(negative ? "-" : "").append(whole.empty() ? "0" : whole);
    label.json_.append(fraction.empty() ? "" : ".").append(fraction).append(power);

    const std::string digits = std::string(whole).append(fraction);
    const std::size_t first = digits.find_first_not_of('0');
    if (first == std::string::npos) {
        label.category_ = Category::zero;
        return label;
    }
    label.category_ = negative ? Category::negative : Category::positive;
    label.digits_ = digits.substr(first, digits.find_last_not_of('0') + 1 - first);
    // The value fits a double, so its power of ten is small.
    const double tens = power.empty() ? 0 : text::to_number(power.substr(1)).value_or(0);
    label.exponent_ =
        std::ssize(whole) - static_cast<std::int64_t>(first) + static_cast<std::int64_t>(tens);
    return label;
}

Label Label::id(std::string_view text) {
    std::optional<Label> whole = number(text);
    if (whole && whole->json_ == with_decimal_point(text) &&
        whole->exponent_ >= std::ssize(whole->digits_)) {
        return *std::move(whole);
    }
    Label label;
    label.digits_ = text;
    label.json_ = text::json_string(text);
    return label;
}

std::weak_ordering Label::operator<=>(const Label& other) const {
    if (category_ != other.category_) {
        return category_ <=> other.category_;
    }
    const auto mine = std::tie(exponent_, digits_);
    const auto theirs = std::tie(other.exponent_, other.digits_);
    return category_ == Category::negative ? theirs <=> mine : mine <=> theirs;
}

Labels::Sorted Labels::sorted() const {
    std::vector<std::uint32_t> order(labels_.size());
    std::iota(order.begin(), order.end(), 0U);
    // Ties go by the spelling, so that the order of the rows has no say in what is printed.
    std::sort(order.begin(), order.end(), [&](std::uint32_t left, std::uint32_t right) {
        const Label& a = labels_[left];
        const Label& b = labels_[right];
        if (const auto by_value = a <=> b; std::is_neq(by_value)) {
            return std::is_lt(by_value);
        }
        return a.json().size() != b.json().size() ? a.json().size() < b.json().size()
                                                  : a.json() < b.json();
    });
    Sorted sorted{.places = std::vector<std::uint32_t>(labels_.size())};
    const Label* last = nullptr;
    for (const std::uint32_t number : order) {
        if (last == nullptr || *last < labels_[number]) {
            last = &labels_[number];
            sorted.json.push_back(last->json());
        }
        sorted.places[number] = static_cast<std::uint32_t>(sorted.json.size() - 1);
    }
    return sorted;
}

}  // namespace ambit::inspector
