#pragma once

#include <ambit/world/operating.hpp>
#include <ambit/world/world.hpp>

namespace ambit {

class SettingTable;

/// The callbacks that a game implements on the server. All run on the tick's thread, and may change
/// the world. An exception that escapes from one stops the server, unless `on_error` says not to.
///
/// For each client the order is: `on_join`; `on_ready`, once it is accepted and has loaded; any
/// number of `on_disconnect` and `on_resume`; and `on_quit`. Every `on_join` gets an `on_quit`,
/// unless a cluster's node dies. Its inputs, messages and requests come only between `on_ready` and
/// `on_quit`.
class Game {
public:
    virtual ~Game() = default;

    /// Registers the game's own settings, so that the config file and `--set` can set them. The
    /// server's keys are already in the table, so `SettingTable::set` here gives one another
    /// default.
    virtual void add_settings(SettingTable& /*table*/) {}

    /// Called once, after the settings have been read.
    [[nodiscard]] virtual GameRules rules() const = 0;

    /// In a cluster this runs on every node, and may not spawn or open a space: use `on_fill`.
    virtual void on_start(World& /*world*/) {}

    /// Called after `on_start`, once in the life of a world however many nodes come and go, to
    /// spawn what is in a region at first. That region is all of `World::bounds`. It is called
    /// again if the first node dies before its first checkpoint.
    virtual void on_fill(World& /*world*/, const Box& /*region*/) {}

    /// A client asks to join. Call `World::accept` or `World::refuse`, now or within 30 s.
    virtual void on_join(World& world, const ClientInfo& client) { world.accept(client.id); }

    /// The client has the schema and the walls. This is the time to give it an entity.
    virtual void on_ready(World& /*world*/, const ClientInfo& /*client*/) {}

    /// The connection was lost. The client has `net.grace_s` to reconnect and keep its entity.
    virtual void on_disconnect(World& /*world*/, const ClientInfo& /*client*/) {}
    virtual void on_resume(World& /*world*/, const ClientInfo& /*client*/) {}

    /// When this returns, any entity that the client still controls is despawned.
    virtual void on_quit(World& /*world*/, const ClientInfo& /*client*/) {}

    /// Called for each input that the movement rule accepted, after all of this tick's inputs have
    /// been applied. Inputs from a client that controls no entity come here unchecked.
    virtual void on_input(World& /*world*/, const Input& /*input*/) {}

    virtual void on_message(World& /*world*/, ClientId /*client*/, std::uint32_t /*type*/,
                            std::string_view /*data*/) {}

    /// Answer with `World::reply` or `World::reject`, now or later.
    virtual void on_request(World& world, const Request& request) {
        world.reject(request.id, "the game takes no requests");
    }

    /// A projectile has hit a body or a wall, or has gone its range. `shot` is the last stretch of
    /// its flight, to apply and to record. The projectile is despawned when this returns. One that
    /// the game despawns, or whose space it closes, has no impact.
    virtual void on_impact(World& /*world*/, EntityId /*projectile*/, const Shot& /*shot*/) {}

    /// Called each tick, after the inputs and before interest sets are updated and snapshots sent.
    virtual void on_tick(World& /*world*/) {}

    /// Called each tick during shutdown, after every client has quit. Return true once the game has
    /// saved its state. The server stops waiting after `server.stop_timeout_s`.
    virtual bool on_stop(World& /*world*/) { return true; }

    /// An exception has escaped from any of the game's code that runs after `on_start`. Return true
    /// to have it logged, and go on. Otherwise the server stops as it does at SIGTERM, with
    /// goodbyes, `on_quit` and `on_stop`, and exits with status 1. A cluster's node hands
    /// everything over instead, the cause included.
    virtual bool on_error(World& /*world*/, const GameError& /*error*/) { return false; }

    /// Registers the game's own commands for `ctl`. Called once, after `on_start`.
    virtual void add_commands(CommandTable& /*commands*/) {}

    /// An operator has changed settings that `SettingTable::allow_live_change` lets them change.
    /// Their variables, and `World::settings`, have the new values.
    virtual void on_settings_changed(World& /*world*/) {}

    /// The server takes no new players, and stops once it is empty or in `seconds`. In a cluster,
    /// this is called only if no other node is staying.
    virtual void on_drain(World& /*world*/, double /*seconds*/) {}

    /// Called four times a second, to give the game's own figures for `/metrics`.
    virtual void on_metrics(World& /*world*/, GameMetrics& /*metrics*/) {}

    /// Delivers what `World::tell` sent, on the node that owns the entity.
    virtual void on_tell(World& /*world*/, EntityId /*entity*/, std::uint32_t /*type*/,
                         std::string_view /*data*/) {}

    // Only a cluster makes the calls below. A client that moves gets no `on_quit` on its old node,
    // and no `on_join` or `on_ready` on its new one.

    /// Returns the game's own state for something that this node owns, in up to 64 KiB. Called for
    /// a handoff, and about once a second for the checkpoint.
    virtual std::string on_pack(const World& /*world*/, const Traveller& /*traveller*/) {
        return {};
    }
    /// This node now owns it. All that travelled with it is already in the world. Spaces arrive
    /// first, then entities, then clients.
    virtual void on_arrive(World& /*world*/, const Arrival& /*arrival*/) {}
    /// Another node now owns it, so forget its state. An entity is already a ghost, and a client is
    /// already gone.
    virtual void on_depart(World& /*world*/, const Traveller& /*traveller*/) {}
};

}  // namespace ambit
