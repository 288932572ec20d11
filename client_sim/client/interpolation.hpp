#pragma once

#include "proto/codec/keyframe.hpp"

// Where keyframes put an entity at any moment. docs/protocol.md has the rules.

namespace ambit::client {

Figure figure_after(const codec::Keyframe& last, Moment moment);
Figure figure_between(const codec::Keyframe& from, const codec::Keyframe& to, Moment moment,
                      bool tumbles);

}  // namespace ambit::client
