#include "server/spatial/interest/set_updater.hpp"

namespace ambit::spatial {
namespace {

/// At the cut of `max_visible`, a member counts as a tenth nearer than it is.
constexpr float member_advantage = 0.9F * 0.9F;

/// How many suspects ahead a set's cell is fetched, and twice as far ahead, the set itself.
constexpr std::size_t suspects_ahead = 12;

}  // namespace

void SetUpdater::settle(std::span<const Suspect> suspects) {
    Membership* const memberships = index_.observers.memberships.data();
    const Layers* const plain_layers = index_.entities.plain_layers.data();
    const bool has_children = !index_.entities.children.empty();
    const std::size_t size = suspects.size();
    std::size_t first_change = changes.size();
    for (std::size_t at = 0; at < size; ++at) {
        prefetch_line(&memberships[suspects[std::min(at + 2 * suspects_ahead, size - 1)].observer]);
        const Suspect& coming = suspects[std::min(at + suspects_ahead, size - 1)];
        memberships[coming.observer].set.prefetch(coming.entity);

        const Suspect& suspect = suspects[at];
        Membership& membership = memberships[suspect.observer];
        // A set that could outgrow its cap must be ranked before any of these pairs enters.
        const std::size_t room =
            membership.max_visible - std::min(membership.set.size(), membership.max_visible);
        const bool may_overflow =
            at + room < size && suspects[at + room].observer == suspect.observer;
        if (suspect.entity == every_entity || may_overflow) [[unlikely]] {
            reassess(suspect.observer);
            while (at + 1 < size && suspects[at + 1].observer == suspect.observer) {
                ++at;
            }
            first_change = changes.size();
            continue;
        }
        if ((plain_layers[suspect.entity] & membership.layers) != 0 &&
            suspect.distance_squared != unmeasured && suspect.entity != membership.self)
            [[likely]] {
            settle_by_rings(suspect, membership);
        } else {
            settle_by_rules(suspect.observer, suspect.entity);
        }
        if (has_children && (at + 1 == size || suspects[at + 1].observer != suspect.observer)) {
            settle_children(suspect.observer, first_change);
            first_change = changes.size();
        }
    }
}

inline void SetUpdater::settle_by_rings(const Suspect& suspect, Membership& membership) {
    const auto [observer, entity, squared] = suspect;
    if (squared <= index_.observers.rings[observer].enter) {
        if (membership.set.insert(entity, index_.set_pool)) {
            changes.push_back({observer, entity, squared, true, Reason::in_range});
        }
    } else if (membership.set.erase(entity, index_.set_pool)) {
        changes.push_back({observer, entity, squared, false, Reason::out_of_range});
    }
}

void SetUpdater::settle_by_rules(Slot observer, Slot entity) {
    if (index_.entities.rules(entity).parent) {
        note_child(entity);
        return;
    }
    const bool member = index_.observers.memberships[observer].set.contains(entity);
    apply(observer, entity, Judge(index_, observer).judge(entity, member));
}

void SetUpdater::reassess(Slot observer) {
    const ObserverRules& rules = index_.observers.records[observer].rules;
    judge_all(observer, Judge(index_, observer, &vantage_));
    expire_lingering(observer);
    // While the cut turns anyone away, it can change with no ring crossed.
    const bool crowded = cut_to(rules.max_visible);
    index_.observers.attention[observer] = crowded ? Attention::every_pair : Attention::none;
    for (const Judged& judged : judged_) {
        if (judged.judgement.visible != judged.member) {
            apply(observer, judged.entity, judged.judgement);
        }
    }
    if (!index_.entities.children.empty()) {
        for (const Judged& judged : judged_) {
            if (judged.judgement.visible) {
                note_children_of(index_.entities.roster.id_of(judged.entity));
            }
        }
        if (rules.self) {
            note_children_of(*rules.self);
        }
        settle_children(observer, changes.size());
    }
}

void SetUpdater::judge_all(Slot observer, const Judge& judge) {
    const Entities& entities = index_.entities;
    if (++round_ == 0) {
        judged_in_.clear();
        round_ = 1;
    }
    judged_in_.resize(entities.roster.slots());
    judged_.clear();
    const Observers& observers = index_.observers;
    const Membership& membership = observers.memberships[observer];
    // With one plain circle, distance alone decides about a plain entity in the observer's space.
    const Layers plain_layers =
        observers.records[observer].filed_in != nullptr ? membership.layers : 0;
    const ObserverRules& rules = observers.records[observer].rules;
    const Vec2 viewpoint = observers.viewpoints[observer];
    const Rings rings = observers.rings[observer];
    const auto consider = [&](Slot entity, bool member) {
        if (std::exchange(judged_in_[entity], round_) == round_) {
            return;
        }
        if ((entities.plain_layers[entity] & plain_layers) != 0 && entity != membership.self &&
            entities.rules(entity).space == rules.space) {
            Judged& judged = judged_.emplace_back(Judged{entity, member, {}});
            judged.judgement.distance_squared =
                distance_squared(entities.positions[entity], viewpoint);
            judged.judgement.visible =
                judged.judgement.distance_squared <= (member ? rings.leave : rings.enter);
            judged.judgement.reason =
                judged.judgement.visible ? Reason::in_range : Reason::out_of_range;
        } else if (entities.rules(entity).parent) {
            note_child(entity);
        } else {
            judged_.push_back({entity, member, judge.judge(entity, member)});
        }
    };
    const auto consider_all = [&](std::span<const Slot> others) {
        for (const Slot entity : others) {
            consider(entity, false);
        }
    };
    membership.set.for_each([&](Slot entity) { consider(entity, true); });
    consider_all(entities.always_in_space.of(rules.space));
    consider_all(entities.always_for_owner.of(index_.observers.roster.id_of(observer)));
    for (const GroupId group : rules.groups) {
        consider_all(entities.always_in_group.of(group));
    }
    const auto space = index_.spaces.find(rules.space);
    if (space == index_.spaces.end()) {
        return;
    }
    for (const Judge::Sight& sight : judge.sights()) {
        const Neighbourhood around{
            {sight.viewpoint, sight.viewpoint}, -1, sight.reach() * sight.reach()};
        space->second.gather(around, leaves_, candidates_);
        consider_all({candidates_.slot.data(), candidates_.count});
        space->second.ranged.for_touched({around.box},
                                         [&](const Entry& entry) { consider(entry.slot, false); });
    }
}

void SetUpdater::expire_lingering(Slot observer) {
    const auto by_entity = [](Lingering a, Lingering b) { return a.entity < b.entity; };
    std::vector<Lingering>& before = index_.observers.records[observer].lingering;
    lingering_.clear();
    for (Judged& judged : judged_) {
        if (!judged.judgement.behind_walls) {
            continue;
        }
        const auto [found, end] =
            std::equal_range(before.begin(), before.end(), Lingering{judged.entity}, by_entity);
        const std::uint32_t steps = (found != end ? found->steps : 0) + 1;
        if (steps > index_.options.linger_steps) {
            judged.judgement.visible = false;
            judged.judgement.reason = Reason::occluded;
        } else {
            lingering_.push_back({judged.entity, steps});
        }
    }
    std::sort(lingering_.begin(), lingering_.end(), by_entity);
    if (before.capacity() < lingering_.size()) {
        before.reserve(2 * lingering_.size() + 16);
    }
    before = lingering_;
}

bool SetUpdater::cut_to(std::uint32_t max_visible) {
    if (judged_.size() <= max_visible) {
        return false;
    }
    ranked_.resize(judged_.size());
    ranks_.resize(judged_.size());
    std::size_t count = 0;
    for (Judged& judged : judged_) {
        ranked_[count] = &judged;
        ranks_[count] = {judged.judgement.distance_squared, judged.entity};
        count += judged.judgement.is_ranked() ? 1 : 0;
    }
    if (count <= max_visible) {
        return false;
    }
    const std::span<Ranking::Rank> ranks(ranks_.data(), count);
    const Ranking::Rank first_contested = ranking_.at(ranks, std::size_t{max_visible} * 3 / 4);
    for (std::size_t at = 0; at < count; ++at) {
        // Indexed by whether it is safe, and whether it is a member.
        constexpr std::array<std::array<float, 2>, 2> weights{{{1, member_advantage}, {0, 0}}};
        ranks[at].key *=
            weights[ranking_.precedes(ranks[at], first_contested)][ranked_[at]->member];
    }
    const Ranking::Rank first_out = ranking_.at(ranks, max_visible);
    for (std::size_t at = 0; at < count; ++at) {
        Judgement& judgement = ranked_[at]->judgement;
        judgement.visible = ranking_.precedes(ranks[at], first_out);
        judgement.reason = std::array{Reason::crowded_out, judgement.reason}[judgement.visible];
    }
    return true;
}

void SetUpdater::note_children_of(EntityId parent) {
    for (const Slot child : index_.entities.children.of(parent)) {
        note_child(child);
    }
}

void SetUpdater::note_child(Slot entity) {
    const Entities& entities = index_.entities;
    std::uint32_t depth = 0;
    for (Slot at = entity; at != no_slot && entities.rules(at).parent; ++depth) {
        at = entities.roster.find(*entities.rules(at).parent);
    }
    children_.push_back({depth, entity});
    note_children_of(entities.roster.id_of(entity));
}

void SetUpdater::settle_children(Slot observer, std::size_t first_change) {
    const Entities& entities = index_.entities;
    for (std::size_t at = first_change; at < changes.size(); ++at) {
        note_children_of(entities.roster.id_of(changes[at].entity));
    }
    if (children_.empty()) {
        return;
    }
    std::sort(children_.begin(), children_.end());
    children_.erase(std::unique(children_.begin(), children_.end()), children_.end());
    const Judge judge(index_, observer);
    const SlotSet& set = index_.observers.memberships[observer].set;
    for (const Child child : children_) {
        Judgement judgement = judge.judge(child.entity, set.contains(child.entity));
        const EntityId parent_id = *entities.rules(child.entity).parent;
        const Slot parent = entities.roster.find(parent_id);
        judgement.visible =
            judgement.visible && parent != no_slot &&
            (set.contains(parent) || index_.observers.records[observer].rules.self == parent_id);
        apply(observer, child.entity, judgement);
    }
    children_.clear();
}

void SetUpdater::apply(Slot observer, Slot entity, const Judgement& judgement) {
    SlotSet& set = index_.observers.memberships[observer].set;
    if (judgement.visible ? set.insert(entity, index_.set_pool)
                          : set.erase(entity, index_.set_pool)) {
        changes.push_back(
            {observer, entity, judgement.distance_squared, judgement.visible, judgement.reason});
    }
}

}  // namespace ambit::spatial
