#include "bots/adventurer.hpp"

#include "bots/habits.hpp"

namespace island {

Blob Adventurer::input(Client& client) {
    if (client.own() == nullptr) {
        return Blob::of(Controls{});
    }
    notice_arrival(client);
    Controls controls{.move = run_errand(client)};
    controls.aim = angle_of(controls.move);
    if (!is_aboard_ && dice_.one_in(4)) {
        shoot_at_monsters(client, bow_, controls);
    }
    if (dice_.one_in(200)) {
        sort_inventory(client, dice_);
    }
    if (dice_.one_in(600)) {
        chatter(client, dice_);
    }
    return Blob::of(controls);
}

void Adventurer::begin(const Client& client, Errand errand, float seconds) {
    errand_ = errand;
    errand_ends_s_ = seconds_on(client) + seconds;
}

void Adventurer::notice_arrival(Client& client) {
    const OwnState& own = *client.own();
    if (own.jumps == jumps_ && own.carrier.has_value() == is_aboard_) {
        return;
    }
    walker_.forget_trail();
    if (own.carrier) {
        mooring_ = own.motion.position;
        const Vec2 jetty = nearest(client, "jetty").value_or(Sighting{}).position;
        offing_ = mooring_ + normalised(mooring_ - jetty) * 60;
        begin(client, Errand::sail, 5);
    } else if (own.space != 0) {
        begin(client, Errand::explore, dice_.between(6, 16));
    } else {
        if (space_ != 0) {
            ask(client, LeaveParty{});
        }
        begin(client, Errand::rest, dice_.between(1, 3));
    }
    space_ = own.space;
    jumps_ = own.jumps;
    is_aboard_ = own.carrier.has_value();
}

void Adventurer::choose_errand(const Client& client) {
    const std::uint32_t roll = dice_.below(10);
    if (roll < 5) {
        begin(client, Errand::find_gate, 10);
    } else if (roll < 7) {
        begin(client, Errand::find_party, 1);
    } else if (roll < 9) {
        begin(client, Errand::explore, dice_.between(8, 20));
    } else {
        begin(client, Errand::find_boat, 4);
    }
}

Vec2 Adventurer::run_errand(Client& client) {
    const bool is_over = seconds_on(client) >= errand_ends_s_;
    switch (errand_) {
    case Errand::rest:
        if (is_over) {
            choose_errand(client);
        }
        return {};
    case Errand::find_party:
        if (const std::optional<Sighting> player = nearest(client, "player")) {
            JoinParty join;
            join.set_player(player->id);
            ask(client, join);
        }
        begin(client, Errand::find_gate, 10);
        return {};
    case Errand::find_gate:
    case Errand::find_boat:
        if (is_over) {
            errand_ = Errand::go_back;
            return {};
        }
        return go_and_use(client, nearest(client, errand_ == Errand::find_gate ? "gate" : "boat"));
    case Errand::explore:
        errand_ = is_over ? Errand::go_back : errand_;
        return explore(client);
    case Errand::go_back:
        return go_back(client);
    case Errand::sail:
        return sail(client);
    }
    return {};
}

Vec2 Adventurer::explore(Client& client) {
    for (const char* kind : {"chest", "door"}) {
        const std::optional<Sighting> thing = nearest(client, kind);
        if (thing && is_way_clear(client, thing->position, 1)) {
            return go_and_use(client, thing);
        }
    }
    return walker_.wander(client);
}

Vec2 Adventurer::go_back(Client& client) {
    if (const std::optional<Vec2> move = walker_.retrace(client)) {
        return *move;
    }
    if (space_ != 0) {
        const Vec2 move = go_and_use(client, nearest(client, "exit"));
        walker_.forget_trail();
        return move;
    }
    choose_errand(client);
    return {};
}

Vec2 Adventurer::sail(Client& client) {
    const bool is_homeward = seconds_on(client) >= errand_ends_s_;
    const std::optional<Sighting> jetty = nearest(client, "jetty");
    if (is_homeward && jetty && jetty->is_in_reach) {
        return go_and_use(client, jetty);
    }
    const std::optional<EntityId> boat = client.own()->vehicle;
    if (const std::optional<Pose> pose = boat ? client.drawn_pose(*boat) : std::nullopt) {
        const float course = angle_of((is_homeward ? mooring_ : offing_) - pose->position);
        return {1, std::clamp(2 * turn_between(pose->heading, course), -1.0F, 1.0F)};
    }
    Steer steer;
    steer.set_on(true);
    ask(client, steer);
    return direction_of(static_cast<float>(std::fmod(seconds_on(client), 6.28)));
}

Vec2 Adventurer::go_and_use(Client& client, const std::optional<Sighting>& thing) {
    if (!thing) {
        return walker_.wander(client);
    }
    if (!thing->is_in_reach) {
        return walker_.toward(client, thing->position);
    }
    Use use;
    use.set_entity(thing->id);
    ask(client, use);
    return {};
}

BotGame bot_game() {
    return {.rules = shared_rules(),
            .make_bot = [](std::uint64_t seed) { return std::make_unique<Adventurer>(seed); },
            .views_of = [](const Client& bot) { return std::vector{camera(bot.own()->entity)}; },
            .npc_kinds = {"monster", "boat", "chest", "door", "jetty", "gate", "exit"}};
}

}  // namespace island
