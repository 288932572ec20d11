#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ambit::inspector {

[[nodiscard]] std::string with_decimal_point(std::string_view text);

/// A tick or an id. Numbers compare by their exact value, however many digits they have, and come
/// before text.
class Label {
public:
    /// Empty unless the text is a number. A decimal comma counts as a point.
    static std::optional<Label> number(std::string_view text);
    /// A whole number is a number. Anything else is text, so 007 is not 7, nor 1.10 1.1.
    static Label id(std::string_view text);

    /// As it was given, but for what JSON forbids in a number.
    [[nodiscard]] const std::string& json() const { return json_; }

    std::weak_ordering operator<=>(const Label& other) const;

private:
    enum class Category : std::uint8_t { negative, zero, positive, text };

    Category category_ = Category::text;
    /// A number is 0.`digits_` × 10^`exponent_`, with no zero at either end of the digits.
    std::int64_t exponent_ = 0;
    std::string digits_;
    std::string json_;
};

/// Numbers the distinct labels of a column.
class Labels {
public:
    struct Sorted {
        /// Each value once, in rising order, in its shortest spelling.
        std::vector<std::string> json;
        /// For each number that `add` gave, its place in `json`.
        std::vector<std::uint32_t> places;
    };

    /// `parse` makes the Label of a spelling that is new.
    template <class Parse>
    std::uint32_t add(const std::string& spelling, const Parse& parse) {
        if (const auto found = numbers_.find(spelling); found != numbers_.end()) {
            return found->second;
        }
        labels_.push_back(parse(spelling));
        return numbers_[spelling] = static_cast<std::uint32_t>(labels_.size() - 1);
    }

    [[nodiscard]] Sorted sorted() const;

private:
    std::unordered_map<std::string, std::uint32_t> numbers_;
    std::vector<Label> labels_;
};

}  // namespace ambit::inspector
