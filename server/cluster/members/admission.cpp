#include "server/cluster/members/admission.hpp"

#include "proto/codec/schema_codec.hpp"
#include "proto/netcode/crypto.hpp"
#include "server/cluster/members/leases.hpp"
#include "server/text/text.hpp"
#include "server/world/tenancy/tenancy.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace ambit::cluster {
namespace {

/// Long enough to hear several statuses from any node that is alive.
constexpr double listening_s = 1.5;

template <class... Numbers>
void append_numbers(std::string& bytes, Numbers... numbers) {
    ((bytes += bytes_of(numbers)), ...);
}

void append_map(const Map& map, std::string& bytes) {
    append_numbers(bytes, map.bounds, map.walls.size(), map.spawns.size(), map.objects.size());
    for (const Vec2 spawn : map.spawns) {
        append_numbers(bytes, spawn);
    }
    for (const MapObject& object : map.objects) {
        append_numbers(bytes, object.id, object.centre, object.size, object.angle);
        bytes += object.class_name + '\0' + object.name + '\0';
    }
}

[[noreturn]] void refuse(const std::string& cause) {
    throw std::runtime_error("the cluster refused this node: " + cause);
}

}  // namespace

mesh::Identity identity_of(const world::ReadOnlyWorld& world) {
    mesh::Identity identity;
    identity.set_cluster_version(version);
    identity.set_game(world.rules.name);
    identity.set_game_version(world.rules.version);
    identity.set_tick_rate(world.settings.server.tick_rate);

    // A client keeps the welcome of the node that it joined.
    wire::Welcome welcome;
    welcome.set_has_height(world.rules.has_height);
    welcome.set_snapshot_rate(world.settings.snapshots_per_second());
    welcome.set_line_of_sight(world.settings.interest.line_of_sight);
    welcome.set_team_vision(world.settings.interest.team_vision);
    welcome.set_upload_bytes_per_second(world.settings.net.max_bytes_per_second);
    for (const Kind& kind : world.rules.kinds) {
        codec::write_kind(kind, world.rules.has_height, *welcome.add_kinds());
    }
    std::string bytes = welcome.SerializeAsString();
    for (const auto& [name, value] : world.rules.constants) {
        append_numbers(bytes += name, value);
    }
    identity.set_rules(netcode::digest_of(bytes));

    bytes.clear();
    append_map(*world.map, bytes);
    for (const std::shared_ptr<const Map>& map : world.shared_maps) {
        append_map(*map, bytes);
    }
    std::vector<WallId> ids;
    world.walls.ids(ids);
    for (const WallId id : ids) {
        const Wall& wall = *world.walls.find(id);
        append_numbers(bytes, id, wall.space, wall.solid, wall.base, wall.top);
        for (const Vec2 point : wall.points) {
            append_numbers(bytes, point);
        }
    }
    identity.set_maps(netcode::digest_of(bytes));
    return identity;
}

Tick tick_at(const mesh::Roster& roster, double unix_s) {
    const double ticks =
        (unix_s - static_cast<double>(roster.epoch())) * roster.identity().tick_rate();
    return static_cast<Tick>(std::llround(std::clamp(ticks, 1.0, 0x1p43)));
}

std::optional<Admission::Seat> Admission::step(double now, double unix_s) {
    if (granted_ || is_asking_) {
        return granted_;
    }
    if (!std::exchange(is_fresh_, false)) {
        is_asking_ = true;
        store_.read(roster_key, [this](const Store::Answer& answer) { take_roster(answer); });
        return std::nullopt;
    }
    listening_since_ = listening_since_.value_or(now);
    const bool is_ending = std::ranges::count(roster_->members(), Member::STOPPING, &Member::state);
    if (is_ending && std::exchange(has_heard_, false)) {
        listening_since_ = now;
    }
    const double listened_s = now - *listening_since_;
    if (roster_->members().empty() || (is_ending && listened_s > Leases::fence_s)) {
        mesh::Roster fresh;
        const netcode::Key key = netcode::random_key();
        fresh.set_life(netcode::random_u64());
        fresh.set_ticket_key(key.data(), key.size());
        fresh.set_epoch(static_cast<std::uint64_t>(unix_s));
        *fresh.mutable_identity() = identity_;
        ask_to_join(std::move(fresh), now);
    } else if (!is_ending) {
        check_identity();
        if (is_clock_right(listened_s)) {
            ask_to_join(*roster_, now);
        }
    }
    return std::nullopt;
}

void Admission::take_roster(const Store::Answer& answer) {
    is_asking_ = false;
    if (answer.outcome != Store::Outcome::done) {
        return;
    }
    mesh::Roster& roster = roster_.emplace();
    if (!roster.ParseFromString(answer.value) ||
        (!roster.members().empty() && roster.ticket_key().size() != sizeof(netcode::Key))) {
        refuse("the store's roster cannot be read; choose another cluster.world");
    }
    revision_ = answer.revision;
    is_fresh_ = true;
    const auto is_self = [&](const Member& member) {
        return member.SerializeAsString() == asked_->roster.members().rbegin()->SerializeAsString();
    };
    if (asked_ && roster.life() == asked_->roster.life() &&
        std::ranges::any_of(roster.members(), is_self)) {
        granted_ = {roster, revision_, asked_->number, asked_->asked_at};
    }
}

void Admission::hear(std::uint64_t life, const mesh::Status& status, double unix_s) {
    if (roster_ && roster_->life() == life) {
        const double due = (unix_s - static_cast<double>(roster_->epoch())) * identity_.tick_rate();
        lead_ = std::max(lead_, static_cast<double>(status.tick()) - due);
        ++statuses_;
        has_heard_ = true;
    }
}

void Admission::check_identity() const {
    const mesh::Identity& theirs = roster_->identity();
    const std::string way_out = "; match them, or begin another world with cluster.world";
    if (theirs.cluster_version() != version) {
        refuse(
            fmt::format("the others speak version {} of the cluster's protocol, and this one {}{}",
                        theirs.cluster_version(), version, way_out));
    }
    if (theirs.game() != identity_.game() || theirs.game_version() != identity_.game_version()) {
        refuse(
            fmt::format("the others run version {} of the game {}, and this one version {} of {}{}",
                        theirs.game_version(), text::cited(theirs.game()), identity_.game_version(),
                        text::cited(identity_.game()), way_out));
    }
    if (theirs.tick_rate() != identity_.tick_rate()) {
        refuse(fmt::format("the others have a server.tick_rate of {}, and this one {}{}",
                           theirs.tick_rate(), identity_.tick_rate(), way_out));
    }
    if (theirs.maps() != identity_.maps()) {
        refuse("the others have another map, world.size or walls" + way_out);
    }
    if (theirs.rules() != identity_.rules()) {
        refuse(
            "the others have other kinds or constants, or another interest.line_of_sight, "
            "interest.team_vision, replication.snapshot_rate or net.max_bytes_per_second" +
            way_out);
    }
    if (std::ranges::count(roster_->members(), self_.key(), &Member::key) == 0) {
        refuse("the others have another key in auth.key_file" + way_out);
    }
    if (roster_->last_number() >= world::Tenancy::max_node) {
        refuse("900,000 nodes have joined this world; stop them all, and start again");
    }
}

/// A status comes at least a tick after it is sent, and may come much later. So one that is early
/// settles the matter, but it takes many to show that all are late.
bool Admission::is_clock_right(double listened_s) const {
    const double tick_s = 1.0 / identity_.tick_rate();
    const double lead_s = (lead_ + 1) * tick_s;
    const double allowed_s = max_clock_error_s + tick_s;
    const bool is_over = listened_s > listening_s;
    if (lead_s > allowed_s || (is_over && statuses_ != 0 && lead_s < -allowed_s)) {
        refuse(fmt::format(
            "its clock is {:.0f} ms {} the others', and may be out by {:.0f}; keep "
            "every machine's in step with NTP",
            1000 * std::abs(lead_s), lead_s > 0 ? "behind" : "ahead of", 1000 * max_clock_error_s));
    }
    return is_over || (statuses_ >= 2 && lead_s >= -allowed_s);
}

void Admission::ask_to_join(mesh::Roster roster, double now) {
    NodeNumber number = roster.last_number() + 1;
    const auto shares_space_ids = [&](const Member& member) {
        return (number - member.node().number()) % world::Tenancy::space_blocks == 0;
    };
    while (number < world::Tenancy::max_node &&
           std::ranges::any_of(roster.members(), shares_space_ids)) {
        ++number;
    }
    roster.set_version(roster.version() + 1);
    roster.set_last_number(number);
    *roster.add_members() = self_;
    roster.mutable_members()->rbegin()->mutable_node()->set_number(number);
    is_asking_ = true;
    store_.compare_and_set(roster_key, roster.SerializeAsString(), revision_,
                           [this](const Store::Answer& answer) {
                               is_asking_ = false;
                               if (answer.outcome == Store::Outcome::done) {
                                   granted_ = asked_;
                                   granted_->revision = answer.revision;
                               }
                           });
    asked_ = {std::move(roster), 0, number, now};
}

}  // namespace ambit::cluster
