#include "proto/codec/id_runs.hpp"

#include "server/base/assert.hpp"

#include <algorithm>
#include <iterator>

namespace ambit::codec {

IdRuns IdRuns::of(std::span<const std::uint64_t> ids) {
    IdRuns set;
    for (const std::uint64_t id : ids) {
        set.append({id, id + 1});
    }
    return set;
}

std::optional<IdRuns> IdRuns::read(const Numbers& in) {
    IdRuns set;
    std::uint64_t end = 0;
    for (int at = 0; at + 1 < in.size(); at += 2) {
        const Run run{end + in[at], end + in[at] + in[at + 1]};
        if (run.first < end || run.end <= run.first) {
            return std::nullopt;
        }
        set.append(run);
        end = run.end;
    }
    return in.size() % 2 == 0 ? std::optional(std::move(set)) : std::nullopt;
}

void IdRuns::write(Numbers& out) const {
    std::uint64_t end = 0;
    for (const Run run : runs_) {
        out.Add(run.first - end);
        out.Add(run.end - run.first);
        end = run.end;
    }
}

void IdRuns::append(Run run) {
    AMBIT_ASSERT(run.first < run.end && (runs_.empty() || run.first >= runs_.back().first));
    if (!runs_.empty() && run.first <= runs_.back().end) {
        runs_.back().end = std::max(runs_.back().end, run.end);
    } else {
        runs_.push_back(run);
    }
}

std::uint64_t IdRuns::count() const {
    std::uint64_t count = 0;
    for (const Run run : runs_) {
        count += run.end - run.first;
    }
    return count;
}

std::vector<std::uint64_t> IdRuns::highest(std::size_t most) const {
    std::vector<std::uint64_t> ids;
    for (auto run = runs_.rbegin(); run != runs_.rend() && ids.size() < most; ++run) {
        for (std::uint64_t end = run->end; end != run->first && ids.size() < most; --end) {
            ids.push_back(end - 1);
        }
    }
    std::reverse(ids.begin(), ids.end());
    return ids;
}

IdRuns operator|(const IdRuns& first, const IdRuns& second) {
    std::vector<IdRuns::Run> merged;
    std::merge(first.runs_.begin(), first.runs_.end(), second.runs_.begin(), second.runs_.end(),
               std::back_inserter(merged),
               [](IdRuns::Run a, IdRuns::Run b) { return a.first < b.first; });
    IdRuns both;
    for (const IdRuns::Run run : merged) {
        both.append(run);
    }
    return both;
}

IdRuns operator-(const IdRuns& whole, const IdRuns& part) {
    IdRuns rest;
    auto cut = part.runs_.begin();
    for (IdRuns::Run run : whole.runs_) {
        for (; cut != part.runs_.end() && cut->first < run.end; ++cut) {
            if (cut->first > run.first) {
                rest.append({run.first, cut->first});
            }
            run.first = std::max(run.first, cut->end);
            // A cut that reaches past this run may take from the next too.
            if (cut->end >= run.end) {
                break;
            }
        }
        if (run.first < run.end) {
            rest.append(run);
        }
    }
    return rest;
}

}  // namespace ambit::codec
