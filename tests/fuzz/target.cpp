#include "tests/fuzz/target.hpp"

#include "tests/support/temp_folder.hpp"

#include <nlohmann/json.hpp>

namespace ambit::fuzz {

void expect(bool holds, std::string_view promise) {
    if (!holds) {
        throw std::runtime_error("it is not so that " + std::string(promise));
    }
}

void expect_json(std::string_view text) {
    if (!nlohmann::json::accept(text)) {
        throw std::runtime_error("this is not JSON: " + std::string(text));
    }
}

std::string source_file(const std::string& path) {
    std::string bytes = test::read_file(AMBIT_SOURCE_DIR "/" + path);
    expect(!bytes.empty(), path + " can be read");
    return bytes;
}

}  // namespace ambit::fuzz
