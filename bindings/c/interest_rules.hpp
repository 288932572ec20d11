#pragma once

#include "bindings/c/twins.hpp"

namespace ambit::c {

EntityRules read_entity_rules(const ambit_entity_def* def);
ObserverRules read_observer_rules(const ambit_observer_def* def);

}  // namespace ambit::c
