#pragma once

#include <ambit/client/client.hpp>

#include <map>
#include <string>
#include <vector>

namespace ambit::sim {

/// Whether each hit took its health exactly once.
struct DamageAudit {
    /// The hits on bots that never died, and those bots.
    std::uint64_t hits = 0;
    std::uint64_t bots = 0;
    /// Bots that lost more or less health than their hits account for.
    std::uint64_t wrong = 0;
    /// Bots that died, and so were not checked.
    std::uint64_t died = 0;
    /// Hits whose verdict named no target. Each may account for one extra loss.
    std::uint64_t unnamed_hits = 0;
    /// The first few that were wrong, for a person.
    std::vector<std::string> examples;
};

/// Sets what shooters were told of their hits beside what each bot was told of its own health.
class DamageLedger {
public:
    void note_health(EntityId bot, double health, double at_spawn);
    /// `target` is 0 if the verdict named none.
    void note_hit(EntityId target);
    /// Has the next hit that names a bot counted twice, to show that the audit can fail.
    void plant_miscount() { miscounts_ = true; }

    /// Means something only once the last shot's verdict and damage have both arrived.
    [[nodiscard]] DamageAudit audit(double damage_per_hit) const;

private:
    struct Account {
        /// False for an NPC, or another simulator's bot.
        bool is_bot = false;
        bool has_died = false;
        double health_lost = 0;
        std::uint64_t hits = 0;
    };

    std::map<EntityId, Account> accounts_;
    std::uint64_t unnamed_hits_ = 0;
    bool miscounts_ = false;
};

}  // namespace ambit::sim
