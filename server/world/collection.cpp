#include "server/world/collection.hpp"

#include "server/rules/schema.hpp"

namespace ambit::world {

bool Collection::set(const EntryKey& key, const Value& value) {
    const auto [entry, is_new] = entries_.try_emplace(key);
    const bool is_noticed = is_new || rules::as_replicated(value, property_) !=
                                          rules::as_replicated(entry->second, property_);
    entry->second = value;
    if (is_noticed) {
        note_change(key);
    }
    return is_noticed;
}

bool Collection::erase(const EntryKey& key) {
    const auto entry = entries_.find(key);
    if (entry == entries_.end()) {
        return false;
    }
    // The key may be the entry's own, so the entry goes last.
    note_change(key);
    entries_.erase(entry);
    note_erasure();
    return true;
}

void Collection::copy_change(const EntryKey& key, const std::optional<Value>& value,
                             std::uint64_t revision) {
    if (revision <= revision_) {
        return;
    }
    revision_ = revision - 1;
    note_change(key);
    if (value) {
        entries_.insert_or_assign(key, *value);
    } else {
        entries_.erase(key);
        note_erasure();
    }
}

void Collection::clear() {
    entries_.clear();
    log_.clear();
    revisions_.clear();
    erasures_.clear();
    revision_ = 0;
}

void Collection::copy_revisions(std::uint64_t revision, std::uint64_t forgotten) {
    revision_ = std::max(revision_, revision);
    forgotten_ = std::min(std::max(forgotten_, forgotten), revision_);
}

void Collection::note_erasure() {
    erasures_.insert(revision_);
    if (erasures_.size() > property_.max_entries) {
        const std::uint64_t oldest = erasures_.extract(erasures_.begin()).value();
        revisions_.erase(revisions_.find(*log_.extract(oldest).mapped()));
        forgotten_ = std::max(forgotten_, oldest);
    }
}

void Collection::note_change(const EntryKey& key) {
    auto& [kept_key, revision] = *revisions_.try_emplace(key).first;
    log_.erase(revision);
    erasures_.erase(revision);
    revision = ++revision_;
    log_.emplace_hint(log_.end(), revision, &kept_key);
}

}  // namespace ambit::world
