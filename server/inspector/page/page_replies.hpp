#pragma once

#include "server/inspector/page/page_cursor.hpp"
#include "server/inspector/page/page_nodes.hpp"
#include "server/inspector/page/page_query.hpp"
#include "server/inspector/page/page_visits.hpp"

#include <string>

// The bodies of the API's replies, as web/replies.d.ts describes them. All but the first two
// need a recording that is not empty.

namespace ambit::inspector::page {

/// `current` names the run that is served when a request names none.
[[nodiscard]] std::string run_reply(const journal::Recording& recording, std::string_view name,
                                    std::string_view current, bool live,
                                    std::span<const NodeLink> nodes);
/// For a run that is not there. With no current run, that is because the recording is off.
[[nodiscard]] std::string no_run_reply(std::string_view name, std::string_view current);
[[nodiscard]] std::string frame_reply(PageCursor& cursor, const PageQuery& query);
[[nodiscard]] std::string walls_reply(PageCursor& cursor, const PageQuery& query);
[[nodiscard]] std::string search_reply(PageCursor& cursor, PageVisits& visits,
                                       const PageQuery& query);
[[nodiscard]] std::string timeline_reply(const journal::Recording& recording,
                                         journal::Replay& replay, const PageQuery& query);
[[nodiscard]] std::string shot_reply(PageCursor& cursor, const PageQuery& query);

}  // namespace ambit::inspector::page
