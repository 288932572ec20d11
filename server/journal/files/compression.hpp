#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace ambit::journal {

/// Makes zstd frames with checksums.
class Compressor {
public:
    explicit Compressor(int level = 1);

    /// Appends a whole frame.
    void compress(std::string_view bytes, std::string& out);

private:
    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
};

/// Damage throws std::invalid_argument.
class Decompressor {
public:
    Decompressor();

    /// Replaces `out` with what one frame holds, which it must state and be at most `limit`.
    void decompress(std::string_view frame, std::size_t limit, std::string& out);

    /// For a stream of frames: takes from the front of `input`, and gives how much it wrote.
    std::size_t pull(std::string_view& input, std::span<char> out);
    [[nodiscard]] bool is_between_frames() const { return between_frames_; }

private:
    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
    bool between_frames_ = true;
};

}  // namespace ambit::journal
