#include "server/inspector/page/page_server.hpp"

#include "server/inspector/nodes/node_runs.hpp"
#include "server/inspector/page/page_replies.hpp"
#include "server/inspector/page/page_unseen.hpp"
#include "server/inspector/page_files.hpp"
#include "server/journal/files/run_folder.hpp"
#include "server/text/text.hpp"

#include <ambit/journal/journal.hpp>

#include <algorithm>
#include <list>

namespace ambit::inspector {
namespace {

using page::PageError;
using page::PageQuery;

constexpr const char* json_type = "application/json";

const char* content_type_of(std::string_view name) {
    if (name.ends_with(".html")) {
        return "text/html; charset=utf-8";
    }
    if (name.ends_with(".css")) {
        return "text/css; charset=utf-8";
    }
    return name.ends_with(".svg") ? "image/svg+xml" : "text/javascript; charset=utf-8";
}

PageReply file_reply(std::string_view path) {
    path = path == "/" ? "/index.html" : path;
    for (const auto& [name, bytes] : page::files) {
        if (path.starts_with('/') && path.substr(1) == name) {
            return {.content_type = content_type_of(name), .body = std::string(bytes)};
        }
    }
    throw PageError(404, "the inspector has no such file");
}

PageReply error_reply(int status, std::string_view cause) {
    return {.status = status,
            .content_type = json_type,
            .body = "{\"error\":" + text::json_string(cause) + "}"};
}

/// One run, open for reading.
struct OpenRun {
    /// `run` is empty for a journal that writes nothing.
    OpenRun(const std::filesystem::path& run, page::RunShelf& runs)
        : folder(run),
          shelf(runs),
          recording(run.empty() ? journal::Recording::from_bytes({}) : journal::Recording(run)) {}

    [[nodiscard]] std::string name() const { return folder.empty() ? "" : shelf.name_of(folder); }

    std::string answer(const PageQuery& query, std::string_view current) {
        const std::string& path = query.path();
        // Asked before the refresh, so that a run which stops in between is not taken for killed.
        const bool live = path == "/api/run" && journal::is_live(folder);
        recording.refresh();
        if (path == "/api/run") {
            const auto cluster = recording.cluster();
            return page::run_reply(
                recording, name(), current, live,
                cluster ? shelf.nodes_of(*cluster) : std::vector<page::NodeLink>());
        }
        if (recording.empty()) {
            throw PageError(404, "no tick has been recorded");
        }
        if (path == "/api/frame") {
            return page::frame_reply(cursor, query);
        }
        if (path == "/api/walls") {
            return page::walls_reply(cursor, query);
        }
        if (path == "/api/search") {
            return page::search_reply(cursor, visits, query);
        }
        if (path == "/api/timeline") {
            return page::timeline_reply(recording, scanner, query);
        }
        if (path == "/api/shot") {
            return page::shot_reply(cursor, query);
        }
        if (path == "/api/unseen") {
            return unseen.reply(visits, query);
        }
        throw PageError(404, "the API has run, frame, walls, search, timeline, shot and unseen");
    }

    std::filesystem::path folder;
    page::RunShelf& shelf;
    journal::Recording recording;
    /// The map and the charts each read forward from a place of their own.
    page::PageCursor cursor{recording};
    journal::Replay scanner{recording};
    page::PageVisits visits{recording};
    page::PageUnseen unseen{recording};
};

std::filesystem::path resolved(const std::filesystem::path& path) {
    return path.empty() ? path : std::filesystem::weakly_canonical(path);
}

/// The first that is still running, or else the one that recorded the latest tick.
const NodeRun& node_to_show(const NodeRuns& nodes) {
    return *std::ranges::max_element(nodes, {}, [](const NodeRun& run) {
        return run.recording.empty()          ? 0
               : journal::is_live(run.folder) ? UINT64_MAX
                                              : run.recording.last_tick();
    });
}

}  // namespace

struct PageServer::State {
    /// Each open run holds a world or two in memory, so the one least lately used is closed.
    static constexpr std::size_t max_other_runs = 3;

    /// Both take resolved paths. The first serves a run and those beside it, and the second a run
    /// and all others in a folder or its subfolders.
    explicit State(const std::filesystem::path& run)
        : shelf(run.parent_path(), false), current(run, shelf) {}
    State(const std::filesystem::path& run, const std::filesystem::path& folder)
        : shelf(folder, true), current(run, shelf) {}

    std::string answer(const PageQuery& query) {
        const std::string_view name = query.optional_text("run");
        if (OpenRun* run = find(name)) {
            return run->answer(query, current.name());
        }
        if (query.path() == "/api/run") {
            return page::no_run_reply(name, current.name());
        }
        throw PageError(404, current.folder.empty() ? "the inspector needs recording.enabled"
                                                    : "the log folder has no such run");
    }

    /// Null if there is no such run.
    OpenRun* find(std::string_view name) {
        if (current.folder.empty()) {
            return nullptr;
        }
        if (name.empty() || name == current.name()) {
            return &current;
        }
        const std::filesystem::path folder = shelf.find(name);
        if (folder.empty()) {
            others.remove_if([&](const OpenRun& run) { return run.name() == name; });
            return nullptr;
        }
        const auto open = std::ranges::find(others, folder, &OpenRun::folder);
        if (open != others.end()) {
            others.splice(others.begin(), others, open);
        } else {
            others.emplace_front(folder, shelf);
        }
        if (others.size() > max_other_runs) {
            others.pop_back();
        }
        return &others.front();
    }

    page::RunShelf shelf;
    OpenRun current;
    /// Those that links have asked for, with the most lately used in front.
    std::list<OpenRun> others;
};

PageServer::PageServer() : state_(std::make_unique<State>(std::filesystem::path())) {}

PageServer::PageServer(const std::filesystem::path& folder) {
    const NodeRuns nodes = find_nodes(resolved(folder));
    state_ = nodes.empty() ? std::make_unique<State>(resolved(journal::find_run(folder)))
                           : std::make_unique<State>(node_to_show(nodes).folder, resolved(folder));
    const OpenRun& run = state_->current;
    if (run.recording.empty() && !journal::is_live(run.folder)) {
        throw std::invalid_argument(run.folder.string() +
                                    " holds no recording: it was turned off, or its disk cap has "
                                    "deleted it");
    }
}

PageServer::PageServer(const Journal& journal)
    : state_(std::make_unique<State>(resolved(journal.folder()))) {}

PageServer::PageServer(PageServer&&) noexcept = default;
PageServer& PageServer::operator=(PageServer&&) noexcept = default;
PageServer::~PageServer() = default;

PageReply PageServer::get(std::string_view target) {
    try {
        const PageQuery query(target);
        if (query.path().starts_with("/api/")) {
            return {.content_type = json_type, .body = state_->answer(query)};
        }
        return file_reply(query.path());
    } catch (const PageError& error) {
        return error_reply(error.status, error.what());
    } catch (const std::exception& error) {
        return error_reply(500, error.what());
    }
}

}  // namespace ambit::inspector
