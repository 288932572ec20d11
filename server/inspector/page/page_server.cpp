#include "server/inspector/page/page_server.hpp"

#include "server/inspector/page/page_replies.hpp"
#include "server/inspector/page_files.hpp"
#include "server/journal/files/run_folder.hpp"
#include "server/text/text.hpp"

#include <ambit/journal/journal.hpp>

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

}  // namespace

struct PageServer::State {
    /// `run` is empty for a journal that writes nothing.
    explicit State(const std::filesystem::path& run)
        : folder(run.empty() ? run : std::filesystem::weakly_canonical(run)),
          recording(run.empty() ? journal::Recording::from_bytes({}) : journal::Recording(run)) {}

    std::string answer(const PageQuery& query) {
        const std::string& path = query.path();
        // Asked before the refresh, so that a run which stops in between is not taken for killed.
        const bool live = path == "/api/run" && (folder.empty() || journal::is_live(folder));
        recording.refresh();
        if (path == "/api/run") {
            return page::run_reply(recording, folder.filename().string(), live);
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
            return page::search_reply(cursor, query);
        }
        if (path == "/api/timeline") {
            return page::timeline_reply(recording, scanner, query);
        }
        if (path == "/api/shot") {
            return page::shot_reply(cursor, query);
        }
        throw PageError(404, "the API has run, frame, walls, search, timeline and shot");
    }

    std::filesystem::path folder;
    journal::Recording recording;
    /// The map and the charts each read forward from a place of their own.
    page::PageCursor cursor{recording};
    journal::Replay scanner{recording};
};

PageServer::PageServer(const std::filesystem::path& folder)
    : state_(std::make_unique<State>(journal::find_run(folder))) {
    if (state_->recording.empty() && !journal::is_live(state_->folder)) {
        throw std::invalid_argument(state_->folder.string() +
                                    " holds no recording: it was turned off, or its disk cap has "
                                    "deleted it");
    }
}

PageServer::PageServer(const Journal& journal)
    : state_(std::make_unique<State>(journal.folder())) {}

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
