/// Minting tokens, for a game's backend.
#ifndef AMBIT_C_TOKEN_H
#define AMBIT_C_TOKEN_H

#include <ambit/c/base.h>

/// Room for a token and the zero byte after it.
enum { AMBIT_TOKEN_CAPACITY = 2733 };

typedef struct ambit_token_def {
    uint32_t size;
    /// How long the token is good for (60).
    uint32_t lifetime_s;
    /// The text of the server's key file: 32 bytes in hex or base64.
    const char* key;
    /// The player's account. It must be below 2^63; higher ids are for guests.
    uint64_t client_id;
    /// The server's public UDP addresses, such as "203.0.113.7:7777", in the order to try.
    const char* const* addresses;
    size_t address_count;
    /// Up to 256 bytes for the game to read, which the client can neither read nor change.
    const void* user_data;
    size_t user_data_size;
    /// Must equal the server's `net.timeout_s` (5).
    int32_t timeout_s;
} ambit_token_def;

AMBIT_API ambit_status ambit_default_token_def(ambit_token_def* def, size_t size);

/// Writes a token in base64, which lets one client connect once. It holds encryption keys, so send
/// it to that client over HTTPS and keep it out of logs.
AMBIT_API ambit_status ambit_mint_token(const ambit_token_def* def, char* out, size_t capacity);

#endif
