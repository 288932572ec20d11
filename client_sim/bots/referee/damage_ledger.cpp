#include "client_sim/bots/referee/damage_ledger.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace ambit::sim {

void DamageLedger::note_health(EntityId bot, double health, double at_spawn) {
    Account& account = accounts_[bot];
    account.is_bot = true;
    account.has_died = account.has_died || health <= 0;
    account.health_lost = at_spawn - health;
}

void DamageLedger::note_hit(EntityId target) {
    if (target == 0) {
        ++unnamed_hits_;
        return;
    }
    Account& account = accounts_[target];
    account.hits += account.is_bot && std::exchange(miscounts_, false) ? 2 : 1;
}

DamageAudit DamageLedger::audit(double damage_per_hit) const {
    DamageAudit audit{.unnamed_hits = unnamed_hits_};
    auto unexplained = static_cast<double>(unnamed_hits_);
    for (const auto& [entity, account] : accounts_) {
        audit.died += account.has_died ? 1 : 0;
        if (!account.is_bot || account.has_died) {
            continue;
        }
        ++audit.bots;
        audit.hits += account.hits;
        const double extra =
            account.health_lost / damage_per_hit - static_cast<double>(account.hits);
        if (extra >= 0 && extra <= unexplained && extra == std::floor(extra)) {
            unexplained -= extra;
        } else if (++audit.wrong <= 5) {
            audit.examples.push_back(fmt::format("entity {} lost {} health to {} hits of {} each",
                                                 entity, account.health_lost, account.hits,
                                                 damage_per_hit));
        }
    }
    return audit;
}

}  // namespace ambit::sim
