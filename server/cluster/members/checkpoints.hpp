#pragma once

#include "server/cluster/members/leases.hpp"

#include <memory>

namespace ambit::cluster {

/// Puts this node's checkpoints in the store, in parts, and fetches those of dead nodes. A lease
/// names a checkpoint only once it is whole, and the next is written beside it, so a node that dies
/// at any moment leaves one that can be read.
class Checkpoints {
public:
    Checkpoints(Store& store, Leases& leases, std::uint64_t life, NodeNumber self)
        : store_(store), leases_(leases), life_(life), self_(self) {}

    /// Call in each tick.
    void step();

    /// Whether the last one is durable, so that another may be saved.
    [[nodiscard]] bool is_saved() const { return leases_.checkpoint() == number_; }
    void save(std::string bytes);

    /// A fenced node's last checkpoint, which is empty if it made none. Null until it has been
    /// read, so call again. If the store has lost it, the bytes are not valid.
    const std::string* fetch(NodeNumber node);
    /// Erases the lease and the checkpoints of this node, or of one that has been fetched.
    void erase(NodeNumber node);

private:
    struct Fetch {
        std::optional<mesh::Lease> lease;
        std::uint32_t parts_read = 0;
        std::string bytes;
        bool is_asking = false;
        /// Answers in a row that were not the part. A replica may be a moment behind.
        int misses = 0;
    };

    [[nodiscard]] std::string key_of(NodeNumber node, std::uint64_t checkpoint,
                                     std::uint32_t part) const;
    void fetch_next(NodeNumber node, const std::shared_ptr<Fetch>& fetch);
    void write_next();

    Store& store_;
    Leases& leases_;
    std::uint64_t life_;
    NodeNumber self_;
    std::uint64_t number_ = 0;
    std::string bytes_;
    std::uint32_t parts_ = 0;
    /// Of each key that it has written.
    std::map<std::string, std::uint64_t> revisions_;
    /// Those that have yet to be asked for, and how many are not yet written.
    std::vector<std::uint32_t> unsent_;
    std::uint32_t unwritten_ = 0;
    std::map<NodeNumber, std::shared_ptr<Fetch>> fetches_;
};

}  // namespace ambit::cluster
