#pragma once

#include "server/text/utc.hpp"
#include "tests/support/dice.hpp"

#include <ambit/journal/journal.hpp>

#include <map>

namespace ambit::test {

using Sets = std::map<ObserverId, std::vector<EntityId>>;

/// At 30 ticks a second, from 21:40 on a day in 2026.
inline UtcTime time_of(Tick tick) {
    return *text::parse_utc("2026-12-25T21:40:00Z") +
           std::chrono::microseconds(tick * 1'000'000 / 30);
}

inline JournalOptions options_in(const std::filesystem::path& dir) {
    return {.dir = dir, .started = time_of(0), .max_queue_mb = 1000};
}

/// A small seeded world that tells a journal all that it does. Player N has entity N and client id
/// 1000 + N. With `varied`, it uses every rule, and things come, go and change in most ticks.
class SampleRun {
public:
    struct Truth {
        Sets sets;
        std::map<EntityId, Vec3> positions;
        /// The source of each space that shares walls.
        std::map<SpaceId, SpaceId> sources;
    };

    SampleRun(Journal& journal, int players, bool varied, std::uint32_t seed = 1)
        : journal_(journal), varied_(varied), dice_(seed), interest_(interest_options()) {
        require(walls_.add(1, Wall::box({{70, 20}, {74, 130}})));
        if (varied_) {
            require(walls_.add(3, {{{20, 110}, {130, 40}}, false, source_space}));
            require(walls_.share(1, source_space));
        }
        for (int player = 0; player < players; ++player) {
            add_player();
        }
    }

    void run(int ticks) {
        for (; ticks > 0; --ticks) {
            step();
            journal_.end_tick(tick_, time_of(tick_), interest_);
            ++tick_;
        }
    }

    /// A tick that the journal is not told of.
    void run_unrecorded() {
        step();
        ++tick_;
    }

    [[nodiscard]] Tick last_tick() const { return tick_ - 1; }
    [[nodiscard]] const Truth& truth(Tick tick) const { return truths_.at(tick); }
    [[nodiscard]] const Interest& interest() const { return interest_; }
    [[nodiscard]] const Walls& walls() const { return walls_; }

private:
    static constexpr SpaceId source_space = 9;
    static constexpr float side = 150;
    static constexpr Box area{{}, {side, side}};

    InterestOptions interest_options() {
        const auto filter = [this](ObserverId observer, EntityId entity) {
            return (observer + entity + tick_ / 20) % 3 != 0;
        };
        return varied_ ? InterestOptions{filter, &walls_, 4} : InterestOptions{};
    }

    ObserverRules observer_rules(EntityId self) {
        ObserverRules rules = ObserverRules::around(self);
        rules.groups = {static_cast<GroupId>(self % 2)};
        const std::uint32_t kind = varied_ ? dice_.below(8) : 0;
        rules.filtered = kind == 1;
        rules.max_visible = kind == 2 ? 3 : ObserverRules::no_limit;
        rules.sight_margin = kind == 3 || kind == 4 ? std::optional(0.5F) : std::nullopt;
        if (kind == 5) {
            rules.views[0].shape = ViewShape::cone;
        } else if (kind == 6) {
            rules.views.push_back(
                {.position = {30, 30}, .radii = {20, 22}, .shape = ViewShape::box, .aspect = 0.5F});
        }
        return rules;
    }

    EntityRules entity_rules(EntityId id) {
        EntityRules rules{.owner = id, .group = id % 2};
        const std::uint32_t kind = varied_ ? dice_.below(12) : 0;
        rules.always_for = kind == 1 ? Audience::group : Audience::nobody;
        rules.only_for = kind == 2 ? Audience::group : Audience::everyone;
        rules.range = kind == 3 ? std::optional(Radii{90, 95}) : std::nullopt;
        rules.parent = kind == 4 && id > 1 ? std::optional(id - 1) : std::nullopt;
        rules.space = kind == 5 ? 1 : 0;
        rules.layers = kind == 6 ? 0 : 1;
        return rules;
    }

    void add_player() {
        const EntityId id = ++last_id_;
        add_body(id);
        require(interest_.add_observer(id, observer_rules(id)));
        journal_.join(id, std::to_string(1000 + id), "player " + std::to_string(id));
    }

    void add_body(EntityId id) {
        const bool rests = varied_ && id % 5 == 0;
        velocities_[id] = rests ? Vec2{} : dice_.point(1);
        require(interest_.add_entity(id, dice_.point(side / 2) + area.centre(), entity_rules(id)));
        journal_.describe(id, id % 2 == 0 ? "scout" : "guard", 0.5F);
    }

    EntityId anyone() {
        return std::next(velocities_.begin(), dice_.below(velocities_.size()))->first;
    }

    void stir() {
        const EntityId id = anyone();
        const std::uint32_t kind = dice_.below(12);
        if (kind == 0) {
            require(interest_.remove_entity(id));
            require(interest_.remove_observer(id));
            velocities_.erase(id);
            journal_.quit(id, "left");
            add_player();
        } else if (kind == 1) {
            require(interest_.remove_entity(id));
            add_body(id);
        } else if (kind == 2) {
            require(interest_.remove_observer(id));
            require(interest_.add_observer(id, observer_rules(id)));
        } else if (kind == 3) {
            require(interest_.set_entity_rules(id, entity_rules(id)));
        } else if (kind == 4) {
            require(interest_.set_observer_rules(id, observer_rules(id)));
        } else if (kind == 5) {
            require(interest_.move_view(id, 0, {}, dice_.direction()));
        } else if (kind == 7) {
            require(interest_.set_height(id, dice_.between(-40, 40)));
        } else if (kind == 8) {
            ObserverRules rules = observer_rules(id);
            rules.views[0].measure = id % 2 == 0 ? ViewMeasure::sphere : ViewMeasure::cylinder;
            rules.views[0].half_height = {10, 12};
            rules.views[0].z = 2;
            require(interest_.set_observer_rules(id, rules));
        } else if (kind == 6 && walls_.remove(2) == Status::ok) {
            journal_.wall_removed(2);
        } else if (kind == 6) {
            Wall low = Wall::box({{10, 75}, {140, 77}});
            low.top = 5;
            require(walls_.add(2, low));
            journal_.wall_added(2, *walls_.find(2));
        }
    }

    void toggle_share(SpaceId space) {
        if (walls_.unshare(space) == Status::ok) {
            journal_.walls_unshared(space);
        } else {
            require(walls_.share(space, source_space));
            journal_.walls_shared(space, source_space, "cave", area);
        }
    }

    /// One shot, whose id is the tick's number, at the tick before last.
    void shoot() {
        const EntityId shooter = anyone();
        const Moment moment = static_cast<double>(tick_) - 1.5;
        journal_.shot({.id = tick_,
                       .shooter = shooter,
                       .observer = shooter,
                       .weapon = "rifle",
                       .shape = Ray{*interest_.position_of(shooter), {1, 0}, 50},
                       .claimed = moment,
                       .used = moment,
                       .verdict = "miss",
                       .reason = "nothing_hit"});
        journal_.link({shooter, 48, 0.02F, 5200, 0});
    }

    void step() {
        for (auto& [id, velocity] : velocities_) {
            const Vec2 position = *interest_.position_of(id) + velocity;
            velocity = area.contains(position) ? velocity : -velocity;
            require(interest_.move_entity(id, position));
        }
        if (varied_) {
            stir();
        }
        if (varied_ && tick_ % 11 == 10) {
            toggle_share(tick_ % 3 == 0 ? 1 : 0);
        }
        if (tick_ % 10 == 5) {
            shoot();
        }
        journal_.phase("interest", 0.25F);
        journal_.sent(1200);
        interest_.step();

        Truth& truth = truths_[tick_];
        for (const SpaceId space : {0, 1}) {
            if (const auto source = walls_.source_of(space)) {
                truth.sources[space] = *source;
            }
        }
        for (const auto& [id, velocity] : velocities_) {
            require(interest_.set_of(id, truth.sets[id]));
            truth.positions[id] = {*interest_.position_of(id), *interest_.height_of(id)};
        }
    }

    Journal& journal_;
    bool varied_;
    Dice dice_;
    Walls walls_;
    Interest interest_;
    Tick tick_ = 0;
    EntityId last_id_ = 0;
    std::map<EntityId, Vec2> velocities_;
    std::map<Tick, Truth> truths_;
};

/// Runs until the journal, whose queue must be tiny, has left a gap and come out of it.
inline void run_through_a_gap(Journal& journal, SampleRun& run) {
    const std::uint64_t before = journal.status().gaps;
    while (journal.status().gaps == before) {
        run.run(1);
    }
    journal.flush();
    run.run(1);
    journal.flush();
}

/// Runs with no gap, however small the queue.
inline void run_slowly(Journal& journal, SampleRun& run, int ticks) {
    for (; ticks > 0; --ticks) {
        run.run(1);
        journal.flush();
    }
}

}  // namespace ambit::test
