// Capture the flag: the server.

#include "rules.hpp"

#include <ambit/server/server.hpp>

#include <iostream>

namespace ctf {

class CaptureTheFlag final : public Game {
public:
    void add_settings(SettingTable& table) override {
        table.add("ctf.base_gap", base_gap_, "Metres between the two bases.", {20, 400});
    }

    [[nodiscard]] GameRules rules() const override {
        GameRules rules = shared_rules();
        rules.constants["base_gap"] = base_gap_;
        return rules;
    }

    void on_start(World& world) override {
        for (const GroupId team : {0, 1}) {
            flags_[team] = world.spawn({.kind = "flag"});
            world.set(flags_[team], "team", team);
            send_flag_home(world, team);
        }
        world.add_wall(Wall::ellipse(world.bounds().centre(), {3, 1}));
        std::ranges::generate(pickups_, [&] { return spawn_pickup(world); });
    }

    void on_ready(World& world, const ClientInfo& client) override {
        const GroupId team = team_sizes_[0] <= team_sizes_[1] ? 0 : 1;
        const bool is_scout = ++team_sizes_[team] % 3 == 0;
        const EntityId player = world.spawn_for(
            client.id, {.kind = is_scout ? "scout" : "runner",
                        .position = start_of(world, team),
                        .rules = {.range = is_scout ? std::optional(Radii{5, 6}) : std::nullopt,
                                  .group = team,
                                  .always_for = Audience::group}});
        world.set_groups(client.id, {team});
        world.set(player, "team", team);
        world.set(player, "score", scores_.contains(client.id) ? scores_[client.id] : 0);
    }

    void on_quit(World& world, const ClientInfo& client) override {
        if (const std::optional<EntityId> player = world.entity_of(client.id)) {
            drop_flag(world, *player);
            --team_sizes_[team_of(world, *player)];
        }
    }

    void on_input(World& world, const Input& input) override {
        if (!input.entity || input.data.as<Controls>()->fire == 0 ||
            !add_ammo(world, *input.entity, -1)) {
            return;
        }
        const Ray ray{input.pose.position, direction_of(input.pose.heading), shot_range};
        const Shot shot = world.judge(input, ray);
        for (const Hit& hit : shot.hits) {
            if (hit.alive && team_of(world, hit.entity) != team_of(world, *input.entity)) {
                drop_flag(world, hit.entity);
                // Ends this life, so that a late shot at it does not hit the next.
                world.set_hittable(hit.entity, false);
                world.teleport(hit.entity, start_of(world, team_of(world, hit.entity)));
                world.set_hittable(hit.entity, true);
            }
        }
        world.record(shot, "tag");
    }

    void on_tick(World& world) override {
        for (EntityId& pickup : pickups_) {
            const std::vector<Hit> players = touching(world, pickup);
            if (!players.empty() && add_ammo(world, players[0].entity, 1)) {
                world.despawn(pickup);
                pickup = spawn_pickup(world);
            }
        }
        update_flag(world, 0);
        update_flag(world, 1);
    }

private:
    void update_flag(World& world, GroupId team) {
        const EntityId flag = flags_[team];
        if (const std::optional<EntityId> carrier = world.carrier_of(flag)) {
            if (distance(world.position_of(flag), base_of(1 - team, world.surroundings())) < 2) {
                score(world, *carrier);
                send_flag_home(world, team);
            }
            return;
        }
        for (const Hit& hit : touching(world, flag)) {
            if (team_of(world, hit.entity) != team) {
                world.attach(flag, hit.entity, {});
                return;
            }
        }
    }

    void send_flag_home(World& world, GroupId team) {
        world.set_rule(flags_[team], &EntityRules::always_for, Audience::everyone);
        world.teleport(flags_[team], base_of(team, world.surroundings()));
    }

    void drop_flag(World& world, EntityId player) {
        const GroupId other = 1 - team_of(world, player);
        if (world.carrier_of(flags_[other]) == player) {
            send_flag_home(world, other);
        }
    }

    void score(World& world, EntityId player) {
        const ClientId client = world.controller_of(player).value();
        const Captured event{client, ++scores_[client]};
        world.set(player, "score", event.score);
        world.send(To::Everyone{}, Captured::type, bytes_of(event));
        std::cout << "client " << client << " captures, and has " << event.score << '\n'
                  << std::flush;
    }

    static std::vector<Hit> touching(const World& world, EntityId thing) {
        return world.judge_now(thing, Circle{world.position_of(thing), 1}, SIZE_MAX).hits;
    }

    /// False if that would leave fewer than no rounds, or more than three.
    static bool add_ammo(World& world, EntityId player, double rounds) {
        const double ammo = world.get(player, "ammo").number + rounds;
        world.set(player, "ammo", std::clamp(ammo, 0.0, 3.0));
        return ammo >= 0 && ammo <= 3;
    }

    EntityId spawn_pickup(World& world) const {
        const Vec2 offset{world.random(-base_gap_, base_gap_) / 2, world.random(2, 12)};
        return world.spawn({.kind = "ammo", .position = world.bounds().centre() + offset});
    }

    static Vec2 start_of(World& world, GroupId team) {
        return base_of(team, world.surroundings()) + Vec2{0, world.random(-10, 10)};
    }

    static GroupId team_of(const World& world, EntityId player) {
        return world.rules_of(player).group.value();
    }

    float base_gap_ = 80;
    std::array<EntityId, 2> flags_{};
    std::array<EntityId, 6> pickups_{};
    std::array<int, 2> team_sizes_{};
    std::map<ClientId, std::uint64_t> scores_;
};

}  // namespace ctf

int main(int argc, char** argv) {
    ctf::CaptureTheFlag game;
    return ambit::run_server(game, argc, argv);
}
