#include "client_sim/bots/run/swarm.hpp"

#include "client_sim/bots/run/process.hpp"
#include "proto/tokens/tokens.hpp"

namespace ambit::sim {

namespace {

constexpr std::size_t max_asking = 8;
constexpr std::size_t max_joining = 256;
/// Each bot indexes its own walls. With more than this under way at once, they would wait for this
/// process and not for the server.
constexpr std::size_t max_loading_walls = 150'000;
constexpr double joins_per_second = 500;

/// A script may start the server and the simulator together.
constexpr double startup_patience_s = 2;

/// Sleeping, rather than waiting on the sockets, spares the server the cost of waking this process
/// for each datagram, which no real client would put on it.
constexpr double nap_s = 0.0005;

/// A proxy answers 502 or 504 for a server that is down.
bool is_down_or_draining(std::string_view error) {
    return error.starts_with("cannot reach") || error.find(" answered 50") != error.npos;
}

}  // namespace

Swarm::Swarm(SwarmOptions options, Bot::Shared& shared, Network& network)
    : options_(std::move(options)), shared_(shared), network_(network), random_(options_.seed) {}

Swarm::~Swarm() = default;

void Swarm::step() {
    // Reading comes first. Datagrams left waiting would look like a slow link, and the server's
    // resends would add to the load; inputs that are late only share a packet.
    bool has_more = network_.poll();
    for (std::size_t round = 0; has_more && round < members_.size() / 64; ++round) {
        has_more = network_.poll();
    }
    start_joins();
    const double now = network_.now();
    bool worked = false;
    for (std::size_t slot = 0; slot < deadlines_.size(); ++slot) {
        if (deadlines_[slot] <= now) {
            step_member(slot);
            worked = true;
        }
    }
    if (const double before = network_.now(); !has_more && (!worked || before - now < nap_s)) {
        Process::sleep(nap_s);
        idle_s_ += network_.now() - before;
    }
}

void Swarm::start_joins() {
    // One goes alone at first, so that a wrong address or a refusal is heard of once.
    while (wanted_ != 0 && asking_ < (created_ == 0 ? 1 : max_asking) &&
           joining_ < joining_limit_ && network_.now() >= next_join_) {
        next_join_ = std::max(next_join_, network_.now() - 0.01) + 1 / joins_per_second;
        --wanted_;
        ++joining_;
        if (options_.key) {
            mint_and_create();
        } else {
            ++asking_;
            const std::size_t server = servers_.next(network_.now());
            network_.join(options_.servers[server],
                          std::bind_front(&Swarm::on_token, this, server));
        }
    }
}

void Swarm::mint_and_create() {
    netcode::TokenOptions token = options_.token;
    // Drawn, not counted, so that several simulators can share a server.
    token.client_id = netcode::random_u64() & ~protocol::guest_bit;
    // The client itself goes on to the next address if one is silent or denies it.
    const std::size_t address = addresses_.next(network_.now());
    std::ranges::rotate(token.addresses, token.addresses.begin() + address);
    create(protocol::mint_base64(token, *options_.key, Process::unix_now()),
           servers_.next(network_.now()), address);
}

void Swarm::on_token(std::size_t server, const std::optional<std::string>& token,
                     const std::string& error) {
    --asking_;
    const bool unreachable = error.starts_with("cannot reach");
    if (closing_) {
        --joining_;
    } else if (token) {
        servers_.succeed();
        create(*token, server);
    } else if (is_down_or_draining(error) && servers_.fail(server, network_.now())) {
        --joining_;
        ++wanted_;
    } else if (unreachable && created_ == 0 && network_.now() < startup_patience_s) {
        --joining_;
        ++wanted_;
        next_join_ = network_.now() + 0.1;
    } else if (unreachable) {
        throw std::runtime_error(error + "; start ambit-server, or pass --server URL");
    } else if (error.find("takes no guests") != std::string::npos) {
        throw std::runtime_error(error + ", or pass --key-file FILE");
    } else {
        throw std::runtime_error(error);
    }
}

void Swarm::create(const std::string& token, std::size_t server, std::size_t address) {
    if (spare_.empty()) {
        spare_.push_back(members_.size());
        members_.emplace_back();
        deadlines_.emplace_back();
    }
    const std::size_t slot = spare_.back();
    spare_.pop_back();
    const std::size_t number = created_++;
    const std::uint64_t seed = Random(options_.seed * 1'000'003 + number).next();
    Member& member = members_[slot] = {.server = server, .address = address};
    member.bot = std::make_unique<Bot>(shared_, options_.make_player(number, seed), token,
                                       "bot" + std::to_string(number + 1), seed, network_.now());
    if (options_.roam_s > 0) {
        member.bot->client().resume_automatically();
    }
    open_channel(slot);
    deadlines_[slot] = 0;
    if (options_.on_create) {
        options_.on_create(number, *member.bot);
    }
}

void Swarm::open_channel(std::size_t slot) {
    Member& member = members_[slot];
    const auto receiver = [this, slot,
                           bot = member.bot.get()](std::span<const std::uint8_t> datagram) {
        bot->arrive(datagram, network_.now());
        deadlines_[slot] = bot->client().phase() == Client::Phase::ended ? 0 : bot->next_deadline();
    };
    member.channel = options_.websocket
                         ? network_.open_websocket(options_.servers[member.server], receiver)
                         : network_.open_udp(receiver);
}

void Swarm::step_member(std::size_t slot) {
    Member& member = members_[slot];
    Client& client = member.bot->client();
    if (options_.roam_s > 0 && member.standing == Standing::playing &&
        network_.now() >= member.roams_at) {
        member.roams_at = network_.now() + options_.roam_s;
        member.resumes_due = member.bot->resumes() + 1;
        open_channel(slot);
    }
    member.bot->step(network_.now(),
                     [&](std::span<const std::uint8_t> datagram, const Destination& to) {
                         member.channel->send_to(datagram, to);
                         if (options_.on_send) {
                             options_.on_send(slot, datagram, to);
                         }
                     });
    deadlines_[slot] = member.bot->next_deadline();
    if (client.phase() == Client::Phase::connecting) {
        watch_join(slot);
    }
    if (client.phase() == Client::Phase::playing && member.standing == Standing::joining) {
        member.standing = Standing::playing;
        --joining_;
        ++playing_;
        any_has_played_ = true;
        servers_.succeed();
        joining_limit_ = std::clamp<std::size_t>(max_loading_walls / (client.walls().size() + 1), 1,
                                                 max_joining);
        if (options_.roam_s > 0) {
            member.roams_at = network_.now() + options_.roam_s * random_.between(0, 1);
        }
    } else if (client.phase() == Client::Phase::ended) {
        // The rest would each wait as long, to learn the same.
        if (!any_has_played_ && client.end_reason() == "request_timed_out") {
            throw std::runtime_error(std::string(client.end_text()) +
                                     (options_.key ? " (--key-file and --address)" : ""));
        }
        if (member.standing != Standing::leaving) {
            ++dropped_;
            ++drops_[std::string(client.end_reason())];
            const std::string failure = member.channel->failure();
            const bool is_cause = !failure.empty() && client.end_reason().ends_with("timed_out");
            last_drop_text_ = is_cause ? failure : std::string(client.end_text());
            set_leaving(member);
        }
        // Its goodbyes may still be on the link.
        if (std::isinf(deadlines_[slot])) {
            destroy(slot);
        }
    }
}

void Swarm::watch_join(std::size_t slot) {
    Member& member = members_[slot];
    const double now = network_.now();
    const std::string failure = member.channel->failure();
    if (!options_.websocket) {
        // Later bots need not wait as long as this one, to learn that its first address is down.
        const Endpoint to = member.bot->client().server();
        const auto is_first = [&](const netcode::Address& first) {
            return first.bytes == to.address && first.port == to.port;
        };
        if (options_.key &&
            !(failure.empty() && is_first(options_.token.addresses[member.address]))) {
            addresses_.fail(member.address, now);
        }
    } else if (is_down_or_draining(failure) && servers_.fail(member.server, now)) {
        member.server = servers_.next(now);
        open_channel(slot);
    } else if (!failure.empty() && !any_has_played_ &&
               (!failure.starts_with("cannot reach") || now >= startup_patience_s)) {
        throw std::runtime_error(failure);
    }
}

void Swarm::set_leaving(Member& member) {
    playing_ -= member.standing == Standing::playing ? 1 : 0;
    joining_ -= member.standing == Standing::joining ? 1 : 0;
    member.standing = Standing::leaving;
}

void Swarm::destroy(std::size_t slot) {
    members_[slot].channel.reset();
    members_[slot].bot.reset();
    deadlines_[slot] = HUGE_VAL;
    spare_.push_back(slot);
}

void Swarm::remove_any(bool says_goodbye) {
    if (playing_ == 0) {
        return;
    }
    std::size_t slot = random_.below(members_.size());
    while (members_[slot].standing != Standing::playing) {
        slot = random_.below(members_.size());
    }
    set_leaving(members_[slot]);
    if (says_goodbye) {
        members_[slot].bot->client().disconnect();
        deadlines_[slot] = 0;
    } else {
        destroy(slot);
    }
}

void Swarm::disconnect_all() {
    closing_ = true;
    wanted_ = 0;
    // Thousands of goodbyes at once would overflow the server's socket.
    double due = network_.now();
    for (std::size_t slot = 0; slot < members_.size(); ++slot) {
        if (members_[slot].bot != nullptr) {
            set_leaving(members_[slot]);
            members_[slot].bot->client().disconnect();
            deadlines_[slot] = due += 1 / (40 * joins_per_second);
        }
    }
}

bool Swarm::is_any_resuming() const {
    return std::any_of(members_.begin(), members_.end(), [](const Member& member) {
        if (member.standing != Standing::playing) {
            return false;
        }
        const Client& client = member.bot->client();
        return member.bot->resumes() < member.resumes_due ||
               (client.node() != 0 && client.is_link_down());
    });
}

Channel* Swarm::channel_of(std::size_t slot) {
    return members_[slot].standing == Standing::playing ? members_[slot].channel.get() : nullptr;
}

Bot* Swarm::any_playing() {
    const auto found = std::find_if(members_.begin(), members_.end(), [](const Member& member) {
        return member.standing == Standing::playing;
    });
    return found != members_.end() ? found->bot.get() : nullptr;
}

}  // namespace ambit::sim
