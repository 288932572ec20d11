#include "server/replication/snapshot.hpp"

#include <bit>

// Which of a snapshot's items go when they do not all fit. Two orders take turns: in one, what is
// near and important goes first, new or not; in the other, what has waited longest, so that nothing
// starves. A turn lasts until it has sent something, so a large item gets to save up for itself.

namespace ambit::replication {
namespace {

constexpr float least_priority = 0x1p-7F;
constexpr float overdue_priority = 0x1p16F;
constexpr std::size_t urgency_levels = 1 + 16 * 40;

/// How wrong a client is without an entity, its properties or a keyframe, as centimetres of
/// position error.
constexpr std::uint32_t absence_cm = 200;
constexpr std::uint32_t lost_keyframe_cm = 20;

/// A priority's logarithm, in sixteen steps to a doubling; 0 for one below the least.
std::uint16_t urgency_of(float priority) {
    const auto steps_of = [](float value) { return std::bit_cast<std::int32_t>(value) >> 19; };
    return static_cast<std::uint16_t>(
        std::clamp<int>(1 + steps_of(priority) - steps_of(least_priority), 0, urgency_levels - 1));
}

std::optional<Vec2> viewpoint_of(const Scene& scene, const world::Seat& seat) {
    if (seat.entity != no_slot) {
        return scene.tracks.position(seat.entity);
    }
    if (seat.views.empty()) {
        return std::nullopt;
    }
    const View& view = seat.views[0];
    return view.follows ? scene.world.interest.position_of(*view.follows) : view.position;
}

/// An enter that is on its way is taken to arrive, until it is known to be lost.
bool is_missing(const Pair& pair) {
    return !pair.delivered && pair.owed;
}

std::uint32_t error_cm_of(const Snapshot::Item& item, const Pair& pair, const Pairs::Cursor& cursor,
                          const Track& track) {
    if (is_missing(pair) || (pair.delivered && item.sent.has_properties)) {
        return absence_cm;
    }
    // A keyframe mends one tick's error. Until it is sent, that error is made again in each tick.
    const std::uint32_t drift_cm = static_cast<std::uint16_t>(track.drift - cursor.sent_drift);
    return std::max(std::min(drift_cm * cursor.times_held, absence_cm),
                    pair.owed ? lost_keyframe_cm : 0);
}

class Ranking {
public:
    Ranking(const Scene& scene, const world::Seat& seat, const Recipient& recipient)
        : scene_(scene),
          pairs_(recipient.pairs),
          favours_near_(recipient.favours_near),
          viewpoint_(viewpoint_of(scene, seat)),
          near_(std::max(scene.world.settings.interest.enter_radius / 2, 1e-3F)),
          overdue_after_(scene.world.settings.snapshots_per_second() / 3),
          enter_weight_(scene.world.tick() - recipient.started_at() <
                                scene.world.settings.server.tick_rate
                            ? 8
                            : 1),
          skips_far_(scene.thin_far_updates &&
                     (scene.world.tick() / 2 / scene.world.settings.snapshot_ticks() +
                      seat.info.observer) %
                             2 !=
                         0) {}

    /// 0 for an item that must not go now.
    [[nodiscard]] float priority_of(const Snapshot::Item& item) const {
        const Pair& pair = pairs_.pairs[item.sent.handle];
        const Pairs::Cursor& cursor = pairs_.cursors[item.sent.handle];
        const Slot slot = cursor.slot;
        const auto times_held = static_cast<float>(cursor.times_held);
        // It would take the place of the parent that it needs.
        if (item.follows != no_handle) {
            return 0;
        }
        if (!favours_near_ && (item.sent.is_leave || holds_up_events(item.sent.handle))) {
            return overdue_priority * UINT16_MAX;
        }
        if (!favours_near_ && cursor.times_held > overdue_after_) {
            return overdue_priority * times_held;
        }
        if (slot == no_slot) {
            return absence_cm;
        }
        const float range =
            viewpoint_ ? distance(*viewpoint_, scene_.tracks.position(slot)) / near_ : 0;
        if (skips_far_ && range > 1 && item.form <= Snapshot::Item::Form::row) {
            return 0;
        }
        const float weight =
            scene_.tracks.importance(slot) * (is_missing(pair) ? enter_weight_ : 1) *
            static_cast<float>(5 + error_cm_of(item, pair, cursor, scene_.tracks.track(slot)));
        const float priority = favours_near_ ? weight / ((0.1F + range) * (0.1F + range))
                                             : weight * times_held / (0.2F + range);
        return std::clamp(priority, least_priority, overdue_priority);
    }

private:
    /// Whether a reliable event waits for the pair, and so all the events after it too.
    [[nodiscard]] bool holds_up_events(Handle handle) const {
        const Debts* const debts = pairs_.find_debts(handle);
        return debts != nullptr && debts->events != 0 &&
               !pairs_.has_delivered(handle, debts->revision);
    }

    const Scene& scene_;
    const Pairs& pairs_;
    bool favours_near_;
    std::optional<Vec2> viewpoint_;
    float near_;
    /// A third of a second, in snapshots.
    std::uint32_t overdue_after_;
    /// In its first second, a client needs a whole picture more than an exact one.
    float enter_weight_;
    bool skips_far_;
};

}  // namespace

void Snapshot::choose(const Scene& scene, Recipient& recipient, std::size_t bytes) {
    if (items_.empty() || (bytes_wanted_ <= bytes && !scene.thin_far_updates)) {
        recipient.favours_near = true;
        return;
    }
    const Ranking ranking(scene, *seat_, recipient);

    // A histogram of bytes by urgency finds the most pressing that fit, without sorting them.
    std::array<std::uint32_t, urgency_levels> bytes_at{};
    for (Item& item : items_) {
        Pairs::Cursor& cursor = recipient.pairs.cursors[item.sent.handle];
        cursor.times_held = std::min(cursor.times_held + 1, INT16_MAX) & INT16_MAX;
        item.urgency = urgency_of(ranking.priority_of(item));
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
    recipient.favours_near = recipient.favours_near != (kept != 0);
}

}  // namespace ambit::replication
