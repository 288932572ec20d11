#include "server/cluster/members/leases.hpp"

#include <fmt/format.h>

#include <utility>

namespace ambit::cluster {
namespace {

/// A renewal that is this late is looked up in the store, in case only the news of it was lost.
constexpr double late_s = 0.5;
/// After a gap this long in this node's own renewals, the fault is taken to have been the store's.
constexpr double store_outage_s = 1;

}  // namespace

std::string Leases::key_of(std::uint64_t life, NodeNumber node) {
    return fmt::format("lease.{:x}.{}", life, node);
}

void Leases::renew() {
    if (is_asking_ || is_lost_ || now_ < next_renewal_) {
        return;
    }
    is_asking_ = true;
    next_renewal_ = now_ + renewal_s - 1e-3;
    const double sent_at = revision_ == 0 ? asked_at_.value_or(now_) : now_;
    const auto then = [this, sent_at, named = lease_.checkpoint()](const Store::Answer& answer) {
        if (answer.outcome == Store::Outcome::conflict) {
            find_revision();
            return;
        }
        is_asking_ = false;
        if (answer.outcome == Store::Outcome::failed) {
            next_renewal_ = now_;
            return;
        }
        revision_ = answer.revision;
        named_ = named;
        held_until_ = sent_at + pause_s;
        if (now_ - std::exchange(confirmed_at_, now_) > store_outage_s) {
            for (auto& [node, watch] : watches_) {
                watch.since = now_;
            }
        }
    };
    store_.compare_and_set(key_of(life_, self_), lease_.SerializeAsString(), revision_, then);
}

/// A renewal that seemed to fail may have gone through.
void Leases::find_revision() {
    store_.read(key_of(life_, self_), [this](const Store::Answer& answer) {
        is_asking_ = false;
        next_renewal_ = now_;
        if (mesh::Lease lease; answer.outcome == Store::Outcome::done) {
            is_lost_ =
                answer.revision == 0 || !lease.ParseFromString(answer.value) || lease.is_fenced();
            revision_ = answer.revision;
        }
    });
}

void Leases::name_checkpoint(std::uint64_t checkpoint, std::uint32_t parts) {
    lease_.set_checkpoint(checkpoint);
    lease_.set_parts(parts);
    next_renewal_ = now_;
}

void Leases::note_renewal(NodeNumber node, std::uint64_t revision) {
    if (const auto watch = watches_.find(node);
        watch != watches_.end() && revision > watch->second.revision) {
        watch->second = {revision, now_};
    }
}

bool Leases::watch(NodeNumber node) {
    Watch& watch = watches_.try_emplace(node, Watch{0, now_}).first->second;
    if (watch.lease && watch.lease->is_fenced()) {
        return true;
    }
    const bool is_over = watch.lease && now_ - watch.since > fence_s;
    if (now_ - watch.since < late_s || now_ < watch.next_request || now_ - confirmed_at_ > late_s) {
        return false;
    }
    watch.next_request = now_ + renewal_s;
    if (!is_over) {
        watch.next_request =
            std::min(watch.next_request, std::max(watch.since + fence_s, now_ + 0.1));
        look_up(node);
        return false;
    }
    mesh::Lease fenced = *watch.lease;
    fenced.set_is_fenced(true);
    store_.compare_and_set(key_of(life_, node), fenced.SerializeAsString(), watch.revision,
                           [this, node, fenced](const Store::Answer& answer) {
                               if (answer.outcome != Store::Outcome::done) {
                                   look_up(node);
                               } else if (watches_.contains(node)) {
                                   watches_[node].lease = fenced;
                               }
                           });
    return false;
}

void Leases::look_up(NodeNumber node) {
    store_.read(key_of(life_, node), [this, node](const Store::Answer& answer) {
        const auto found = watches_.find(node);
        mesh::Lease lease;
        if (found == watches_.end() || answer.outcome != Store::Outcome::done ||
            !lease.ParseFromString(answer.value)) {
            return;
        }
        Watch& watch = found->second;
        if (std::exchange(watch.revision, answer.revision) != answer.revision) {
            watch.since = now_;
        }
        watch.lease = lease;
    });
}

}  // namespace ambit::cluster
