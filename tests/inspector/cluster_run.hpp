#pragma once

#include "tests/journal/sample_run.hpp"

#include <deque>
#include <filesystem>

namespace ambit::test {

/// Ten seconds of three nodes from 21:40: west (1), middle (2) and east (3), each with 100 m of x.
/// The ticks below are counted from `first`.
///
/// Ann (client 4711) walks east. West lets her go at 67, and middle has her from 68. She shoots the
/// runner at 80. Middle dies at 150, with its last five ticks unwritten, and west restores her at
/// 240, some way back. East stalls from 30 to 39.
///
///   wolf     west's, at rest; it is 53 m from Ann at the handoff, and out of range at 73
///   runner   west's, running along the border
///   lurker   middle's, near Ann throughout, and on a layer that she does not see
///   boat     east's, too far away to have a ghost on west
class ClusterRun {
public:
    static constexpr Tick first = 1'000'000'000;
    static constexpr EntityId ann = 10'000'000'001;
    static constexpr EntityId wolf = 10'000'000'002;
    static constexpr EntityId runner = 10'000'000'003;
    static constexpr EntityId lurker = 20'000'000'001;
    static constexpr EntityId boat = 30'000'000'001;
    static constexpr std::uint64_t shot = 20'000'000'007;

    enum class Fault : std::uint8_t {
        none,
        /// West goes on owning Ann for ten ticks after the handoff.
        two_owners,
        /// So it does, though it is paused; and it takes the lurker, who stands still, for its own.
        paused_owner,
        /// At tick 50, middle has the runner a metre from where it ever was.
        invented_ghost,
        /// From tick 90 to 134, middle's ghost of the runner does not move, or is not there.
        frozen_ghost,
        missing_ghost,
    };

    struct Plan {
        Fault fault = Fault::none;
        bool has_subfolders = false;
        std::uint64_t life = UINT64_MAX;
        std::chrono::minutes delay{0};
        JournalOptions options = options_in({});
    };

    ClusterRun(const std::filesystem::path& dir, Plan plan) : plan_(std::move(plan)) {
        for (const ClusterRecord::Node& each : cluster_.nodes) {
            JournalOptions options = plan_.options;
            options.dir = plan_.has_subfolders ? dir / each.name : dir;
            options.started = time_of(0) + plan_.delay;
            options.bounds = {{0, 0}, {300, 100}};
            nodes_.emplace_back(each.number, options);
        }
        const std::filesystem::path middle = folder_of(2);
        const std::filesystem::path remains = dir / "remains";
        for (Tick tick = 0; tick < 300; ++tick) {
            const std::map<EntityId, Thing> published = things_;
            act(tick);
            for (Node& node : nodes_) {
                if (is_running(node.number, tick)) {
                    step(node, tick, published);
                }
            }
            if (tick == 144) {
                nodes_[1].journal.flush();
                std::filesystem::copy(middle, remains);
            }
        }
        for (Node& node : nodes_) {
            node.journal.close();
        }
        std::filesystem::remove_all(middle);
        std::filesystem::rename(remains, middle);
    }

    [[nodiscard]] const std::filesystem::path& folder_of(std::uint32_t node) const {
        return nodes_[node - 1].journal.folder();
    }

private:
    struct Thing {
        const char* kind = "";
        std::uint32_t owner = 0;
        Vec2 position;
    };
    struct Node {
        Node(std::uint32_t own, const JournalOptions& options) : number(own), journal(options) {}

        std::uint32_t number;
        Interest interest;
        Journal journal;
    };

    static bool is_running(std::uint32_t node, Tick tick) {
        return node == 1 || (node == 2 ? tick < 150 : tick < 30 || tick >= 40);
    }

    void act(Tick tick) {
        const auto time = static_cast<float>(tick);
        things_[runner].position.y = 20 + time / 5;
        if (tick < 150) {
            things_[ann].position.x = 70 + std::min(time, 120.0F) / 2;
        }
        if (is_running(3, tick)) {
            things_[boat].position.y = time / 4;
        }
        if (tick == 0) {
            admit(nodes_[0]);
        } else if (tick == 67) {
            things_[ann].owner = 2;
            require(nodes_[0].interest.set_of(ann, inheritance_));
            require(nodes_[0].interest.remove_observer(ann));
            nodes_[0].journal.handoff(ann, 1, 2, false);
            nodes_[0].journal.quit(ann, "handoff");
        } else if (tick == 68) {
            admit(nodes_[1]);
            require(nodes_[1].interest.inherit(ann, inheritance_));
            nodes_[1].journal.handoff(ann, 1, 2, false);
        } else if (tick == 80) {
            shoot();
        } else if (tick == 240) {
            things_[ann] = {"player", 1, {120, 50}};
            things_[lurker].owner = 1;
            cluster_.nodes.erase(cluster_.nodes.begin() + 1);
            cluster_.regions[1].node = 1;
            admit(nodes_[0]);
            nodes_[0].journal.handoff(ann, 2, 1, true);
        }
    }

    static void admit(Node& node) {
        ObserverRules rules = ObserverRules::around(ann);
        rules.layers = 1;
        require(node.interest.add_observer(ann, rules));
        node.journal.join(ann, "4711", "Ann");
    }

    void shoot() {
        const Vec2 from = things_[ann].position;
        const Vec2 to = things_[runner].position;
        const auto moment = static_cast<Moment>(first + 78);
        nodes_[1].journal.shot({.id = shot,
                                .shooter = ann,
                                .observer = ann,
                                .weapon = "rifle",
                                .shape = Ray{from, normalised(to - from), 60},
                                .claimed = moment,
                                .used = moment,
                                .verdict = "hit",
                                .target = runner,
                                .bodies = {{runner, {to}, {Hitbox::circle("body", 0.5F)}, true}}});
    }

    [[nodiscard]] bool is_paused(const Node& node, Tick tick) const {
        return plan_.fault == Fault::paused_owner && node.number == 1 && tick >= 68 && tick < 78;
    }

    /// Empty if the node does not hold the thing. A ghost is where it was a tick before.
    [[nodiscard]] std::optional<Thing> as_held(const Node& node, EntityId id, Tick tick,
                                               Thing published) const {
        const Thing& truth = things_.at(id);
        if (id == ann && tick == 67) {
            // She is on her way, and only her old node knows where she has moved to.
            return node.number == 1 ? truth : published;
        }
        if (truth.owner == node.number) {
            return truth;
        }
        if (id == ann && node.number == 1 && tick < 78 && plan_.fault == Fault::two_owners) {
            published.owner = 1;
        }
        if ((id == ann || id == lurker) && is_paused(node, tick)) {
            published.owner = 1;
        }
        if (id == runner && node.number == 2) {
            const bool is_cut_off = tick >= 90 && tick < 135;
            if (is_cut_off && plan_.fault == Fault::missing_ghost) {
                return {};
            }
            if (is_cut_off && plan_.fault == Fault::frozen_ghost) {
                published.position = *node.interest.position_of(id);
            }
            published.position.x += tick == 50 && plan_.fault == Fault::invented_ghost ? 1 : 0;
        }
        const bool is_near =
            cluster_.regions[node.number - 1].bounds.grown(80).contains(published.position);
        return is_near ? std::optional(published) : std::nullopt;
    }

    void step(Node& node, Tick tick, const std::map<EntityId, Thing>& published) {
        for (const auto& [id, before] : published) {
            const std::optional<Thing> thing = as_held(node, id, tick, before);
            const bool was_held = node.interest.position_of(id).has_value();
            if (thing && !was_held) {
                require(node.interest.add_entity(id, {}, {.layers = id == lurker ? 2U : 1U}));
                node.journal.describe(id, thing->kind, 0.5F);
            }
            if (thing) {
                require(node.interest.move_entity(id, thing->position));
                node.journal.owner(id, thing->owner);
            } else if (was_held) {
                require(node.interest.remove_entity(id));
            }
        }
        cluster_.life = plan_.life;
        cluster_.node = node.number;
        cluster_.is_paused = is_paused(node, tick);
        node.journal.cluster(cluster_);
        node.interest.step();
        node.journal.end_tick(first + tick, time_of(tick) + plan_.delay, node.interest);
    }

    Plan plan_;
    ClusterRecord cluster_{
        .world = "earth",
        .nodes = {{1, "west"}, {2, "middle"}, {3, "east"}},
        .regions = {
            {{{0, 0}, {100, 100}}, 1}, {{{100, 0}, {200, 100}}, 2}, {{{200, 0}, {300, 100}}, 3}}};
    std::deque<Node> nodes_;
    std::map<EntityId, Thing> things_{{ann, {"player", 1, {70, 50}}},
                                      {wolf, {"wolf", 1, {51, 50}}},
                                      {runner, {"runner", 1, {95, 20}}},
                                      {lurker, {"lurker", 2, {105, 60}}},
                                      {boat, {"boat", 3, {250, 0}}}};
    std::vector<EntityId> inheritance_;
};

}  // namespace ambit::test
