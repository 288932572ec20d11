#pragma once

#include "client_sim/bots/bot.hpp"
#include "client_sim/bots/run/rota.hpp"
#include "proto/netcode/token.hpp"

#include <ambit/client_net/network.hpp>

namespace ambit::sim {

struct SwarmOptions {
    /// At least one. Bots take them in turn, as they do the addresses in `token`.
    std::vector<std::string> servers{"http://127.0.0.1:7780"};
    bool websocket = false;
    std::uint64_t seed = 1;
    /// If above 0, each bot takes a new socket this often, and resumes.
    double roam_s = 0;
    /// With a key, the swarm mints its own tokens from `token`, rather than asking for guests'.
    std::optional<netcode::Key> key;
    netcode::TokenOptions token;
    std::function<std::unique_ptr<Player>(std::size_t number, std::uint64_t seed)> make_player;
    /// Called for each new bot, before it has sent anything.
    std::function<void(std::size_t number, Bot&)> on_create;
    /// Called for each datagram that a bot has sent. A slot is reused once its bot has gone.
    std::function<void(std::size_t slot, std::span<const std::uint8_t>, const Endpoint&)> on_send;
};

/// Bots on real sockets, with a channel each.
class Swarm {
public:
    Swarm(SwarmOptions options, Bot::Shared& shared, Network& network);
    Swarm(const Swarm&) = delete;
    Swarm& operator=(const Swarm&) = delete;
    ~Swarm();

    /// Has more bots join, a few at a time.
    void add(std::size_t count) { wanted_ += count; }
    /// Has one that is in play leave, if there is one.
    void remove_any(bool says_goodbye);
    void stop_roaming() { options_.roam_s = 0; }
    void disconnect_all();

    /// Does what is due, and sleeps a moment if that was all. Throws std::runtime_error if no
    /// server can be reached or gives a token.
    void step();

    [[nodiscard]] std::size_t playing() const { return playing_; }
    /// Bots that ended without being asked to, by their reason, and the last one's text.
    [[nodiscard]] const std::map<std::string, std::size_t>& drops() const { return drops_; }
    [[nodiscard]] const std::string& last_drop_text() const { return last_drop_text_; }
    [[nodiscard]] std::size_t dropped() const { return dropped_; }
    /// Whether every bot asked for is in play, or has been dropped.
    [[nodiscard]] bool has_settled() const { return wanted_ + joining_ == 0; }
    /// Whether a bot has changed its address or lost its node, and not yet resumed.
    [[nodiscard]] bool is_any_resuming() const;
    [[nodiscard]] bool is_empty() const { return members_.size() == spare_.size(); }
    /// Time spent asleep, for telling how busy the simulator is.
    [[nodiscard]] double idle_s() const { return idle_s_; }
    /// Null if there is none.
    [[nodiscard]] Bot* any_playing();
    /// Null unless that slot's bot is in play.
    [[nodiscard]] Channel* channel_of(std::size_t slot);

private:
    enum class Standing : std::uint8_t { joining, playing, leaving };

    struct Member {
        std::unique_ptr<Bot> bot;
        std::unique_ptr<Channel> channel;
        Standing standing = Standing::joining;
        /// Indices into the options' servers and, with a key, addresses: where it joins.
        std::size_t server = 0;
        std::size_t address = 0;
        double roams_at = HUGE_VAL;
        /// What `Bot::resumes` will be once it has got over its last change of address.
        std::size_t resumes_due = 0;
    };

    void start_joins();
    void mint_and_create();
    void on_token(std::size_t server, const std::optional<std::string>& token,
                  const std::string& error);
    void create(const std::string& token, std::size_t server, std::size_t address = 0);
    void watch_join(std::size_t slot);
    void open_channel(std::size_t slot);
    void step_member(std::size_t slot);
    void set_leaving(Member& member);
    void destroy(std::size_t slot);

    SwarmOptions options_;
    Bot::Shared& shared_;
    Network& network_;
    Random random_;
    Rota servers_{options_.servers.size()};
    Rota addresses_{options_.token.addresses.size()};
    std::vector<Member> members_;
    /// Apart from the members, since each step reads them all.
    std::vector<double> deadlines_;
    std::vector<std::size_t> spare_;
    std::size_t created_ = 0;
    std::size_t wanted_ = 0;
    /// Waiting for a token, and those too that are waiting to be in play.
    std::size_t asking_ = 0;
    std::size_t joining_ = 0;
    std::size_t playing_ = 0;
    std::size_t dropped_ = 0;
    std::map<std::string, std::size_t> drops_;
    std::string last_drop_text_;
    /// Low until a bot has shown how large the map is.
    std::size_t joining_limit_ = 16;
    bool any_has_played_ = false;
    bool closing_ = false;
    double next_join_ = 0;
    double idle_s_ = 0;
};

}  // namespace ambit::sim
