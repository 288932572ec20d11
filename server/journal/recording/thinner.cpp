#include "server/journal/recording/thinner.hpp"

#include "server/base/paths.hpp"
#include "server/journal/recording/recording.hpp"
#include "server/journal/recording/sampler.hpp"

#include <utility>

namespace ambit::journal {
namespace {

/// Snapshots would be most of a thinned file if its blocks were as short as an exact one's.
constexpr BlockWriter::Packing thinned_packing{.zstd_level = 6,
                                               .block_seconds = 60,
                                               .most_gathered_bytes = std::size_t{2} << 20,
                                               .merges_pairs = true};

}  // namespace

/// The thinning of one file.
class Thinner::Job {
public:
    /// `lock` keeps another server that shares the folder from thinning the same file.
    Job(const CappedFile& file, File lock, DiskCap& cap)
        : file_(file),
          part_(thinned_name(file.path) += ".part"),
          lock_(std::move(lock)),
          source_(Recording::from_file(file.path)),
          target_(thinned_packing, cap) {
        if (!source_.damage().empty()) {
            throw std::runtime_error(source_.damage().front());
        }
    }
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() {
        std::error_code ignored;
        remove_file(part_, ignored);
    }

    [[nodiscard]] bool has_work() const { return next_block_ < source_.blocks().size(); }

    /// Gives about how many bytes it read.
    std::uint64_t thin_block() {
        const BlockInfo& block = source_.blocks()[next_block_];
        replay_.stand_before(next_block_++);
        if (!target_.is_open()) {
            target_.open(part_, source_.info(), replay_.state());
            begin_block(block);
        } else if (!block.continues || target_.is_block_full(block.first_tick)) {
            target_.end_block();
            begin_block(block);
        }
        do {
            if (!replay_.next()) {
                throw std::runtime_error(utf8_of(file_.path) + " lacks ticks that it lists");
            }
            const Frame& thinned = sampler_.thin(replay_.frame(), replay_.state());
            target_.add(thinned, sampler_.before());
        } while (replay_.frame().tick < block.last_tick);
        return file_.size / source_.blocks().size() + 1;
    }

    /// Gives the share of its size that the file has left, unless a cap has deleted it meanwhile.
    std::optional<double> finish() {
        if (!target_.is_open() || !exists(file_.path) || !exists(part_)) {
            return {};
        }
        source_.stopped() ? target_.stop() : target_.end_block();
        supersede(file_.path, part_);
        return static_cast<double>(target_.size()) / static_cast<double>(file_.size);
    }

private:
    void begin_block(const BlockInfo& block) {
        target_.begin_block(replay_.state(), (block.continues ? RecordHead::continues : 0) |
                                                 (block.starts_run ? RecordHead::starts_run : 0));
        sampler_.reset(replay_.state(), source_.info().tick_rate);
    }

    CappedFile file_;
    std::filesystem::path part_;
    File lock_;
    Recording source_;
    Replay replay_{source_};
    std::size_t next_block_ = 0;
    Sampler sampler_;
    BlockWriter target_;
};

Thinner::Thinner(std::filesystem::path dir, std::uint64_t exact_bytes, DiskCap& cap)
    : dir_(std::move(dir)), exact_bytes_(exact_bytes), cap_(cap) {}

Thinner::~Thinner() = default;

void Thinner::work(std::uint64_t fresh, std::uint64_t bytes) {
    allowance_ -= std::min(allowance_, fresh);
    // A job that throws is destroyed on the way out.
    std::unique_ptr<Job> job = std::move(job_);
    for (std::uint64_t done = 0; done < bytes;) {
        if (!job && allowance_ == 0) {
            job = next_job();
        }
        if (!job) {
            break;
        }
        if (job->has_work()) {
            done += job->thin_block();
        } else if (const std::optional<double> ratio = std::exchange(job, {})->finish()) {
            ratio_ = *ratio;
            ++files_done_;
        }
    }
    job_ = std::move(job);
}

std::unique_ptr<Thinner::Job> Thinner::next_job() {
    std::erase_if(tried_, [](const std::filesystem::path& file) { return !exists(file); });
    std::vector<CappedFile> files = capped_files(dir_, FileKind::recording);
    std::erase_if(files, [](const CappedFile& file) { return is_thinned(file.path); });
    std::uint64_t total = 0;
    for (const CappedFile& file : files) {
        total += file.size;
    }
    for (const CappedFile& file : files) {
        if (total <= exact_bytes_) {
            break;
        }
        total -= file.size;
        if (file.is_open || tried_.contains(file.path)) {
            continue;
        }
        tried_.insert(file.path);
        try {
            if (File lock = File::open(file.path); lock.is_open() && lock.try_lock()) {
                return std::make_unique<Job>(file, std::move(lock), cap_);
            }
        } catch (const std::exception&) {
            // Another server that shares the folder may have just thinned or deleted the file.
            if (exists(file.path)) {
                throw;
            }
        }
    }
    allowance_ = exact_bytes_ / 16 + 1;
    return nullptr;
}

}  // namespace ambit::journal
