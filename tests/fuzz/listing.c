// Other tools' listings.
#include "lua_parser.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_lua_parser("listing", data, size);
}
