// AmbitWalls: walls of a game's own, or a view of a client's.
#pragma once

#include "c_api.hpp"

namespace ambit::godot {

class Walls {
public:
    static constexpr const char* class_name = "AmbitWalls";

    void add(ambit_id wall, const std::vector<ambit_vec2>& points, Options options);
    void remove(ambit_id wall);
    void share(std::uint32_t space, std::uint32_t source);
    void unshare(std::uint32_t space);

    Ids ids() const;
    Dictionary find(ambit_id wall) const;
    bool blocks(Point from, Point to, std::uint32_t space) const;
    Dictionary cast(Point from, Point direction, float length, std::uint32_t space) const;
    bool overlaps(Point feet, float radius, float height, std::uint32_t space) const;

    /// From now on it shows a client's walls, without keeping that client alive.
    void borrow(const std::shared_ptr<const ambit_walls>& walls);
    /// Throws if they are borrowed.
    ambit_walls* own() const;
    /// Throws if they were borrowed from a client that is gone.
    const ambit_walls* view() const;

private:
    std::shared_ptr<ambit_walls> own_{ask<ambit_walls*>(ambit_walls_create), ambit_walls_destroy};
    std::weak_ptr<const ambit_walls> view_ = own_;
};

}  // namespace ambit::godot
