#pragma once

#include "proto/reliable_stream.hpp"
#include "server/replication/walls/wall_catalog.hpp"

namespace ambit::mesh {
class WallFeed;
}

namespace ambit::replication {

/// Which walls one client has been sent, and whether it has those of the space that it is in.
class WallFeed {
public:
    /// A client keeps the walls of this many spaces, its present one included.
    static constexpr std::size_t kept_spaces = 4;

    /// Says, before the first `follow`, that the client has these from an earlier connection.
    void assume(codec::IdRuns held) {
        held_ = std::make_shared<const codec::IdRuns>(std::move(held));
    }

    /// Call in each tick, with the client's space.
    void follow(SpaceId space, const WallCatalog& catalog);

    /// Whether `send_step` has anything to send.
    [[nodiscard]] bool is_behind() const { return is_behind_; }
    void send_step(const WallCatalog& catalog, bool as_batch, protocol::ReliableStream& stream);

    /// Whether the client has come to a space, and has not yet acknowledged its walls.
    [[nodiscard]] bool is_loading(const protocol::ReliableStream& stream) const {
        return stream.delivered() < loaded_at_;
    }

    /// In handoff.cpp.
    void write(mesh::WallFeed& out) const;
    void read(const mesh::WallFeed& in);

private:
    static constexpr std::uint64_t not_yet = ~std::uint64_t{0};

    struct Left {
        SpaceId space = 0;
        WallSet held;
        std::uint64_t sent_until = 0;
    };

    void move_to(SpaceId space, const WallCatalog& catalog);

    std::optional<SpaceId> space_;
    std::uint64_t version_ = 0;
    bool is_behind_ = false;
    bool owes_introduction_ = false;
    /// The stream's position once it has delivered all that the space had when the client came.
    std::uint64_t loaded_at_ = not_yet;
    /// What has been put in the stream for the present space, and where that ends.
    WallSet held_;
    std::uint64_t sent_until_ = 0;
    /// The latest last.
    std::vector<Left> left_;
};

}  // namespace ambit::replication
