#pragma once

#include "client_sim/client/prediction.hpp"

namespace ambit::client {

/// The projectiles that this client has launched. It draws them from its own prediction for all of
/// their flight, since the server's copies are a round trip behind. docs/protocol.md has the rules.
class Projectiles {
public:
    /// Past this many in flight, more are shown only once the server sends them.
    static constexpr std::size_t most = 1024;

    /// What they fly through. It is valid for one call.
    struct Sky {
        const ServerInfo& info;
        const Walls& walls;
        const ReplicaTable& replicas;
        const Prediction& prediction;
        Prediction::Frame frame;
        Tick newest_tick = 0;
        double round_trip_s = 0;
    };

    /// Call `launch` while an input is being made, and `start` once it has been applied.
    EntityId launch(const ServerInfo& info, std::string_view kind, const Angles& aim);
    void start(Tick input, const Sky& sky);
    /// The server's copy has entered.
    void match(const Replica& copy, Tick input, const Figure& origin, ReplicaTable& replicas,
               const Sky& sky);
    /// It has left. If it was destroyed, the flight ends where it was.
    void end(const Replica& copy, bool destroyed);
    void advance(double seconds, const Sky& sky);

    /// Calls `visit(entity, figure)` for those that are in sight. Their copies must not be drawn as
    /// well.
    template <class Visit>
    void draw(const ReplicaTable& replicas, Visit visit) const {
        for (const Flying& flying : flying_) {
            if (flying.input != 0) {
                const Replica* const copy = replicas.find(flying.copy);
                visit(copy != nullptr ? *copy : *flying.stand_in, flying.figure());
            }
        }
    }
    /// By the id of a stand-in, or of its copy.
    [[nodiscard]] std::optional<Figure> figure_of(EntityId entity) const;

private:
    struct Flying {
        std::unique_ptr<Replica> stand_in;
        /// 0 until the input has been applied, and until the server's copy has come.
        Tick input = 0;
        EntityId copy = 0;
        bool has_copy_gone = false;
        SpaceId space = 0;
        Moment launched_at = 0;
        Figure origin;
        Vec3 direction;
        /// How far it has flown, and may fly; and where a body has stopped it, if one has.
        float distance = 0;
        float limit = 0;
        std::optional<float> stopped_at;
        bool meets_bodies = true;
        /// How far it is still drawn from the server's line.
        Vec3 error;
        /// For how long the server has had its input and sent no copy.
        double unmatched_s = 0;

        [[nodiscard]] Figure figure() const;
        [[nodiscard]] bool is_over() const {
            return has_copy_gone && (stopped_at || distance >= limit);
        }
        /// How far along its line a point is.
        [[nodiscard]] float progress_at(Vec3 point) const {
            return dot(point - origin.position, direction);
        }
        void aim(const Figure& from, const Sky& sky);
    };

    class Targets;

    static void fly(Flying& flying, const Targets& targets, const Sky& sky);

    std::vector<Flying> flying_;
    /// No entity of the server's has such an id.
    EntityId next_id_ = EntityId{1} << 63;
};

}  // namespace ambit::client
