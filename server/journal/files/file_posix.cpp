// The parts of `File` that call the system. file_windows.cpp has them for Windows.
#ifndef _WIN32

#include "server/journal/files/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace ambit::journal {

File File::open(const std::filesystem::path& path) {
    File file(path);
    file.descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (!file.is_open() && errno != ENOENT) {
        file.fail("read");
    }
    return file;
}

File File::create(const std::filesystem::path& path) {
    File file(path);
    file.descriptor_ = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (!file.is_open()) {
        file.fail("create");
    }
    return file;
}

File::~File() {
    if (is_open()) {
        ::close(descriptor_);
    }
}

std::uint64_t File::size() const {
    struct stat status{};
    if (::fstat(descriptor_, &status) != 0) {
        fail("read");
    }
    return status.st_size;
}

std::size_t File::read(std::uint64_t offset, std::span<char> out) const {
    std::size_t done = 0;
    while (done < out.size()) {
        const ssize_t count = ::pread(descriptor_, out.data() + done, out.size() - done,
                                      static_cast<off_t>(offset + done));
        if (count == 0) {
            break;
        }
        if (count > 0) {
            done += count;
        } else if (errno != EINTR) {
            fail("read");
        }
    }
    return done;
}

void File::write(std::uint64_t offset, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count =
            ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count >= 0) {
            bytes.remove_prefix(count);
            offset += count;
        } else if (errno != EINTR) {
            fail("write");
        }
    }
}

void File::sync() const {
    if (::fdatasync(descriptor_) != 0) {
        fail("write");
    }
}

void File::lock() {
    while (::flock(descriptor_, LOCK_EX) != 0) {
        if (errno != EINTR) {
            fail("lock");
        }
    }
}

bool File::try_lock() const {
    return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
}

bool File::is_locked_elsewhere() const {
    if (::flock(descriptor_, LOCK_SH | LOCK_NB) != 0) {
        return true;
    }
    ::flock(descriptor_, LOCK_UN);
    return false;
}

void File::fail(std::string_view action) const {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(),
                            "cannot " + std::string(action) + " " + path_.string());
}

void remove_file(const std::filesystem::path& path, std::error_code& error) {
    std::filesystem::remove(path, error);
}

bool is_link(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_symlink(path, ignored);
}

}  // namespace ambit::journal

#endif
