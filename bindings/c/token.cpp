#include <ambit/c/token.h>

#include "bindings/c/call.hpp"
#include "proto/tokens/tokens.hpp"
#include "server/text/text_file.hpp"

#include <chrono>

using namespace ambit;
using namespace ambit::c;

namespace {

static_assert(AMBIT_TOKEN_CAPACITY == (netcode::connect_token_bytes + 2) / 3 * 4 + 1);

ambit_token_def token_defaults() {
    return {.lifetime_s = 60, .timeout_s = 5};
}

}  // namespace

ambit_status ambit_default_token_def(ambit_token_def* def, size_t size) {
    return fill_def(__func__, token_defaults, def, size);
}

ambit_status ambit_mint_token(const ambit_token_def* def, char* out, size_t capacity) {
    return guarded(__func__, [&] {
        const ambit_token_def in = read_def(def, token_defaults);
        const auto key = netcode::parse_key(text::without_mark(given_text(in.key, "key")));
        if (!key) {
            refuse_argument("key",
                            "is not 32 bytes in hex or base64; make one with "
                            "`ambit-server keygen`");
        }
        if (in.timeout_s < 1) {
            refuse_argument("timeout_s", "must be at least 1");
        }
        netcode::TokenOptions options{
            .addresses = protocol::parse_addresses(
                given_texts(in.addresses, in.address_count, "addresses"), 0),
            .timeout_s = in.timeout_s,
            .lifetime_s = in.lifetime_s};
        protocol::set_account(options, in.client_id,
                              given_bytes(in.user_data, in.user_data_size, "user_data"));
        // std::time may lag by some milliseconds, and date the token before its server's start.
        const std::time_t now =
            std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
        const std::string token = protocol::mint_base64(options, *key, now);
        if (given(out, capacity, "out").size() <= token.size()) {
            throw Failure(AMBIT_BUFFER_TOO_SMALL, "a token needs AMBIT_TOKEN_CAPACITY bytes");
        }
        std::memcpy(out, token.c_str(), token.size() + 1);
    });
}
