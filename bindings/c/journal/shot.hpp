#pragma once

#include <ambit/c/journal.h>
#include <ambit/journal/records.hpp>

namespace ambit::c {

ShotRecord read_shot(const ambit_shot_def* def);

}  // namespace ambit::c
