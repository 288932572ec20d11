#include "server/replication/snapshot.hpp"

#include "proto/codec/row.hpp"
#include "proto/codec/schema_codec.hpp"
#include "server/base/assert.hpp"

#include <bit>

namespace ambit::replication {

using Phase = Pair::Phase;
using Form = Snapshot::Item::Form;

namespace {

constexpr float least_priority = 0x1p-7F;
constexpr float overdue_priority = 0x1p16F;
constexpr std::size_t urgency_levels = 1 + 16 * 40;

/// A priority's logarithm, in sixteen steps to a doubling; 0 for one below the least.
std::uint16_t urgency_of(float priority) {
    const auto steps_of = [](float value) { return std::bit_cast<std::int32_t>(value) >> 19; };
    return static_cast<std::uint16_t>(
        std::clamp<int>(1 + steps_of(priority) - steps_of(least_priority), 0, urgency_levels - 1));
}

Audience access_to(const Scene& scene, const world::Seat& seat, EntityId entity) {
    const EntityRules& rules = *scene.world.interest.entity_rules(entity);
    if (rules.owner == seat.info.observer) {
        return Audience::owner;
    }
    const bool in_group =
        std::find(seat.groups.begin(), seat.groups.end(), rules.group) != seat.groups.end();
    return in_group ? Audience::group : Audience::everyone;
}

/// Leads from the keyframe that the client has to the latest. Null if there is none.
const codec::KeyframeDelta* delta_for(const Track& track, const Pair& pair, Tick now) {
    const std::uint32_t back = track.number - pair.acked_keyframe - 1;
    const bool exists = back < Track::baselines && track.deltas[back].ticks != 0;
    return exists && now - track.tick <= codec::Row::max_age ? &track.deltas[back] : nullptr;
}

codec::Row row_of(Handle handle, const Track& track, const codec::KeyframeDelta& delta, Tick now) {
    return {handle, static_cast<std::uint32_t>(now - track.tick), delta};
}

void write_entity(const Scene& scene, const Snapshot::Item& item, const Pair& pair, Slot slot,
                  wire::Entity& out) {
    const world::Entity& entity = scene.world.entities[slot];
    const bool is_enter = item.form == Form::enter;
    out.set_handle(item.sent.handle);
    if (is_enter) {
        out.set_entity(entity.id);
        out.set_kind(entity.kind);
    }
    if (item.sent.has_keyframe) {
        scene.tracks.keyframe(slot).write(*out.mutable_keyframe(), scene.world.tick());
    }
    const std::vector<Property>& properties = scene.world.rules.kinds[entity.kind].properties;
    for (std::uint32_t index = 0; item.sent.has_properties && index < properties.size(); ++index) {
        const world::HeldValue& held = entity.values[index];
        // Comparing ages stays right when the revisions wrap.
        const bool is_news =
            is_enter || entity.revision - held.revision < entity.revision - pair.acked_revision;
        if (held.revision != 0 && is_news && properties[index].audience >= pair.access) {
            wire::Property& written = *out.add_properties();
            written.set_index(index);
            codec::write_value(held.value, properties[index], written);
        }
    }
}

std::optional<Vec2> viewpoint_of(const Scene& scene, const world::Seat& seat) {
    if (seat.entity != no_slot) {
        return scene.tracks.track(seat.entity).position;
    }
    if (seat.views.empty()) {
        return std::nullopt;
    }
    const View& view = seat.views[0];
    return view.follows ? scene.world.interest.position_of(*view.follows) : view.position;
}

}  // namespace

Snapshot::Snapshot() : trial_(std::make_unique<wire::Entity>()) {}
Snapshot::Snapshot(Snapshot&&) noexcept = default;
Snapshot::~Snapshot() = default;

void Snapshot::list(const Scene& scene, const world::Seat* seat, Pairs& pairs,
                    std::uint64_t sequence) {
    // A quarter of the pairs have news in a tick, in no pattern, so this loop does not branch on
    // it.
    const std::uint32_t* const stamps = scene.tracks.stamps();
    const auto handles = static_cast<Handle>(pairs.cursors.size());
    changed_.resize(std::max<std::size_t>(changed_.size(), handles));
    std::size_t count = 0;
    for (Handle handle = 0; handle < handles; ++handle) {
        const Pairs::Cursor cursor = pairs.cursors[handle];
        const bool occupied = cursor.slot != no_slot;
        const std::uint32_t stamp = stamps[occupied ? cursor.slot : 0];
        changed_[count] = handle;
        count += cursor.stamp != (occupied ? stamp : 1) ? 1 : 0;
    }
    for (const Handle handle : std::span(changed_.data(), count)) {
        base::prefetch(&pairs.pairs[handle]);
        if (const Slot slot = pairs.cursors[handle].slot; slot != no_slot) {
            base::prefetch(&scene.tracks.track(slot));
        }
    }
    seat_ = seat;
    items_.clear();
    held_back_.clear();
    next_ = 0;
    bytes_wanted_ = 0;
    for (const Handle handle : std::span(changed_.data(), count)) {
        if (const std::optional<Item> item = item_for(scene, *seat, pairs, handle, sequence)) {
            items_.push_back(*item);
            bytes_wanted_ += item->bytes;
        }
    }
}

inline std::optional<Snapshot::Item> Snapshot::item_for(const Scene& scene, const world::Seat& seat,
                                                        Pairs& pairs, Handle handle,
                                                        std::uint64_t sequence) {
    Pair& pair = pairs.pairs[handle];
    Pairs::Cursor& cursor = pairs.cursors[handle];
    if (pair.phase == Phase::leaving) {
        cursor.stamp = pair.owed ? 0 : 1;
        const auto bytes = static_cast<std::uint16_t>(codec::leave_bytes(handle));
        return pair.owed ? std::optional(Item{{handle}, Form::leave, bytes}) : std::nullopt;
    }
    AMBIT_ASSERT(pair.phase != Phase::free && scene.world.entities[cursor.slot].id == pair.entity);
    const Track& track = scene.tracks.track(cursor.slot);
    Item item{{handle, track.number, track.revision,
               pair.owed || pair.sent_keyframe != track.number,
               pair.sent_revision != track.revision}};
    if (item.sent.has_properties || pair.phase == Phase::entering) {
        const Audience access = access_to(scene, seat, pair.entity);
        if (std::exchange(pair.access, access) != access) {
            pairs.reenter(handle, sequence);
            item.sent.has_keyframe = true;
        }
    }
    const Tick now = scene.world.tick();
    if (pair.phase == Phase::entering) {
        item.form = Form::enter;
        item.sent.has_keyframe = item.sent.has_properties =
            item.sent.has_keyframe || item.sent.has_properties;
    } else if (item.sent.has_keyframe && !item.sent.has_properties) {
        if (const codec::KeyframeDelta* delta = delta_for(track, pair, now)) {
            item.bytes =
                static_cast<std::uint16_t>(row_of(handle, track, *delta, now).most_bytes());
        } else {
            item.form = Form::whole;
            item.bytes = static_cast<std::uint16_t>(
                codec::most_keyframe_change_bytes(handle, scene.tracks.keyframe(cursor.slot), now));
        }
        return item;
    }
    item.form = item.form == Form::enter ? Form::enter : Form::whole;
    trial_->Clear();
    write_entity(scene, item, pair, cursor.slot, *trial_);
    if (!item.sent.has_keyframe && trial_->properties().empty()) {
        // Not even the fact that something changed reaches a client that may not see it.
        pair.sent_revision = track.revision;
        cursor.stamp = scene.tracks.stamps()[cursor.slot];
        return std::nullopt;
    }
    item.bytes = static_cast<std::uint16_t>(codec::entity_bytes(*trial_, item.form == Form::enter));
    return item;
}

void Snapshot::choose(const Scene& scene, Pairs& pairs, std::size_t bytes) {
    if (items_.empty() || (bytes_wanted_ <= bytes && !scene.thin_far_updates)) {
        return;
    }
    const world::Seat& seat = *seat_;
    // Leaves go first, then whatever has waited a third of a second, longest first. So nothing
    // starves, however little it weighs.
    const Settings& settings = scene.world.settings;
    const std::uint32_t overdue_ticks = settings.server.tick_rate / 3;
    const float near = std::max(settings.interest.enter_radius / 2, 1e-3F);
    const std::optional<Vec2> viewpoint = viewpoint_of(scene, seat);
    const bool skips_far =
        scene.thin_far_updates && (scene.world.tick() / 2 + seat.info.observer) % 2 != 0;
    const auto priority_of = [&](const Item& item) {
        if (item.form == Form::leave) {
            return std::numeric_limits<float>::max();
        }
        Pair& pair = pairs.pairs[item.sent.handle];
        const Track& track = scene.tracks.track(pairs.cursors[item.sent.handle].slot);
        const float range = viewpoint ? distance(*viewpoint, track.position) : 0;
        const std::uint32_t error_cm =
            pair.announced ? std::min(track.drift - pair.sent_drift, 200U) : 200;
        pair.priority +=
            track.importance * (5 + static_cast<float>(error_cm)) / (0.2F + range / near);
        pair.ticks_waiting =
            static_cast<std::uint16_t>(std::min(pair.ticks_waiting + 1, UINT16_MAX));
        const float overdue = pair.ticks_waiting > overdue_ticks ? pair.ticks_waiting : 0;
        const bool skipped = skips_far && range > near && item.form == Form::row;
        return std::max(skipped ? 0 : std::clamp(pair.priority, least_priority, overdue_priority),
                        overdue_priority * overdue);
    };

    // A histogram of bytes by urgency finds the most pressing that fit, without sorting them.
    std::array<std::uint32_t, urgency_levels> bytes_at{};
    for (Item& item : items_) {
        item.urgency = urgency_of(priority_of(item));
        bytes_at[item.urgency] += item.bytes;
    }
    std::size_t cut = urgency_levels - 1;
    for (; cut != 0 && bytes_at[cut] <= bytes; --cut) {
        bytes -= bytes_at[cut];
    }
    auto spare = static_cast<std::ptrdiff_t>(cut != 0 ? bytes : 0);
    held_back_.resize(items_.size());
    std::size_t kept = 0;
    std::size_t held = 0;
    for (const Item item : items_) {
        spare -= item.urgency == cut ? item.bytes : 0;
        const std::size_t is_kept = item.urgency + (spare >= 0 ? 1U : 0U) > cut ? 1 : 0;
        items_[kept] = held_back_[held] = item;
        kept += is_kept;
        held += 1 - is_kept;
    }
    items_.resize(kept);
    held_back_.resize(held);
}

void Snapshot::encode(const Scene& scene, Pairs& pairs, std::size_t room,
                      wire::ServerPacket& packet, SentLog& log) {
    const Tick now = scene.world.tick();
    Handle previous = 0;
    for (; next_ < items_.size() && items_[next_].bytes <= room; ++next_) {
        const Item& item = items_[next_];
        const Handle handle = item.sent.handle;
        Pair& pair = pairs.pairs[handle];
        Pairs::Cursor& cursor = pairs.cursors[handle];
        room -= item.bytes;
        log.note(item.sent);
        const bool repeats = pair.owed_twice;
        pair.owed_twice = false;
        if (item.form == Form::leave) {
            codec::write_leave(handle, pair.destroyed, packet);
            pair.owed = repeats;
            cursor.stamp = repeats ? 0 : 1;
            continue;
        }
        const Track& track = scene.tracks.track(cursor.slot);
        if (item.form == Form::row) {
            AMBIT_ASSERT(delta_for(track, pair, now) != nullptr);
            row_of(handle, track, *delta_for(track, pair, now), now)
                .write(packet, std::exchange(previous, handle));
        } else {
            write_entity(scene, item, pair, cursor.slot,
                         codec::add_entity(item.form == Form::enter, packet));
        }
        // On a link that loses packets, a sharp turn is sent twice rather than waited on. So is the
        // enter of one who is about to come round a corner.
        const bool is_urgent = pair.announced ? track.urgent && track.tick == now
                                              : scene.world.settings.interest.line_of_sight;
        pair.owed = repeats || (is_urgent && log.loss() > 0.002);
        pair.announced = true;
        pair.sent_keyframe = track.number;
        pair.sent_revision = repeats ? pair.sent_revision : track.revision;
        pair.sent_drift = track.drift;
        pair.priority = 0;
        pair.ticks_waiting = 0;
        cursor.stamp = pair.owed ? 0 : scene.tracks.stamps()[cursor.slot];
    }
}

void recheck_access(const Scene& scene, const world::Seat& seat, Pairs& pairs,
                    std::uint64_t sequence) {
    for (Handle handle = 0; handle < pairs.pairs.size(); ++handle) {
        const Pair& pair = pairs.pairs[handle];
        if (pairs.cursors[handle].slot != no_slot &&
            access_to(scene, seat, pair.entity) != pair.access) {
            pairs.reenter(handle, sequence);
        }
    }
}

}  // namespace ambit::replication
