#pragma once

#include "server/inspector/page/page_cursor.hpp"
#include "server/inspector/page/page_query.hpp"

#include <string>

// The bodies of the API's replies, as web/replies.d.ts describes them. All but the first need a
// recording that is not empty.

namespace ambit::inspector::page {

[[nodiscard]] std::string run_reply(const journal::Recording& recording, std::string_view name,
                                    bool live);
[[nodiscard]] std::string frame_reply(PageCursor& cursor, const PageQuery& query);
[[nodiscard]] std::string walls_reply(PageCursor& cursor, const PageQuery& query);
[[nodiscard]] std::string search_reply(PageCursor& cursor, const PageQuery& query);
[[nodiscard]] std::string timeline_reply(const journal::Recording& recording,
                                         journal::Replay& replay, const PageQuery& query);
[[nodiscard]] std::string shot_reply(PageCursor& cursor, const PageQuery& query);

}  // namespace ambit::inspector::page
