#pragma once

#include "server/core/lobby.hpp"

namespace ambit::core {

/// How a server ends: by a drain, a signal or a game's error. A cluster's node first hands
/// everything over. Then any clients that are left are sent off, and the game has its time to save.
class Shutdown {
public:
    struct Parts {
        const world::ReadOnlyWorld& world;
        Lobby& lobby;
        Guard& guard;
        Notices& notices;
        /// Empty on a lone server.
        std::optional<cluster::Node>& node;
    };

    explicit Shutdown(const Parts& parts) : parts_(parts) {}

    void begin_drain(double seconds, double now);
    void begin_stop(double now);
    /// Call in each tick that is not paused, after the game's turn.
    void step(double now);
    /// Throws std::runtime_error if a node has taken too long to leave its cluster.
    void check_deadline(double now) const;

    [[nodiscard]] bool is_leaving() const { return leaves_by_.has_value(); }
    [[nodiscard]] bool is_draining() const { return drain_ends_ || leaves_by_; }
    [[nodiscard]] bool is_stopping() const { return is_stopping_; }
    /// The game has saved or has had its time, and must be called no more.
    [[nodiscard]] bool is_game_done() const { return is_game_done_; }
    /// The clients have been sent off too.
    [[nodiscard]] bool has_finished() const { return has_finished_; }

private:
    void leave_cluster(double seconds, double now);
    void tell_of_drain(double seconds);
    bool should_stop(double now);
    void stop_game(double now);

    Parts parts_;
    std::optional<double> drain_ends_;
    std::optional<double> leaves_by_;
    std::optional<double> stop_began_;
    bool has_told_of_drain_ = false;
    bool is_told_to_stop_ = false;
    bool is_stopping_ = false;
    bool is_game_done_ = false;
    bool has_finished_ = false;
};

}  // namespace ambit::core
