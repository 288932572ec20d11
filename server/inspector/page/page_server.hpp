#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace ambit {
class Journal;
}

namespace ambit::inspector {

struct PageReply {
    int status = 200;
    std::string content_type;
    std::string body;
};

/// The inspector page and the API behind it, without sockets. Everything that it says comes from
/// the recording, so it never touches the tick. One thread at a time may use it.
///
/// So that a link outlives a restart, a request may name another run with `run=NAME`. Only a run's
/// folder that lies directly beside the one being served is opened or, if a folder of a cluster's
/// runs is served, one in that folder or a subfolder of it.
class PageServer {
public:
    /// For a server whose recording is off: the page says so, and how to turn it on.
    PageServer();
    /// Serves a run's folder, or the latest run in a folder of runs; for a cluster, one node's,
    /// with a way to the others. The run may still be going. Throws std::invalid_argument if there
    /// is no recording there.
    explicit PageServer(const std::filesystem::path& folder);
    /// Serves the run that `journal` is writing. The journal must outlive this.
    explicit PageServer(const Journal& journal);
    PageServer(PageServer&&) noexcept;
    PageServer& operator=(PageServer&&) noexcept;
    ~PageServer();

    /// Answers a GET of `target`, a path with its query. Paths under /api/ tell about the run and
    /// need the caller's guard; the others are the page's own files. It never throws: a failure is
    /// a status of 400 or more with {"error": "the cause"}.
    [[nodiscard]] PageReply get(std::string_view target);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit::inspector
