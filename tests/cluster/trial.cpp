#include "tests/cluster/trial.hpp"

#include "server/rules/schema.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ambit::test {
namespace {

/// Every node's own entities, in one index.
Interest whole_world(ClusterRig& rig) {
    Interest whole;
    std::vector<Placement> entities;
    for (ClusterRig::Node* node : rig.up()) {
        node->world().interest().entities(entities);
        for (const auto [entity, position] : entities) {
            if (node->world().is_local(entity)) {
                static_cast<void>(
                    whole.add_entity(entity, position, node->world().rules_of(entity)));
            }
        }
    }
    return whole;
}

bool has_values_of(const Replica& replica, const World& world, const ObserverRules& observer,
                   ObserverId id) {
    const EntityRules rules = world.rules_of(replica.id());
    const bool is_in_group = std::ranges::count(observer.groups, rules.group) != 0;
    const Audience access = rules.owner == id ? Audience::owner
                            : is_in_group     ? Audience::group
                                              : Audience::everyone;
    return std::ranges::all_of(replica.kind().properties, [&](const Property& property) {
        const bool may_see = property.audience >= access;
        return property.max_entries != 0
                   ? replica.entries(property.name) ==
                         (may_see ? world.entries(replica.id(), property.name) : Entries())
                   : replica.get(property.name) ==
                         (may_see ? world.get(replica.id(), property.name) : Value());
    });
}

std::vector<WallId> walls_in(const Walls& walls, SpaceId space) {
    std::vector<WallId> ids;
    walls.ids(ids);
    // The tent's own wall has other ids on a client than on a server, and is larger than a door.
    std::erase_if(ids, [&](WallId id) {
        const Wall& wall = *walls.find(id);
        return wall.space != space || distance(wall.points[0], wall.points[1]) > 0.5F;
    });
    return ids;
}

}  // namespace

Trial::Trial(std::uint64_t seed, std::size_t nodes, std::size_t players, const LinkConditions& link,
             std::vector<std::string> settings)
    : rig({[this] { return std::make_unique<Fair>(audit); }, std::move(settings), link, seed}),
      dice_(seed),
      nodes_(nodes) {
    audit.may_skip_inputs = link.loss > 0;
    rig.add_nodes(nodes);
    for (std::size_t player = 0; player < players; ++player) {
        rig.add_bot(std::make_unique<Fairgoer>(audit, seed * 1000 + player), any_node());
    }
    rig.settle();
    // A player who is in no checkpoint yet would not survive a crash.
    rig.run_seconds(2);
}

ClusterRig::Node& Trial::any_node() {
    const std::vector<ClusterRig::Node*> up = rig.up();
    return *up.at(dice_.below(up.size()));
}

std::uint64_t Trial::handoffs() const {
    std::uint64_t count = 0;
    for (const ClusterRig::Member& member : rig.members) {
        count += member.client().handoffs();
    }
    return count;
}

void Trial::upset_bus() {
    audit.may_skip_inputs = true;
    const std::uint32_t choice = dice_.below(8);
    if (choice < 2) {
        rig.bus.conditions = {dice_.between(0, 0.05F), dice_.between(0, 0.2F),
                              dice_.between(0, 0.08F)};
    } else if (choice == 2) {
        rig.bus.conditions = {};
    } else if (choice == 3 && rig.bus.conditions.loss == 0) {
        const float seconds = dice_.between(0.1F, 2);
        dice_.chance(0.5F) ? rig.bus.freeze(seconds) : rig.bus.restart(seconds);
        rig.run_seconds(seconds + 1);
    }
}

bool Trial::can_spare(const ClusterRig::Node& node) {
    return std::ranges::any_of(rig.up(), [&](const ClusterRig::Node* other) {
        return other != &node && !other->core->is_paused() && !other->core->is_draining() &&
               !other->port.is_cut && other->stalled_until < rig.now();
    });
}

void Trial::keep_nodes_up() {
    if (rig.up().size() < nodes_) {
        rig.start_node();
    }
}

void Trial::run_gently(double seconds) {
    for (const double end = rig.now() + seconds; rig.now() < end; rig.run_seconds(1)) {
        upset_bus();
        if (ClusterRig::Node& node = any_node(); can_spare(node) && dice_.chance(0.15F)) {
            node.core->begin_stop();
        }
        keep_nodes_up();
    }
    for (const ClusterRig::Node& node : rig.nodes) {
        if (!node.failure.empty() && !audit.has_crashed) {
            audit.fail("a node failed: " + node.failure);
        }
    }
}

void Trial::run_harshly(double seconds) {
    audit.has_crashed = true;
    for (const double end = rig.now() + seconds; rig.now() < end;) {
        ClusterRig::Node& node = any_node();
        const std::uint32_t choice = std::max(dice_.below(12), can_spare(node) ? 0U : 3U);
        if (choice == 0) {
            node.kill();
        } else if (choice == 1) {
            node.stalled_until = rig.now() + dice_.between(0.1F, 6);
        } else if (choice == 2) {
            node.port.is_cut = true;
        } else if (choice < 8) {
            node.port.is_cut = false;
        }
        rig.run(dice_.below(30));
        keep_nodes_up();
        run_gently(0.5);
    }
}

void Trial::check_owners() {
    std::map<EntityId, int> owners;
    std::map<ClientId, int> seats;
    std::vector<Placement> entities;
    for (ClusterRig::Node* node : rig.up()) {
        World& world = node->world();
        world.interest().entities(entities);
        for (const auto [entity, position] : entities) {
            owners[entity] += world.is_local(entity) ? 1 : 0;
            ClusterRig::Node* const owner = rig.owner_of(entity);
            if (owner != nullptr &&
                distance(owner->world().position_of(entity), position) > 1e-3F) {
                audit.fail(
                    fmt::format("node {}'s ghost of {} is out of place", node->number(), entity));
            }
            if (world.is_local(entity) && world.kind_of(entity).name == "player" &&
                !world.controller_of(entity)) {
                audit.fail(fmt::format("the player {} has no client", entity));
            }
        }
        for (const core::ClientRow& row : node->core->clients()) {
            if (++seats[row.id] > 1) {
                audit.fail(fmt::format("client {} has two seats", row.id));
            }
        }
        if (node->core->cluster_figures()->faults != 0) {
            audit.fail(fmt::format("node {} was sent something wrong: {}", node->number(),
                                   fmt::join(node->notices, "; ")));
        }
    }
    for (const EntityId entity : audit.fixtures) {
        owners[entity];
    }
    for (const auto& [entity, count] : owners) {
        if (count != 1) {
            audit.fail(fmt::format("entity {} has {} owners", entity, count));
        }
    }
}

void Trial::check_client(const ClusterRig::Member& member) {
    const Client& client = member.client();
    const ObserverId observer = client.info().observer;
    ClusterRig::Node* const home = rig.owner_of(observer);
    if (client.phase() != Client::Phase::playing || home == nullptr ||
        home->number() != client.node()) {
        audit.fail(
            fmt::format("client {} is not playing its entity: {}", member.id, client.end_text()));
        return;
    }
    // It must hold all that would enter a fresh set, and nothing that would leave one.
    const ObserverRules rules = *home->world().interest().observer_rules(observer);
    Interest whole = whole_world(rig);
    require(whole.add_observer(observer, rules));
    whole.step();
    std::vector<EntityId> ids;
    require(whole.set_of(observer, ids));
    for (const EntityId entity : ids) {
        if (client.find(entity) == nullptr) {
            audit.fail(fmt::format("client {} lacks entity {}", member.id, entity));
        }
    }
    ids.clear();
    std::ranges::transform(client.entities(), std::back_inserter(ids), &Replica::id);
    require(whole.remove_observer(observer));
    whole.step();
    require(whole.add_observer(observer, rules));
    require(whole.inherit(observer, ids));
    whole.step();
    for (const Replica* replica : client.entities()) {
        ClusterRig::Node* const owner = rig.owner_of(replica->id());
        const char* fault = nullptr;
        if (owner == nullptr ||
            (replica->id() != observer && !whole.sees(observer, replica->id()))) {
            fault = "should not hold";
        } else if (distance(replica->pose_at(client.moment()).value_or(Pose()).position,
                            owner->world().position_of(replica->id())) > 0.1F) {
            fault = "has misplaced";
        } else if (!has_values_of(*replica, owner->world(), rules, observer)) {
            fault = "has wrong values for";
        }
        if (fault != nullptr) {
            audit.fail(fmt::format("client {} {} the {} {}", member.id, fault, replica->kind().name,
                                   replica->id()));
        }
    }
    std::vector<WallId> doors;
    for (ClusterRig::Node* node : rig.up()) {
        std::ranges::copy_if(walls_in(node->world().walls(), rules.space),
                             std::back_inserter(doors), [&](WallId id) {
                                 const Vec2 corner = node->world().walls().find(id)->points[0];
                                 const auto door = node->world().find_nearest(
                                     {corner, 0.5F}, rules.space, {.kinds = {"door"}});
                                 return door && node->world().is_local(*door);
                             });
    }
    std::ranges::sort(doors);
    if (doors != walls_in(client.walls(), rules.space)) {
        audit.fail(fmt::format("client {} has the wrong doors", member.id));
    }
}

void Trial::check_convergence() {
    rig.bus.conditions = {};
    for (ClusterRig::Node* node : rig.up()) {
        node->port.is_cut = false;
        node->stalled_until = 0;
    }
    audit.is_still = true;
    rig.run_seconds(6);
    const auto is_calm = [&] {
        return std::ranges::all_of(rig.up(), [&](const ClusterRig::Node* node) {
            return !node->core->is_draining() && node->core->nodes().size() == rig.up().size();
        });
    };
    if (!rig.run_until(is_calm, 30)) {
        for (ClusterRig::Node* node : rig.up()) {
            audit.fail("the nodes have not settled:\n" +
                       node->console->run(std::array{std::string("nodes")}));
        }
    }
    rig.run_seconds(audit.has_crashed ? 20 : 4);
    check_owners();
    for (const ClusterRig::Member& member : rig.members) {
        // Crashes in a row can take all the nodes that a client knows of, or outlast its patience.
        if (!audit.has_crashed || member.client().end_reason() != "timed_out") {
            check_client(member);
        }
    }
    if (!audit.has_crashed && std::ranges::count(audit.deliveries, 0) != 0) {
        audit.fail(fmt::format("{} messages were lost", std::ranges::count(audit.deliveries, 0)));
    }
}

}  // namespace ambit::test
