#pragma once

#include <ambit/settings/setting_table.hpp>
#include <ambit/settings/settings.hpp>

namespace ambit {

void add_cluster_keys(Settings::Cluster& cluster, SettingTable& table);

/// Throws std::invalid_argument if the keys do not go together.
void check_cluster_relations(const Settings::Cluster& cluster);

}  // namespace ambit
