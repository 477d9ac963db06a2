// Arrays from .npy files.
#include "array_codec.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return fuzz_array_codec("npy", data, size); }
