#pragma once

#include <google/protobuf/arena.h>

#include <array>

namespace ambit::client {

/// Room on the stack for a packet's message, which is in the cache however many clients there are.
class Scratch {
public:
    template <class Message>
    Message& make() {
#if GOOGLE_PROTOBUF_VERSION < 5026000
        return *google::protobuf::Arena::CreateMessage<Message>(&arena_);
#else
        return *google::protobuf::Arena::Create<Message>(&arena_);
#endif
    }

private:
    alignas(8) std::array<char, 8192> block_;
    google::protobuf::Arena arena_{block_.data(), block_.size()};
};

}  // namespace ambit::client
