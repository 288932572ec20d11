#pragma once

#include <google/protobuf/arena.h>

#include <array>

namespace ambit::client {

/// Room on the stack for a packet's message, which is in the cache however many clients there are.
class Scratch {
public:
    template <class Message>
    Message& make() {
        // Unlike Arena's own calls, this one is the same in every version of Protobuf.
        return *Message::default_instance().New(&arena_);
    }

private:
    alignas(8) std::array<char, 8192> block_;
    google::protobuf::Arena arena_{block_.data(), block_.size()};
};

}  // namespace ambit::client
