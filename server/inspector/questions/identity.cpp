#include "server/inspector/questions/identity.hpp"

#include "server/inspector/questions/subject.hpp"
#include "server/text/text.hpp"

#include <fmt/format.h>

namespace ambit::inspector {
namespace {

/// Null if no client controls the entity.
const journal::RunState::Client* controller_of(const journal::RunState& state, EntityId entity) {
    std::optional<ObserverId> least;
    for (const auto& [id, observer] : state.observers) {
        if (observer.rules.self == entity && state.clients.contains(id)) {
            least = std::min(id, least.value_or(id));
        }
    }
    return least ? &state.clients.at(*least) : nullptr;
}

}  // namespace

std::string word(std::string_view text) {
    const bool plain = !text.empty() && std::ranges::all_of(text, [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') ||
               std::string_view("_-.:").find(letter) != std::string_view::npos;
    });
    return plain ? std::string(text) : text::json_string(text);
}

std::string Identity::in_words() const {
    const std::string label = (kind.empty() ? "" : word(kind)) +
                              (kind.empty() || name.empty() ? "" : " ") +
                              (name.empty() ? "" : text::cited(name));
    return fmt::format("entity {}{}", entity, label.empty() ? "" : " (" + label + ")");
}

Identity identify(const journal::RunState& state, EntityId entity) {
    Identity identity{entity};
    const auto found = state.entities.find(entity);
    if (found == state.entities.end()) {
        return identity;
    }
    const journal::RunState::Entity& body = found->second;
    identity.kind = body.look ? body.look->kind : "";
    identity.values = body.values;
    if (state.cluster) {
        identity.is_ghost = body.node != 0;
        identity.owner = identity.is_ghost ? node_in(*state.cluster, body.node) : own_node(state);
    }
    if (body.heading) {
        identity.heading = body.heading->radians();
    }
    if (const journal::RunState::Client* client = controller_of(state, entity)) {
        identity.name = client->name;
        identity.client_id = client->client_id;
    }
    if (const auto own = body.values.find("name");
        identity.name.empty() && own != body.values.end() &&
        std::holds_alternative<std::string>(own->second)) {
        identity.name = std::get<std::string>(own->second);
    }
    return identity;
}

std::string observer_in_words(const journal::RunState& state, ObserverId observer) {
    const auto client = state.clients.find(observer);
    const bool has_name = client != state.clients.end() && !client->second.name.empty();
    return fmt::format("observer {}{}", observer,
                       has_name ? " (" + text::cited(client->second.name) + ")" : "");
}

ClusterRecord::Node node_in(const ClusterRecord& cluster, std::uint32_t number) {
    const auto found = std::ranges::find(cluster.nodes, number, &ClusterRecord::Node::number);
    return found != cluster.nodes.end() ? *found : ClusterRecord::Node{number};
}

std::optional<ClusterRecord::Node> own_node(const journal::RunState& state) {
    return state.cluster ? std::optional(node_in(*state.cluster, state.cluster->node))
                         : std::nullopt;
}

std::string node_in_words(const ClusterRecord::Node& node) {
    return fmt::format("node {}{}", node.number,
                       node.name.empty() ? "" : " (" + text::cited(node.name) + ")");
}

NearbyEvents events_up_to(const journal::Recording& recording, Tick tick,
                          std::optional<ObserverId> observer, std::vector<EntityId> entities) {
    std::ranges::sort(entities);
    NearbyEvents events;
    const auto take = [&](const journal::Frame& frame) {
        for (const EventRecord& event : frame.events) {
            if ((observer && event.observer == observer) ||
                (event.entity && std::ranges::binary_search(entities, *event.entity))) {
                events.latest.push_back({frame.tick, frame.time, event});
                if (++events.count > NearbyEvents::most) {
                    events.latest.erase(events.latest.begin());
                }
            }
        }
        return true;
    };
    const Tick span = ticks_in(recording, NearbyEvents::seconds_before);
    try {
        recording.for_events(tick - std::min(tick, span), tick, take);
    } catch (const std::invalid_argument&) {
        // Damage to an earlier block is for `verify` to report, and must not cost this answer.
        return {};
    }
    return events;
}

}  // namespace ambit::inspector
