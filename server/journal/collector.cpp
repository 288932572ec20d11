#include "server/journal/collector.hpp"

#include "server/journal/projection.hpp"

#include <bit>
#include <utility>

namespace ambit::journal {
namespace {

/// Looks are shared by searching this many. A game with more only uses more memory.
constexpr std::size_t most_recent_looks = 64;

bool same_bits(Vec2 a, Vec2 b) {
    return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

/// Whether the last step's changes are all that the sets have ever held.
bool sets_were_empty(const Interest& interest) {
    std::vector<ObserverId> observers;
    interest.observers(observers);
    std::size_t members = 0;
    for (const ObserverId observer : observers) {
        members += interest.set_size(observer);
    }
    return members == interest.changes().size() &&
           std::ranges::all_of(interest.changes(), &Change::entered);
}

}  // namespace

void Collector::join(ObserverId observer, std::string_view client_id, std::string_view name) {
    const Frame::Presence presence{observer, true, std::string(client_id), std::string(name)};
    clients_[observer] = presence;
    frame().presences.push_back(presence);
}

void Collector::quit(ObserverId observer, std::string_view reason) {
    Frame::Presence presence{.observer = observer, .reason = std::string(reason)};
    if (auto client = clients_.extract(observer)) {
        presence.client_id = std::move(client.mapped().client_id);
    }
    frame().presences.push_back(std::move(presence));
}

void Collector::describe(EntityId entity, std::string_view kind, std::span<const Hitbox> hitboxes) {
    const auto known = std::ranges::find_if(recent_looks_, [&](const auto& look) {
        return look->kind == kind && look->hitboxes3.empty() &&
               std::ranges::equal(look->hitboxes, hitboxes);
    });
    frame().descriptions.push_back(
        {entity, known != recent_looks_.end()
                     ? *known
                     : add_look({std::string(kind), {hitboxes.begin(), hitboxes.end()}})});
}

void Collector::describe3(EntityId entity, std::string_view kind,
                          std::span<const Hitbox3> hitboxes) {
    if (hitboxes.empty()) {
        describe(entity, kind, {});
        return;
    }
    const auto known = std::ranges::find_if(recent_looks_, [&](const auto& look) {
        return look->kind == kind && std::ranges::equal(look->hitboxes3, hitboxes);
    });
    frame().descriptions.push_back({entity, known != recent_looks_.end()
                                                ? *known
                                                : add_look({std::string(kind),
                                                            from_above(hitboxes),
                                                            {hitboxes.begin(), hitboxes.end()}})});
}

std::shared_ptr<const Look> Collector::add_look(Look look) {
    recent_looks_.resize(std::min(recent_looks_.size(), most_recent_looks - 1));
    return *recent_looks_.insert(recent_looks_.begin(), std::make_shared<Look>(std::move(look)));
}

void Collector::cluster(ClusterRecord cluster) {
    if (!cluster_ || *cluster_ != cluster) {
        frame().cluster = cluster_ = std::make_shared<ClusterRecord>(std::move(cluster));
    }
}

void Collector::revise_info(Radii radii, std::string settings_toml) {
    info_.radii = radii;
    info_.settings_toml = std::move(settings_toml);
    batch_.info = info_;
}

Batch& Collector::finish(Tick tick, UtcTime time, const Interest& interest, KnownMoves moves) {
    Frame& open = frame();
    open.tick = tick;
    open.time = time;
    remember(interest);
    const bool first = !std::exchange(started_, true);
    if (first) {
        begin_run(interest);
    }

    if (batch_.starts_run) {
        batch_.snapshot = walls_snapshot();
        open.walls.clear();
        open.shares.clear();
        open.cluster.reset();
        add_everything(interest, open);
    } else if (first || gap_) {
        batch_.snapshot = snapshot(interest);
        open.walls.clear();
        open.shares.clear();
        open.descriptions.clear();
        open.turns.clear();
        open.values.clear();
        open.cluster.reset();
        open.owners.clear();
        if (gap_) {
            extend(gap_, {tick, tick, interest.changes().size()});
            batch_.gap = std::exchange(gap_, {});
        }
        return batch_;
    } else {
        add_edits(interest);
        add_moves(interest, moves);
    }
    add_inherited(interest);
    open.changes.assign(interest.changes().begin(), interest.changes().end());
    return batch_;
}

void Collector::skip(Tick tick, const Interest& interest) {
    remember(interest);
    extend(gap_, {tick, tick, interest.changes().size(), frame().shots.size()});
    // Commands are few, and an operator must be able to find each one.
    std::vector<Frame::Command> commands = std::move(frame().commands);
    frame().clear();
    frame().commands = std::move(commands);
}

void Collector::begin_run(const Interest& interest) {
    const InterestOptions& options = interest.options();
    info_.linger_steps = options.linger_steps;
    info_.uses_walls = options.walls != nullptr;
    info_.uses_filter = static_cast<bool>(options.filter);
    batch_.info = info_;
    batch_.starts_run = sets_were_empty(interest);
    if (options.walls != nullptr) {
        adopt(*options.walls);
    }
}

void Collector::adopt(const Walls& walls) {
    std::vector<WallId> ids;
    walls.ids(ids);
    for (const WallId id : ids) {
        walls_[id] = std::make_shared<Wall>(*walls.find(id));
    }
    std::vector<SpaceId> spaces;
    walls.sharing_spaces(spaces);
    for (const SpaceId space : spaces) {
        // One that the game has reported keeps its name and bounds.
        shares_.try_emplace(space, std::make_shared<Share>(Share{*walls.source_of(space)}));
    }
}

Collector::Details* Collector::details_of(EntityId entity, const Interest& interest) {
    if (const auto known = details_.find(entity); known != details_.end()) {
        return &known->second;
    }
    return interest.position_of(entity) ? &details_[entity] : nullptr;
}

void Collector::remember(const Interest& interest) {
    for (const EntityId entity : interest.edits().removed_entities) {
        details_.erase(entity);
    }
    for (const Frame::Description& description : frame().descriptions) {
        if (Details* details = details_of(description.entity, interest)) {
            details->look = description.look;
        }
    }
    std::size_t changed = 0;
    for (const Frame::Turn turn : frame().turns) {
        Details* details = details_of(turn.entity, interest);
        if (details != nullptr && std::exchange(details->heading, turn.heading) != turn.heading) {
            frame().turns[changed++] = turn;
        }
    }
    frame().turns.resize(changed);
    for (const Frame::ValueEdit& edit : frame().values) {
        if (Details* details = details_of(edit.entity, interest)) {
            apply_edit(edit, details->values);
        }
    }
    apply_edits(frame().walls, walls_);
    apply_edits(frame().shares, shares_);
    remember_owners(interest);
}

void Collector::remember_owners(const Interest& interest) {
    std::size_t changed = 0;
    for (Frame::Owner owner : frame().owners) {
        owner.node = cluster_ && owner.node == cluster_->node ? 0 : owner.node;
        Details* details = details_of(owner.entity, interest);
        if (details != nullptr && std::exchange(details->node, owner.node) != owner.node) {
            frame().owners[changed++] = owner;
        }
    }
    frame().owners.resize(changed);
}

void Collector::add_inherited(const Interest& interest) {
    for (const auto& [observer, members] : interest.edits().inherited) {
        frame().inherited.push_back({observer, {members.begin(), members.end()}});
    }
}

void Collector::add_edits(const Interest& interest) {
    const Edits edits = interest.edits();
    Frame& open = frame();
    open.removed_entities.assign(edits.removed_entities.begin(), edits.removed_entities.end());
    open.removed_observers.assign(edits.removed_observers.begin(), edits.removed_observers.end());
    for (const EntityId entity : edits.changed_entities) {
        if (const EntityRules* rules = interest.entity_rules(entity)) {
            open.entities.push_back(
                {entity, *interest.position_of(entity), *rules, *interest.height_of(entity)});
        }
    }
    for (const ObserverId observer : edits.changed_observers) {
        if (const ObserverRules* rules = interest.observer_rules(observer)) {
            open.observers.push_back({observer, *rules});
        }
    }
}

void Collector::add_moves(const Interest& interest, KnownMoves moves) {
    if (!moves) {
        find_moves(interest);
        return;
    }
    frame().moves.assign(moves->begin(), moves->end());
    // These are now out of date, and a later `find_moves` must not trust them.
    placements_.clear();
}

// The index lists entities in an order that changes only where one is added or removed, so one walk
// along this tick's list and the last finds what moved, with no look-up for an entity at rest. One
// that is out of step is reported as moved, which is never wrong.
void Collector::find_moves(const Interest& interest) {
    Frame& open = frame();
    sorted_removals_ = open.removed_entities;
    std::ranges::sort(sorted_removals_);
    placements_.swap(last_placements_);
    interest.entities(placements_);

    auto last = last_placements_.cbegin();
    const auto end = last_placements_.cend();
    for (const Placement& now : placements_) {
        while (last != end && last->entity != now.entity &&
               std::ranges::binary_search(sorted_removals_, last->entity)) {
            ++last;
        }
        const bool in_step = last != end && last->entity == now.entity;
        if (!in_step || !same_bits(last->position, now.position)) {
            open.moves.push_back(now);
        }
        last += in_step ? 1 : 0;
    }
}

void Collector::add_everything(const Interest& interest, Frame& frame) {
    interest.entities(placements_);
    for (const auto& [entity, position] : placements_) {
        frame.entities.push_back(
            {entity, position, *interest.entity_rules(entity), *interest.height_of(entity)});
    }
    std::vector<ObserverId> observers;
    interest.observers(observers);
    for (const ObserverId observer : observers) {
        frame.observers.push_back({observer, *interest.observer_rules(observer)});
    }
}

Frame Collector::walls_snapshot() {
    const RunState state{.tick = frame().tick,
                         .time = frame().time,
                         .walls = walls_,
                         .shares = shares_,
                         .cluster = cluster_};
    return state.snapshot();
}

Frame Collector::snapshot(const Interest& interest) {
    Frame whole = walls_snapshot();
    add_everything(interest, whole);
    for (const Frame::Observer& observer : whole.observers) {
        whole.sets.push_back({observer.id});
        require(interest.set_of(observer.id, whole.sets.back().entities));
    }
    // The writer sorts these into its own state, so their order here reaches no file.
    for (const auto& [entity, details] : details_) {
        if (details.look) {
            whole.descriptions.push_back({entity, details.look});
        }
        if (details.heading) {
            whole.turns.push_back({entity, *details.heading});
        }
        if (details.node != 0) {
            whole.owners.push_back({entity, details.node});
        }
        for (const auto& [name, value] : details.values) {
            whole.values.push_back({entity, name, value});
        }
    }
    for (const auto& [observer, presence] : clients_) {
        whole.presences.push_back(presence);
    }
    return whole;
}

}  // namespace ambit::journal
