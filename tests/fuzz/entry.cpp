// What libFuzzer calls. It is compiled once for each target.

#include "tests/fuzz/mutate.hpp"
#include "tests/fuzz/target.hpp"

#include <google/protobuf/stubs/common.h>

#if GOOGLE_PROTOBUF_VERSION < 4022000
#include <google/protobuf/stubs/logging.h>

// Protobuf would print a line for each string that is not UTF-8.
const google::protobuf::LogSilencer silencer;
#endif

extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    ambit::fuzz::AMBIT_FUZZ_TARGET.run({reinterpret_cast<const char*>(data), size});
    return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
    char* const text = reinterpret_cast<char*>(data);
    return ambit::fuzz::mutate({text, size}, seed, LLVMFuzzerMutate).copy(text, max_size);
}
}
