// Finding a module's functions, and cutting each into basic blocks.
#include "check/flow/graph.h"

#include "check/flow/explore.h"

#include <stdlib.h>

// Functions may share code, which is then explored once for each.
enum { MOST_COPIES = 16 };

typedef struct builder {
    wsh_graph *graph;
    wsh_explorer explorer;
    const volatile sig_atomic_t *interrupt;
    wsh_diag *diag;
    uint32_t *routine_at; // by word, where WSH_WORD_STARTS_FUNCTION
    size_t word_count, built;
    bool holds_return_address[WSH_SLOT_COUNT];
} builder;

static const char *const gap_messages[] = {
    [WSH_GAP_JUMP] = "cannot tell where this jump leads, so the path ends here",
    [WSH_GAP_CALL] =
        "cannot tell what this calls; it is taken to wait for everything, as compiled functions do",
    [WSH_GAP_OUTSIDE] = "this branch leads outside the code, so the path ends here",
    [WSH_GAP_UNDECODED] = "this word is no instruction, so the path ends here",
    [WSH_GAP_INDEX] =
        "cannot tell M0, which picks this instruction's registers; its unknown bits are taken as 0",
    [WSH_GAP_MODE] =
        "cannot tell MODE, which picks this instruction's registers; its unknown bits are taken as 0",
    [WSH_GAP_VSKIP] = "cannot tell whether MODE.VSKIP skips this instruction; it is taken to run",
    [WSH_GAP_LIMIT] = "there is too much to follow here, so some of what is pending is forgotten",
};

bool wsh_graph_add_gap(wsh_graph *graph, uint32_t routine, wsh_gap_kind kind, wsh_placed place) {
    graph->routines.items[routine].has_gap = true;
    for (size_t i = graph->gaps.count; i-- > 0;) {
        wsh_gap *known = &graph->gaps.items[i];
        if (known->function != routine) break;
        if (known->kind != kind) continue;
        known->count++;
        return true;
    }
    const wsh_inst *inst = place.description ? &place.description->site.inst : NULL;
    return WSH_PUSH(graph->gaps, {kind, routine, inst, place.address, 1, gap_messages[kind]});
}

// Functions.

static const char *name_at(const wsh_module *module, uint64_t address) {
    const wsh_symbol *symbol = wsh_module_symbol_before(module, address);
    return symbol && symbol->address == address ? symbol->name : NULL;
}

// Does nothing if the address has a function, or is not in the code.
static bool add_routine(builder *build, wsh_routine routine) {
    const uint32_t word = wsh_code_word(&build->explorer, routine.function.entry);
    if (word == WSH_NO_INDEX) return true;
    uint8_t *notes = &build->explorer.words[word];
    if (*notes & WSH_WORD_STARTS_FUNCTION && !routine.function.kernel) return true;
    *notes |= WSH_WORD_STARTS_FUNCTION | (routine.function.kernel ? WSH_WORD_IS_BOUNDARY : 0);
    build->routine_at[word] = build->graph->routines.count;
    if (!routine.function.name) routine.function.name = name_at(build->graph->module, routine.function.entry);
    return WSH_PUSH(build->graph->routines, routine);
}

static void note_words(builder *build, uint64_t address, uint64_t size, uint8_t note) {
    const wsh_module *module = build->graph->module;
    if (address < module->code_start || address >= module->code_end) return;
    const uint64_t offset = address - module->code_start,
                   end = offset + WSH_MIN(size, module->code_end - address);
    for (size_t word = offset / 4; word < WSH_MIN((end + 3) / 4, build->word_count); word++)
        build->explorer.words[word] |= note;
}

static bool add_declared_routines(builder *build) {
    const wsh_module *module = build->graph->module;
    for (const wsh_section *section = module->sections; section < module->sections + module->section_count;
         section++)
        if (section->is_code) note_words(build, section->address, section->size, WSH_WORD_IS_CODE);
    for (size_t i = 0; i < module->kernel_count; i++) {
        const wsh_kernel *kernel = &module->kernels[i].kernel;
        const wsh_function function = {
            .name = kernel->name, .entry = kernel->entry, .target = kernel->target, .kernel = kernel};
        // The symbol of a kernel of code object v2 is that of a header, which comes before the code.
        const wsh_symbol *symbol = wsh_module_symbol(module, kernel->name);
        if (symbol && symbol->address < kernel->entry)
            note_words(build, symbol->address, kernel->entry - symbol->address, WSH_WORD_IS_REACHED);
        if (!add_routine(build, (wsh_routine){.function = function})) return false;
    }
    for (const wsh_symbol *symbol = module->symbols; symbol < module->symbols + module->symbol_count;
         symbol++) {
        const uint32_t word = wsh_code_word(&build->explorer, symbol->address);
        if (word == WSH_NO_INDEX) continue;
        if (symbol->kind == WSH_SYMBOL_OBJECT)
            note_words(build, symbol->address, symbol->size, WSH_WORD_IS_REACHED);
        if (symbol->kind != WSH_SYMBOL_FUNCTION || build->explorer.words[word] & WSH_WORD_IS_REACHED)
            continue;
        if (symbol->size) note_words(build, symbol->address + symbol->size, 1, WSH_WORD_IS_BOUNDARY);
        const wsh_function function = {
            .name = symbol->name, .entry = symbol->address, .target = module->target};
        if (!add_routine(build, (wsh_routine){.function = function})) return false;
    }
    return true;
}

// Blocks.

static int by_address(const void *a, const void *b) {
    const wsh_spot *left = *(const wsh_spot *const *)a, *right = *(const wsh_spot *const *)b;
    return (left->address > right->address) - (left->address < right->address);
}

static void add_successor(wsh_basic_block *block, const wsh_spot *spots, uint32_t index) {
    if (index == WSH_NO_INDEX) return;
    for (unsigned i = 0; i < block->successor_count; i++)
        if (block->successors[i] == spots[index].owner) return;
    block->successors[block->successor_count++] = spots[index].owner;
}

static bool add_call(builder *build, wsh_basic_block *block, const wsh_spot *last) {
    if (last->description && wsh_trait(&last->description->site.inst, call))
        build->holds_return_address[wsh_inst_operand(&last->description->site.inst, WSH_DST).index %
                                    WSH_SLOT_COUNT] = true;
    block->callee = last->gaps & 1 << WSH_GAP_CALL ? WSH_UNKNOWN_CALLEE : WSH_NO_CALLEE;
    if (!last->callee) return true;
    const wsh_function callee = {.entry = last->callee, .target = build->explorer.target};
    if (!add_routine(build, (wsh_routine){.function = callee})) return false;
    if (block->callee == WSH_NO_CALLEE)
        block->callee = build->routine_at[wsh_code_word(&build->explorer, last->callee)];
    return true;
}

// An s_setpc_b64 to an address that was never known may be a return, which only all the calls can tell.
static bool may_return(const wsh_spot *spot) {
    return spot->gaps == 1 << WSH_GAP_JUMP && spot->jumps[0] == WSH_NO_INDEX &&
           wsh_trait(&spot->description->site.inst, returns);
}

static bool fill_block(builder *build, wsh_routine *routine, uint32_t number, const wsh_spot *spot) {
    const wsh_spot *spots = build->explorer.spots.items;
    wsh_basic_block *block = &routine->blocks[number];
    block->address = spot->address;
    routine->block_starts[number] = routine->function.instruction_count;
    for (;; spot = &spots[spot->next]) {
        const wsh_placed place = {spot->description, spot->address};
        if (spot->description) {
            routine->instructions[routine->function.instruction_count++] = place;
            block->instruction_count++;
            block->size += spot->description->site.inst.size;
        }
        WSH_EACH_BIT (kind, may_return(spot) ? 0 : spot->gaps)
            if (!wsh_graph_add_gap(build->graph, build->built, kind, place)) return false;
        if (spot->next == WSH_NO_INDEX || spots[spot->next].is_leader) break;
    }
    block->exit = may_return(spot) ? WSH_EXIT_RETURN : spot->exit;
    add_successor(block, spots, spot->jumps[0]);
    add_successor(block, spots, spot->jumps[1]);
    add_successor(block, spots, spot->next);
    return add_call(build, block, spot);
}

// A leader's `owner` becomes the number of its block.
static bool cut_blocks(builder *build) {
    wsh_graph *graph = build->graph;
    wsh_spot *spots = build->explorer.spots.items;
    const size_t spot_count = build->explorer.spots.count;
    wsh_spot **leaders = (wsh_spot **)calloc(spot_count, sizeof(wsh_spot *));
    if (!leaders) return false;
    size_t count = 0;
    for (size_t i = 0; i < spot_count; i++)
        if (spots[i].is_leader) leaders[count++] = &spots[i];
    qsort((void *)leaders, count, sizeof(wsh_spot *), by_address);
    for (size_t i = 0; i < count; i++) leaders[i]->owner = i;

    wsh_routine routine = graph->routines.items[build->built];
    routine.function.blocks = routine.blocks = wsh_arena_take(&graph->arena, count * sizeof(wsh_basic_block));
    routine.function.block_count = count;
    routine.block_starts = wsh_arena_take(&graph->arena, count * sizeof(uint32_t));
    routine.instructions = wsh_arena_take(&graph->arena, spot_count * sizeof(wsh_placed));
    routine.entry_block = spots[0].owner;
    bool succeeded = routine.blocks && routine.block_starts && routine.instructions;
    for (size_t i = 0; succeeded && i < count; i++) succeeded = fill_block(build, &routine, i, leaders[i]);
    free((void *)leaders);
    routine.has_gap = graph->routines.items[build->built].has_gap;
    graph->routines.items[build->built] = routine;
    graph->instruction_count += routine.function.instruction_count;
    return succeeded;
}

static wsh_status build_routines(builder *build) {
    wsh_graph *graph = build->graph;
    for (; build->built < graph->routines.count; build->built++) {
        if (build->interrupt && *build->interrupt)
            return wsh_fail_as(build->diag, WSH_INTERRUPTED, "interrupted");
        if (graph->instruction_count > MOST_COPIES * build->word_count + WSH_MAX_CHECKED_INSTRUCTIONS)
            return wsh_fail_as(build->diag, WSH_LIMIT,
                               "too many functions share their code for it to be checked");
        const wsh_function *function = &graph->routines.items[build->built].function;
        WSH_TRY(wsh_explore(&build->explorer, function->target, function->entry, build->diag));
        if (!cut_blocks(build)) return wsh_no_memory(build->diag);
    }
    return WSH_OK;
}

// Returns.

// A function returns through the calling convention's registers, or those in which some call leaves its
// address.
static wsh_status settle_returns(builder *build, size_t first) {
    wsh_graph *graph = build->graph;
    for (size_t index = first; index < graph->routines.count; index++) {
        wsh_routine *routine = &graph->routines.items[index];
        for (uint32_t number = 0; number < routine->function.block_count; number++) {
            wsh_basic_block *block = &routine->blocks[number];
            if (block->exit != WSH_EXIT_RETURN) continue;
            if (block->instruction_count) {
                const wsh_placed last = wsh_block_instructions(routine, number)[block->instruction_count - 1];
                const unsigned slot = wsh_inst_operand(&last.description->site.inst, WSH_SRC0).index;
                if (routine->function.kernel || !build->holds_return_address[slot % WSH_SLOT_COUNT]) {
                    block->exit = WSH_EXIT_UNKNOWN;
                    if (!wsh_graph_add_gap(graph, index, WSH_GAP_JUMP, last))
                        return wsh_no_memory(build->diag);
                }
            }
            routine->has_return |= block->exit == WSH_EXIT_RETURN;
        }
    }
    return WSH_OK;
}

// Code that nothing is known to reach.

static bool has_lost_way(const wsh_graph *graph) {
    for (size_t i = 0; i < graph->gaps.count; i++)
        if (graph->gaps.items[i].kind <= WSH_GAP_UNDECODED) return true;
    return false;
}

static bool is_filler(const wsh_inst *inst) {
    return inst->opcode->id == WSH_OP_s_code_end || !inst->words[0];
}

// It is checked from its labels outside functions, where a file of plain assembly has its entries. If some
// jump could not be followed, it is checked from wherever it starts.
static wsh_status add_fragments(builder *build) {
    const wsh_module *module = build->graph->module;
    const bool takes_all = has_lost_way(build->graph);
    const wsh_symbol *symbol = module->symbols, *const last_symbol = symbol + module->symbol_count;
    uint64_t function_end = 0, label = 0; // only s_nop has followed it, which may be padding
    bool may_start = true;
    for (size_t word = 0; word < build->word_count; word++) {
        const uint64_t address = module->code_start + 4 * word;
        for (; symbol < last_symbol && symbol->address <= address; symbol++) {
            if (symbol->address == address) label = address;
            if (symbol->kind == WSH_SYMBOL_FUNCTION) function_end = symbol->address + symbol->size;
        }
        const uint8_t notes = build->explorer.words[word];
        may_start |= label == address && (takes_all || address >= function_end);
        wsh_inst inst;
        const bool is_free = notes & WSH_WORD_IS_CODE && !(notes & WSH_WORD_IS_REACHED);
        may_start = is_free ? may_start && wsh_decode_at(&build->explorer, module->target, address, &inst)
                            : takes_all;
        const bool is_skipped = !is_free || !may_start || is_filler(&inst);
        if (is_skipped) label = 0;
        if (is_skipped || inst.opcode->id == WSH_OP_s_nop) continue;
        const size_t first = build->graph->routines.count;
        const wsh_routine fragment = {
            .function = {.entry = label ? label : address, .target = module->target}, .is_fragment = true};
        if (!add_routine(build, fragment)) return wsh_no_memory(build->diag);
        WSH_TRY(build_routines(build));
        WSH_TRY(settle_returns(build, first));
        may_start = takes_all;
        label = 0;
    }
    return WSH_OK;
}

static wsh_status build_all(builder *build) {
    const wsh_module *module = build->graph->module;
    if (!build->explorer.words || !build->explorer.spot_at || !build->routine_at ||
        !add_declared_routines(build))
        return wsh_no_memory(build->diag);
    const wsh_routine snippet = {.function = {.entry = module->code_start, .target = module->target}};
    if (!build->graph->routines.count && !add_routine(build, snippet)) return wsh_no_memory(build->diag);
    WSH_TRY(build_routines(build));
    WSH_TRY(settle_returns(build, 0));
    return add_fragments(build);
}

wsh_status wsh_graph_build(wsh_graph *graph, const wsh_module *module, const volatile sig_atomic_t *interrupt,
                           wsh_diag *diag) {
    graph->module = module;
    graph->catalog.sram_ecc = module->sram_ecc;
    const size_t word_count =
        module->code_end > module->code_start ? (module->code_end - module->code_start + 3) / 4 : 0;
    builder build = {
        .graph = graph,
        .explorer = {.graph = graph,
                     .words = calloc(word_count + 1, 1),
                     .spot_at = calloc(word_count + 1, sizeof(uint32_t))},
        .interrupt = interrupt,
        .diag = diag,
        .routine_at = calloc(word_count + 1, sizeof(uint32_t)),
        .word_count = word_count,
        .holds_return_address[WSH_RETURN_ADDRESS_SGPR] = true,
    };
    wsh_status status = build_all(&build);
    free(build.explorer.words);
    free(build.explorer.spot_at);
    WSH_RELEASE(build.explorer.spots);
    WSH_RELEASE(build.explorer.queue);
    free(build.routine_at);
    return status;
}

void wsh_graph_free(wsh_graph *graph) {
    wsh_catalog_free(&graph->catalog);
    wsh_arena_free(&graph->arena);
    WSH_RELEASE(graph->routines);
    WSH_RELEASE(graph->gaps);
}
