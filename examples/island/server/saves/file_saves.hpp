#pragma once

#include "server/saves/saves.hpp"

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <thread>

namespace island {

/// Keeps each character in a file, which a thread of its own reads and writes in the order asked.
/// The destructor waits until all are written.
class FileSaves final : public Saves {
public:
    explicit FileSaves(std::filesystem::path folder) : folder_(std::move(folder)) {}

    void add_settings(SettingTable& table) override;
    Loading load(ClientId client) override;
    void save(ClientId client, const Character& character) override;

private:
    [[nodiscard]] std::filesystem::path file_of(ClientId client) const;
    void queue(std::packaged_task<void()> job);
    void work(const std::stop_token& stop);

    std::filesystem::path folder_;
    std::mutex mutex_;
    std::condition_variable_any has_jobs_;
    std::deque<std::packaged_task<void()>> jobs_;
    /// Last, so that it ends before what it uses is destroyed.
    std::jthread thread_{[this](const std::stop_token& stop) { work(stop); }};
};

}  // namespace island
