#include "server/journal/files/file.hpp"
#include "server/base/paths.hpp"
#include "tests/journal/run_checks.hpp"

// What the journal relies on from each system's files.

namespace ambit::test {
namespace {

using journal::File;

std::string bytes_at(const File& file, std::uint64_t offset) {
    std::string bytes(64, '\0');
    bytes.resize(file.read(offset, bytes));
    return bytes;
}

TEST(File, KeepsEveryByteAtItsOffset) {
    const TempFolder temp;
    File writer = File::create(temp.write("file", "what was there before"));
    writer.write(4, "\r\n\x1a.");
    writer.write(0, "one\n");
    const File reader = File::open(temp.path() / "file");
    reader.sync();
    EXPECT_EQ(reader.size(), 8U);
    EXPECT_EQ(bytes_at(reader, 0), "one\n\r\n\x1a.");
    EXPECT_EQ(bytes_at(reader, 8), "");
    EXPECT_EQ(bytes_at(reader, std::uint64_t{1} << 32), "");
}

TEST(File, ALockKeepsOutOnlyOtherLocksUntilItIsClosed) {
    const TempFolder temp;
    const std::filesystem::path path = temp.write("file", "text");
    File holder = File::open(path);
    const File other = File::open(path);
    EXPECT_FALSE(other.is_locked_elsewhere());
    ASSERT_TRUE(holder.try_lock());
    EXPECT_TRUE(other.is_locked_elsewhere());
    EXPECT_FALSE(other.try_lock());
    EXPECT_EQ(bytes_at(other, 0), "text");
    holder = {};
    EXPECT_TRUE(other.try_lock());
}

TEST(File, IsReadOnAfterItIsDeletedAndItsNameIsUsedAgain) {
    const TempFolder temp;
    const std::filesystem::path path = temp.write("file", "old");
    File reader = File::open(path);
    std::error_code error;
    journal::remove_file(path, error);
    EXPECT_FALSE(error);
    EXPECT_FALSE(File::open(path).is_open());
    File::create(path).write(0, "new");
    EXPECT_EQ(bytes_at(reader, 0), "old");
    reader = {};
    EXPECT_EQ(read_file(path), "new");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(temp.path()), {}), 1);
}

TEST(File, AFailureGivesTheNameInUtf8AndTheCause) {
    const TempFolder temp;
    const std::filesystem::path path = temp.path() / path_of_utf8("lögs/日本");
    EXPECT_FALSE(File::open(path).is_open());
    try {
        File::create(path);
        ADD_FAILURE() << "a file was made in a folder that does not exist";
    } catch (const std::system_error& error) {
        EXPECT_TRUE(mentions(error.what(), "lögs/日本"));
        EXPECT_EQ(error.code(), std::errc::no_such_file_or_directory);
    }
}

}  // namespace
}  // namespace ambit::test
