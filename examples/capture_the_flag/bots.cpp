// Capture the flag: bots, and a referee that checks what they are sent.

#include "rules.hpp"

#include <ambit/sim/simulator.hpp>

#include <random>

namespace ctf {

class Raider final : public Player {
public:
    explicit Raider(std::uint64_t seed) : random_(seed) {}

    Blob input(Client& client) override {
        const Replica* self = client.own() ? client.find(client.own()->entity) : nullptr;
        if (self == nullptr) {
            return Blob::of(Controls{});
        }
        const auto team = static_cast<GroupId>(self->get("team").number);
        const Vec2 here = client.predicted().position;
        const bool is_armed = self->get("ammo").number > 0;
        const Vec2 their_base = base_of(1 - team, client.surroundings());
        Vec2 goal = their_base;
        std::optional<Vec2> detour;
        std::optional<Vec2> target;
        Controls controls{.dash = one_in(20)};
        client.draw(scene_);
        for (const auto& [entity, pose] : scene_) {
            const std::string& kind = entity->kind().name;
            const bool is_near = distance(pose.position, here) < shot_range;
            if (kind == "ammo") {
                detour = is_near && !is_armed ? pose.position : detour;
            } else if (entity->get("team").number == team) {
                continue;
            } else if (kind == "flag" && distance(pose.position, their_base) > 0.1F) {
                goal = base_of(team, client.surroundings());  // Our side has it: run home.
            } else if (kind != "flag" && is_near) {
                target = pose.position;
                controls.fire = is_armed && one_in(90);
            }
        }
        const float swerve = std::uniform_real_distribution<float>(-0.5F, 0.5F)(random_);
        controls.move = direction_of(angle_of(detour.value_or(goal) - here) + swerve);
        controls.aim = target ? client.aim_at(*target, Blob::of(controls)) : 0;
        return Blob::of(controls);
    }

private:
    bool one_in(std::uint64_t odds) { return random_() % odds == 0; }

    std::mt19937_64 random_;
    std::vector<Drawn> scene_;
};

}  // namespace ctf

int main(int argc, char** argv) {
    const ambit::BotGame game{
        .rules = ctf::shared_rules(),
        .make_bot = [](std::uint64_t seed) { return std::make_unique<ctf::Raider>(seed); },
        .is_judged =
            [](const ambit::Replica& observer, const ambit::Replica& target) {
                return observer.get("team") != target.get("team") && target.kind().name != "scout";
            }};
    return ambit::run_simulator(game, argc, argv);
}
