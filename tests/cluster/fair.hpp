#pragma once

#include "tests/support/dice.hpp"

#include <ambit/client/client.hpp>
#include <ambit/world/game.hpp>

#include <set>

// A game that uses all that must cross a border, and that checks itself as it goes.

namespace ambit::test {

/// What all the nodes' games and all the players report to.
struct Audit {
    struct Turn {
        const Game* game = nullptr;
        Tick tick = 0;
        std::uint64_t steps = 0;
    };

    void fail(const std::string& what) { faults += faults.size() < 600 ? what + "\n" : ""; }

    /// The first few, one to a line.
    std::string faults;
    /// Nothing moves or changes any more, so that every replica can be compared with the truth.
    bool is_still = false;
    /// A node has died, so a crash may have undone things, and clients may have resumed.
    bool has_crashed = false;
    /// Inputs may be too late to be used.
    bool may_skip_inputs = false;
    /// The game may be handed nonsense, and throw.
    bool forgives_errors = false;

    int fills = 0;
    /// What the first node made, none of which is ever despawned.
    std::set<EntityId> fixtures;
    /// Who last played each entity.
    std::map<EntityId, Turn> turns;
    /// How often each message was delivered, by its number.
    std::vector<int> deliveries;
    std::uint64_t client_messages = 0;
    std::uint64_t replies = 0;
    std::uint64_t events = 0;
    std::uint64_t spaces_moved = 0;
    std::uint64_t boardings = 0;
};

GameRules fair_rules();

class Fair final : public Game {
public:
    static constexpr float size = 200;

    explicit Fair(Audit& audit) : audit_(audit) {}

    void add_settings(SettingTable& table) override;
    [[nodiscard]] GameRules rules() const override { return fair_rules(); }
    void on_start(World& world) override { world.share_map(tent_map_); }
    void on_fill(World& world, const Box& region) override;
    void on_ready(World& world, const ClientInfo& client) override;
    void on_quit(World& world, const ClientInfo& client) override;
    void on_resume(World& world, const ClientInfo& client) override;
    void on_input(World& world, const Input& input) override;
    void on_message(World& world, ClientId client, std::uint32_t type,
                    std::string_view data) override;
    void on_request(World& world, const Request& request) override;
    void on_tick(World& world) override;
    bool on_error(World&, const GameError&) override { return audit_.forgives_errors; }
    void on_tell(World& world, EntityId entity, std::uint32_t type, std::string_view data) override;
    std::string on_pack(const World& world, const Traveller& traveller) override;
    void on_arrive(World& world, const Arrival& arrival) override;
    void on_depart(World& world, const Traveller& traveller) override;

    struct Actor {
        /// Counts the ticks in which it was played, and the events that it has sent.
        std::uint64_t steps = 0;
        std::uint64_t calls = 0;
        WallId wall = 0;
    };
    struct Guest {
        std::uint64_t messages = 0;
        std::uint64_t events = 0;
        Tick input = 0;
        /// What it should be shown, beside what its groups give.
        std::uint64_t has_camera = 0;
    };
    [[nodiscard]] const std::map<ClientId, Guest>& guests() const { return guests_; }

private:
    EntityId add(World& world, const Spawn& spawn);
    void take_turn(World& world, EntityId entity, Actor& actor);
    void play_drifter(World& world, EntityId entity, Actor& actor);
    void play_player(World& world, EntityId entity);

    Audit& audit_;
    std::shared_ptr<const Map> tent_map_ = std::make_shared<Map>(
        Map{.name = "tent", .bounds = {{0, 0}, {30, 30}}, .walls = {Wall::box({{1, 1}, {2, 2}})}});
    std::map<EntityId, Actor> actors_;
    std::map<ClientId, Guest> guests_;
};

/// Walks about, talks, and checks that what it is sent has no gap, repeat or reset.
class Fairgoer final : public Player {
public:
    Fairgoer(Audit& audit, std::uint64_t seed) : audit_(audit), dice_(seed) {}

    Blob input(Client& client) override;
    void on_enter(Client& client, const Replica& entity) override;
    void on_leave(Client& client, const Replica& entity, bool destroyed) override;
    void on_event(Client& client, const Event& event) override;
    void on_link(Client& client, LinkChange change) override;

private:
    void expect_next(const Client& client, const char* what, std::uint64_t& last,
                     std::uint64_t number);

    Audit& audit_;
    Dice dice_;
    Vec2 way_;
    std::uint64_t sent_ = 0;
    /// The last number in each series of events; 0 until one has come.
    std::uint64_t own_events_ = 0;
    std::uint64_t announcements_ = 0;
    std::map<EntityId, std::uint64_t> calls_;
};

}  // namespace ambit::test
