#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace ambit::test {

/// Runs a check once on each kind of vector instructions that this machine has.
template <class Check>
void on_every_vector_target(Check check) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        check();
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace ambit::test
