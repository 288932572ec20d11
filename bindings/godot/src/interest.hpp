// AmbitInterest: who needs to know about whom, for a server that is written in Godot.
#pragma once

#include "walls.hpp"

namespace ambit::godot {

class Interest {
public:
    static constexpr const char* class_name = "AmbitInterest";

    /// Must come before any other call.
    void configure(Options options);

    void add_entity(ambit_id entity, Point position, Options rules);
    void set_entity_rules(ambit_id entity, Options rules);
    void remove_entity(ambit_id entity);
    void move_entity(ambit_id entity, Point position);
    void move_entities_2d(const Ids& entities, const std::vector<ambit_vec2>& positions);
    void move_entities_3d(const Ids& entities, const std::vector<Vector3>& positions);

    void add_observer(ambit_id observer, Options rules);
    void add_observer_around(ambit_id observer, ambit_id entity, float enter, float leave);
    void set_observer_rules(ambit_id observer, Options rules);
    void remove_observer(ambit_id observer);
    void move_view(ambit_id observer, std::uint32_t view, Point position, Point facing);

    Dictionary step();

    bool sees(ambit_id observer, ambit_id entity);
    bool sees_place(ambit_id observer, Point place, std::uint32_t space);
    Ids set_of(ambit_id observer);
    Ids observers_of(ambit_id entity);
    Dictionary explain(ambit_id observer, ambit_id entity);

    /// Creates the index if `configure` has not. Throws while the filter is running.
    ambit_interest* index();

private:
    void create(const ambit_interest_def& def);
    static bool filter(void* context, ambit_id observer, ambit_id entity) noexcept;

    std::shared_ptr<ambit_interest> index_;
    Callable filter_;
    bool is_filtering_ = false;
};

}  // namespace ambit::godot
