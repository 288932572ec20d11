#include "tests/fuzz/target.hpp"

#include <filesystem>
#include <fstream>
#include <iostream>

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: write_seeds FOLDER\n";
        return 2;
    }
    for (const ambit::fuzz::Target* target : ambit::fuzz::all_targets) {
        const std::filesystem::path folder = std::filesystem::path(argv[1]) / target->name;
        std::filesystem::create_directories(folder);
        int number = 0;
        for (const std::string& seed : target->seeds()) {
            const std::filesystem::path file = folder / ("seed-" + std::to_string(++number));
            if (!(std::ofstream(file, std::ios::binary) << seed << std::flush)) {
                std::cerr << "cannot write " << file.string() << '\n';
                return 1;
            }
        }
    }
}
