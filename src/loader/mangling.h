// The names and parameter types of C++ kernels, from the Itanium C++ ABI's mangling. Only as much of that is
// read as plain kernels use: namespaces, templates, pointers and named types.
#ifndef WSH_LOADER_MANGLING_H
#define WSH_LOADER_MANGLING_H

#include <stdbool.h>
#include <stddef.h>

enum { WSH_MAX_MANGLED_TYPES = 64 };

typedef struct wsh_identifier {
    char text[128];
} wsh_identifier;

// Names are without namespaces or template arguments. Types are spelled as in OpenCL's metadata, without
// qualifiers: "uint*".
typedef struct wsh_demangled {
    wsh_identifier name;
    size_t parameter_count; // 0 also where one of them cannot be read
    wsh_identifier parameters[WSH_MAX_MANGLED_TYPES];
} wsh_demangled;

// Returns false unless the symbol begins with a mangled name.
bool wsh_demangle(const char *symbol, wsh_demangled *function);

#endif
