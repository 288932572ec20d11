#include "server/cluster/members/checkpoints.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace ambit::cluster {
namespace {

constexpr std::size_t checkpoint_part_bytes = Bus::max_bytes - 64;
constexpr std::uint32_t max_parts_under_way = 4;
constexpr int max_misses = 100;

}  // namespace

std::string Checkpoints::key_of(NodeNumber node, std::uint64_t checkpoint,
                                std::uint32_t part) const {
    return fmt::format("checkpoint.{:x}.{}.{}.{}", life_, node, checkpoint % 2, part);
}

void Checkpoints::save(std::string bytes) {
    ++number_;
    bytes_ = std::move(bytes);
    unwritten_ = parts_ = static_cast<std::uint32_t>(bytes_.size() / checkpoint_part_bytes + 1);
    most_parts_ = std::max(most_parts_, parts_);
    for (std::uint32_t part = 0; part < parts_; ++part) {
        unsent_.push_back(part);
    }
    step();
}

void Checkpoints::step() {
    while (!unsent_.empty() && unwritten_ - unsent_.size() < max_parts_under_way) {
        write_next();
    }
}

void Checkpoints::write_next() {
    const std::uint32_t index = unsent_.back();
    unsent_.pop_back();
    mesh::CheckpointPart part;
    part.set_checkpoint(number_);
    part.mutable_data()->assign(bytes_, index * checkpoint_part_bytes, checkpoint_part_bytes);
    store_.ask({.action = Store::Action::write,
                .key = key_of(self_, number_, index),
                .value = part.SerializeAsString(),
                .is_bulk = true},
               [this, index](const Store::Answer& answer) {
                   if (answer.outcome != Store::Outcome::done) {
                       unsent_.push_back(index);
                   } else if (--unwritten_ == 0) {
                       leases_.name_checkpoint(number_, parts_);
                   }
               });
}

const std::string* Checkpoints::fetch(NodeNumber node) {
    std::shared_ptr<Fetch>& fetch = fetches_[node];
    fetch = fetch != nullptr ? fetch : std::make_shared<Fetch>();
    if (fetch->misses > max_misses) {
        throw std::runtime_error(fmt::format("the store has lost node {}'s checkpoint", node));
    }
    fetch_next(node, fetch);
    return fetch->is_asking ? nullptr : &fetch->bytes;
}

void Checkpoints::fetch_next(NodeNumber node, const std::shared_ptr<Fetch>& fetch) {
    if (fetch->is_asking || (fetch->lease && fetch->parts_read == fetch->lease->parts())) {
        return;
    }
    fetch->is_asking = true;
    const auto then = [this, node, fetch](const Store::Answer& answer) {
        fetch->is_asking = false;
        mesh::Lease lease;
        mesh::CheckpointPart part;
        if (answer.outcome != Store::Outcome::done) {
            return;
        }
        if (!fetch->lease && lease.ParseFromString(answer.value) && lease.is_fenced()) {
            fetch->lease = lease;
        } else if (fetch->lease && part.ParseFromString(answer.value) &&
                   part.checkpoint() == fetch->lease->checkpoint()) {
            fetch->bytes += part.data();
            ++fetch->parts_read;
        } else {
            ++fetch->misses;
            return;
        }
        fetch->misses = 0;
        fetch_next(node, fetch);
    };
    store_.ask({.key = fetch->lease ? key_of(node, fetch->lease->checkpoint(), fetch->parts_read)
                                    : Leases::key_of(life_, node),
                .is_bulk = fetch->lease.has_value()},
               then);
}

void Checkpoints::erase(NodeNumber node) {
    const auto fetched = fetches_.extract(node);
    // The other side may have had one part more.
    const std::uint32_t parts = fetched ? fetched.mapped()->parts_read + 1 : most_parts_;
    for (std::uint32_t part = 0; part < parts; ++part) {
        store_.erase(key_of(node, 0, part));
        store_.erase(key_of(node, 1, part));
    }
    store_.erase(Leases::key_of(life_, node));
}

}  // namespace ambit::cluster
