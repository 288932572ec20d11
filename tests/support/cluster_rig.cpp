#include "tests/support/cluster_rig.hpp"

#include "proto/tokens/tokens.hpp"

namespace ambit::test {
namespace {

constexpr std::uint64_t start_unix_s = 1'800'000'000;
/// Only names: nothing is bound to these.
constexpr std::uint16_t first_node_port = 7000;

netcode::Peer peer_of(std::size_t member) {
    const auto byte = [&](unsigned shift) { return static_cast<std::uint8_t>(member >> shift); };
    return {netcode::Address::v4({127, byte(16), byte(8), byte(0)}, 1)};
}

std::size_t member_at(const netcode::Peer& peer) {
    const auto& bytes = peer.address.bytes;
    return std::size_t{bytes[1]} << 16 | std::size_t{bytes[2]} << 8 | bytes[3];
}

}  // namespace

ClusterRig::Node::Node(ClusterRig& rig, const NodeOptions& options)
    : game(rig.options_.make_game()),
      port(rig.bus.connect()),
      address(netcode::Address::v4({127, 0, 0, 1},
                                   static_cast<std::uint16_t>(first_node_port + rig.nodes.size()))),
      rig_(rig),
      configuration_([&](SettingTable& table) { game->add_settings(table); }),
      clock_error_s_(options.clock_error_s) {
    std::vector<std::string> settings = rig.options_.settings;
    if (!rig.options_.is_lone) {
        settings.insert(settings.begin(), {"cluster.nats=nats://virtual", "auth.key_file=unread"});
    }
    settings.insert(settings.end(), options.settings.begin(), options.settings.end());
    configuration_.load({{}, settings});
    rig.tick_rate_ =
        rig.nodes.empty() ? configuration_.settings().server.tick_rate : rig.tick_rate_;
    core.emplace(
        *game, configuration_.settings(),
        core::CoreOptions{.private_key = options.key.value_or(rig.key_),
                          .public_addresses = {address},
                          .started = rig.utc(clock_error_s_),
                          .settings_toml = rig.options_.writes_files
                                               ? std::optional(configuration_.table().to_toml())
                                               : std::nullopt,
                          .notify = [this](const std::string& line) { notices.push_back(line); },
                          .rethrows = true,
                          .bus = &port,
                          .public_url = "http://" + address.to_string()},
        static_cast<core::Transport&>(*this), worker_);
    console.emplace(*core, configuration_, *game);
}

std::uint32_t ClusterRig::Node::number() const {
    for (const cluster::NodeRow& row : core ? core->nodes() : std::vector<cluster::NodeRow>()) {
        if (row.is_self) {
            return row.number;
        }
    }
    return 0;
}

void ClusterRig::Node::kill() {
    console.reset();
    core.reset();
    port.is_cut = true;
}

void ClusterRig::Node::send(std::size_t /*part*/, const core::Datagram& datagram) {
    outgoing_.add(datagram.peer, datagram.bytes);
}

void ClusterRig::Node::tick() {
    std::vector<core::Datagram>& datagrams = rig_.datagrams_;
    incoming_.list(datagrams);
    const UtcTime utc = rig_.utc(clock_error_s_);
    const auto tick_core = [&] { core->tick(datagrams, {rig_.now_, utc, utc}); };
    try {
        rig_.around_tick ? rig_.around_tick(*this, tick_core) : tick_core();
    } catch (const std::runtime_error& error) {
        failure = error.what();
        kill();
    }
    port.is_cut = port.is_cut || !is_up();
    incoming_.clear();
    outgoing_.list(datagrams);
    for (const auto& [peer, bytes] : datagrams) {
        const Member& member = rig_.members.at(member_at(peer));
        if (member.bot != nullptr && !(member.loses && member.loses(address.port))) {
            member.bot->arrive(bytes, rig_.now_);
        }
    }
    outgoing_.clear();
}

ClusterRig::ClusterRig(ClusterOptions options)
    : bus(options.seed),
      link(options.link),
      client_game{options.make_game()->rules()},
      options_(std::move(options)) {
    shared.referee = options_.referee ? &referee : nullptr;
}

ClusterRig::Node& ClusterRig::start_node(const NodeOptions& options) {
    return nodes.emplace_back(*this, options);
}

void ClusterRig::add_nodes(std::size_t count) {
    for (; count != 0; --count) {
        const Node& node = start_node();
        const auto has_joined = [&] {
            return options_.is_lone || !node.is_up() ||
                   (!node.core->is_paused() && node.core->nodes().back().regions != 0);
        };
        if (!run_until(has_joined, 30) || !node.is_up()) {
            throw std::runtime_error("a node did not join: " + node.failure);
        }
    }
}

ClusterRig::Member& ClusterRig::add_bot(std::unique_ptr<Player> player, const Node& at,
                                        std::optional<ClientId> id, const Node* named) {
    Member& member = members.emplace_back();
    member.id = id.value_or(1000 + members.size());
    netcode::TokenOptions options{.addresses = {(named != nullptr ? *named : at).address}};
    protocol::set_account(options, member.id, {});
    const std::string minted =
        protocol::mint_base64(options, key_, start_unix_s + static_cast<std::uint64_t>(now_));
    // The sealed part says where it is good, and the rest only where the client goes.
    netcode::ConnectToken token = *netcode::read_connect_token(*netcode::from_base64(minted));
    token.route.addresses = {at.address};
    member.bot = std::make_unique<sim::Bot>(shared, std::move(player),
                                            netcode::to_base64(netcode::write_connect_token(token)),
                                            "player", (options_.seed << 24) + members.size(), now_);
    return member;
}

void ClusterRig::step_members() {
    for (std::size_t index = 0; index < members.size(); ++index) {
        const Member& member = members[index];
        const auto send = [&](netcode::ByteView datagram, const Endpoint& to) {
            Node& node = nodes.at(to.port - first_node_port);
            if (node.is_up() && !(member.loses && member.loses(to.port))) {
                node.incoming_.add(peer_of(index), datagram);
            }
        };
        if (member.bot != nullptr) {
            member.bot->step(now_, std::cref(send));
        }
    }
}

void ClusterRig::run(Tick ticks) {
    for (; ticks != 0; --ticks, ++ticks_) {
        for (int frame = 1; frame <= options_.frames_per_tick; ++frame) {
            now_ = (static_cast<double>(ticks_) +
                    static_cast<double>(frame) / options_.frames_per_tick) /
                   tick_rate_;
            step_members();
        }
        // Any of them may be first.
        for (std::size_t turn = 0; turn < nodes.size(); ++turn) {
            if (Node& node = nodes[(turn + ticks_ / 7) % nodes.size()];
                node.is_up() && now_ >= node.stalled_until) {
                bus.advance(now_);
                node.tick();
            }
        }
        bus.advance(now_);
    }
}

bool ClusterRig::run_until(const std::function<bool()>& done, double seconds) {
    for (const double end = now_ + seconds; !done(); run(1)) {
        if (now_ >= end) {
            return false;
        }
    }
    return true;
}

void ClusterRig::settle() {
    const auto has_settled = [](const Member& member) {
        return member.bot == nullptr || member.client().phase() >= Client::Phase::playing;
    };
    if (!run_until([&] { return std::ranges::all_of(members, has_settled); }, 100)) {
        throw std::runtime_error("a client neither joined nor ended");
    }
}

std::vector<ClusterRig::Node*> ClusterRig::up() {
    std::vector<Node*> found;
    for (Node& node : nodes) {
        if (node.is_up()) {
            found.push_back(&node);
        }
    }
    return found;
}

ClusterRig::Node* ClusterRig::owner_of(EntityId entity) {
    const auto found = std::ranges::find_if(
        nodes, [&](Node& node) { return node.is_up() && node.world().is_local(entity); });
    return found != nodes.end() ? &*found : nullptr;
}

UtcTime ClusterRig::utc(double error_s) const {
    return UtcTime(std::chrono::seconds(start_unix_s) +
                   std::chrono::microseconds(std::llround((now_ + error_s) * 1e6)));
}

}  // namespace ambit::test
