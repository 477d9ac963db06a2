// The kernels' arguments and limits: LLVM's AMDGPUUsage, "Code Object V3 Metadata" and its successors. A code
// object has them in MessagePack. Assembly has the same in YAML, which is turned into MessagePack's objects.
// Code object v2 has YAML too, in which much the same facts go by other keys.
#include "loader/mangling.h"
#include "loader/module.h"

#include <ctype.h>
#include <msgpack.h>
#include <stdlib.h>
#include <yaml.h>

enum { WIDEST_TYPE = 128 }; // of OpenCL, in bytes

static bool is_string(msgpack_object object, const char *text) {
    return object.type == MSGPACK_OBJECT_STR && object.via.str.size == strlen(text) &&
           memcmp(object.via.str.ptr, text, object.via.str.size) == 0;
}

// Nil where there is no such key.
static msgpack_object member(msgpack_object map, const char *key) {
    for (uint32_t i = 0; map.type == MSGPACK_OBJECT_MAP && i < map.via.map.size; i++)
        if (is_string(map.via.map.ptr[i].key, key)) return map.via.map.ptr[i].val;
    return (msgpack_object){.type = MSGPACK_OBJECT_NIL};
}

static msgpack_object_array items(msgpack_object object) {
    return object.type == MSGPACK_OBJECT_ARRAY ? object.via.array : (msgpack_object_array){0};
}

// Leaves `number` alone unless the object is one that fits. YAML's scalars are all strings.
static bool read_number(msgpack_object object, uint32_t *number) {
    uint64_t value = object.type == MSGPACK_OBJECT_POSITIVE_INTEGER ? object.via.u64 : UINT64_MAX;
    if (object.type == MSGPACK_OBJECT_STR) {
        char digits[32], *end;
        wsh_text text = wsh_text_in(digits, sizeof digits);
        wsh_text_append(&text, object.via.str.ptr, object.via.str.size);
        value = strtoull(digits, &end, 0);
        if (end == digits || *end) return false;
    }
    if (value <= UINT32_MAX) *number = (uint32_t)value;
    return value <= UINT32_MAX;
}

// Empty unless the object is a string.
static const char *keep_string(wsh_module *module, msgpack_object object) {
    if (object.type != MSGPACK_OBJECT_STR) return "";
    return wsh_module_keep_name(module, object.via.str.ptr, object.via.str.size);
}

// What a version of the metadata calls each fact.
typedef struct vocabulary {
    const char *kernels, *printf_formats, *max_group_size, *required_group_size, *arguments;
    const char *name, *type_name, *value_type, *kind, *size, *pointee_alignment;
} vocabulary;

static const vocabulary v3_keys = {"amdhsa.kernels",
                                   "amdhsa.printf",
                                   ".max_flat_workgroup_size",
                                   ".reqd_workgroup_size",
                                   ".args",
                                   ".name",
                                   ".type_name",
                                   ".value_type",
                                   ".value_kind",
                                   ".size",
                                   ".pointee_align"},
                        v2_keys = {"Kernels",
                                   "Printf",
                                   "MaxFlatWorkGroupSize",
                                   "ReqdWorkGroupSize",
                                   "Args",
                                   "Name",
                                   "TypeName",
                                   "ValueType",
                                   "ValueKind",
                                   "Size",
                                   "PointeeAlign"};

// A word of an enumeration as v3 spells it: v2's GlobalBuffer is global_buffer.
static const char *keep_keyword(wsh_module *module, msgpack_object object) {
    const char *given = keep_string(module, object);
    if (!given || !isupper(given[0])) return given;
    char *word = wsh_module_keep(module, strlen(given) + 1, 2);
    for (size_t from = 0, to = 0; word && given[from]; from++) {
        if (from && isupper(given[from])) word[to++] = '_';
        word[to++] = (char)tolower(given[from]);
    }
    return word;
}

// In v2 an argument has no offset, but follows `end` at its alignment.
static bool read_offset(const vocabulary *keys, msgpack_object argument, uint64_t end, uint32_t *offset) {
    if (keys != &v2_keys) return read_number(member(argument, ".offset"), offset);
    uint32_t alignment = 0;
    bool is_given = read_number(member(argument, "Align"), &alignment);
    *offset = WSH_MIN(wsh_round_up(end, alignment), UINT32_MAX);
    return is_given;
}

// The arguments of one kernel, while they are being read.
typedef struct argument_list {
    const vocabulary *keys;
    wsh_parameter *parameters;
    uint64_t end; // of the last
} argument_list;

static wsh_status read_argument(wsh_module *module, wsh_loaded_kernel *loaded, msgpack_object argument,
                                argument_list *list, wsh_diag *diag) {
    static const char hidden[] = "hidden_";
    const vocabulary *keys = list->keys;
    const char *kind = keep_keyword(module, member(argument, keys->kind));
    wsh_parameter parameter = {
        .name = keep_string(module, member(argument, keys->name)),
        .type = keep_string(module, member(argument, keys->type_name)),
    };
    if (parameter.type && !parameter.type[0])
        parameter.type = keep_keyword(module, member(argument, keys->value_type));
    if (!kind || !parameter.name || !parameter.type) return wsh_no_memory(diag);
    if (!read_offset(keys, argument, list->end, &parameter.offset) ||
        !read_number(member(argument, keys->size), &parameter.size))
        return wsh_fail(diag, WSH_NO_SPAN, "in the metadata, an argument of %.80s lacks its %s or %s",
                        loaded->kernel.name, keys == &v2_keys ? "Align" : ".offset", keys->size);
    list->end = (uint64_t)parameter.offset + parameter.size;
    if (strncmp(kind, hidden, strlen(hidden)) == 0) {
        loaded->hidden[loaded->hidden_count++] =
            (wsh_hidden_parameter){kind, parameter.offset, parameter.size};
        return WSH_OK;
    }
    if (strcmp(kind, "global_buffer") == 0) parameter.kind = WSH_PARAMETER_BUFFER;
    if (strcmp(kind, "dynamic_shared_pointer") == 0) {
        parameter.kind = WSH_PARAMETER_LDS;
        parameter.alignment = WIDEST_TYPE;
        read_number(member(argument, keys->pointee_alignment), &parameter.alignment);
    }
    list->parameters[loaded->kernel.parameter_count++] = parameter;
    return WSH_OK;
}

// Leaves the sizes that the list lacks alone.
static void read_dimensions(msgpack_object object, uint32_t sizes[3]) {
    msgpack_object_array list = items(object);
    for (uint32_t axis = 0; axis < list.size && axis < 3; axis++) read_number(list.ptr[axis], &sizes[axis]);
}

// The metadata of a C++ kernel has no types, but its name does.
static wsh_status take_types_from_name(wsh_module *module, const wsh_kernel *kernel,
                                       wsh_parameter *parameters, wsh_diag *diag) {
    wsh_demangled function;
    if (!wsh_demangle(kernel->name, &function) || function.parameter_count != kernel->parameter_count)
        return WSH_OK;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        wsh_word type = function.parameters[i];
        if (!parameters[i].type[0]) parameters[i].type = wsh_module_keep_name(module, type.text, type.length);
        if (!parameters[i].type) return wsh_no_memory(diag);
    }
    return WSH_OK;
}

static const char *descriptor_symbol(wsh_module *module, const vocabulary *keys, msgpack_object entry) {
    if (keys != &v2_keys) return keep_string(module, member(entry, ".symbol"));
    const char *name = keep_string(module, member(entry, keys->name));
    return name ? wsh_module_descriptor_name(module, name) : NULL;
}

static wsh_status read_kernel(wsh_module *module, const vocabulary *keys, msgpack_object entry,
                              wsh_printf_formats formats, wsh_diag *diag) {
    const char *symbol = descriptor_symbol(module, keys, entry);
    if (!symbol) return wsh_no_memory(diag);
    wsh_loaded_kernel *loaded = wsh_module_kernel_of(module, symbol);
    if (!loaded || loaded->kernel.has_metadata) return WSH_OK;

    loaded->printf_formats = formats;
    wsh_kernel *kernel = &loaded->kernel;
    uint32_t kernarg_size = 0;
    read_number(member(entry, ".kernarg_segment_size"), &kernarg_size);
    kernel->kernarg_size = WSH_MAX(kernel->kernarg_size, kernarg_size);
    msgpack_object of_code = keys == &v2_keys ? member(entry, "CodeProps") : entry,
                   of_source = keys == &v2_keys ? member(entry, "Attrs") : entry;
    read_number(member(of_code, keys->max_group_size), &kernel->max_group_size);
    read_dimensions(member(of_source, keys->required_group_size), kernel->required_group_size);
    read_dimensions(member(entry, ".cluster_dims"), kernel->required_cluster_size);
    uint32_t is_uniform = 0;
    read_number(member(entry, ".uniform_work_group_size"), &is_uniform);
    loaded->needs_full_groups = is_uniform;

    // Hand-written metadata often leaves the arguments out.
    msgpack_object_array arguments = items(member(entry, keys->arguments));
    if (!arguments.size && kernel->kernarg_size) return WSH_OK;
    wsh_parameter *parameters = wsh_module_keep(module, arguments.size, sizeof *parameters);
    loaded->hidden = wsh_module_keep(module, arguments.size, sizeof *loaded->hidden);
    if (!parameters || !loaded->hidden) return wsh_no_memory(diag);
    kernel->has_metadata = true;
    kernel->parameters = parameters;
    argument_list list = {keys, parameters, 0};
    for (uint32_t i = 0; i < arguments.size; i++)
        WSH_TRY(read_argument(module, loaded, arguments.ptr[i], &list, diag));
    return take_types_from_name(module, kernel, parameters, diag);
}

// Returns false when memory is short.
static bool read_printf_formats(wsh_module *module, msgpack_object_array list, wsh_printf_formats *formats) {
    *formats =
        (wsh_printf_formats){0, (const char **)wsh_module_keep(module, list.size, sizeof(const char *))};
    for (uint32_t i = 0; formats->entries && i < list.size; i++) {
        if (list.ptr[i].type != MSGPACK_OBJECT_STR) continue;
        const msgpack_object_str text = list.ptr[i].via.str;
        char *copy = wsh_module_keep(module, (size_t)text.size + 1, 1);
        if (!copy) return false;
        formats->entries[formats->count++] = memcpy(copy, text.ptr, text.size);
    }
    return formats->entries;
}

static wsh_status read_kernels(wsh_module *module, msgpack_object root, wsh_diag *diag) {
    const vocabulary *keys = items(member(root, v2_keys.kernels)).size ? &v2_keys : &v3_keys;
    wsh_printf_formats formats;
    if (!read_printf_formats(module, items(member(root, keys->printf_formats)), &formats))
        return wsh_no_memory(diag);
    msgpack_object_array kernels = items(member(root, keys->kernels));
    for (uint32_t i = 0; i < kernels.size; i++)
        WSH_TRY(read_kernel(module, keys, kernels.ptr[i], formats, diag));
    return WSH_OK;
}

wsh_status wsh_read_msgpack_metadata(wsh_module *module, const void *bytes, size_t size, wsh_diag *diag) {
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    wsh_status status = msgpack_unpack_next(&unpacked, bytes, size, NULL) == MSGPACK_UNPACK_SUCCESS
                            ? read_kernels(module, unpacked.data, diag)
                            : wsh_fail(diag, WSH_NO_SPAN, "the code object's metadata is damaged");
    msgpack_unpacked_destroy(&unpacked);
    return status;
}

// Gives the object its type, and room for its children.
static bool shape_object(const yaml_node_t *node, msgpack_zone *zone, msgpack_object *object) {
    if (node->type == YAML_SCALAR_NODE) {
        object->type = MSGPACK_OBJECT_STR;
        object->via.str =
            (msgpack_object_str){node->data.scalar.length, (const char *)node->data.scalar.value};
        return true;
    }
    if (node->type == YAML_SEQUENCE_NODE) {
        uint32_t count = node->data.sequence.items.top - node->data.sequence.items.start;
        object->type = MSGPACK_OBJECT_ARRAY;
        object->via.array = (msgpack_object_array){count, msgpack_zone_malloc(zone, count * sizeof *object)};
        return object->via.array.ptr;
    }
    uint32_t count = node->data.mapping.pairs.top - node->data.mapping.pairs.start;
    object->type = MSGPACK_OBJECT_MAP;
    object->via.map =
        (msgpack_object_map){count, msgpack_zone_malloc(zone, count * sizeof(msgpack_object_kv))};
    return object->via.map.ptr;
}

// Nodes are numbered from 1.
static void fill_object(const yaml_node_t *node, const msgpack_object *objects, msgpack_object *object) {
    for (uint32_t i = 0; object->type == MSGPACK_OBJECT_ARRAY && i < object->via.array.size; i++)
        object->via.array.ptr[i] = objects[node->data.sequence.items.start[i] - 1];
    for (uint32_t i = 0; object->type == MSGPACK_OBJECT_MAP && i < object->via.map.size; i++) {
        yaml_node_pair_t pair = node->data.mapping.pairs.start[i];
        object->via.map.ptr[i] = (msgpack_object_kv){objects[pair.key - 1], objects[pair.value - 1]};
    }
}

// Two passes without recursion, since aliases can make a document circular.
static wsh_status read_document(wsh_module *module, const yaml_document_t *document, msgpack_zone *zone,
                                wsh_diag *diag) {
    const yaml_node_t *nodes = document->nodes.start;
    size_t count = document->nodes.top - nodes;
    if (!count) return WSH_OK;
    msgpack_object *objects = msgpack_zone_malloc(zone, count * sizeof *objects);
    if (!objects) return wsh_no_memory(diag);
    for (size_t i = 0; i < count; i++)
        if (!shape_object(&nodes[i], zone, &objects[i])) return wsh_no_memory(diag);
    for (size_t i = 0; i < count; i++) fill_object(&nodes[i], objects, &objects[i]);
    return read_kernels(module, objects[0], diag);
}

wsh_status wsh_read_yaml_metadata(wsh_module *module, const char *text, unsigned first_line, wsh_diag *diag) {
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml_parser_initialize(&parser)) return wsh_no_memory(diag);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    wsh_status status;
    if (yaml_parser_load(&parser, &document)) {
        msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
        status = zone ? read_document(module, &document, zone, diag) : wsh_no_memory(diag);
        msgpack_zone_free(zone);
        yaml_document_delete(&document);
    } else {
        status = wsh_fail(diag, WSH_NO_SPAN, "line %zu: the metadata is not valid YAML: %s",
                          first_line + parser.problem_mark.line,
                          parser.problem ? parser.problem : "out of memory");
    }
    yaml_parser_delete(&parser);
    return status;
}
