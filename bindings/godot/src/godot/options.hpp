// A dictionary of options, in which a misspelt key is an error.
#pragma once

#include "godot/types.hpp"

namespace ambit::godot {

/// Read every option, then call `finish`.
class Options {
public:
    explicit Options(Variant dictionary) : dictionary_(std::move(dictionary)) {}

    /// Leaves `into` alone, and returns false, if the key is missing or its value is null.
    template <class T>
    bool read(const char* key, T& into) {
        known_.push_back(key);
        const Variant value = dictionary_.get(key);
        if (value.is_null()) {
            return false;
        }
        try {
            into = value.as<T>();
        } catch (const Failure& failure) {
            throw Failure(std::string(key) + ": " + failure.what());
        }
        ++found_;
        return true;
    }

    /// Reads a word, and gives its index in `words`.
    void choose(const char* key, std::uint8_t& into, const std::vector<std::string_view>& words);
    /// Throws if there is a key that was not asked for.
    void finish() const;

private:
    Variant dictionary_;
    std::vector<std::string_view> known_;
    std::uint32_t found_ = 0;
};

template <>
struct Convert<Options> {
    static constexpr Type type = GDEXTENSION_VARIANT_TYPE_DICTIONARY;

    static Options from(const Variant& value) {
        if (value.type() != type) {
            value.refuse("Dictionary");
        }
        return Options(value);
    }
};

}  // namespace ambit::godot
