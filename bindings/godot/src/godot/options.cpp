#include "godot/options.hpp"

namespace ambit::godot {
namespace {

std::uint8_t index_of(const std::string& word, const std::vector<std::string_view>& words,
                      const std::string& subject) {
    const auto found = std::ranges::find(words, word);
    if (found != words.end()) {
        return static_cast<std::uint8_t>(found - words.begin());
    }
    std::string message = subject + " \"" + word + "\" is not one of";
    for (const std::string_view known : words) {
        message.append(known == words.front() ? ": " : ", ").append(known);
    }
    throw Failure(message);
}

}  // namespace

void Options::choose(const char* key, std::uint8_t& into,
                     const std::vector<std::string_view>& words) {
    if (std::string word; read(key, word)) {
        into = index_of(word, words, key);
    }
}

void Options::finish() const {
    if (dictionary_.call("size").as<std::uint32_t>() == found_) {
        return;
    }
    for (const std::string& key : dictionary_.call("keys").as<std::vector<std::string>>()) {
        index_of(key, known_, "the key");
    }
}

}  // namespace ambit::godot
