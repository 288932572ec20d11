#pragma once

#include "proto/netcode/token.hpp"

#include <algorithm>
#include <map>

namespace ambit::netcode {

/// Tells tokens apart by their tag, and orders them by expiry.
struct TokenId {
    explicit TokenId(const SealedToken& token) : expiry(token.expiry) {
        std::copy(token.bytes.end() - tag.size(), token.bytes.end(), tag.begin());
    }

    TokenId(std::uint64_t its_expiry, std::string_view its_tag) : expiry(its_expiry) {
        std::copy_n(its_tag.begin(), std::min(its_tag.size(), tag.size()), tag.begin());
    }

    [[nodiscard]] std::string tag_text() const { return {tag.begin(), tag.end()}; }

    std::uint64_t expiry;
    std::array<std::uint8_t, 16> tag{};

    friend auto operator<=>(const TokenId&, const TokenId&) = default;
};

/// Who first presented a token, and until when they may present it again.
struct TokenClaim {
    Peer peer;
    Salt client_salt{};
    Salt server_nonce{};
    double deadline = 0;
    bool spent = false;
};

/// Every token that a server has answered, until it expires.
class TokenHistory {
public:
    /// True also for a token that may have been forgotten, in case the clock has been set back.
    [[nodiscard]] bool has_expired(std::uint64_t expiry, std::uint64_t unix_now) const {
        return expiry <= std::max(unix_now, latest_forgotten_);
    }

    /// Null for a token that is new.
    [[nodiscard]] const TokenClaim* find(const TokenId& token) const {
        const auto found = claims_.find(token);
        return found == claims_.end() ? nullptr : &found->second;
    }

    const TokenClaim& add(const TokenId& token, const TokenClaim& claim) {
        return claims_.emplace(token, claim).first->second;
    }

    void spend(const TokenId& token) {
        if (const auto found = claims_.find(token); found != claims_.end()) {
            found->second.spent = true;
        }
    }

    void forget(const TokenId& token) { claims_.erase(token); }

    void forget_expired(std::uint64_t unix_now) {
        while (!claims_.empty() && claims_.begin()->first.expiry <= unix_now) {
            latest_forgotten_ = claims_.begin()->first.expiry;
            claims_.erase(claims_.begin());
        }
    }

    [[nodiscard]] std::size_t size() const { return claims_.size(); }

private:
    std::map<TokenId, TokenClaim> claims_;
    std::uint64_t latest_forgotten_ = 0;
};

}  // namespace ambit::netcode
