#include "server/cluster/members/checkpoints.hpp"

#include <fmt/format.h>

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
    const std::string key = key_of(self_, number_, index);
    const auto try_again = [this, index, key](const Store::Answer& answer) {
        revisions_[key] =
            answer.outcome == Store::Outcome::done ? answer.revision : revisions_[key];
        unsent_.push_back(index);
    };
    // A write that seemed to fail may land long afterwards, and must not replace a later one.
    store_.ask({0, Store::Action::write, key, part.SerializeAsString(), revisions_[key], true},
               [this, key, try_again](const Store::Answer& answer) {
                   if (answer.outcome != Store::Outcome::done) {
                       store_.ask({.key = key, .is_bulk = true}, try_again);
                       return;
                   }
                   revisions_[key] = answer.revision;
                   if (--unwritten_ == 0) {
                       leases_.name_checkpoint(number_, parts_);
                   }
               });
}

const std::string* Checkpoints::fetch(NodeNumber node) {
    std::shared_ptr<Fetch>& fetch = fetches_[node];
    fetch = fetch != nullptr ? fetch : std::make_shared<Fetch>();
    if (fetch->misses > max_misses) {
        // No checkpoint can be read from this.
        return &(fetch->bytes = "\xFF");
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
    if (const auto fetched = fetches_.extract(node)) {
        // The other side may have had one part more.
        for (std::uint32_t part = 0; part <= fetched.mapped()->parts_read; ++part) {
            store_.erase(key_of(node, 0, part));
            store_.erase(key_of(node, 1, part));
        }
    } else if (node == self_) {
        for (const auto& [key, revision] : revisions_) {
            store_.erase(key);
        }
    }
    store_.erase(Leases::key_of(life_, node));
}

}  // namespace ambit::cluster
