#include "client_sim/client/replica_table.hpp"

#include "proto/codec/row.hpp"
#include "proto/codec/row3.hpp"
#include "proto/messages.pb.h"
#include "proto/protocol.hpp"
#include "server/base/assert.hpp"
#include "server/base/prefetch.hpp"

namespace ambit::client {

using codec::Keyframe;
using codec::KeyframeDelta;

namespace {

/// More than this many entities that have left are not drawn to their end.
constexpr std::size_t max_fading = 4096;

/// Twice what a walker keeps as baselines.
constexpr std::size_t usual_keyframes = 16;

}  // namespace

bool ReplicaTable::apply(const wire::ServerPacket& packet, std::uint64_t sequence,
                         const ServerInfo& server, std::vector<Notification>& notifications) {
    const Arrival arrival{packet.tick(), sequence, server, notifications};
    bool whole = true;
    for (const std::uint32_t handle : packet.leaves()) {
        whole = leave(handle, Notification::Type::left, arrival) && whole;
    }
    for (const std::uint32_t handle : packet.destroyed()) {
        whole = leave(handle, Notification::Type::destroyed, arrival) && whole;
    }
    for (const wire::Entity& entity : packet.enters()) {
        whole = enter(entity, arrival) && whole;
    }
    for (const wire::Entity& entity : packet.changes()) {
        whole = change(entity, arrival) && whole;
    }
    return apply_rows(packet, arrival) && whole;
}

bool ReplicaTable::apply(const wire::EntryChanges& in, std::vector<Notification>& notifications) {
    const auto found = by_id_.find(in.entity());
    if (found == by_id_.end()) {
        return true;
    }
    std::optional<ReplicaValues::Changes> changes = values_.take_entries(*found->second, in);
    if (changes) {
        note_changes(*found->second, std::move(*changes), notifications);
    }
    return changes.has_value();
}

void ReplicaTable::forget_before(Moment moment) {
    const bool too_many = fading_.size() > max_fading;
    std::erase_if(fading_, [&](const std::unique_ptr<Replica>& entity) {
        return too_many || static_cast<Moment>(*entity->left_at_) <= moment;
    });
}

const Replica* ReplicaTable::find(EntityId entity) const {
    const auto found = by_id_.find(entity);
    return found == by_id_.end() ? nullptr : found->second;
}

std::optional<Placed> ReplicaTable::placed_at(EntityId entity, Moment moment) const {
    const Replica* const held = find(entity);
    std::optional<Placed> placed = held != nullptr ? held->placed_at(moment) : std::nullopt;
    for (auto next = fading_.begin(); !placed && next != fading_.end(); ++next) {
        placed = (*next)->id_ == entity ? (*next)->placed_at(moment) : std::nullopt;
    }
    return placed;
}

std::unique_ptr<Replica> ReplicaTable::stand_in(EntityId id, std::span<const Kind> kinds,
                                                std::uint32_t kind) {
    auto entity = std::make_unique<Replica>(id, kinds[kind]);
    entity->kind_index_ = kind;
    entity->launched_as_ = id;
    return entity;
}

void ReplicaTable::set_launched_as(const Replica& entity, EntityId stand_in) {
    // It may have left in the packet that brought it.
    if (const auto held = by_id_.find(entity.id_); held != by_id_.end()) {
        held->second->launched_as_ = stand_in;
    }
    for (const std::unique_ptr<Replica>& fading : fading_) {
        fading->launched_as_ = fading.get() == &entity ? stand_in : fading->launched_as_;
    }
}

std::optional<Vec3> ReplicaTable::last_position_of(const Replica& entity) {
    const Keyframe& last = entity.keyframes_.back();
    const Vec3 position{last.position_at(static_cast<Moment>(last.tick)), last.lift.z_after(0)};
    return last.carrier == 0 ? std::optional(position) : std::nullopt;
}

ReplicaTable::HandleState* ReplicaTable::handle_at(std::uint32_t number) {
    if (number >= protocol::max_handles) {
        return nullptr;
    }
    if (number >= handles_.size()) {
        handles_.resize(number + 1);
    }
    return &handles_[number];
}

bool ReplicaTable::leave(std::uint32_t number, Notification::Type type, const Arrival& arrival) {
    HandleState* const handle = handle_at(number);
    if (handle != nullptr && arrival.sequence >= handle->changed) {
        handle->changed = arrival.sequence + 1;
        vacate(*handle, type, arrival);
    }
    return handle != nullptr;
}

void ReplicaTable::vacate(HandleState& handle, Notification::Type type, const Arrival& arrival) {
    if (handle.entity == nullptr) {
        return;
    }
    Replica& entity = *fading_.emplace_back(std::move(handle.entity));
    AMBIT_ASSERT(in_view_[entity.index_] == &entity && by_id_.size() == in_view_.size());
    entity.left_at_ = arrival.tick;
    by_id_.at(in_view_.back()->id_)->index_ = entity.index_;
    in_view_[entity.index_] = in_view_.back();
    in_view_.pop_back();
    by_id_.erase(entity.id_);
    arrival.notifications.push_back({type, &entity});
    note_presence(entity.id_, arrival);
}

bool ReplicaTable::enter(const wire::Entity& in, const Arrival& arrival) {
    HandleState* const handle = handle_at(in.handle());
    if (handle == nullptr || in.kind() >= arrival.server.kinds.size()) {
        return false;
    }
    const bool is_held = handle->entity != nullptr && handle->entity->id_ == in.entity();
    const bool is_latest = arrival.sequence >= handle->changed;
    handle->changed = std::max(handle->changed, arrival.sequence + 1);
    if (!is_held && !is_latest) {
        return true;
    }
    const Keyframe keyframe = Keyframe::read(in.keyframe(), arrival.tick);
    if (!is_held) {
        // A server that keeps the rules has had both of these leaves acknowledged.
        vacate(*handle, Notification::Type::left, arrival);
        if (const auto twin = by_id_.find(in.entity()); twin != by_id_.end()) {
            vacate(handles_[twin->second->handle_], Notification::Type::left, arrival);
        }
        // A copy that is still being drawn gives way, so that there are never two.
        for (const std::unique_ptr<Replica>& fading : fading_) {
            if (fading->id_ == in.entity()) {
                fading->left_at_ = std::min(*fading->left_at_, keyframe.tick);
            }
        }
        handle->entity = std::make_unique<Replica>(in.entity(), arrival.server.kinds[in.kind()]);
        handle->since = arrival.sequence;
        Replica& entity = *handle->entity;
        entity.max_ticks_ahead_ = static_cast<float>(arrival.server.tick_rate);
        entity.keyframes_.reserve(usual_keyframes);
        entity.handle_ = in.handle();
        entity.kind_index_ = in.kind();
        entity.table_ = this;
        entity.index_ = in_view_.size();
        in_view_.push_back(&entity);
        by_id_[entity.id_] = &entity;
    }
    take_keyframe(*handle->entity, keyframe);
    ReplicaValues::Changes changes =
        values_.take_properties(*handle->entity, in, true, arrival.sequence);
    if (is_held) {
        note_changes(*handle->entity, std::move(changes), arrival.notifications);
        return true;
    }
    arrival.notifications.push_back({Notification::Type::entered, handle->entity.get()});
    if (const wire::Launch& launch = in.launch(); launch.input() != 0) {
        arrival.notifications.back().launch = {
            launch.input(),
            {{launch.x(), launch.y(), launch.z()}, {launch.heading(), launch.pitch()}}};
    }
    note_presence(in.entity(), arrival);
    return true;
}

Replica* ReplicaTable::subject_of(std::uint32_t number, const Arrival& arrival, bool& usable) {
    const HandleState* const handle = number < handles_.size() ? &handles_[number] : nullptr;
    if (handle != nullptr && handle->entity != nullptr && arrival.sequence >= handle->since) {
        return handle->entity.get();
    }
    usable = usable && handle != nullptr && arrival.sequence + 1 < handle->changed;
    return nullptr;
}

bool ReplicaTable::change(const wire::Entity& in, const Arrival& arrival) {
    bool usable = true;
    if (Replica* const entity = subject_of(in.handle(), arrival, usable)) {
        if (in.has_keyframe()) {
            take_keyframe(*entity, Keyframe::read(in.keyframe(), arrival.tick));
        }
        if (!in.properties().empty()) {
            note_changes(*entity, values_.take_properties(*entity, in, false, arrival.sequence),
                         arrival.notifications);
        }
    }
    if (in.destroyed()) {
        const Tick tick = Keyframe::read(in.keyframe(), arrival.tick).tick;
        return leave(in.handle(), Notification::Type::destroyed,
                     {tick, arrival.sequence, arrival.server, arrival.notifications});
    }
    return usable;
}

void ReplicaTable::prefetch_rows(const wire::ServerPacket& packet) const {
    const auto for_subjects = [&](auto visit) {
        std::uint32_t number = 0;
        for (const std::uint32_t step : packet.handle_steps()) {
            number += step;
            if (number < handles_.size() && handles_[number].entity != nullptr) {
                visit(*handles_[number].entity);
            }
        }
    };
    base::prefetch(handles_);
    for_subjects([](const Replica& entity) { base::prefetch(&entity.keyframes_); });
    for_subjects([](const Replica& entity) {
        const std::size_t count = std::min<std::size_t>(entity.keyframes_.size(), 3);
        base::prefetch(&*(entity.keyframes_.end() - count), count);
        base::prefetch_line(&entity.keyframes_.back() + 1);
    });
}

bool ReplicaTable::apply_rows(const wire::ServerPacket& packet, const Arrival& arrival) {
    bool usable = true;
    const auto apply_row = [&](const auto& row) {
        Replica* const entity = subject_of(row.handle, arrival, usable);
        if (entity == nullptr) {
            return;
        }
        const Tick baseline_tick = arrival.tick - row.age - row.delta.ticks;
        const auto baseline =
            std::find_if(entity->keyframes_.rbegin(), entity->keyframes_.rend(),
                         [&](const Keyframe& each) { return each.tick == baseline_tick; });
        if (baseline == entity->keyframes_.rend()) {
            usable = false;
        } else {
            take_keyframe(*entity, row.delta.applied_to(*baseline));
        }
    };
    if (arrival.server.has_height) {
        codec::Row3Reader reader(packet.rows3());
        while (const std::optional<codec::Row3> row = reader.next()) {
            apply_row(*row);
        }
        return usable && !reader.has_failed();
    }
    const std::optional<int> rows = codec::Row::count_in(packet);
    if (!rows) {
        return false;
    }
    prefetch_rows(packet);
    codec::Row row;
    for (int index = 0; index < *rows; ++index) {
        row = codec::Row::read(packet, index, row.handle);
        apply_row(row);
    }
    return usable;
}

void ReplicaTable::note_changes(const Replica& entity, ReplicaValues::Changes changes,
                                std::vector<Notification>& notifications) {
    if (!changes.empty()) {
        notifications.push_back({Notification::Type::changed, &entity, std::move(changes)});
    }
}

void ReplicaTable::note_presence(EntityId entity, const Arrival& arrival) {
    for (auto& [holder, changes] : values_.note_presence(entity)) {
        note_changes(*holder, std::move(changes), arrival.notifications);
    }
}

void ReplicaTable::take_keyframe(Replica& entity, const Keyframe& keyframe) {
    std::vector<Keyframe>& keyframes = entity.keyframes_;
    auto place = keyframes.end();
    while (place != keyframes.begin() && place[-1].tick > keyframe.tick) {
        --place;
    }
    if (place == keyframes.begin() || place[-1].tick != keyframe.tick) {
        keyframes.insert(place, keyframe);
    }
    // Clearing out only when the room is used up makes it a small share of the cost.
    if (keyframes.size() == keyframes.capacity()) {
        auto keep = keyframes.begin();
        while (keep + 1 != keyframes.end() &&
               keep[1].tick + KeyframeDelta::max_ticks < keyframes.back().tick) {
            ++keep;
        }
        keyframes.erase(keyframes.begin(), keep);
    }
}

}  // namespace ambit::client
