#include "server/spatial/reference/interest_model.hpp"

#include "tests/spatial/vector_targets.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/thread_workers.hpp"

#include <ambit/spatial/walls.hpp>

#include <numbers>
#include <set>
#include <utility>

namespace ambit {
namespace {

/// Plays one seeded sequence of every operation on an index and on the brute-force model.
class Duel {
public:
    /// `oddity` is the chance that each rule is other than its default.
    Duel(std::uint64_t seed, float oddity) : dice_(seed), oddity_(oddity) {
        for (WallId id = 0; id < 25; ++id) {
            const Vec2 corner = dice_.point(world);
            Wall wall{{corner, corner + dice_.point(30)}, false};
            if (seed % 2 == 1 && id % 3 != 0) {
                wall = id % 3 == 1 ? wall : Wall::box(Box::around(corner, 20));
                wall.base = dice_.between(-30, 10);
                wall.top = wall.base + dice_.between(1, 40);
            }
            require(walls_.add(id, wall));
        }
        model_.options = index_.options();
    }

    /// Every change in order, for comparing runs.
    std::vector<Change> play(int steps, Workers& workers) {
        std::vector<Change> all;
        for (; step_ < steps && !testing::Test::HasFailure(); ++step_) {
            // In a lull most observers have nothing new to judge.
            const bool lull = step_ % 25 >= 15;
            for (int edit = 0; edit < (step_ == 0 ? 400 : lull ? step_ % 2 : 5); ++edit) {
                edit_entity();
                edit_observer();
            }
            move_everything(lull ? 0.02F : 1);
            index_.step(workers);
            std::vector<Change> changes(index_.changes().begin(), index_.changes().end());
            all.insert(all.end(), changes.begin(), changes.end());
            check_order(changes);
            reference::sort_changes(changes);
            EXPECT_TRUE(changes == model_.step()) << "at step " << step_;
            compare_answers();
        }
        return all;
    }

private:
    static constexpr float world = 90;

    bool odd() { return dice_.chance(oddity_); }
    EntityId any_entity() { return ~EntityId{0} - dice_.below(250) * 0x1'0000'0003ULL; }
    ObserverId any_observer() { return dice_.below(110); }

    Vec2 any_place() {
        const Vec2 place = dice_.point(dice_.chance(0.2F) ? 10 : world);
        return dice_.chance(0.3F) ? Vec2{std::round(place.x), std::round(place.y)} : place;
    }

    float any_height() { return dice_.chance(0.5F) ? 0 : std::round(dice_.between(-30, 30)); }

    Radii any_radii(float scale) {
        const float enter = std::round(dice_.between(0, scale));
        return {enter, enter + static_cast<float>(dice_.below(4))};
    }

    EntityRules any_entity_rules() {
        EntityRules rules;
        rules.space = odd() ? dice_.below(3) : 0;
        rules.layers = odd() ? dice_.below(4) : 1;
        rules.range = odd() ? std::optional(any_radii(120)) : std::nullopt;
        rules.parent = odd() ? std::optional(any_entity()) : std::nullopt;
        rules.owner = dice_.chance(0.7F) ? std::optional(any_observer()) : std::nullopt;
        rules.group = dice_.chance(0.7F) ? std::optional(dice_.below(3)) : std::nullopt;
        rules.always_for = odd() ? static_cast<Audience>(dice_.below(4)) : Audience::nobody;
        rules.only_for = odd() ? static_cast<Audience>(dice_.below(4)) : Audience::everyone;
        return rules;
    }

    ObserverRules any_observer_rules() {
        ObserverRules rules = ObserverRules::around(any_entity(), any_radii(60));
        rules.views.resize(odd() ? dice_.below(4) : 1, rules.views[0]);
        for (View& view : rules.views) {
            view.follows = odd() ? std::optional(any_entity()) : view.follows;
            if (odd()) {
                view.follows.reset();
                rules.self.reset();
            }
            view.position = any_place();
            view.shape = odd() ? static_cast<ViewShape>(dice_.below(3)) : ViewShape::circle;
            view.aspect = dice_.between(0.3F, 2);
            view.facing = dice_.direction() * 3;
            view.leave_angle = odd() ? std::numbers::pi_v<float> : view.leave_angle;
            view.measure = odd() ? static_cast<ViewMeasure>(dice_.below(3)) : ViewMeasure::column;
            view.z = any_height();
            view.half_height = any_radii(20);
        }
        rules.space = odd() ? dice_.below(3) : 0;
        rules.layers = odd() ? dice_.below(4) : all_layers;
        rules.groups.resize(dice_.below(3), dice_.below(3));
        rules.max_visible = odd() ? dice_.below(40) : ObserverRules::no_limit;
        rules.filtered = odd();
        rules.sight_margin = odd() ? std::optional(dice_.between(0, 2)) : std::nullopt;
        rules.sight_stature = dice_.between(0, 5);
        return rules;
    }

    void edit_entity() {
        const EntityId id = any_entity();
        const EntityRules rules = any_entity_rules();
        if (model_.entities.contains(id) && dice_.chance(0.5F)) {
            require(index_.remove_entity(id));
            model_.remove_entity(id);
            if (dice_.chance(0.5F)) {
                return;
            }
        }
        const bool exists = model_.entities.contains(id);
        const Vec2 place = exists ? model_.entities[id].position : any_place();
        const Status status =
            exists ? index_.set_entity_rules(id, rules) : index_.add_entity(id, place, rules);
        if (status != Status::bad_parent) {
            require(status);
            model_.entities[id] = {place, rules, model_.entities[id].z};
        }
    }

    void edit_observer() {
        const ObserverId id = any_observer();
        if (dice_.chance(0.7F)) {
            return;
        }
        if (model_.observers.contains(id) && dice_.chance(0.5F)) {
            require(index_.remove_observer(id));
            model_.remove_observer(id);
            if (dice_.chance(0.5F)) {
                return;
            }
        }
        const ObserverRules rules = any_observer_rules();
        const bool is_new = !model_.observers.contains(id);
        require(is_new ? index_.add_observer(id, rules) : index_.set_observer_rules(id, rules));
        model_.observers[id].rules = rules;
        while (is_new && dice_.chance(0.5F)) {
            inherit(id);
        }
    }

    /// Some of the members do not exist, or come or go before the step.
    void inherit(ObserverId id) {
        std::vector<EntityId> members(dice_.below(200));
        std::ranges::generate(members, [&] { return any_entity(); });
        require(index_.inherit(id, members));
        model_.observers[id].inherited.insert(members.begin(), members.end());
    }

    Vec2 moved(Vec2 from) {
        if (dice_.chance(0.01F)) {
            return any_place();
        }
        // Whole steps from whole places put pairs exactly on a ring.
        const Vec2 step = dice_.point(2);
        return from + (from.x == std::round(from.x) ? Vec2{std::round(step.x), 0} : step);
    }

    void move_everything(float bustle) {
        std::vector<EntityId> ids;
        std::vector<Vec2> positions;
        std::vector<float> heights;
        for (auto& [id, entity] : model_.entities) {
            if (!dice_.chance(0.6F * bustle)) {
                continue;
            }
            entity.position = odd() ? entity.position : moved(entity.position);
            entity.z = odd() ? any_height() : entity.z;
            if (id % 2 == 0) {
                require(index_.move_entity(id, entity.position));
                require(index_.set_height(id, entity.z));
            } else {
                ids.push_back(id);
                positions.push_back(entity.position);
                heights.push_back(entity.z);
            }
        }
        require(index_.move_entities(ids, positions, heights));
        for (auto& [id, observer] : model_.observers) {
            if (!observer.rules.views.empty() && dice_.chance(0.5F * bustle)) {
                const std::size_t which =
                    dice_.below(static_cast<std::uint32_t>(observer.rules.views.size()));
                View& view = observer.rules.views[which];
                if (odd()) {
                    view.z = any_height();
                    require(index_.set_view_height(id, which, view.z));
                    continue;
                }
                view.position = moved(view.position);
                view.facing = dice_.direction();
                require(index_.move_view(id, which, view.position, view.facing));
            }
        }
    }

    /// Removals come first; the rest are grouped by observer, with parents before their children.
    void check_order(std::span<const Change> changes) const {
        std::set<ObserverId> finished;
        std::set<EntityId> parents;
        std::optional<ObserverId> current;
        for (const Change& change : changes) {
            if (change.reason == Reason::destroyed || change.reason == Reason::observer_removed) {
                EXPECT_FALSE(current);
                continue;
            }
            if (std::exchange(current, change.observer) != change.observer) {
                EXPECT_TRUE(finished.insert(change.observer).second);
                parents.clear();
            }
            EXPECT_FALSE(parents.contains(change.entity));
            if (const auto parent = model_.entities.at(change.entity).rules.parent) {
                parents.insert(*parent);
            }
        }
    }

    void compare_answers() {
        std::vector<std::uint64_t> listed;
        std::map<EntityId, std::vector<ObserverId>> seen_by;
        for (const auto& [id, observer] : model_.observers) {
            std::vector<EntityId> members;
            for (const auto& member : observer.set) {
                members.push_back(member.first);
                seen_by[member.first].push_back(id);
            }
            require(index_.set_of(id, listed));
            EXPECT_EQ(listed, members);
            EXPECT_EQ(index_.set_size(id), members.size());
            if (const EntityId entity = any_entity(); model_.entities.contains(entity)) {
                const Explanation explanation = *index_.explain(id, entity);
                EXPECT_TRUE(explanation == model_.explain(id, entity));
                EXPECT_EQ(explanation.visible, index_.sees(id, entity));
            }
        }
        for (const auto& entity : model_.entities) {
            require(index_.observers_of(entity.first, listed));
            EXPECT_EQ(listed, seen_by[entity.first]);
        }
    }

    test::Dice dice_;
    float oddity_;
    int step_ = 0;
    Walls walls_;
    Interest index_{
        {.filter = [this](ObserverId observer,
                          EntityId entity) { return (observer + entity + step_ / 7) % 5 != 0; },
         .walls = &walls_,
         .linger_steps = 3}};
    reference::InterestModel model_;
};

TEST(InterestModel, AgreesOnEveryRule) {
    OneWorker worker;
    std::set<Reason> reasons;
    for (std::uint32_t seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        const float oddity = std::array{0.0F, 0.02F, 0.1F, 0.3F}[seed % 4];
        for (const Change& change : Duel(seed, oddity).play(100, worker)) {
            reasons.insert(change.reason);
        }
    }
    EXPECT_EQ(reasons.size(), static_cast<std::size_t>(Reason::observer_removed) + 1);
}

TEST(InterestModel, GivesTheSameOrderOnEveryVectorTarget) {
    OneWorker worker;
    for (const float oddity : {0.0F, 0.1F}) {
        const std::vector<Change> expected = Duel(100, oddity).play(60, worker);
        test::on_every_vector_target(
            [&] { EXPECT_TRUE(Duel(100, oddity).play(60, worker) == expected); });
    }
}

TEST(InterestModel, GivesTheSameOrderOnAnyThreads) {
    OneWorker worker;
    const std::vector<Change> expected = Duel(200, 0.1F).play(40, worker);
    for (const std::size_t threads : {2, 3, 7}) {
        test::ThreadWorkers workers(threads);
        EXPECT_TRUE(Duel(200, 0.1F).play(40, workers) == expected);
    }
}

}  // namespace
}  // namespace ambit
