#include "server/core/connection/rounds.hpp"

#include <atomic>

namespace ambit::core {
namespace {

/// Workers take connections in runs of this many: enough to make taking them cheap, and few enough
/// that none is left with a long tail.
constexpr std::size_t connections_per_run = 64;

/// Calls `work(first, end, workspace)` for runs of the indices below `count`.
template <class Work>
void for_runs(const Rounds& rounds, std::size_t count, Work work) {
    std::atomic<std::size_t> next = 0;
    const auto take_runs = [&](std::size_t part) {
        Workspace& workspace = rounds.workspaces[part];
        for (std::size_t first = 0; (first = next.fetch_add(connections_per_run)) < count;) {
            work(first, std::min(first + connections_per_run, count), workspace);
        }
        workspace.transport->flush(part);
    };
    // A reference fits inside std::function, which would allocate for the lambda.
    rounds.workers.run(std::cref(take_runs));
}

/// Calls each stage for each index, every stage one index ahead of the next. Thousands of
/// connections do not fit in any cache, so the earlier stages fetch what the later ones will need.
template <class... Stages>
void in_stages(std::size_t first, std::size_t end, Stages... stages) {
    for (std::size_t lead = first; lead < end + sizeof...(stages) - 1; ++lead) {
        std::size_t at = lead + 1;
        ((--at - first < end - first ? stages(at) : void()), ...);
    }
}

}  // namespace

void find_senders(const PeerTable& connections, std::span<const Datagram> datagrams,
                  std::span<Connection*> senders, Workers& workers) {
    const auto look_up = [&, parts = workers.count()](std::size_t part) {
        const std::size_t count = datagrams.size();
        for (std::size_t at = count * part / parts; at < count * (part + 1) / parts; ++at) {
            senders[at] = connections.find(datagrams[at].peer);
        }
    };
    workers.run(std::cref(look_up));
}

void Rounds::receive(const world::ReadOnlyWorld& world, double now, std::span<DueInputs> due,
                     std::vector<std::uint32_t>& eventful) const {
    for_runs(*this, connections.size(),
             [&](std::size_t first, std::size_t end, Workspace& workspace) {
                 in_stages(
                     first, end, [&](std::size_t at) { base::prefetch(connections[at].get()); },
                     [&](std::size_t at) { connections[at]->prefetch_for_receive(); },
                     [&](std::size_t at) {
                         Connection& connection = *connections[at];
                         connection.receive(workspace, world.tick(), now);
                         connection.take_inputs(world, workspace.counters, due[at]);
                         if (!connection.is_quiet()) {
                             workspace.eventful.push_back(static_cast<std::uint32_t>(at));
                         }
                     });
             });
    eventful.clear();
    for (Workspace& workspace : workspaces) {
        eventful.insert(eventful.end(), workspace.eventful.begin(), workspace.eventful.end());
        workspace.eventful.clear();
    }
    std::sort(eventful.begin(), eventful.end());
}

void Rounds::move(const world::ReadOnlyWorld& world, std::span<DueInputs> due) const {
    const auto move_run = [&](std::size_t first, std::size_t end, Workspace& workspace) {
        const auto seat_at = [&](std::size_t at) {
            return at < end && due[at].count != 0 ? due[at].seat : nullptr;
        };
        for (std::size_t at = first; at < end; ++at) {
            if (const world::Seat* seat = seat_at(at + 8)) {
                base::prefetch(&seat->entity);
            }
            if (const world::Seat* seat = seat_at(at + 4);
                seat != nullptr && seat->entity != no_slot) {
                base::prefetch(&world.entities[seat->entity]);
            }
            workspace.counters[Counter::inputs_invalid] += due[at].move(world);
        }
    };
    if (world.rules.movement_is_thread_safe) {
        for_runs(*this, due.size(), move_run);
    } else {
        move_run(0, due.size(), workspaces[0]);
    }
}

void Rounds::make_keyframes(const world::News& news, std::span<const Kind> kinds,
                            std::span<const replication::Echo> echoes,
                            replication::Tracks& tracks) const {
    tracks.begin(news, kinds, echoes);
    const auto follow = [&](std::size_t part) { tracks.follow(news, part, workspaces.size()); };
    workers.run(std::cref(follow));
    tracks.finish();
}

void Rounds::transmit(const replication::Scene& scene, double now) const {
    for_runs(
        *this, connections.size(), [&](std::size_t first, std::size_t end, Workspace& workspace) {
            in_stages(
                first, end, [&](std::size_t at) { base::prefetch(connections[at].get()); },
                [&](std::size_t at) { connections[at]->prefetch_for_prepare(scene.world); },
                [&](std::size_t at) {
                    connections[at]->prepare(workspace, scene, now, workspace.changed[at % 2]);
                },
                [&](std::size_t at) {
                    connections[at]->transmit(workspace, scene, now, workspace.changed[at % 2]);
                });
        });
}

}  // namespace ambit::core
