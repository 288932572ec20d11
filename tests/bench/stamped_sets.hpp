#pragma once

#include "tests/bench/scene.hpp"

namespace ambit::bench {

/// How a general index is used for interest: query each observer's leave radius, stamp its old set,
/// and probe that with the new. `Search` has `build(scene)`, and `for_observers(scene, visit)`,
/// which calls `visit(observer, neighbours)` in whatever order suits it.
struct Neighbour {
    std::uint32_t entity;
    float distance_squared;
};

template <class Search>
class StampedSets final : public Index {
public:
    explicit StampedSets(const Scene& scene) : sets_(scene.size()), stamps_(scene.size()) {}

    std::span<const Change> step(const Scene& scene) override {
        changes_.clear();
        search_.build(scene);
        search_.for_observers(scene, [&](std::uint32_t observer, std::span<const Neighbour> near) {
            update(observer, near, scene.radii.enter * scene.radii.enter);
        });
        return changes_;
    }

private:
    void update(std::uint32_t observer, std::span<const Neighbour> near, float enter_squared) {
        std::vector<std::uint32_t>& set = sets_[observer];
        const std::uint32_t was_in = stamp_ += 2;
        for (const std::uint32_t entity : set) {
            stamps_[entity] = was_in;
        }
        next_.resize(near.size());
        std::size_t count = 0;
        for (const auto [entity, squared] : near) {
            const bool member = stamps_[entity] == was_in;
            const bool inside = (squared <= enter_squared) & (entity != observer);
            stamps_[entity] = was_in + 1;
            next_[count] = entity;
            count += member | inside;
            if (inside & !member) {
                changes_.push_back({observer, entity, 0, true});
            }
        }
        for (const std::uint32_t entity : set) {
            if (stamps_[entity] == was_in) {
                changes_.push_back({observer, entity, 0, false});
            }
        }
        set.assign(next_.begin(), next_.begin() + count);
    }

    Search search_;
    std::vector<std::vector<std::uint32_t>> sets_;
    std::vector<std::uint32_t> stamps_;
    std::uint32_t stamp_ = 0;
    std::vector<std::uint32_t> next_;
    std::vector<Change> changes_;
};

/// `for_observers` for a search that has `find(scene, centre, radius, out)`.
template <class Derived>
struct OneAtATime {
    template <class Visit>
    void for_observers(const Scene& scene, Visit visit) {
        for (std::uint32_t observer = 0; observer < scene.size(); ++observer) {
            if (scene.observes(observer)) {
                near.clear();
                static_cast<Derived*>(this)->find(scene, scene.positions[observer],
                                                  scene.radii.leave, near);
                visit(observer, near);
            }
        }
    }

    std::vector<Neighbour> near;

private:
    friend Derived;
    OneAtATime() = default;
};

inline void add_if_near(std::uint32_t entity, Vec2 position, Vec2 centre, float radius,
                        std::vector<Neighbour>& out) {
    if (const float squared = distance_squared(position, centre); squared <= radius * radius) {
        out.push_back({entity, squared});
    }
}

}  // namespace ambit::bench
