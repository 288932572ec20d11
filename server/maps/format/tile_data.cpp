#include "server/maps/format/tile_data.hpp"

#include "proto/netcode/crypto.hpp"
#include "server/maps/format/document.hpp"
#include "server/text/text.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <charconv>

namespace ambit::maps {
namespace {

using Bytes = std::vector<unsigned char>;

[[noreturn]] void wrong_count(const std::string& found, std::size_t count) {
    throw std::invalid_argument("holds " + found + " tiles, but its width and height call for " +
                                std::to_string(count));
}

// Comments and CDATA sections split an element's text into several nodes.
std::string text_in(pugi::xml_node holder) {
    std::string text;
    for (const pugi::xml_node part : holder.children()) {
        text += part.value();
    }
    return text;
}

Gid to_gid(std::string_view text) {
    Gid gid = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), gid);
    if (error == std::errc{} && stop == text.data() + text.size()) {
        return gid;
    }
    // A script that rewrites a map may spell 5 as 5.0.
    const double value = text::to_number(text).value_or(-1);
    if (value < 0 || value > UINT32_MAX || value != static_cast<Gid>(value)) {
        throw std::invalid_argument(text::cited(text) + " is not a tile number");
    }
    return static_cast<Gid>(value);
}

std::vector<Gid> from_csv(std::string_view text) {
    std::vector<Gid> cells;
    for (text = text::trimmed(text); !text.empty();) {
        const std::size_t comma = std::min(text.find(','), text.size());
        cells.push_back(to_gid(text::trimmed(text.substr(0, comma))));
        text.remove_prefix(std::min(comma + 1, text.size()));
    }
    return cells;
}

std::vector<Gid> from_elements(pugi::xml_node holder) {
    std::vector<Gid> cells;
    for (const pugi::xml_node tile : holder.children("tile")) {
        cells.push_back(to_gid(tile.attribute("gid").as_string("0")));
    }
    return cells;
}

Bytes from_base64(std::string_view text) {
    std::optional<Bytes> bytes = netcode::from_base64(text);
    if (!bytes) {
        throw std::invalid_argument("its data is not valid base64");
    }
    return *std::move(bytes);
}

Bytes from_deflate(const Bytes& packed, std::size_t count, const std::string& format) {
    // One spare byte tells too much data from a stream that is cut short.
    Bytes bytes(count * sizeof(Gid) + 1);
    z_stream stream{};
    stream.next_in = packed.data();
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = bytes.data();
    stream.avail_out = static_cast<uInt>(bytes.size());
    constexpr int either_header = 32;
    if (inflateInit2(&stream, MAX_WBITS + either_header) != Z_OK) {
        throw std::bad_alloc();
    }
    const int status = inflate(&stream, Z_FINISH);
    const char* cause = stream.msg != nullptr ? stream.msg : "it is cut short";
    inflateEnd(&stream);
    if (stream.avail_out == 0) {
        wrong_count("more than " + std::to_string(count), count);
    }
    if (status != Z_STREAM_END) {
        throw std::invalid_argument("its " + format + " data is broken: " + cause);
    }
    bytes.resize(stream.total_out);
    return bytes;
}

Bytes from_zstd(const Bytes& packed, std::size_t count) {
    Bytes bytes(count * sizeof(Gid));
    const std::size_t size =
        ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
    if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) {
        wrong_count("more than " + std::to_string(count), count);
    }
    if (ZSTD_isError(size) != 0) {
        throw std::invalid_argument(std::string("its zstd data is broken: ") +
                                    ZSTD_getErrorName(size));
    }
    bytes.resize(size);
    return bytes;
}

std::vector<Gid> from_bytes(Bytes bytes, const std::string& compression, std::size_t count) {
    if (compression == "zlib" || compression == "gzip") {
        bytes = from_deflate(bytes, count, compression);
    } else if (compression == "zstd") {
        bytes = from_zstd(bytes, count);
    } else if (!compression.empty()) {
        throw std::invalid_argument("the compression " + text::cited(compression) +
                                    " is not supported; use zlib, gzip, zstd or none");
    }
    if (bytes.size() % sizeof(Gid) != 0) {
        throw std::invalid_argument("its data ends in the middle of a tile");
    }
    std::vector<Gid> cells(bytes.size() / sizeof(Gid));
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        const unsigned char* at = &bytes[cell * sizeof(Gid)];
        cells[cell] = Gid{at[0]} | Gid{at[1]} << 8U | Gid{at[2]} << 16U | Gid{at[3]} << 24U;
    }
    return cells;
}

}  // namespace

std::vector<Gid> read_cells(pugi::xml_node data, pugi::xml_node holder, std::size_t count) {
    const std::string_view encoding = data.attribute("encoding").value();
    std::vector<Gid> cells;
    if (encoding.empty()) {
        cells = from_elements(holder);
    } else if (encoding == "csv") {
        cells = from_csv(text_in(holder));
    } else if (encoding == "base64") {
        cells =
            from_bytes(from_base64(text_in(holder)), data.attribute("compression").value(), count);
    } else {
        throw std::invalid_argument("the encoding " + text::cited(encoding) +
                                    " is not supported; use csv or base64");
    }
    if (cells.size() != count) {
        wrong_count(std::to_string(cells.size()), count);
    }
    return cells;
}

}  // namespace ambit::maps
