// Making sites from ops, and finding them again.
#include "check/site.h"

#include "asm/memory/image_address.h"
#include "base/random.h"
#include "emu/footprint.h"

#include <stdlib.h>

enum { FIRST_BUCKET_COUNT = 64 };

wsh_range wsh_range_of(wsh_reg reg) {
    static const uint16_t bases[] = {
        [WSH_REG_SCALAR] = 0,
        [WSH_REG_VGPR] = WSH_FLAT_VGPR,
        [WSH_REG_AGPR] = WSH_FLAT_AGPR,
        [WSH_REG_SCC] = WSH_FLAT_SCC,
        [WSH_REG_MODE] = WSH_FLAT_HARDWARE + WSH_HWREG_MODE,
    };
    return (wsh_range){bases[reg.file] + reg.index, reg.dwords};
}

wsh_reg wsh_range_reg(wsh_range range) {
    wsh_reg reg = {.dwords = range.count};
    reg.file = range.first >= WSH_FLAT_AGPR       ? WSH_REG_AGPR
               : range.first >= WSH_FLAT_VGPR     ? WSH_REG_VGPR
               : range.first >= WSH_FLAT_HARDWARE ? WSH_REG_MODE
               : range.first == WSH_FLAT_SCC      ? WSH_REG_SCC
                                                  : WSH_REG_SCALAR;
    if (reg.file != WSH_REG_MODE) reg.index = range.first - wsh_range_of(reg).first;
    return reg;
}

static void add_touch(wsh_site *site, wsh_touch touch) {
    if (site->touch_count == WSH_MAX_TOUCHES) return;
    site->touches[site->touch_count++] = touch;
    site->ports |= touch.ports;
}

static void add_hidden_touch(wsh_site *site, wsh_range range, uint32_t ports) {
    add_touch(site, (wsh_touch){.range = range, .ports = ports, .halves = WSH_BOTH_HALVES});
}

static uint32_t file_ports(wsh_range range, bool written) {
    if (wsh_has_lanes(range)) return written ? WSH_PORT_VECTOR_OUT : WSH_PORT_VECTOR_IN;
    uint32_t ports = written ? WSH_PORT_SCALAR_OUT : WSH_PORT_SCALAR_IN;
    if (range.first / 2 == WSH_SLOT_VCC / 2) return ports | (written ? WSH_PORT_VCC_OUT : WSH_PORT_VCC_IN);
    if (range.first / 2 == WSH_SLOT_EXEC / 2) return ports | (written ? WSH_PORT_EXEC_OUT : WSH_PORT_EXEC);
    return range.first < WSH_SLOT_M0 ? ports | (written ? WSH_PORT_SGPR_OUT : WSH_PORT_SGPR_IN) : ports;
}

static unsigned role_ports(wsh_role role, const wsh_operand *operand) {
    if (role == WSH_DATA0 || role == WSH_DATA1) return WSH_PORT_DATA;
    if (role >= WSH_ADDR) return WSH_PORT_ADDRESS;
    unsigned ports = role == WSH_SRC0 ? WSH_PORT_SRC0 : role == WSH_SRC1 ? WSH_PORT_SRC1 : 0;
    if (operand->kind == WSH_SCALAR)
        return ports | (operand->type == WSH_MASK ? WSH_PORT_MASK : WSH_PORT_CONSTANT);
    return ports | (role == WSH_SRC2 ? WSH_PORT_ADDEND : WSH_PORT_FACTOR);
}

// The ports of a register that is read, but is no operand's.
static unsigned implied_ports(const wsh_site *site, wsh_range range) {
    if (range.first == site->operands[WSH_DST].first && wsh_has_lanes(range)) return WSH_PORT_ADDEND;
    if (range.first == WSH_SLOT_VCC) return WSH_PORT_MASK;
    // Compilers leave M0 unset for flat accesses to global memory. The check of LDS ranges covers the others.
    if (site->traits & WSH_IS_FLAT) return 0;
    return range.first == WSH_SLOT_M0 ? WSH_PORT_M0 : 0;
}

// Finds out from the operands what a register of the footprint is for.
static void add_use(wsh_site *site, const wsh_op *op, wsh_reg reg, const uint32_t *bits, bool written) {
    wsh_range range = wsh_range_of(reg);
    wsh_touch touch = {.range = range};
    for (wsh_role role = 0; role < WSH_ROLE_COUNT; role++) {
        const wsh_operand *operand = &op->operands[role];
        wsh_range named = site->operands[role];
        if (written != (role <= WSH_DST2) || named.first != range.first || named.count != range.count)
            continue;
        touch.ports |= written ? WSH_PORT_RESULT : role_ports(role, operand);
        touch.type = operand->type;
    }
    if (!written && !touch.ports) touch.ports = implied_ports(site, range);
    for (unsigned dword = 0; dword < reg.dwords; dword++) touch.halves |= wsh_halves_touched(bits[dword]);
    touch.ports |= file_ports(range, written);
    add_touch(site, touch);
}

// What only the rules care about.
static void add_hidden_uses(wsh_site *site, const wsh_op *op) {
    const unsigned mask_dwords = op->inst.target->wave_size / 32;
    const wsh_range exec = {WSH_SLOT_EXEC, mask_dwords}, vcc = {WSH_SLOT_VCC, mask_dwords};
    if (site->traits & WSH_IS_VECTOR || op->implicit & WSH_READS_EXEC)
        add_hidden_touch(site, exec, WSH_PORT_EXEC);
    if (site->traits & WSH_IS_EARLY_M0) add_hidden_touch(site, (wsh_range){WSH_SLOT_M0, 1}, WSH_PORT_M0);
    if (site->traits & (WSH_IS_SETREG | WSH_IS_GETREG))
        add_hidden_touch(site, (wsh_range){WSH_FLAT_HARDWARE + wsh_site_hwreg(site).id, 1},
                         WSH_PORT_HARDWARE);
    for (wsh_role role = WSH_SRC0; role <= WSH_SRC2; role++) {
        const wsh_operand *source = &op->operands[role];
        if (source->kind == WSH_SPECIAL && (source->index == WSH_VCCZ || source->index == WSH_EXECZ))
            add_hidden_touch(site, source->index == WSH_VCCZ ? vcc : exec, WSH_PORT_ZERO_FLAG);
    }
}

static bool names_exec(const wsh_site *site) {
    for (wsh_role role = WSH_SRC0; role < WSH_ROLE_COUNT; role++)
        if (site->operands[role].count && site->operands[role].first == WSH_SLOT_EXEC) return true;
    return false;
}

static void add_footprint(wsh_site *site, const wsh_op *op) {
    wsh_footprint footprint;
    wsh_op_footprint(op, site->m0, &footprint);
    for (unsigned i = 0; i < footprint.read_count; i++) {
        // Keeping EXEC among the reads would only slow each check down: no load ever fills it.
        wsh_range range = wsh_range_of(footprint.reads[i].reg);
        bool is_lane_set = range.first == WSH_SLOT_EXEC && op->implicit & WSH_READS_EXEC && !names_exec(site);
        if (!is_lane_set) add_use(site, op, footprint.reads[i].reg, footprint.read_bits[i], false);
    }
    site->read_count = site->touch_count;
    for (unsigned i = 0; i < footprint.write_count; i++)
        add_use(site, op, footprint.writes[i].reg, footprint.written_bits[i], true);
}

static void add_named(wsh_site *site, wsh_role role, wsh_operand operand) {
    const wsh_target *target = site->inst.target;
    unsigned end = operand.kind == WSH_VGPR   ? target->vgpr_count
                   : operand.kind == WSH_AGPR ? target->agpr_count
                                              : WSH_SLOT_NULL;
    wsh_range range = wsh_range_of(wsh_operand_reg(operand));
    if (!range.count || operand.index + operand.dwords > end) return;
    bool written = role <= WSH_DST2;
    uint32_t ports = file_ports(range, written) | (written ? WSH_PORT_RESULT : role_ports(role, &operand));
    add_touch(site, (wsh_touch){range, ports, WSH_BOTH_HALVES, operand.type});
}

// An instruction that is not emulated has no footprint, but its operands say enough.
static void add_operands(wsh_site *site, const wsh_op *op) {
    for (wsh_role role = WSH_SRC0; role < WSH_ROLE_COUNT; role++) add_named(site, role, op->operands[role]);
    if (op->inst.opcode->group == WSH_GROUP_image) {
        wsh_operand part;
        for (unsigned i = 1; wsh_image_address_part(&op->inst, i, &part); i++)
            add_named(site, WSH_ADDR, part);
    }
    site->read_count = site->touch_count;
    for (wsh_role role = WSH_DST; role <= WSH_DST2; role++) add_named(site, role, op->operands[role]);
}

void wsh_site_describe(wsh_site *site, const wsh_wave *wave, const wsh_op *op) {
    site->address = op->address;
    site->inst = op->inst;
    memcpy(site->vgpr_bias, op->context.vgpr_bias, sizeof site->vgpr_bias);
    site->m0 = wave->scalars[WSH_SLOT_M0];
    for (wsh_role role = 0; role < WSH_ROLE_COUNT; role++)
        site->operands[role] = wsh_range_of(wsh_operand_reg(op->operands[role]));
    wsh_site_classify(site, op);
    if (op->refusal)
        add_operands(site, op);
    else
        add_footprint(site, op);
    site->write_count = site->touch_count - site->read_count;
    add_hidden_uses(site, op);
}

static bool describe_halves(wsh_site *site, const wsh_wave *wave) {
    wsh_inst halves[2];
    if (!wsh_inst_halves(&site->inst, halves)) return true;
    for (size_t i = 0; i < 2; i++) {
        wsh_op *op = wsh_op_new(wave, &halves[i], site->address);
        wsh_site *half = site->halves[i] = op ? calloc(1, sizeof *half) : NULL;
        if (half) {
            wsh_site_describe(half, wave, op);
            half->id = site->id;
        }
        free(op);
        if (!half) return false;
    }
    return true;
}

static void free_site(wsh_site *site) {
    free(site->halves[0]);
    free(site->halves[1]);
    free(site);
}

// An instruction may have thousands of sites, one for each value of M0 or of the VGPR index.
static wsh_site **bucket_of(const wsh_sites *sites, uint64_t address, const wsh_inst *inst,
                            const uint16_t vgpr_bias[WSH_BIAS_COUNT], uint32_t m0) {
    uint64_t bias;
    memcpy(&bias, vgpr_bias, sizeof bias);
    uint64_t hash =
        wsh_random_at(inst->words[0] | (uint64_t)(wsh_trait(inst, relative) ? m0 : 0) << 32, address);
    return &sites->buckets[wsh_random_at(hash, bias) & (sites->bucket_count - 1)];
}

static void put_in_bucket(wsh_sites *sites, wsh_site *site) {
    wsh_site **bucket = bucket_of(sites, site->address, &site->inst, site->vgpr_bias, site->m0);
    site->neighbour = *bucket;
    *bucket = site;
}

static bool make_room(wsh_sites *sites) {
    wsh_site **by_id = (wsh_site **)wsh_shadow_reach(&sites->by_id, (sites->count + 2) * sizeof(wsh_site *));
    if (!by_id) return false;
    if (sites->count < sites->bucket_count) return true;
    size_t count = WSH_MAX(2 * sites->bucket_count, FIRST_BUCKET_COUNT);
    wsh_site **buckets = (wsh_site **)calloc(count, sizeof(wsh_site *));
    if (!buckets) return false;
    free((void *)sites->buckets);
    sites->buckets = buckets;
    sites->bucket_count = count;
    for (size_t id = 1; id <= sites->count; id++) put_in_bucket(sites, by_id[id]);
    return true;
}

wsh_status wsh_sites_add(wsh_sites *sites, const wsh_wave *wave, const wsh_op *op, wsh_site **added,
                         wsh_diag *diag) {
    _Static_assert(WSH_MAX_MONITORED_INSTRUCTIONS < 1 << WSH_SITE_ID_BITS,
                   "shadows have no room for the ids");
    if (sites->count == WSH_MAX_MONITORED_INSTRUCTIONS)
        return wsh_fail_as(diag, WSH_LIMIT, "the monitor has met its limit of %d different instructions",
                           WSH_MAX_MONITORED_INSTRUCTIONS);
    wsh_site *site = make_room(sites) ? calloc(1, sizeof *site) : NULL;
    if (!site) return wsh_no_memory(diag);
    site->id = sites->count + 1;
    wsh_site_describe(site, wave, op);
    if (!describe_halves(site, wave)) {
        free_site(site);
        return wsh_no_memory(diag);
    }
    ((wsh_site **)sites->by_id.data)[++sites->count] = site;
    put_in_bucket(sites, site);
    *added = sites->last = site;
    return WSH_OK;
}

wsh_site *wsh_sites_search(wsh_sites *sites, const wsh_wave *wave, const wsh_op *op) {
    if (!sites->last) return NULL;
    wsh_site *site =
        *bucket_of(sites, op->address, &op->inst, op->context.vgpr_bias, wave->scalars[WSH_SLOT_M0]);
    while (site && !wsh_site_stands_for(site, wave, op)) site = site->neighbour;
    if (!site) return NULL;
    sites->last->next = site;
    return sites->last = site;
}

void wsh_sites_free(wsh_sites *sites) {
    for (size_t id = 1; id <= sites->count; id++) free_site(((wsh_site **)sites->by_id.data)[id]);
    free(sites->by_id.data);
    free((void *)sites->buckets);
}
