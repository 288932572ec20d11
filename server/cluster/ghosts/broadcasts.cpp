#include "server/cluster/ghosts/broadcasts.hpp"

namespace ambit::cluster {
namespace {

void write_broadcast(const world::News::AddressedEvent& event, mesh::Frame::Broadcast& out) {
    world::write_event(*event.event, *out.mutable_event());
    if (const auto* group = std::get_if<To::Group>(&event.to)) {
        out.set_group(group->id);
    } else if (const auto* place = std::get_if<To::Place>(&event.to)) {
        mesh::Frame::Broadcast::Place& written = *out.mutable_place();
        written.set_x(place->position.x);
        written.set_y(place->position.y);
        written.set_z(place->z);
        written.set_space(place->space);
        if (place->radius) {
            written.set_radius(*place->radius);
        }
    }
}

To::Any address_of(const mesh::Frame::Broadcast& in) {
    if (in.event().about() != 0) {
        return To::Viewers{in.event().about()};
    }
    if (const mesh::Frame::Broadcast::Place& place = in.place(); in.has_place()) {
        return To::Place{{place.x(), place.y()},
                         place.space(),
                         place.has_radius() ? std::optional(place.radius()) : std::nullopt,
                         place.z()};
    }
    return in.has_group() ? To::Any(To::Group{in.group()}) : To::Everyone{};
}

}  // namespace

bool Broadcasts::is_wanted(const Event& event, NodeNumber node, const Peer& peer) const {
    if (event.event->about != 0) {
        // Only a ghost's owner knows who else holds it.
        const Slot slot = context_.world.slots.find(event.event->about);
        return context_.world.entities[slot].is_ghost || exporter_.holds(node, slot);
    }
    if (const auto* place = std::get_if<To::Place>(&event.to)) {
        const auto is_near = [&](const Wants::Area& area) {
            const float slack = 2 * context_.world.rules.top_speed;
            return area.is_near(place->position, place->radius.value_or(area.reach) + slack);
        };
        return std::ranges::any_of(peer.wants.areas_in(place->space), is_near) ||
               context_.deed_of(space_key(place->space)).value_or(world::Deed()).node == node;
    }
    const auto* group = std::get_if<To::Group>(&event.to);
    return group == nullptr || std::ranges::binary_search(peer.wants.groups, group->id);
}

void Broadcasts::write(const world::News& news) {
    const world::ReadOnlyWorld& world = context_.world;
    const Tick memory = world::Tenancy::memory_s * world.settings.server.tick_rate;
    while (!recent_.empty() && recent_.front().first + memory <= news.tick) {
        recent_.pop_front();
    }
    std::erase_if(last_read_, [&](const auto& entry) {
        return context_.find(entry.first) == nullptr && entry.second + 2 * memory <= news.tick;
    });
    std::vector<NodeNumber> nodes;
    for (const Event& event : news.events) {
        if (event.origin != nullptr && event.event->reliable && event.repeated_for == 0) {
            recent_.emplace_back(news.tick, event);
        }
        const Slot about = event.event->about != 0 ? world.slots.find(event.event->about) : no_slot;
        if (event.origin != nullptr || event.observer != 0 ||
            (about != no_slot && !world.entities[about].is_ghost &&
             world.tenures[about].holders == 0)) {
            continue;
        }
        nodes.assign({context_.self});
        for (const auto& [node, peer] : context_.peers) {
            if (is_wanted(event, node, peer)) {
                nodes.push_back(node);
            }
        }
        for (const NodeNumber node : std::span(nodes).subspan(1)) {
            mesh::Frame::Broadcast& out = *context_.peers.at(node).frame().add_broadcasts();
            write_broadcast(event, out);
            if (event.event->reliable) {
                out.mutable_nodes()->Add(nodes.begin(), nodes.end());
            }
        }
        if (event.event->reliable && nodes.size() > 1) {
            recent_.emplace_back(news.tick, event).second.origin =
                std::make_shared<const world::Origin>(
                    world::Origin{context_.self, news.tick, nodes});
        }
    }
}

void Broadcasts::read(const mesh::Frame::Broadcast& in, NodeNumber from, Tick tick) {
    world::expect(in.event().request() == 0, "an answer is addressed to many");
    last_read_[from] = tick;
    context_.tenancy.announce(
        {address_of(in), 0, std::make_shared<const world::GameEvent>(world::read_event(in.event())),
         std::make_shared<const world::Origin>(
             world::Origin{from, tick, {in.nodes().begin(), in.nodes().end()}})});
}

void Broadcasts::write_heard(mesh::Connection& out) const {
    const auto add = [&](NodeNumber node, Tick tick) {
        mesh::Heard& heard = *out.add_heard();
        heard.set_node(node);
        heard.set_tick(tick);
    };
    add(context_.self, context_.frame_tick);
    for (const auto& [node, tick] : last_read_) {
        add(node, tick);
    }
}

void Broadcasts::repeat(const mesh::Seat& copy, NodeNumber from) {
    std::map<NodeNumber, Tick> heard;
    for (const mesh::Heard& each : copy.connection().heard()) {
        heard[each.node()] = std::max(heard[each.node()], each.tick());
    }
    std::vector<Event> missed;
    for (const auto& [tick, event] : recent_) {
        const EntityId about = event.event->about;
        if (event.origin->tick > heard[event.origin->node] &&
            std::ranges::count(event.origin->nodes, from) != 0 &&
            (about == 0 || context_.world.slots.find(about) != no_slot)) {
            missed.push_back(event);
            missed.back().repeated_for = copy.observer();
        }
    }
    context_.tenancy.repeat(missed);
}

}  // namespace ambit::cluster
