#pragma once

#include <ambit/client/client.hpp>
#include <ambit/rules/arena.hpp>

#include <map>
#include <utility>

namespace ambit::test {

/// A player of the stock game's controls that does as the test says, and notes what it is told.
class Puppet final : public Player {
public:
    struct Heard {
        std::uint32_t type = 0;
        std::string data;
        std::optional<EntityId> entity;
        /// Whether the client held that entity at the time.
        bool entity_was_held = false;
    };

    /// A shot is fired once.
    arena::Controls controls;
    /// Sent only in a game with height.
    float pitch = 0;
    std::uint32_t buttons = 0;
    /// If set, it is asked before each input, and may change `controls`.
    std::function<void(Client&)> before_input;
    /// For each entity, a letter for each call: entered, changed, left or destroyed.
    std::map<EntityId, std::string> news;
    std::vector<Heard> events;
    std::vector<PropertyChange> changes;
    std::vector<LinkChange> link_changes;
    /// If set, it is told everything too.
    Player* witness = nullptr;

    [[nodiscard]] Blob controls_for(const Client& client) const {
        return client.info().has_height ? Blob::of(arena::Controls3{controls, pitch, buttons})
                                        : Blob::of(controls);
    }

    /// Aims the next input through a point, from where that input leaves the eye.
    void aim_at(const Client& client, Vec3 point) {
        const Angles aim = client.aim_at3(point, controls_for(client));
        controls.aim = aim.heading;
        pitch = aim.pitch;
    }

    Blob input(Client& client) override {
        if (before_input) {
            before_input(client);
        }
        if (witness != nullptr) {
            witness->input(client);
        }
        const Blob input = controls_for(client);
        controls.fire = arena::Weapon::none;
        return input;
    }

    void on_enter(Client& client, const Replica& entity) override {
        news[entity.id()] += 'e';
        tell(&Player::on_enter, client, entity);
    }
    void on_change(Client&, const Replica& entity) override { news[entity.id()] += 'c'; }
    void on_property(Client& client, const Replica& entity, const PropertyChange& change) override {
        changes.push_back(change);
        tell(&Player::on_property, client, entity, change);
    }
    void on_leave(Client& client, const Replica& entity, bool destroyed) override {
        news[entity.id()] += destroyed ? 'd' : 'l';
        tell(&Player::on_leave, client, entity, destroyed);
    }
    void on_event(Client& client, const Event& event) override {
        events.push_back({event.type, std::string(event.data), event.entity,
                          event.entity && client.find(*event.entity) != nullptr});
        tell(&Player::on_event, client, event);
    }
    void on_link(Client& client, LinkChange change) override {
        link_changes.push_back(change);
        tell(&Player::on_link, client, change);
    }

private:
    template <class Callback, class... Arguments>
    void tell(Callback callback, Client& client, const Arguments&... arguments) {
        if (witness != nullptr) {
            (witness->*callback)(client, arguments...);
        }
    }
};

}  // namespace ambit::test
