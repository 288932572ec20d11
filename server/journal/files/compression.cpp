#include "server/journal/files/compression.hpp"

#include <zstd.h>

#include <stdexcept>

namespace ambit::journal {
namespace {

std::size_t checked(std::size_t result) {
    if (ZSTD_isError(result) != 0) {
        throw std::invalid_argument(std::string("zstd: ") + ZSTD_getErrorName(result));
    }
    return result;
}

}  // namespace

Compressor::Compressor(int level) : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
    if (!context_) {
        throw std::bad_alloc();
    }
    checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level));
    checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1));
}

void Compressor::compress(std::string_view bytes, std::string& out) {
    const std::size_t before = out.size();
    const std::size_t room = ZSTD_compressBound(bytes.size());
    out.resize(before + room);
    out.resize(before + checked(ZSTD_compress2(context_.get(), out.data() + before, room,
                                               bytes.data(), bytes.size())));
}

Decompressor::Decompressor() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
    if (!context_) {
        throw std::bad_alloc();
    }
}

void Decompressor::decompress(std::string_view frame, std::size_t limit, std::string& out) {
    // "Unknown" and "error" are the two largest values.
    const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > limit) {
        throw std::invalid_argument("its size is unstated or over " + std::to_string(limit));
    }
    out.resize(size);
    out.resize(checked(
        ZSTD_decompressDCtx(context_.get(), out.data(), out.size(), frame.data(), frame.size())));
}

std::size_t Decompressor::pull(std::string_view& input, std::span<char> out) {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t wanted = checked(ZSTD_decompressStream(context_.get(), &to, &from));
    if (from.pos > 0 || to.pos > 0) {
        between_frames_ = wanted == 0;
    }
    input.remove_prefix(from.pos);
    return to.pos;
}

}  // namespace ambit::journal
