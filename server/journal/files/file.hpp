#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

namespace ambit::journal {

/// An open file with no buffer, read and written at offsets. A failure throws std::system_error
/// that names the file.
class File {
public:
#ifdef _WIN32
    using Descriptor = std::intptr_t;
#else
    using Descriptor = int;
#endif

    File() = default;
    /// Not open if there is no such file, as when a cap has just deleted it.
    static File open(const std::filesystem::path& path);
    /// Empties a file that is there.
    static File create(const std::filesystem::path& path);
    File(File&& other) noexcept
        : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}
    File& operator=(File&& other) noexcept {
        path_.swap(other.path_);
        std::swap(descriptor_, other.descriptor_);
        return *this;
    }
    ~File();

    [[nodiscard]] bool is_open() const { return descriptor_ != -1; }
    [[nodiscard]] std::uint64_t size() const;

    /// Gives how many bytes were read, which is fewer than asked only at the end.
    std::size_t read(std::uint64_t offset, std::span<char> out) const;
    void write(std::uint64_t offset, std::string_view bytes);
    /// Waits until all that has been written to it is on the disk.
    void sync() const;

    /// Holds a lock until the file is closed or the process ends, however it ends.
    void lock();
    /// The same, but false at once if it is held elsewhere.
    [[nodiscard]] bool try_lock() const;
    [[nodiscard]] bool is_locked_elsewhere() const;

private:
    explicit File(std::filesystem::path path) : path_(std::move(path)) {}
    [[noreturn]] void fail(std::string_view action) const;

    std::filesystem::path path_;
    Descriptor descriptor_ = -1;
};

/// Deletes a file that others may have open. They can go on reading it, but its name goes at once.
void remove_file(const std::filesystem::path& path, std::error_code& error);

/// Whether the path is a symbolic link, or one of Windows' junctions.
[[nodiscard]] bool is_link(const std::filesystem::path& path);

}  // namespace ambit::journal
