#include "server/maps/heights.hpp"

#include "server/text/text.hpp"

#include <sstream>
#include <stdexcept>

namespace ambit::maps {
namespace {

// A new property in Tiled is a string unless its maker says otherwise, so a string will do.
std::optional<float> height_in(const MapProperties& properties, std::string_view name,
                               float no_end) {
    using Type = MapProperty::Type;
    const MapProperty* property = properties.find(name);
    if (property == nullptr) {
        return std::nullopt;
    }
    const bool is_text = property->type == Type::text;
    if (is_text && text::trimmed(property->text).empty()) {
        return no_end;
    }
    const bool is_number = property->type == Type::number || property->type == Type::integer;
    const double number = is_number ? property->number : NAN;
    const double metres = is_text ? text::to_number(property->text).value_or(NAN) : number;
    if (!(std::abs(metres) <= max_coordinate)) {
        throw std::invalid_argument(
            "the property " + text::cited(name) +
            (is_text ? " is " + text::cited(property->text) + ", but" : "") +
            " must be a height in metres: a number such as 2.5, within 16,777,216 of zero");
    }
    return static_cast<float>(metres);
}

}  // namespace

Heights Heights::of(const MapProperties& properties) {
    return {height_in(properties, "base", Wall{}.base), height_in(properties, "top", Wall{}.top)};
}

void Heights::check() const {
    if (base && top && *base >= *top) {
        std::ostringstream message;
        message << "a wall's base, " << *base << " m, must be below its top, " << *top << " m";
        throw std::invalid_argument(message.str());
    }
}

Wall Heights::applied_to(Wall wall) const {
    check();
    wall.base = base.value_or(wall.base);
    wall.top = top.value_or(wall.top);
    return wall;
}

}  // namespace ambit::maps
