// The parts of `File` that call Windows. file_posix.cpp has them for every other system.
#ifdef _WIN32

#include "server/base/paths.hpp"
#include "server/journal/files/file.hpp"

#include <windows.h>

#include <algorithm>
#include <system_error>

namespace ambit::journal {
namespace {

/// Windows keeps other readers from a locked range, so the lock is on a byte that no file reaches.
constexpr std::uint64_t lock_offset = std::uint64_t{1} << 62;

HANDLE handle_of(File::Descriptor descriptor) {
    return reinterpret_cast<HANDLE>(descriptor);
}

/// As on other systems, an open file may be read, written, renamed and deleted by others.
File::Descriptor open_shared(const std::filesystem::path& path, DWORD access, DWORD disposition) {
    return reinterpret_cast<File::Descriptor>(
        CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr));
}

OVERLAPPED position_at(std::uint64_t offset) {
    OVERLAPPED position{};
    position.Offset = static_cast<DWORD>(offset);
    position.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return position;
}

DWORD one_transfer(std::size_t bytes) {
    return static_cast<DWORD>(std::min(bytes, std::size_t{1} << 30));
}

bool take_lock(File::Descriptor descriptor, DWORD flags) {
    OVERLAPPED position = position_at(lock_offset);
    return LockFileEx(handle_of(descriptor), flags, 0, 1, 0, &position) != 0;
}

void release_lock(File::Descriptor descriptor) {
    OVERLAPPED position = position_at(lock_offset);
    UnlockFileEx(handle_of(descriptor), 0, 1, 0, &position);
}

}  // namespace

File File::open(const std::filesystem::path& path) {
    File file(path);
    file.descriptor_ = open_shared(path, GENERIC_READ, OPEN_EXISTING);
    if (!file.is_open() && GetLastError() != ERROR_FILE_NOT_FOUND &&
        GetLastError() != ERROR_PATH_NOT_FOUND) {
        file.fail("read");
    }
    return file;
}

File File::create(const std::filesystem::path& path) {
    File file(path);
    file.descriptor_ = open_shared(path, GENERIC_WRITE, CREATE_ALWAYS);
    if (!file.is_open()) {
        file.fail("create");
    }
    return file;
}

File::~File() {
    if (is_open()) {
        // Windows may take its time to release the lock of a file that is merely closed.
        release_lock(descriptor_);
        CloseHandle(handle_of(descriptor_));
    }
}

std::uint64_t File::size() const {
    LARGE_INTEGER size{};
    if (GetFileSizeEx(handle_of(descriptor_), &size) == 0) {
        fail("read");
    }
    return size.QuadPart;
}

std::size_t File::read(std::uint64_t offset, std::span<char> out) const {
    std::size_t done = 0;
    while (done < out.size()) {
        OVERLAPPED position = position_at(offset + done);
        DWORD count = 0;
        if (ReadFile(handle_of(descriptor_), out.data() + done, one_transfer(out.size() - done),
                     &count, &position) == 0 &&
            GetLastError() != ERROR_HANDLE_EOF) {
            fail("read");
        }
        if (count == 0) {
            break;
        }
        done += count;
    }
    return done;
}

void File::write(std::uint64_t offset, std::string_view bytes) {
    while (!bytes.empty()) {
        OVERLAPPED position = position_at(offset);
        DWORD count = 0;
        if (WriteFile(handle_of(descriptor_), bytes.data(), one_transfer(bytes.size()), &count,
                      &position) == 0) {
            fail("write");
        }
        bytes.remove_prefix(count);
        offset += count;
    }
}

void File::sync() const {
    // Windows flushes a file only through a handle that may write, which this one may not be.
    File writable(path_);
    writable.descriptor_ = open_shared(path_, GENERIC_WRITE, OPEN_EXISTING);
    if (!writable.is_open() || FlushFileBuffers(handle_of(writable.descriptor_)) == 0) {
        fail("write");
    }
}

void File::lock() {
    if (!take_lock(descriptor_, LOCKFILE_EXCLUSIVE_LOCK)) {
        fail("lock");
    }
}

bool File::try_lock() const {
    return take_lock(descriptor_, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY);
}

bool File::is_locked_elsewhere() const {
    if (!take_lock(descriptor_, LOCKFILE_FAIL_IMMEDIATELY)) {
        return true;
    }
    release_lock(descriptor_);
    return false;
}

void File::fail(std::string_view action) const {
    // The portable condition is in English, while Windows' own text is in the user's code page.
    const std::error_condition cause =
        std::system_category().default_error_condition(static_cast<int>(GetLastError()));
    throw std::system_error(cause.value(), cause.category(),
                            "cannot " + std::string(action) + " " + utf8_of(path_));
}

void remove_file(const std::filesystem::path& path, std::error_code& error) {
    // On some file systems a deleted file keeps its name until its last reader closes it. So it
    // first gets a name that nobody looks for.
    std::filesystem::path aside = path;
    aside += ".deleted";
    const bool was_moved = MoveFileExW(path.c_str(), aside.c_str(), MOVEFILE_REPLACE_EXISTING) != 0;
    std::filesystem::remove(was_moved ? aside : path, error);
    if (error && was_moved) {
        MoveFileExW(aside.c_str(), path.c_str(), 0);
    }
}

bool is_link(const std::filesystem::path& path) {
    // MinGW's std::filesystem sees no links, and Microsoft's does not count a junction as one.
    WIN32_FIND_DATAW entry{};
    const HANDLE search = FindFirstFileW(path.c_str(), &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return false;
    }
    FindClose(search);
    return (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
           IsReparseTagNameSurrogate(entry.dwReserved0) != 0;
}

}  // namespace ambit::journal

#endif
