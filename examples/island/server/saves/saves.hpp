#pragma once

#include "island.pb.h"
#include "rules.hpp"

#include <ambit/settings/setting_table.hpp>

#include <future>

namespace island {

/// Where characters are kept between visits. The tick's thread makes these calls, so none may wait.
/// A load sees every save that was asked for before it.
class Saves {
public:
    /// Empty for a new player. It holds an exception if the character cannot be read.
    using Loading = std::future<std::optional<Character>>;

    virtual ~Saves() = default;

    virtual void add_settings(SettingTable& /*table*/) {}
    virtual Loading load(ClientId client) = 0;
    virtual void save(ClientId client, const Character& character) = 0;
};

class MemorySaves final : public Saves {
public:
    Loading load(ClientId client) override {
        std::promise<std::optional<Character>> result;
        result.set_value(characters_[client]);
        return result.get_future();
    }

    void save(ClientId client, const Character& character) override {
        characters_[client] = character;
    }

private:
    std::map<ClientId, std::optional<Character>> characters_;
};

}  // namespace island
