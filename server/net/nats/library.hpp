#pragma once

#include "server/text/text.hpp"

#include <nats/nats.h>

#include <memory>
#include <string>
#include <string_view>

// Owning the C client's objects, and reading its errors.

namespace ambit::net::nats {

struct Destroy {
    void operator()(natsOptions* options) const { natsOptions_Destroy(options); }
    void operator()(natsConnection* connection) const { natsConnection_Destroy(connection); }
    void operator()(natsSubscription* subscription) const {
        natsSubscription_Destroy(subscription);
    }
    void operator()(natsMsg* message) const { natsMsg_Destroy(message); }
    void operator()(jsCtx* context) const { jsCtx_Destroy(context); }
    void operator()(jsStreamInfo* info) const { jsStreamInfo_Destroy(info); }
};

template <typename T>
using Owned = std::unique_ptr<T, Destroy>;

/// The library's words for a status that it has just returned on this thread.
inline std::string cause_of(natsStatus status) {
    natsStatus last = NATS_OK;
    const char* const detail = nats_GetLastError(&last);
    std::string_view words = last == status && detail != nullptr ? detail : "";
    // It starts with a place in the library's source, such as "(conn.c:12): ".
    if (const std::size_t end = words.find("): "); words.starts_with('(') && end != words.npos) {
        words.remove_prefix(end + 3);
    }
    return text::escaped(words.empty() ? natsStatus_GetText(status) : text::trimmed(words));
}

}  // namespace ambit::net::nats
