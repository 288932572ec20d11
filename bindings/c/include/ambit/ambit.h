/// Ambit's C API, for C99 and for any language that can call C. Link with `libambit`.
///
/// Its ABI is stable: a program built against one release runs with every later library.
///
/// - A function that can fail returns an `ambit_status`, and `ambit_last_error` says why. A null
///   or bad argument is such a failure. A call that fails has changed nothing, unless it says so.
/// - A `_def` struct holds options. Fill it with its `ambit_default_` function, change what you
///   need, and pass it on. Later releases may add members at its end, as they may to any struct
///   whose size you pass. All other structs keep their layout.
/// - Arguments are copied, so a pointer need only be valid during the call. Text is UTF-8.
/// - A query that takes `out`, `capacity` and `count` sets `*count` to the number of results. If
///   they do not fit, it writes none and fails with `AMBIT_BUFFER_TOO_SMALL`. `out` may be null
///   when `capacity` is 0.
/// - Calls that take a const handle may run on many threads at once, except on a client. Any other
///   call needs that handle to itself.
/// - Destroy each handle once, in any order, and never from its own callback. Null is ignored.
/// - Units are metres, seconds and radians. Up is +z, and angles turn from +x towards +y.
#ifndef AMBIT_H
#define AMBIT_H

#include <ambit/c/arena.h>
#include <ambit/c/base.h>
#include <ambit/c/client.h>
#include <ambit/c/history.h>
#include <ambit/c/interest.h>
#include <ambit/c/journal.h>
#include <ambit/c/quadtree.h>
#include <ambit/c/token.h>
#include <ambit/c/walls.h>

#endif
