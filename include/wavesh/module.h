// A module is a program loaded into memory: its code, its symbols and its kernels.
#ifndef WAVESH_MODULE_H
#define WAVESH_MODULE_H

#include <wavesh/memory.h>
#include <wavesh/program.h>

typedef struct wsh_module wsh_module;

#define WSH_MAX_IMAGE_SIZE (UINT64_C(1) << 30)

// Whether the bytes begin as an ELF file, an archive or an offload bundle does, and so are not assembly.
WSH_API bool wsh_is_code_object(const void *bytes, size_t size);

typedef struct wsh_code_object {
    const wsh_target *target; // null for a bare code object, which names its own
    const void *bytes;
    size_t size;
} wsh_code_object;

// Gets the entries of one offload bundle that are for known AMD GPUs. They last only for the call.
typedef wsh_status wsh_bundle_visitor(void *context, const wsh_code_object *entries, size_t count,
                                      wsh_diag *diag);

// Visits each bundle of any file that wsh_module_load reads, until a visit fails. A bare code object counts
// as a bundle of one.
WSH_API wsh_status wsh_visit_bundles(const void *bytes, size_t size, wsh_bundle_visitor *visit, void *context,
                                     wsh_diag *diag);

// Each of the next three keeps nothing of its input, and loads into `memory`, or into a new one if that is
// null.

// A code object (v2 to v6, linked or relocatable), one or more offload bundles, or a host program, library or
// object that has them in .hip_fatbin. The module holds a code object from each bundle. `target` picks among
// a bundle's entries and among the processors of a generic code object. It may be null where there is no
// choice.
WSH_API wsh_module *wsh_module_load(const void *bytes, size_t size, const wsh_target *target,
                                    wsh_memory *memory, wsh_diag *diag);

// Assembly, with .amdhsa_kernel blocks or bare. The options' `base` is ignored.
WSH_API wsh_module *wsh_module_assemble(const char *source, size_t size, const wsh_assembly_options *options,
                                        wsh_memory *memory, wsh_diag *diag);

// Bare machine code.
WSH_API wsh_module *wsh_module_from_bytes(const void *bytes, size_t size, const wsh_target *target,
                                          wsh_memory *memory, wsh_diag *diag);

// Frees the image too, once no dispatch needs it. Other buffers last as long as their memory has a user.
WSH_API void wsh_module_free(wsh_module *module);

// In the wave size of its first kernel.
WSH_API const wsh_target *wsh_module_target(const wsh_module *module);
WSH_API wsh_memory *wsh_module_memory(const wsh_module *module);

// The buffer that holds the code and the data. An address less its start is the address in the file.
WSH_API const wsh_buffer *wsh_module_image(const wsh_module *module);

// All addresses below are those at which the module is loaded. In names, a byte that is not printable ASCII
// is spelled \xNN. Each `_at` function returns null past the last.

typedef struct wsh_section {
    const char *name;
    uint64_t address, size;
    bool is_code;
    const uint8_t *bytes; // of code, as the file has it: before relocation
} wsh_section;

WSH_API const wsh_section *wsh_module_section_at(const wsh_module *module, size_t index);

typedef enum wsh_symbol_kind { WSH_SYMBOL_LABEL, WSH_SYMBOL_FUNCTION, WSH_SYMBOL_OBJECT } wsh_symbol_kind;

typedef struct wsh_symbol {
    const char *name;
    uint64_t address, size;
    wsh_symbol_kind kind;
} wsh_symbol;

// The forms of a C++ name: "scale", "blas::scale<float>" and "blas::scale<float>(float const*, int)".
typedef enum wsh_name_form { WSH_NAME_PLAIN, WSH_NAME_QUALIFIED, WSH_NAME_SIGNATURE } wsh_name_form;

// Writes a symbol's name demangled, or as it is if it is not mangled. What does not fit in `size` is dropped.
WSH_API void wsh_readable_name(const char *symbol, wsh_name_form form, char *name, size_t size);

// In address order.
WSH_API const wsh_symbol *wsh_module_symbol_at(const wsh_module *module, size_t index);
WSH_API const wsh_symbol *wsh_module_symbol(const wsh_module *module, const char *name);

// The last symbol at or before `address`, or null.
WSH_API const wsh_symbol *wsh_module_symbol_before(const wsh_module *module, uint64_t address);

// The source line of the instruction at `address`.
typedef struct wsh_line {
    uint64_t address;
    const char *file;
    unsigned number;
} wsh_line;

// In address order. They come from assembly, or from the DWARF of a code object built with -g.
WSH_API const wsh_line *wsh_module_line_at(const wsh_module *module, size_t index);
WSH_API const wsh_line *wsh_module_line(const wsh_module *module, uint64_t address);

typedef enum wsh_parameter_kind {
    WSH_PARAMETER_VALUE,
    WSH_PARAMETER_BUFFER, // a pointer to global memory
    WSH_PARAMETER_LDS,    // a pointer to LDS that the launch sets aside, as OpenCL's __local
} wsh_parameter_kind;

typedef struct wsh_parameter {
    const char *name, *type; // as in the source ("float*"); empty where the file does not say
    wsh_parameter_kind kind;
    uint32_t offset, size; // in the kernarg segment
    uint32_t alignment;    // of what a WSH_PARAMETER_LDS points to
} wsh_parameter;

typedef struct wsh_kernel {
    const char *name;
    const char *title;        // for messages: `name` demangled, without its parameters
    const wsh_target *target; // in this kernel's wave size
    uint64_t entry;
    uint32_t lds_size, scratch_size, kernarg_size;
    uint32_t max_group_size;         // in work-items
    uint32_t required_group_size[3]; // zeros when any will do
    bool has_metadata;               // without it the parameters are unknown
    size_t parameter_count;          // not counting the hidden ones
    const wsh_parameter *parameters;
    uint32_t required_cluster_size[3]; // in work-groups; zeros when any will do
} wsh_kernel;

// A bare snippet has no kernels.
WSH_API const wsh_kernel *wsh_module_kernel_at(const wsh_module *module, size_t index);

// A null `name` stands for the module's only kernel. A C++ kernel is also found by its plain name, without
// namespaces or template arguments, if no other has the same.
WSH_API const wsh_kernel *wsh_module_kernel(const wsh_module *module, const char *name, wsh_diag *diag);

#endif
