// Finds the collisions among moving bodies each frame, with the quadtree and by trying all pairs.

#include <ambit/spatial/quadtree.hpp>

#include <chrono>
#include <iostream>
#include <random>

int main() {
    using namespace ambit;
    using Clock = std::chrono::steady_clock;
    constexpr EntityId bodies = 4000;
    constexpr int frames = 20;
    std::mt19937 random(1);
    std::uniform_real_distribution<float> any(-1, 1);

    Quadtree tree;
    std::vector<Box> boxes;
    std::vector<Vec2> velocities;
    for (EntityId id = 0; id < bodies; ++id) {
        boxes.push_back(Box::around(Vec2{any(random), any(random)} * 100, 0.5F));
        velocities.push_back(Vec2{any(random), any(random)} * 0.2F);
        require(tree.insert(id, boxes[id]));
    }

    std::chrono::duration<double, std::milli> tree_time{}, all_pairs_time{};
    std::vector<Quadtree::Pair> found, expected;
    for (int frame = 0; frame < frames; ++frame) {
        const auto start = Clock::now();
        for (EntityId id = 0; id < bodies; ++id) {
            boxes[id] = Box::around(boxes[id].centre() + velocities[id], 0.5F);
            require(tree.move(id, boxes[id]));
        }
        tree.pairs(found);
        const auto middle = Clock::now();
        expected.clear();
        for (EntityId a = 0; a < bodies; ++a) {
            for (EntityId b = a + 1; b < bodies; ++b) {
                if (boxes[a].overlaps(boxes[b])) {
                    expected.push_back({a, b});
                }
            }
        }
        tree_time += middle - start;
        all_pairs_time += Clock::now() - middle;
        if (!std::ranges::is_permutation(found, expected)) {
            std::cerr << "the two disagree in frame " << frame << '\n';
            return 1;
        }
    }
    std::cout << "both find " << found.size() << " collisions among " << bodies << " bodies\n"
              << "quadtree, with moves: " << tree_time.count() / frames << " ms a frame\n"
              << "all pairs: " << all_pairs_time.count() / frames << " ms a frame\n";
}
