// What `wavesh equiv` reads: a unified diff, an LLVM test, or two files with a form feed between them.
#include "lua_parser.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return fuzz_lua_parser("equiv", data, size); }
