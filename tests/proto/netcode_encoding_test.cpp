#include "tests/proto/netcode_support.hpp"

#include <sodium.h>

#include <limits>
#include <random>
#include <set>

namespace ambit::netcode {
namespace {

template <typename Array>
Array counting(int first, int step = 1) {
    Array bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        bytes[i] = static_cast<std::uint8_t>(first + step * static_cast<int>(i));
    }
    return bytes;
}

void expect_answer(ByteView bytes, std::size_t size, std::string_view sha256) {
    std::array<std::uint8_t, crypto_hash_sha256_BYTES> hash{};
    crypto_hash_sha256(hash.data(), bytes.data(), bytes.size());
    EXPECT_EQ(bytes.size(), size);
    EXPECT_EQ(to_hex(hash), sha256);
}

// The inputs, lengths and hashes are the known answers that the dream-net project publishes for
// the vectors of netcode-official 1.2.0. The keys are public test values.
class NetcodeVectors : public testing::Test {
protected:
    static constexpr std::uint64_t protocol_id = 0x1122334455667788;

    static Bytes packet(PacketType type, ByteView body) {
        Bytes out(max_packet_bytes);
        const Header header{type, 0x1122334455, counting<Salt>(0x50)};
        out.resize(seal_packet(header, body, protocol_id, counting<Key>(0x11), out));
        return out;
    }

    Key private_key =
        *parse_key("606abe6ec91910ea9a6562f66f2b30e44371d62cd19927266b3c60f4b715aba1");
    Route route{15,
                {*Address::parse("127.0.0.1:40000"), *Address::parse("[::1]:50000")},
                {counting<Key>(0), counting<Key>(255, -1)}};
    PrivateToken secret{0x0102030405060708, route, counting<UserData>(0)};
    ConnectToken token{1720000000,
                       seal_private_token(secret, protocol_id, 1720000100,
                                          counting<TokenNonce>(0x64), private_key),
                       route};
    ChallengeToken challenge =
        seal_challenge_token(secret.client_id, secret.user_data, 1000, counting<Key>(0, 2));
};

TEST_F(NetcodeVectors, Tokens) {
    expect_answer(write_private_token(secret), 1024,
                  "7b1896a06c8dd0688fece1cfdcfe06c21871d429ef9dee2070ae40e9f8e534bc");
    expect_answer(token.sealed.bytes, 1024,
                  "ae4b82b034b7619f094022abf44115be7ec5c08a04ce2f16bd2bd2bcbf30b73b");
    expect_answer(write_connect_token(token), 2048,
                  "4bee4b774a34f0581691027fa9150f86af2b5ff4ff55ba251ee5f01fe8bf4caa");
    expect_answer(challenge, 300,
                  "33c5560aaed4192fc714fbba4910c38f235a4298f9121901c0d47549cc0a62e0");
}

TEST_F(NetcodeVectors, Packets) {
    Bytes request(max_packet_bytes);
    request.resize(write_request({token.sealed, counting<Salt>(0x32)}, request));
    const ChallengeBody body = challenge_body(1000, challenge);
    const auto payload = counting<std::array<std::uint8_t, 1200>>(0);
    expect_answer(request, 1086,
                  "0ce75dff353cbf19e7a6f916f8eeeb96bdf8e6b1a0f65710fa158ba675261570");
    expect_answer(packet(PacketType::denied, {}), 30,
                  "00e578917fc75e46dfeaed63055004e674321249b6f768388ded05ecb7f0e68d");
    expect_answer(packet(PacketType::challenge, body), 338,
                  "e3b85fa234550846b87882674340effbe387a23650bca33d94d5649a243ce82d");
    expect_answer(packet(PacketType::response, body), 330,
                  "88e9e429dcd818d3eeafeeb40807ba738c416c0e83abbf5b46c9067cf4ac1651");
    expect_answer(packet(PacketType::keep_alive, keep_alive_body(7, 32)), 30,
                  "007444b72073998dc2d688c5e02548abd0a42c3ac4a993544d329786ccf1b2e5");
    expect_answer(packet(PacketType::payload, payload), 1222,
                  "568eb093ce93309cd764d7f7a17d7d468e84b0d38f2bb34131f5c2e8a7c1d647");
    expect_answer(packet(PacketType::disconnect, {}), 22,
                  "0edb0d46d5de7163b20fa661def6cb5e64bb5c94c8dcd8a9c9480e0908d20d76");
}

TEST_F(NetcodeVectors, DerivedKeys) {
    const KeyPair keys = derive_keys({counting<Key>(1, 3), counting<Key>(2, 5)},
                                     counting<Salt>(0x15, 0x13), counting<Salt>(0x1d, 0x17));
    expect_answer(*from_hex(to_hex(keys.client_to_server) + to_hex(keys.server_to_client)), 64,
                  "c31b2ae92ec2abd348f6668310bbb24198dbe710107144e08bd2316797eb7c18");
}

TEST_F(NetcodeVectors, TokensReadBack) {
    EXPECT_EQ(read_connect_token(write_connect_token(token)), token);
    EXPECT_EQ(open_private_token(token.sealed, private_key), secret);
}

TEST_F(NetcodeVectors, AMalformedConnectTokenIsRefused) {
    const ConnectTokenBytes good = write_connect_token(token);
    EXPECT_FALSE(read_connect_token({}));
    EXPECT_FALSE(read_connect_token(ByteView(good).first(2047)));
    // The version; created after expiry; no address; 33 addresses; an unknown family.
    for (const auto& [offset, value] :
         {std::pair{11, 2}, {28, 1}, {1089, 0}, {1089, 33}, {1093, 3}}) {
        ConnectTokenBytes bad = good;
        bad.at(offset) = static_cast<std::uint8_t>(value);
        EXPECT_FALSE(read_connect_token(bad)) << offset;
    }
}

TEST(NetcodeToken, HoldsFromOneToThirtyTwoAddresses) {
    const Key key = random_key();
    TokenOptions options;
    EXPECT_THROW(mint_token(options, key, 1), std::invalid_argument);
    options.addresses.assign(32, *Address::parse("[2001:db8::102]:9"));
    options.user_data.fill(9);
    const ConnectToken token = mint_token(options, key, 1);
    EXPECT_EQ(open_private_token(token.sealed, key),
              (PrivateToken{0, token.route, options.user_data}));
    EXPECT_NE(mint_token(options, key, 1).route.keys, token.route.keys);
    options.addresses.emplace_back();
    EXPECT_THROW(mint_token(options, key, 1), std::invalid_argument);
}

TEST(NetcodeAddress, ReadsAndWrites) {
    for (const auto& [text, canonical] : std::vector<std::pair<const char*, const char*>>{
             {"192.0.2.1:80", "192.0.2.1:80"},
             {"192.0.2.1", "192.0.2.1:7"},
             {"::", "[::]:7"},
             {"[::1]", "[::1]:7"},
             {"1::", "[1::]:7"},
             {"[2001:0DB8:0:0:1:0:0:1]:65535", "[2001:db8::1:0:0:1]:65535"},
             {"1:0:0:2:0:0:0:3", "[1:0:0:2::3]:7"},
             {"1:2:3::5:6:7:8", "[1:2:3:0:5:6:7:8]:7"},
             {"::ffff:c000:201", "[::ffff:192.0.2.1]:7"}}) {
        EXPECT_EQ(Address::parse(text, 7).value().to_string(), canonical);
        EXPECT_EQ(Address::parse(canonical), Address::parse(text, 7));
    }
    for (const char* text : {"",
                             "localhost",
                             "1.2.3",
                             "1.2.3.4.5",
                             "1.2.3.256",
                             "01.2.3.4",
                             "1.2.3.4:",
                             "1.2.3.4:-1",
                             "1.2.3.4:65536",
                             " 1.2.3.4",
                             "[1.2.3.4]",
                             "[::1",
                             "[::1]80",
                             "[]",
                             ":",
                             ":::",
                             "1::2::3",
                             "1:2:3:4:5:6:7",
                             "1:2:3:4::5:6:7:8",
                             "00001::",
                             "1.2.3.4::",
                             "fe80::1%eth0"}) {
        EXPECT_FALSE(Address::parse(text)) << text;
    }
    EXPECT_FALSE(Address::parse_host("127.0.0.1:80"));
}

TEST(NetcodeAddress, KnowsLoopbackAndWildcard) {
    const std::set<std::string> loopback{"127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1"};
    const std::set<std::string> wildcard{"0.0.0.0", "::"};
    for (const auto& texts : {loopback, wildcard, {"192.0.2.1", "7f00::", "::2", "0.0.0.1"}}) {
        for (const std::string& text : texts) {
            EXPECT_EQ(Address::parse(text)->is_loopback(), loopback.contains(text)) << text;
            EXPECT_EQ(Address::parse(text)->is_wildcard(), wildcard.contains(text)) << text;
        }
    }
}

TEST(NetcodeAddress, APeersHashDependsOnEveryFieldAndOnTheKey) {
    const PeerHash hash;
    std::set<std::size_t> hashes{PeerHash()({}), hash({}), hash({}), hash({{}, 1})};
    for (const char* text : {"0.0.0.0:1", "0.0.0.1", "::", "::1"}) {
        hashes.insert(hash({*Address::parse(text)}));
    }
    EXPECT_EQ(hashes.size(), 7);
}

TEST(NetcodeText, ReadsHexAndBase64Strictly) {
    const Bytes bytes{0xfb, 0xff};
    EXPECT_EQ(to_hex(bytes), "fbff");
    EXPECT_EQ(to_base64(bytes), "+/8=");
    EXPECT_EQ(from_hex(" FBff\r\n"), bytes);
    EXPECT_EQ(from_base64("+/8=\n"), bytes);
    EXPECT_EQ(from_base64({}), Bytes());
    EXPECT_FALSE(from_hex("fbf"));
    EXPECT_FALSE(from_hex("fbzz"));
    EXPECT_FALSE(from_base64("+/8=!"));
    EXPECT_FALSE(from_base64("AAA\xff"));
    const Key key = random_key();
    EXPECT_EQ(parse_key(to_hex(key) + "\n"), key);
    EXPECT_EQ(parse_key(to_base64(key)), key);
    EXPECT_FALSE(parse_key(to_hex(key) + "00"));
}

class NetcodeSession : public testing::Test {
protected:
    static constexpr std::uint64_t greatest = std::numeric_limits<std::uint64_t>::max();

    Refusal deliver(std::uint64_t sequence) {
        return receiver.open(sealed({PacketType::payload, sequence}, body, key), buffer).refusal;
    }

    Key key = random_key();
    Session sender{test_protocol, key, random_key()};
    Session receiver{test_protocol, random_key(), key};
    Bytes body{1, 2, 3};
    PacketBuffer buffer{};
};

TEST_F(NetcodeSession, CarriesEverySizeWithItsSequence) {
    for (body.clear(); body.size() < max_payload_bytes;) {
        const std::uint64_t sequence = body.size();
        body.push_back(static_cast<std::uint8_t>(sequence));
        ASSERT_EQ(sender.next_sequence(), sequence);
        const Opened opened = receiver.open(sealed(sender, PacketType::payload, body), buffer);
        ASSERT_EQ(opened.sequence, sequence);
        ASSERT_EQ(copy_of(opened.body), body);
    }
    body.resize(safe_payload_bytes);
    EXPECT_EQ(sealed({PacketType::payload, greatest - 1}, body, key).size(), 1200);
}

TEST_F(NetcodeSession, RefusesToSealWhatCannotBeRead) {
    EXPECT_THROW(sealed(sender, PacketType::payload), std::invalid_argument);
    EXPECT_THROW(sealed(sender, PacketType::payload, Bytes(1201)), std::invalid_argument);
    EXPECT_THROW(sealed(sender, PacketType::denied), std::invalid_argument);
    EXPECT_THROW(sender.seal(PacketType::payload, body, ByteSpan(buffer).first(20)),
                 std::invalid_argument);
    EXPECT_EQ(sender.next_sequence(), 0);
}

TEST_F(NetcodeSession, AnAlteredPacketIsDroppedAndLeavesTheWindowAlone) {
    const Bytes packet = sealed({PacketType::payload, 1000}, body, key);
    for (std::size_t bit = 0; bit < 8 * packet.size(); ++bit) {
        Bytes altered = packet;
        altered[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
        EXPECT_FALSE(receiver.open(altered, buffer)) << bit;
        EXPECT_FALSE(receiver.open(copy_of(ByteView(packet).first(bit / 8)), buffer)) << bit;
    }
    Bytes oversized = packet;
    oversized.resize(4000);
    EXPECT_EQ(receiver.open(oversized, buffer).refusal, Refusal::malformed);
    EXPECT_EQ(deliver(0), Refusal::none);
    EXPECT_TRUE(receiver.open(packet, buffer));
}

TEST_F(NetcodeSession, DropsAnotherDirectionProtocolOrType) {
    const Bytes packet = sealed(sender, PacketType::payload, body);
    EXPECT_EQ(sender.open(packet, buffer).refusal, Refusal::forged);
    EXPECT_EQ(Session(test_protocol + 1, key, key).open(packet, buffer).refusal, Refusal::forged);
    EXPECT_EQ(receiver.open(sealed(sender, PacketType::response, ChallengeBody{}), buffer).refusal,
              Refusal::wrong_type);
}

TEST_F(NetcodeSession, DropsAGenuinePacketWhoseBodyHasTheWrongSize) {
    const Bytes data = *from_hex("4e4554434f444520312e303300 4d00000000000000 15");
    const Bytes nonce(12);
    Bytes empty_payload(18);
    empty_payload[0] = data.back();
    crypto_aead_chacha20poly1305_ietf_encrypt(&empty_payload[2], nullptr, body.data(), 0,
                                              data.data(), data.size(), nullptr, nonce.data(),
                                              key.data());
    EXPECT_EQ(receiver.open(empty_payload, buffer).refusal, Refusal::malformed);
    EXPECT_EQ(deliver(0), Refusal::replayed);
}

TEST_F(NetcodeSession, TheWindowIs256WideUpToTheGreatestSequence) {
    for (const std::uint64_t newest : {std::uint64_t{256}, greatest / 2 + 9, greatest - 1}) {
        EXPECT_EQ(deliver(newest), Refusal::none);
        EXPECT_EQ(deliver(newest), Refusal::replayed);
        EXPECT_EQ(deliver(newest - 1), Refusal::none);
        EXPECT_EQ(deliver(newest - 255), Refusal::none);
        EXPECT_EQ(deliver(newest - 255), Refusal::replayed);
        EXPECT_EQ(deliver(newest - 256), Refusal::replayed);
    }
    EXPECT_EQ(deliver(greatest), Refusal::malformed);
    EXPECT_EQ(deliver(3), Refusal::replayed);
}

TEST_F(NetcodeSession, TheWindowAgreesWithASetOfAllThatArrived) {
    std::mt19937_64 random(1);
    for (const std::uint64_t start : {std::uint64_t{0}, greatest - 20'700}) {
        ReplayWindow window;
        std::set<std::uint64_t> seen;
        for (std::uint64_t step = 0; step < 20'000; ++step) {
            const std::uint64_t sequence = start + step + random() % (step % 97 == 0 ? 700 : 300);
            const bool too_old =
                !seen.empty() && *seen.rbegin() > sequence && *seen.rbegin() - sequence > 255;
            const bool fresh = !too_old && seen.insert(sequence).second;
            ASSERT_EQ(window.is_fresh(sequence), fresh) << sequence;
            if (fresh) {
                window.mark(sequence);
            }
        }
    }
}

}  // namespace
}  // namespace ambit::netcode
