#include "tests/support/rig.hpp"

#include "proto/tokens/tokens.hpp"
#include "server/settings/binding.hpp"

namespace ambit::test {
namespace {

const netcode::Address server_address = netcode::Address::v4({127, 0, 0, 1}, 7777);
constexpr std::chrono::seconds start_of_run(1'800'000'000);

bool passes(netcode::ByteView datagram, const std::function<void(netcode::ByteView)>& intercepts,
            const std::function<bool()>& loses) {
    if (intercepts) {
        intercepts(datagram);
    }
    return !loses || !loses();
}

}  // namespace

void Rig::Mail::add(const netcode::Peer& peer, netcode::ByteView datagram) {
    sizes.emplace_back(peer, datagram.size());
    bytes.insert(bytes.end(), datagram.begin(), datagram.end());
}

void Rig::Mail::list(std::vector<core::Datagram>& out) const {
    out.clear();
    const std::uint8_t* next = bytes.data();
    for (const auto& [peer, size] : sizes) {
        out.push_back({peer, {next, size}});
        next += size;
    }
}

void Rig::Mail::clear() {
    sizes.clear();
    bytes.clear();
}

Rig::Rig(Game& game, RigOptions options) : options_(std::move(options)) {
    SettingTable table;
    bind_settings(settings_, table);
    game.add_settings(table);
    for (const std::string& assignment : options_.settings) {
        table.set(assignment);
    }
    resolve_settings(settings_, 1);
    Workers& workers = options_.workers != nullptr ? *options_.workers : one_worker_;
    outgoing_.resize(workers.count());
    core_.emplace(
        game, settings_,
        core::CoreOptions{
            .private_key = key_,
            .public_addresses = {server_address},
            .started = utc(),
            .first_tick = options_.first_tick,
            .settings_toml = options_.journal ? std::optional(table.to_toml()) : std::nullopt,
            .notify = [this](const std::string& line) { notices.push_back(line); }},
        static_cast<core::Transport&>(*this), workers);
    client_game.rules = game.rules();
    shared.link = options_.link;
    shared.referee = options_.referee ? &referee : nullptr;
}

Rig::~Rig() = default;

UtcTime Rig::utc() const {
    return UtcTime(start_of_run + std::chrono::microseconds(std::llround(now_ * 1e6)));
}

std::string Rig::token_for(ClientId id) const {
    return protocol::mint_base64(
        {.client_id = id, .addresses = {server_address}, .timeout_s = settings_.net.timeout_s},
        key_, start_of_run.count() + static_cast<std::uint64_t>(now_));
}

Rig::Member& Rig::join(std::unique_ptr<Player> player, std::optional<ClientId> id,
                       std::optional<netcode::Peer> peer) {
    Member& member = members_.emplace_back();
    const auto number = static_cast<std::uint16_t>(members_.size());
    member.id = id.value_or(1000 + number);
    member.peer = peer.value_or(netcode::Peer{netcode::Address::v4({127, 0, 0, 1}, number)});
    member.bot = std::make_unique<sim::Bot>(shared, std::move(player), token_for(member.id),
                                            "player", options_.seed * 65536 + number, now_);
    listeners_.resize(members_.size() + 1);
    listeners_.at(member.peer.address.port) = &member;
    return member;
}

void Rig::inject(const netcode::Peer& from, netcode::ByteView datagram) {
    incoming_.add(from, datagram);
}

void Rig::send(std::size_t part, const core::Datagram& datagram) {
    outgoing_[part].add(datagram.peer, datagram.bytes);
}

void Rig::tick() {
    for (int step = 0; step < options_.steps_per_tick; ++step) {
        now_ += 1.0 / settings_.server.tick_rate / options_.steps_per_tick;
        for (Member& member : members_) {
            if (member.bot != nullptr) {
                member.bot->step(now_, [&](netcode::ByteView datagram, const Endpoint&) {
                    if (passes(datagram, member.intercepts_up, member.loses_up)) {
                        inject(member.peer, datagram);
                    }
                });
            }
        }
    }
    incoming_.list(datagrams_);
    around_tick([this] { core_->tick(datagrams_, {now_, utc()}); });
    incoming_.clear();
    for (Mail& mail : outgoing_) {
        mail.list(datagrams_);
        for (const auto& [peer, bytes] : datagrams_) {
            const Member* member =
                peer.address.port < listeners_.size() ? listeners_[peer.address.port] : nullptr;
            if (member != nullptr && member->bot != nullptr && member->peer == peer &&
                passes(bytes, member->intercepts_down, member->loses_down)) {
                member->bot->arrive(bytes, now_);
            }
        }
        mail.clear();
    }
}

void Rig::run(Tick ticks) {
    for (; ticks != 0; --ticks) {
        tick();
    }
}

bool Rig::run_until(const std::function<bool()>& done, Tick max_ticks) {
    for (; !done(); tick()) {
        if (max_ticks-- == 0) {
            return false;
        }
    }
    return true;
}

void Rig::settle() {
    const auto has_settled = [](const Member& member) {
        return member.bot == nullptr || member.client().phase() >= Client::Phase::playing;
    };
    if (!run_until([&] { return std::all_of(members_.begin(), members_.end(), has_settled); },
                   3000)) {
        throw std::runtime_error("a client neither joined nor ended");
    }
}

}  // namespace ambit::test
