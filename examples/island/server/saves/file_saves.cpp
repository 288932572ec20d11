#include "server/saves/file_saves.hpp"

#include <fstream>
#include <iostream>

namespace island {
namespace {

namespace fs = std::filesystem;

std::optional<Character> read_character(const fs::path& file) {
    if (!fs::exists(file)) {
        return std::nullopt;
    }
    std::ifstream in(file, std::ios::binary);
    Character character;
    if (!in || !character.ParseFromIstream(&in)) {
        throw std::runtime_error("cannot read " + file.string());
    }
    return character;
}

/// The new file takes the old one's name only once it is whole.
void write_character(const fs::path& file, const Character& character) try {
    const fs::path draft = fs::path(file) += ".new";
    fs::create_directories(fs::absolute(file).parent_path());
    std::ofstream out;
    out.exceptions(std::ios::failbit | std::ios::badbit);
    out.open(draft, std::ios::binary);
    out << character.SerializeAsString();
    out.close();
    fs::rename(draft, file);
} catch (const std::exception& error) {
    std::cerr << "cannot write " << file.string() << ": " << error.what() << '\n';
}

}  // namespace

void FileSaves::add_settings(SettingTable& table) {
    table.add("island.saves", folder_, "The folder in which characters are saved.");
}

Saves::Loading FileSaves::load(ClientId client) {
    std::packaged_task job([file = file_of(client)] { return read_character(file); });
    Loading result = job.get_future();
    queue(std::packaged_task<void()>(std::move(job)));
    return result;
}

void FileSaves::save(ClientId client, const Character& character) {
    queue(std::packaged_task<void()>(
        [file = file_of(client), character] { write_character(file, character); }));
}

fs::path FileSaves::file_of(ClientId client) const {
    return folder_ / (std::to_string(client) + ".character");
}

void FileSaves::queue(std::packaged_task<void()> job) {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    has_jobs_.notify_one();
}

void FileSaves::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_jobs_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
        std::packaged_task<void()> job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        job();
        lock.lock();
    }
}

}  // namespace island
