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
    erasures_.insert(revision_);
    if (erasures_.size() > property_.max_entries) {
        forgotten_ = erasures_.extract(erasures_.begin()).value();
        revisions_.erase(revisions_.find(*log_.extract(forgotten_).mapped()));
    }
    return true;
}

void Collection::note_change(const EntryKey& key) {
    auto& [kept_key, revision] = *revisions_.try_emplace(key).first;
    log_.erase(revision);
    erasures_.erase(revision);
    revision = ++revision_;
    log_.emplace_hint(log_.end(), revision, &kept_key);
}

}  // namespace ambit::world
