#include "tests/simulation/simulation.hpp"

#include "proto/codec/keyframe.hpp"
#include "tests/support/thread_workers.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

std::uint64_t from_environment(const char* name, std::uint64_t fallback) {
    const char* const text = std::getenv(name);
    return text != nullptr ? std::stoull(text) : fallback;
}

/// The first fault of a whole run, or nothing.
std::string fault_in(std::uint64_t seed, Simulation::Options options = {}, Tick ticks = 450) {
    Simulation simulation(seed, std::move(options));
    simulation.storm(ticks);
    for (const auto check : {&Simulation::heal, &Simulation::probe_priority,
                             &Simulation::probe_bulk, &Simulation::probe_goodbyes}) {
        if (std::string fault = (simulation.*check)(); !fault.empty()) {
            return fault;
        }
    }
    return {};
}

TEST(Simulation, EveryReplicaConvergesAndEveryGuaranteeHolds) {
    const std::uint64_t first = from_environment("AMBIT_SEED", 1);
    for (std::uint64_t seed = first; seed < first + from_environment("AMBIT_SEEDS", 30); ++seed) {
        EXPECT_EQ(fault_in(seed, {.is_rich = seed % 2 == 0, .has_height = seed % 3 == 0}), "")
            << "AMBIT_SEED=" << seed;
    }
}

TEST(Simulation, NobodyIsDroppedAtAQuarterLostAndHalfASecondOfDelay) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        EXPECT_EQ(fault_in(seed, {.link = {{.round_trip_s = 0.5, .loss = 0.25}}}, 1800), "")
            << "seed " << seed;
    }
}

/// What the checks say of a run whose clients are all tampered with.
std::string fault_with(const std::function<void(const Actor&)>& tamper) {
    return fault_in(1, {.link = {{.round_trip_s = 0.1}}, .tamper = tamper});
}

std::string fault_with_packets(const std::function<void(wire::ServerPacket&)>& edit) {
    return fault_with([&](const Actor& actor) { actor.wiretap().on_incoming = edit; });
}

testing::AssertionResult names(const std::string& fault, std::string_view words) {
    return testing::AssertionResult(fault.find(words) != std::string::npos) << "it says: " << fault;
}

TEST(Simulation, FindsNothingWhereNothingIsPlanted) {
    EXPECT_EQ(fault_with_packets([](wire::ServerPacket&) {}), "");
}

TEST(Simulation, FindsADroppedLeave) {
    EXPECT_NE(fault_with_packets([](wire::ServerPacket& packet) { packet.clear_leaves(); }), "");
}

TEST(Simulation, FindsPlayWithoutWalls) {
    const auto edit = [](wire::ServerPacket& packet) {
        if (packet.has_own()) {
            packet.mutable_own()->set_space(packet.own().space() ^ 1);
        }
    };
    EXPECT_TRUE(names(fault_with_packets(edit), "guarantee 1"));
}

TEST(Simulation, FindsAChildBeforeItsParent) {
    const auto edit = [](wire::ServerPacket& packet) {
        std::reverse(packet.mutable_enters()->pointer_begin(),
                     packet.mutable_enters()->pointer_end());
    };
    EXPECT_TRUE(names(fault_with_packets(edit), "guarantee 2"));
}

TEST(Simulation, FindsAnEventBeforeItsProperties) {
    const auto edit = [](wire::ServerPacket& packet) {
        for (wire::Entity& change : *packet.mutable_changes()) {
            if (change.properties_size() != 0 && change.properties(0).index() == 0) {
                change.mutable_properties(0)->clear_number();
            }
        }
    };
    EXPECT_TRUE(names(fault_with_packets(edit), "guarantee 3"));
}

TEST(Simulation, FindsADestroyWithoutTheLastState) {
    const auto edit = [](wire::ServerPacket& packet) {
        for (wire::Entity& change : *packet.mutable_changes()) {
            if (change.destroyed()) {
                change.clear_keyframe();
                change.clear_properties();
            }
        }
    };
    EXPECT_TRUE(names(fault_with_packets(edit), "guarantee 4"));
}

TEST(Simulation, FindsAMessageLostAtAGoodbye) {
    const auto tamper = [](const Actor& actor) {
        actor.wiretap().on_outgoing = [](wire::ClientPacket& packet) {
            if (packet.stream().segments_size() != 0 && packet.stream().segments(0).index() != 0) {
                packet.mutable_stream()->clear_segments();
            }
        };
    };
    EXPECT_TRUE(names(fault_with(tamper), "guarantee 5"));
}

TEST(Simulation, FindsANeighbourThatComesLate) {
    const auto tamper = [](const Actor& actor) {
        actor.wiretap().on_incoming = [&client = actor.client()](wire::ServerPacket& packet) {
            for (wire::Entity& enter : *packet.mutable_enters()) {
                const Vec2 place =
                    codec::Keyframe::read(enter.keyframe(), packet.tick()).position_at(0);
                // The client refuses an unknown kind, and so does not acknowledge the packet.
                if (std::abs(distance(place, client.predicted().position) - 0.5F) < 0.02F) {
                    enter.set_kind(1);
                }
            }
        };
    };
    EXPECT_TRUE(names(fault_with(tamper), "guarantee 6"));
}

TEST(Simulation, FindsADoorBehindLongEvents) {
    const auto tamper = [](const Actor& actor) { actor.list_features({"wall_batches"}); };
    EXPECT_TRUE(names(fault_with(tamper), "guarantee 7"));
}

TEST(Simulation, FindsAnEntryThatIsUnderTheWrongKey) {
    const auto edit = [](wire::ServerPacket& packet) {
        for (auto& segment : *packet.mutable_stream()->mutable_segments()) {
            std::string& data = *segment.mutable_data();
            // These bytes begin an entry with the key 3.
            if (const std::size_t at = data.find("\x08\x03\x1a"); at != std::string::npos) {
                data[at + 1] = 2;
            }
        }
    };
    const auto tamper = [&](const Actor& actor) { actor.wiretap().on_incoming = edit; };
    EXPECT_TRUE(names(fault_in(1, {.link = LinkConditions{}, .tamper = tamper, .is_rich = true}),
                      "collection"));
}

TEST(Simulation, FindsAWrongHeight) {
    const auto tamper = [](const Actor& actor) {
        actor.wiretap().on_incoming = [](wire::ServerPacket& packet) {
            for (wire::Entity& enter : *packet.mutable_enters()) {
                enter.mutable_keyframe()->clear_z();
            }
        };
    };
    EXPECT_NE(fault_in(1, {.link = LinkConditions{}, .tamper = tamper, .has_height = true}), "");
}

TEST(Simulation, GivesTheSameWorldOnAnyThreads) {
    std::vector<std::string> worlds;
    for (const std::size_t threads : {1, 2, 5}) {
        ThreadWorkers workers(threads);
        Simulation simulation(3, {.workers = &workers, .is_rich = true, .has_height = true});
        simulation.storm(100);
        worlds.push_back(simulation.describe_world());
    }

    EXPECT_GT(worlds[0].size(), 1000U);
    EXPECT_TRUE(worlds[0] == worlds[1] && worlds[0] == worlds[2]);
}

}  // namespace
}  // namespace ambit::test
