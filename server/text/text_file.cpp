#include "server/text/text_file.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <span>
#include <system_error>

namespace ambit::text {
namespace {

/// ICU counts bytes in 32 bits.
constexpr Limit decodable{1U << 30U, "bytes of text"};
constexpr Limit decodable_to{(1U << 31U) - 1, "bytes of UTF-8"};

/// The detector takes 30 ns a byte and learns nothing from a long stretch of ASCII, so it is shown
/// only the start of the file and what follows its first other byte. A line end is added at the
/// end of the file, or a last accent would pass for a UTF-8 character that the sample cut short.
std::string sample_of(std::string_view bytes) {
    constexpr std::size_t most = 65536;
    const auto first = std::ranges::find_if(bytes, [](unsigned char byte) { return byte > 127; });
    const auto ascii = static_cast<std::size_t>(first - bytes.begin());
    return std::string(bytes.substr(0, std::min<std::size_t>(ascii, 64)))
        .append(bytes.substr(ascii, most))
        .append(bytes.size() - ascii <= most ? "\n" : "");
}

/// ICU's detector says which Unicode encoding a file is in, if any. Its guesses among code pages
/// are passed over: they go by the statistics of prose, and garble a table or a map with a few
/// accents.
const char* encoding_of(std::string_view bytes, UErrorCode& status) {
    // ICU gives this much confidence to any bytes that do not rule an encoding out.
    constexpr int no_evidence = 10;
    const std::string sample = sample_of(bytes);
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int>(sample.size()), &status);
    int count = 0;
    const UCharsetMatch** const best_first = ucsdet_detectAll(detector.getAlias(), &count, &status);
    const char* encoding = "windows-1252";
    // Of two that tie, the later wins: for UTF-16 that is little-endian, as Windows writes it.
    int best = no_evidence + 1;
    for (const UCharsetMatch* match : std::span(best_first, count)) {
        const char* const name = ucsdet_getName(match, &status);
        const int confidence = ucsdet_getConfidence(match, &status);
        if (std::string_view(name).starts_with("UTF-") && confidence >= best) {
            encoding = name;
            best = confidence;
        }
    }
    return encoding;
}

}  // namespace

std::string read_bytes(const std::filesystem::path& file, const Limit& limit) {
    std::error_code no_size;
    const std::uintmax_t size = std::filesystem::file_size(file, no_size);
    limit.check(no_size ? 0 : size);

    std::ifstream stream(file, std::ios::binary);
    std::string bytes;
    std::array<char, 1U << 16U> block{};
    while (stream) {
        stream.read(block.data(), block.size());
        bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
        limit.check(bytes.size());
    }
    if (!stream.eof()) {
        throw std::invalid_argument("cannot be read: " + std::generic_category().message(errno));
    }
    return bytes;
}

std::string decode(std::string_view bytes) {
    decodable.check(bytes.size());
    bytes = without_mark(bytes);
    if (bytes.empty()) {
        return {};
    }
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer converter(ucnv_open(encoding_of(bytes, status), &status));
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_ESCAPE, nullptr, nullptr, nullptr,
                        &status);
    std::string text(bytes.size(), '\0');
    const auto convert = [&] {
        const int size = ucnv_toAlgorithmic(UCNV_UTF8, converter.getAlias(), text.data(),
                                            static_cast<int>(text.size()), bytes.data(),
                                            static_cast<int>(bytes.size()), &status);
        decodable_to.check(static_cast<unsigned>(size));
        text.resize(size);
    };
    // Where the text does not fit, ICU says how long it is.
    if (convert(); status == U_BUFFER_OVERFLOW_ERROR) {
        status = U_ZERO_ERROR;
        convert();
    }
    if (U_FAILURE(status)) {
        throw std::invalid_argument(std::string("cannot be decoded: ") + u_errorName(status));
    }
    if (text.find('\0') != std::string::npos) {
        throw std::invalid_argument("this is not a text file; save or export it as UTF-8 text");
    }
    text.erase(0, text.size() - without_mark(text).size());
    return text;
}

}  // namespace ambit::text
