#pragma once

#include "server/spatial/interest/index.hpp"
#include "server/spatial/walls/vantage.hpp"

namespace ambit::spatial {

[[nodiscard]] bool is_among(Audience audience, const EntityRules& entity, ObserverId id,
                            const ObserverRules& observer);

struct Judgement {
    bool visible = false;
    Reason reason = Reason::out_of_range;
    /// A member that walls hide. It is `visible`, and the step decides for how long.
    bool behind_walls = false;
    float distance_squared = infinity;
    float radius = 0;

    /// Whether it competes for one of the places that `max_visible` allows.
    [[nodiscard]] bool is_ranked() const {
        return reason == Reason::in_range || reason == Reason::in_sight;
    }
};

/// Applies every rule but the cut of `max_visible`, in order, for one observer.
class Judge {
public:
    /// A view with its viewpoint looked up.
    struct Sight {
        const View* view;
        Vec2 viewpoint;
        Vec2 facing;
        float enter_cosine;
        float leave_cosine;

        [[nodiscard]] bool holds(Vec2 point, const std::optional<Radii>& range, bool member) const;
        /// How far from the viewpoint it can hold an entity that has no range.
        [[nodiscard]] float reach() const;
    };

    /// A judge of many pairs is quicker with a `vantage`, which is scratch.
    Judge(const InterestIndex& index, Slot observer, Vantage* vantage = nullptr);

    /// For a child, `with_parent` and visible mean only that no earlier rule keeps it out.
    [[nodiscard]] Judgement judge(Slot entity, bool member) const;

    /// Whether a view would hold an entity that appeared at the place.
    [[nodiscard]] Judgement judge_place(Vec2 place) const;

    /// The views that have a viewpoint.
    [[nodiscard]] std::span<const Sight> sights() const { return {storage_.sights, count_}; }

private:
    void measure(Vec2 position, const std::optional<Radii>& range, bool member,
                 Judgement& judgement) const;
    void look(Vec2 position, const std::optional<Radii>& range, bool member,
              Judgement& judgement) const;
    [[nodiscard]] bool is_behind_walls(const Sight& sight, Vec2 position) const;
    [[nodiscard]] std::optional<Reason> reason_to_exclude(Slot entity) const;

    const InterestIndex& index_;
    const ObserverRules& rules_;
    ObserverId id_;
    /// Null unless there is one sight, which walls can block.
    Vantage* vantage_ = nullptr;
    /// Left uninitialised, since a judge is made for each observer and most have one view.
    union Storage {
        Storage() {}
        Sight sights[ObserverRules::max_views];
    } storage_;
    std::size_t count_ = 0;
};

}  // namespace ambit::spatial
