// The names and parameter types of C++ kernels, from libiberty's demangler.
#ifndef WSH_LOADER_MANGLING_H
#define WSH_LOADER_MANGLING_H

#include "base/word.h"

#include <stdbool.h>
#include <stddef.h>

enum { WSH_MAX_DEMANGLED_TEXT = 4096, WSH_MAX_DEMANGLED_PARAMETERS = 64 };

// The words point into `text`.
typedef struct wsh_demangled {
    char text[WSH_MAX_DEMANGLED_TEXT]; // "blas::scale<float>(float const*, int)"
    wsh_word name;                     // "blas::scale<float>"
    wsh_word plain_name;               // "scale"
    size_t parameter_count;
    wsh_word parameters[WSH_MAX_DEMANGLED_PARAMETERS];
} wsh_demangled;

// Returns false unless the symbol is the mangled name of a function, and fits.
bool wsh_demangle(const char *symbol, wsh_demangled *function);

#endif
