#include "server/maps/map_files.hpp"

#include "server/maps/limits.hpp"
#include "server/text/text.hpp"
#include "server/text/text_file.hpp"

#include <algorithm>
#include <vector>

namespace ambit::maps {
namespace {

namespace fs = std::filesystem;

constexpr int folders_searched_above = 3;

// A folder that cannot be listed has none. Hidden files are left out, since macOS copies each file
// to other disks with a hidden twin.
std::vector<fs::path> projects_in(const fs::path& folder) {
    std::vector<fs::path> found;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const fs::path& file = entry->path();
        if (file.extension() == ".tiled-project" && !file.filename().string().starts_with('.')) {
            found.push_back(file.lexically_normal());
        }
    }
    std::ranges::sort(found);
    return found;
}

}  // namespace

// A map can name any path, and a pipe or a device might never end.
std::string read_regular_file(const fs::path& file) {
    std::error_code error;
    const fs::file_status status = fs::status(file, error);
    if (!error && !fs::is_regular_file(status)) {
        throw std::invalid_argument("cannot be read: it is not a regular file");
    }
    return text::read_bytes(file, limits::bytes);
}

fs::path find_project(const fs::path& map) {
    fs::path folder = map.has_parent_path() ? map.parent_path() : ".";
    for (int above = 0; above <= folders_searched_above; ++above) {
        const std::vector<fs::path> found = projects_in(folder);
        if (found.size() > 1) {
            throw std::invalid_argument(
                "both " + text::cited(found[0].string()) + " and " +
                text::cited(found[1].string()) +
                " could be its project; move one, or name one in MapOptions::project");
        }
        if (!found.empty()) {
            return found.front();
        }
        folder = (folder / "..").lexically_normal();
    }
    return {};
}

}  // namespace ambit::maps
