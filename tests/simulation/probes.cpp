#include "tests/simulation/simulation.hpp"

// The guarantees that speak of time. Each is tried on a link that works, with whatever settings and
// state the storm has left.

namespace ambit::test {
namespace {

bool has_heard(const Actor& actor, std::uint32_t number) {
    return std::ranges::count(actor.puppet.events, number, &Puppet::Heard::type) == 1;
}

}  // namespace

std::string Simulation::probe_priority() {
    const Guest& guest = guests_.front();
    const Client& client = guest.actor.client();
    const Vec2 centre = world_.position_of(guest.actor.entity());
    const EntityRules seen{.space = space_of(guest),
                           .owner = client.info().observer,
                           .always_for = Audience::owner,
                           .only_for = Audience::owner};
    const auto spawn_at = [&](float range) {
        const EntityId thing = spawn(centre + dice_.direction() * range, seen);
        world_.set(thing, "label", std::string(60, 'a'));
        return crowd_.emplace_back(thing);
    };
    std::vector<EntityId> far(300);
    std::ranges::generate(far, [&] { return spawn_at(dice_.between(10, 25)); });
    std::vector<EntityId> near(30);
    std::ranges::generate(near, [&] { return spawn_at(2); });
    stage_.run(15);

    // It may wait for one turn of the oldest, and to save up for itself on a small budget.
    const EntityId attacker = spawn_at(0.5F);
    const Tick patience = world_.ticks_in(stage_.shared.link.round_trip_s / 2 + 0.3) +
                          Tick{2} * client.info().snapshot_ticks();
    if (!stage_.run_until([&] { return client.find(attacker) != nullptr; }, patience)) {
        return "guarantee 6: what is near waited behind what is far";
    }

    // The near ones now change faster than any budget can carry.
    const auto are_all_held = [&] {
        for (const EntityId thing : near) {
            world_.set(thing, "label",
                       std::string(60, static_cast<char>('a' + world_.tick() % 26)));
        }
        return std::ranges::all_of(far,
                                   [&](EntityId thing) { return client.find(thing) != nullptr; });
    };
    if (!stage_.run_until(are_all_held, ticks_to_converge)) {
        return "guarantee 6: what is far starved";
    }
    for (const EntityId thing : std::exchange(crowd_, {})) {
        despawn(thing);
    }
    return heal();
}

std::string Simulation::probe_bulk() {
    const Guest& guest = guests_.back();
    const Client& client = guest.actor.client();
    const std::size_t budget = client.info().bytes_per_second;
    const SpaceId space = space_of(guest);
    for (int count = 0; count < 2; ++count) {
        world_.send(To::Client{guest.actor.member.id}, 0, std::string(budget, 'x'));
    }
    stage_.run(5);

    // A released client cannot take a long event in parts, so its door waits for the first one.
    const WallId door = add_wall(Wall::box({{200, 200}, {201, 201}}), space);
    const std::size_t events = guest.actor.puppet.events.size();
    if (!stage_.run_until([&] { return client.walls().find(door) != nullptr; },
                          ticks_to_converge) ||
        guest.actor.puppet.events.size() > events + (guest.is_released ? 1 : 0)) {
        return "guarantee 7: a door waited behind long events";
    }
    announce(0);
    return heal();
}

std::string Simulation::probe_goodbyes() {
    const Actor& leaver = guests_.front().actor;
    const std::string last_words(1000, 'x');
    if (!leaver.client().send(1, last_words)) {
        return "a client in play could not send";
    }
    leaver.client().disconnect();
    leaver.member.loses_up = [count = 1]() mutable { return count-- > 0; };
    stage_.run(45);
    if (stage_.game.messages != std::vector{last_words}) {
        return "guarantee 5: a message was lost at a disconnect";
    }
    leaver.member.bot.reset();
    guests_.pop_front();

    world_.send(To::Everyone{}, ++events_, last_words);
    world_.kick(guests_.front().actor.member.id, "");
    stage_.server().begin_stop();
    for (const Guest& guest : guests_) {
        guest.actor.lose_next(1);
    }
    stage_.run(60);
    for (const Guest& guest : guests_) {
        if (!has_heard(guest.actor, events_) ||
            guest.actor.client().phase() != Client::Phase::ended) {
            return "guarantee 5: an event was lost at a kick or a stop";
        }
    }
    return stage_.server().has_stopped() ? "" : "the server did not stop";
}

}  // namespace ambit::test
