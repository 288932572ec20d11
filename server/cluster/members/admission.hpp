#pragma once

#include "proto/cluster.pb.h"
#include "server/cluster/members/store.hpp"
#include "server/world/read_only_world.hpp"

namespace ambit::cluster {

/// Of the messages between nodes, and the records in the store.
inline constexpr std::uint32_t version = 1;

inline constexpr const char* roster_key = "roster";
using Member = mesh::Roster::Member;

/// Call after `Game::on_start`, which may add walls and share maps.
mesh::Identity identity_of(const world::ReadOnlyWorld& world);

/// The number of the tick that is due at a time, which is in Unix seconds.
Tick tick_at(const mesh::Roster& roster, double unix_s);

/// Puts a node on its world's roster, or begins a new world if that has no nodes.
class Admission {
public:
    /// How far a node's clock may be from the others'.
    static constexpr double max_clock_error_s = 0.1;

    struct Seat {
        mesh::Roster roster;
        std::uint64_t revision = 0;
        NodeNumber number = 0;
        double asked_at = 0;
    };

    Admission(Store& store, mesh::Identity identity, mesh::Roster::Member self)
        : store_(store), identity_(std::move(identity)), self_(std::move(self)) {}

    /// Call in each tick, until it gives a seat. Throws std::runtime_error, naming the cause, if
    /// the node is refused.
    std::optional<Seat> step(double now, double unix_s);
    void hear(std::uint64_t life, const mesh::Status& status, double unix_s);

private:
    void take_roster(const Store::Answer& answer);
    void check_identity() const;
    [[nodiscard]] bool is_clock_right(double listened_s) const;
    void ask_to_join(mesh::Roster roster, double now);

    Store& store_;
    mesh::Identity identity_;
    mesh::Roster::Member self_;
    std::optional<mesh::Roster> roster_;
    std::uint64_t revision_ = 0;
    bool is_asking_ = false;
    bool is_fresh_ = false;
    std::optional<double> listening_since_;
    /// How many statuses have been heard, and the most ticks that one was ahead of this clock.
    int statuses_ = 0;
    double lead_ = -HUGE_VAL;
    bool has_heard_ = false;
    /// What was last asked for, which may have been granted even if the answer was lost.
    std::optional<Seat> asked_;
    std::optional<Seat> granted_;
};

}  // namespace ambit::cluster
