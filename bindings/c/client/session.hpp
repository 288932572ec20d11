#pragma once

#include "bindings/c/client/events.hpp"
#include "bindings/c/walls.hpp"

#include <ambit/client_net/network.hpp>

namespace ambit::c {

ambit_motion c_motion(const Motion& motion);

/// A `Client` joined to its socket and its clock, with events in place of callbacks.
class Session final : private Player {
public:
    /// `owner` is the handle to pass to the caller's callbacks.
    Session(const ambit_client_def& def, ambit_client* owner);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() override;

    std::span<const ambit_event> update(double wait_s);
    /// Throws within a callback of `update`.
    void check_not_updating() const;
    void disconnect();
    void set_input(const Blob& input) { input_ = input; }
    std::uint64_t request(std::uint32_t type, std::string_view data, double timeout_s);
    std::span<const ambit_drawn> draw();

    [[nodiscard]] ambit_client_state state() const;
    /// Null until there is a token.
    [[nodiscard]] Client* client() { return client_.get(); }
    [[nodiscard]] const Client* client() const { return client_.get(); }
    /// Within the movement rule, those that it was given: a rider's have no walls or bounds.
    [[nodiscard]] Surroundings surroundings() const;
    [[nodiscard]] const ambit_walls* walls() const { return &walls_; }
    [[nodiscard]] bool is_in_rule() const { return rule_surroundings_ != nullptr; }
    [[nodiscard]] bool is_making_input() const { return is_making_input_; }

private:
    void connect(std::string_view token);
    void end_without_client(std::string reason, std::string text);
    void send_datagrams();
    void note_phase();
    bool apply_callers_rule(Motion& motion, const Blob& input, const Surroundings& around);

    Blob input(Client& client) override;
    void on_enter(Client& client, const Replica& entity) override;
    void on_leave(Client& client, const Replica& entity, bool destroyed) override;
    void on_property(Client& client, const Replica& entity, const PropertyChange& change) override;
    void on_event(Client& client, const Event& event) override;
    void on_link(Client& client, LinkChange change) override;

    /// Its text is the caller's, and is not kept.
    ambit_client_def def_;
    ambit_client* owner_;
    std::string name_;
    GameRules rules_;
    Blob input_;
    EventQueue events_;
    ambit_walls walls_;
    const Surroundings* rule_surroundings_ = nullptr;
    bool is_updating_ = false;
    bool is_making_input_ = false;
    std::uint64_t last_request_ = 0;
    std::vector<Drawn3> figures_;
    std::vector<ambit_drawn> drawn_;

    /// As the caller has been told.
    ambit_phase phase_ = AMBIT_CONNECTING;
    std::string end_reason_;
    std::string end_text_;
    std::string ticket_;

    Network network_;
    std::unique_ptr<Client> client_;
    std::unique_ptr<Channel> channel_;
};

}  // namespace ambit::c

struct ambit_client : ambit::c::Handle<ambit_client> {
    explicit ambit_client(const ambit_client_def& def) : session(def, this) {}

    ambit::c::Session session;
};
