// Each of these registers one class with Godot.
#pragma once

namespace ambit::godot {

void register_walls();
void register_interest();
void register_history();
void register_journal();
void register_connection();

}  // namespace ambit::godot
