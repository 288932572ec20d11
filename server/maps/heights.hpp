#pragma once

#include <ambit/maps/map_properties.hpp>
#include <ambit/spatial/walls.hpp>

namespace ambit::maps {

/// The custom properties `base` and `top` of something, in metres, where it has them.
struct Heights {
    std::optional<float> base;
    std::optional<float> top;

    /// An empty string means no end. Throws std::invalid_argument for any other value that is not
    /// a height.
    [[nodiscard]] static Heights of(const MapProperties& properties);

    /// Takes whichever it lacks from something further out, such as its layer.
    [[nodiscard]] Heights over(const Heights& outer) const {
        return {base ? base : outer.base, top ? top : outer.top};
    }

    /// Throws std::invalid_argument unless the base is below the top.
    void check() const;
    /// Gives them to a wall, after `check`.
    [[nodiscard]] Wall applied_to(Wall wall) const;

    friend auto operator<=>(const Heights&, const Heights&) = default;
};

}  // namespace ambit::maps
