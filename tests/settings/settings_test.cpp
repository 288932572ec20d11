#include "server/settings/binding.hpp"
#include "tests/settings/error_of.hpp"
#include "tests/support/temp_folder.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

namespace ambit {
namespace {

using test::error_of;
using Texts = std::vector<std::string>;

Settings resolved(const Texts& assignments, unsigned cores = 4) {
    Settings settings;
    SettingTable table;
    bind_settings(settings, table);
    for (const std::string& assignment : assignments) {
        table.set(assignment);
    }
    resolve_settings(settings, cores);
    return settings;
}

std::string dump(Settings settings) {
    SettingTable table;
    bind_settings(settings, table);
    return table.to_toml();
}

TEST(Settings, DefaultsFollowFromOtherKeys) {
    EXPECT_EQ(resolved({}, 6).server.threads, 6);
    EXPECT_EQ(resolved({}, 0).server.threads, 1);
    EXPECT_EQ(resolved({"server.threads=3"}).server.threads, 3);
    EXPECT_EQ(resolved({"net.bind=::1"}).net.public_address, Texts{"::1"});
    EXPECT_EQ(resolved({}).interest.leave_radius, 55);
    EXPECT_EQ(resolved({"interest.leave_radius=50"}).interest.leave_radius, 50);
    EXPECT_EQ(resolved({"interest.leave_radius=70"}).cluster.reach_m, 70);
    EXPECT_EQ(resolved({"cluster.reach_m=20"}).cluster.reach_m, 20);
    for (int tens = 1; tens <= 30; ++tens) {
        const std::string enter = "interest.enter_radius=" + std::to_string(10 * tens);
        EXPECT_EQ(resolved({enter}).interest.leave_radius, 11 * tens);
    }
}

TEST(Settings, GuestsAreOnByDefaultOnlyOnLoopbackWithNoKeyFile) {
    EXPECT_EQ(resolved({}).auth.guests, true);
    EXPECT_EQ(resolved({"net.bind=::1"}).auth.guests, true);
    EXPECT_EQ(resolved({"auth.key_file=k"}).auth.guests, false);
    EXPECT_EQ(resolved({"net.bind=192.0.2.1"}).auth.guests, false);
    EXPECT_EQ(resolved({"net.bind=0.0.0.0", "net.public_address=127.0.0.1"}).auth.guests, false);
    EXPECT_EQ(resolved({"auth.key_file=k", "auth.guests=true"}).auth.guests, true);
    EXPECT_EQ(resolved({"auth.guests=false"}).auth.guests, false);
}

TEST(Settings, EachFaultNamesTheKeyToChange) {
    std::string many_addresses = "net.public_address=::1";
    for (int i = 0; i < 32; ++i) {
        many_addresses += ",::1";
    }
    for (const auto& fault : std::vector<std::pair<Texts, std::string>>{
             {{"server.tick_rate=0"}, "server.tick_rate must be"},
             {{"server.tick_rate=121"}, "server.tick_rate must be"},
             {{"net.udp_port=65536"}, "net.udp_port must be"},
             {{"replication.bytes_per_second=3999"}, "replication.bytes_per_second must be"},
             {{"net.bind=localhost"}, "net.bind must be an IP address"},
             {{"admin.bind=127.0.0.1:80"}, "admin.bind must be an IP address"},
             {{"net.public_address=example.com"}, "net.public_address must be"},
             {{"net.public_address=0.0.0.0"}, "net.public_address must be"},
             {{"net.allowed_origins=https://example.com/"}, "net.allowed_origins must be"},
             {{"net.allowed_origins=example.com"}, "net.allowed_origins must be"},
             {{"log.events=enter,exit"}, "log.events must be"},
             {{"log.dir="}, "log.dir must be"},
             {{"net.bind=::"}, "set net.public_address"},
             {{many_addresses}, "net.public_address has more than"},
             {{"admin.bind=0.0.0.0"}, "set admin.token_file"},
             {{"admin.port=7780"}, "admin.port and net.http_port are both 7780"},
             {{"interest.leave_radius=49.9"}, "interest.leave_radius (49.9) is less than"},
             {{"cluster.nats=localhost:4222"}, "cluster.nats must be"},
             {{"cluster.nats=nats://localhost:0"}, "cluster.nats must be"},
             {{"cluster.world=a.b"}, "cluster.world must be"},
             {{"cluster.world="}, "cluster.world must be"},
             {{"cluster.node=../a"}, "cluster.node must be"},
             {{"cluster.node=.."}, "cluster.node must be"},
             {{"cluster.public_url=https://example.com/play"}, "cluster.public_url must be"},
             {{"cluster.replicas=6"}, "cluster.replicas must be"},
             {{"cluster.user=a"}, "cluster.user and cluster.password_file need each other"},
             {{"cluster.nkey_seed_file=s"}, "cluster.nkey and cluster.nkey_seed_file need"},
             {{"cluster.tls_key_file=k"}, "cluster.tls_cert_file and cluster.tls_key_file need"},
             {{"cluster.token_file=t", "cluster.credentials_file=c"}, "at most one of"},
             {{"server.tick_rate=60", "net.max_packets_per_second=59"}, "net.max_packets_per"}}) {
        const std::string error = error_of([&] { resolved(fault.first); });
        EXPECT_NE(error.find(fault.second), std::string::npos) << fault.second << ": " << error;
    }
}

TEST(Settings, TakesOneBrokerOrSeveral) {
    EXPECT_EQ(resolved({"cluster.nats=nats://[::1]:4222"}).cluster.nats,
              Texts{"nats://[::1]:4222"});
    EXPECT_EQ(resolved({"cluster.nats=tls://a,tls://b:1"}).cluster.nats,
              (Texts{"tls://a", "tls://b:1"}));
}

TEST(Settings, ASecretInTheWrongPlaceIsRefusedAndNotRepeated) {
    for (const char* assignment :
         {"cluster.nats=nats://user:hush@host", "cluster.nats=nats://hush@host",
          "cluster.nats=nats://user:hush,x@host", "cluster.nats=[\"nats://user:hush@host\"",
          "cluster.nats nats://user:hush@host", "cluster.nats:nats://user:hush=@host",
          "cluster.public_url=https://user:hush@host", "cluster.nkey=SUhush",
          "cluster.password=hush", "cluster.token=hush"}) {
        const std::string error = error_of([&] { resolved({assignment}); });
        EXPECT_NE(error.find("cluster."), std::string::npos) << assignment;
        EXPECT_EQ(error.find("hush"), std::string::npos) << error;
    }
}

TEST(Settings, TakesValuesAtTheirLimitsAndResolvesTwiceAlike) {
    Settings settings = resolved(
        {"net.udp_port=0", "net.http_port=0", "admin.port=0", "admin.bind=::", "admin.token_file=t",
         "log.max_file_mb=0.01", "log.max_total_mb=0.01", "interest.enter_radius=1e6",
         "world.tile_size=0.001", "net.allowed_origins=https://example.com:8443,http://[::1]"});
    const std::string once = dump(settings);
    resolve_settings(settings, 99);
    EXPECT_EQ(dump(settings), once);
}

TEST(Settings, ValuesAssignedByCodeAreCheckedToo) {
    Settings settings;
    settings.world.size = std::nanf("");
    EXPECT_EQ(error_of([&] { resolve_settings(settings, 1); }),
              "world.size must be a number from 1 to 100000, not nan");
}

TEST(Settings, TheSampleFileAndTheManualNameEveryKeyAtItsDefault) {
    // The stock game's keys come last, and are its own to test.
    std::string sample = test::read_file(AMBIT_SOURCE_DIR "/config/server.toml");
    sample = sample.substr(0, sample.find("\n[arena"));
    Settings settings;
    SettingTable table;
    bind_settings(settings, table);
    table.load_text(sample, "config/server.toml");
    EXPECT_EQ(dump(settings), dump({}));

    Texts named;
    std::string prefix;
    std::string uncommented;
    std::istringstream lines(sample);
    for (std::string line; std::getline(lines, line); uncommented += line + '\n') {
        if (line.starts_with('[')) {
            prefix = line.substr(1, line.size() - 2) + '.';
        } else if (line.find(" = ") != std::string::npos) {
            line.erase(0, line.find_first_not_of("# "));
            named.push_back(prefix + line.substr(0, line.find(' ')));
        }
    }
    EXPECT_EQ(named, table.keys());
    table.load_text(uncommented, "server.toml");
    resolve_settings(settings, 4);
    EXPECT_EQ(dump(settings), dump(resolved({}, 4)));

    const std::string manual = test::read_file(AMBIT_SOURCE_DIR "/docs/settings.md");
    for (const std::string& key : table.keys()) {
        EXPECT_NE(manual.find("\n| `" + key + "` |"), std::string::npos) << key;
    }
}

}  // namespace
}  // namespace ambit
