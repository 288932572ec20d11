#pragma once

#include <ambit/world/world.hpp>

namespace ambit {

class SettingTable;

/// A game on the server. Every call comes on the tick's thread, and may change the world. An
/// exception that leaves one ends the run.
///
/// A client's life is `on_join`, then once accepted and loaded `on_ready`, any number of
/// `on_disconnect` and `on_resume`, and at last `on_quit`, which follows every `on_join`.
class Game {
public:
    virtual ~Game() = default;

    /// Adds the game's own keys to those of the config file and `--set`.
    virtual void add_settings(SettingTable& /*table*/) {}

    /// Asked once, when the settings have been read.
    [[nodiscard]] virtual GameRules rules() const = 0;

    virtual void on_start(World& /*world*/) {}

    /// Answer with `World::accept` or `World::refuse`: now, or within 30 s.
    virtual void on_join(World& world, const ClientInfo& client) { world.accept(client.id); }

    /// The client has the schema and the walls. This is the time to give it an entity.
    virtual void on_ready(World& /*world*/, const ClientInfo& /*client*/) {}

    /// The link was lost. The client's entity waits for it for `net.grace_s`.
    virtual void on_disconnect(World& /*world*/, const ClientInfo& /*client*/) {}
    virtual void on_resume(World& /*world*/, const ClientInfo& /*client*/) {}

    /// The entity that the client controls after this call is despawned.
    virtual void on_quit(World& /*world*/, const ClientInfo& /*client*/) {}

    /// An input that the movement rule took. Everyone's moves of this tick have been made.
    virtual void on_input(World& /*world*/, const Input& /*input*/) {}

    virtual void on_message(World& /*world*/, ClientId /*client*/, std::uint32_t /*type*/,
                            std::string_view /*data*/) {}

    /// After the inputs, and before interest and replication.
    virtual void on_tick(World& /*world*/) {}

    /// Asked each tick once every client has quit for a stop, until the game has saved and says
    /// true, or `server.stop_timeout_s` has passed.
    virtual bool on_stop(World& /*world*/) { return true; }
};

}  // namespace ambit
