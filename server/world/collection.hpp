#pragma once

#include <ambit/rules/schema.hpp>

#include <set>

namespace ambit::world {

/// The entries of one property, and the order in which they last changed. All that a client needs
/// to catch up is the last revision that it was sent.
class Collection {
public:
    /// Each key at the revision of its last change, which may be its erasure.
    using Log = std::map<std::uint64_t, const EntryKey*>;

    /// The property must outlive it.
    explicit Collection(const Property& property) : property_(property) {}

    /// Each is false if clients would notice no change.
    bool set(const EntryKey& key, const Value& value);
    bool erase(const EntryKey& key);

    /// Takes one change from the node that owns the entity, with the revision that it gave, so that
    /// a client's place in the log holds on any node. An empty value is an erasure.
    void copy_change(const EntryKey& key, const std::optional<Value>& value,
                     std::uint64_t revision);
    /// Call before the changes of a whole copy, and then after any changes.
    void clear();
    void copy_revisions(std::uint64_t revision, std::uint64_t forgotten);
    /// The revision at the start of this tick, which `end_tick` notes.
    [[nodiscard]] std::uint64_t published() const { return published_; }
    void end_tick() { published_ = revision_; }

    [[nodiscard]] const Property& property() const { return property_; }
    [[nodiscard]] const Entries& entries() const { return entries_; }
    [[nodiscard]] const Log& log() const { return log_; }
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    /// The log keeps as many erasures as there may be entries. This is the revision of the last one
    /// that it has dropped: a client that is further behind must start again.
    [[nodiscard]] std::uint64_t forgotten() const { return forgotten_; }

private:
    void note_change(const EntryKey& key);
    void note_erasure();

    const Property& property_;
    Entries entries_;
    std::map<EntryKey, std::uint64_t> revisions_;
    Log log_;
    std::set<std::uint64_t> erasures_;
    std::uint64_t revision_ = 0;
    std::uint64_t forgotten_ = 0;
    std::uint64_t published_ = 0;
};

}  // namespace ambit::world
