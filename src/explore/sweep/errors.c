#include "explore/sweep/errors.h"

#include "explore/sweep/references.h"
#include "fp/round.h"

#include <math.h>

static double number_of(wsh_value_type type, uint64_t bits) {
    if (type.format) return wsh_fp_to_double(type.format, bits);
    const bool is_signed = type.kind == WSH_SIGNED_ELEMENT && type.width;
    return is_signed ? (double)wsh_sign_extend(bits, type.width) : (double)bits;
}

// The floats at bit `low` of the rows that are kept, with no gaps.
static wsh_float_column kept_floats(wsh_error_meter *meter, const wsh_row_block *block,
                                    const wsh_register_column *column, unsigned low) {
    const uint32_t *words = column->words[low / 32];
    const bool has_gaps = block->kept_count < block->end - block->first;
    for (size_t i = 0; has_gaps && i < block->kept_count; i++) meter->gathered[i] = words[block->kept[i]];
    return (wsh_float_column){column->type.format, has_gaps ? meter->gathered : words + block->first,
                              low % 32, block->kept_count};
}

static void read_numbers(wsh_error_meter *meter, const wsh_row_walker *walker,
                         const wsh_register_column *column, unsigned low, double *numbers) {
    const wsh_row_block *block = &walker->block;
    const unsigned width = column->type.width ? WSH_MIN(column->type.width, column->width) : column->width;
    if (wsh_has_error_loops(column->type.format))
        wsh_error_loops_for(walker)->widen(kept_floats(meter, block, column, low), numbers);
    else
        for (size_t i = 0; i < block->kept_count; i++)
            numbers[i] = number_of(column->type, wsh_bits_at(column, block->kept[i], low, width));
}

static void judge_element(wsh_error_meter *meter, const wsh_row_walker *walker, unsigned low,
                          wsh_errors *found) {
    const wsh_row_block *block = &walker->block;
    const wsh_register_column *result = &block->results[0];
    const wsh_fp_format *format = result->type.format;
    if (wsh_has_error_loops(format)) {
        wsh_error_loops_for(walker)->judge(kept_floats(meter, block, result, low), found);
        return;
    }
    const double least_normal = ldexp(1, !format->lacks_zero - format->bias);
    for (size_t i = 0; i < block->kept_count; i++) {
        const uint64_t rounded = wsh_fp_round(format, wsh_fp_from_double(found->exact[i]), WSH_FP_NEAREST);
        wsh_judge(found, i,
                  wsh_fp_to_double(format, wsh_bits_at(result, block->kept[i], low, result->type.width)),
                  wsh_fp_to_double(format, rounded),
                  wsh_ulps_in_one(found->exact[i], least_normal, format->fraction_bits));
    }
}

static void keep_worse(wsh_errors *found, const wsh_errors *element, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (element->errors[i] > found->errors[i]) {
            found->errors[i] = element->errors[i];
            found->exact[i] = element->exact[i];
        }
        found->differs[i] |= element->differs[i];
    }
}

static unsigned elements_of(const wsh_register_column *column) {
    return WSH_MIN(column->type.count, column->width / column->type.width);
}

static wsh_status check_types(const wsh_row_walker *walker, const wsh_summary_options *options,
                              wsh_diag *diag) {
    const wsh_register_column *result = &walker->block.results[0];
    const wsh_sweep_result *named = &walker->setup.results[0];
    if (!result->type.format || result->type.width > 32) {
        wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN,
                     "a reference function judges floats of up to 32 bits, but %s is %s", named->name,
                     named->use.type);
        wsh_note(diag, "compare it with other instructions instead");
        return WSH_BAD_INPUT;
    }
    // The others are exact enough only for arguments of up to 24 bits.
    const bool takes_any_number = wsh_id_of_reference(options->reference) == WSH_REFERENCE_identity;
    for (unsigned i = 0; i < options->reference->argument_count; i++) {
        const wsh_axis *axis = &walker->setup.job->sweep->axes[options->arguments[i]];
        const wsh_register_column *input = &walker->block.inputs[options->arguments[i]];
        const bool is_number = input->type.kind != WSH_PLAIN_BITS, is_narrow = input->type.width <= 32;
        const bool is_exact = takes_any_number ? is_number && (is_narrow || input->type.format)
                                               : is_narrow && input->type.format;
        if (!is_exact || !elements_of(input))
            return wsh_fail(diag, WSH_NO_SPAN, "%s cannot take %s, which is %s", options->reference->name,
                            axis->name, axis->type);
    }
    return WSH_OK;
}

// A narrow result may go to the high half of its register, or to any byte.
static unsigned first_bit(const wsh_row_walker *walker) {
    const wsh_register_column *result = &walker->block.results[0];
    const uint32_t written = walker->setup.first_written;
    const unsigned low = result->width == 32 && written ? (unsigned)__builtin_ctz(written) : 0;
    return result->type.width && low % result->type.width == 0 ? low : 0;
}

// A conversion packs the results of several registers into one, and then only the first are judged.
static unsigned elements_judged(const wsh_row_walker *walker, const wsh_summary_options *options) {
    const wsh_register_column *result = &walker->block.results[0];
    unsigned count = WSH_MIN(result->type.count, (result->width - first_bit(walker)) / result->type.width);
    for (unsigned i = 0; i < options->reference->argument_count; i++)
        count = WSH_MIN(count, elements_of(&walker->block.inputs[options->arguments[i]]));
    return count;
}

static void against_reference(wsh_error_meter *meter, const wsh_row_walker *walker,
                              const wsh_summary_options *options) {
    const wsh_row_block *block = &walker->block;
    const wsh_reference_loops *loops = WSH_FOR_ENGINE(walker->setup.start->engine, wsh_reference_loops);
    for (unsigned element = 0; element < elements_judged(walker, options); element++) {
        wsh_errors *errors = element ? &meter->of_element : &meter->found;
        for (unsigned i = 0; i < options->reference->argument_count; i++) {
            const wsh_register_column *input = &block->inputs[options->arguments[i]];
            read_numbers(meter, walker, input, element * input->type.width, meter->arguments[i]);
        }
        loops->compute[wsh_id_of_reference(options->reference)](
            meter->arguments[0], meter->arguments[1], meter->arguments[2], errors->exact, block->kept_count);
        judge_element(meter, walker, first_bit(walker) + element * block->results[0].type.width, errors);
        if (element) keep_worse(&meter->found, errors, block->kept_count);
    }
}

// Its place in the order of the numbers, where both zeros have one.
static __int128 rank_of(wsh_value_type type, uint64_t bits) {
    if (!type.format)
        return type.kind == WSH_SIGNED_ELEMENT ? (__int128)wsh_sign_extend(bits, type.width) : bits;
    const uint64_t sign = wsh_fp_sign_bit(type.format);
    const __int128 magnitude = (bits & ~sign) >> type.format->padding;
    return bits & sign ? -magnitude : magnitude;
}

// Negative if the two count as the same.
static double distance(wsh_value_type type, uint64_t a, uint64_t b, bool ignores_nan_payloads) {
    if (a == b) return -1;
    if (type.format) {
        const wsh_fp_value x = wsh_fp_unpack(type.format, a), y = wsh_fp_unpack(type.format, b);
        if (ignores_nan_payloads && wsh_fp_is_nan(x) && wsh_fp_is_nan(y)) return -1;
        if (!wsh_fp_is_finite(x) || !wsh_fp_is_finite(y)) return INFINITY;
    }
    const __int128 difference = rank_of(type, a) - rank_of(type, b);
    return (double)(uint64_t)(difference < 0 ? -difference : difference);
}

static void against_other(wsh_errors *found, const wsh_row_block *block, bool ignores_nan_payloads) {
    const wsh_register_column *result = &block->results[0];
    const wsh_value_type type = result->type;
    const bool is_number = type.kind != WSH_PLAIN_BITS && result->width % type.width == 0;
    bool is_same = true;
    for (unsigned i = 0; i < result->dwords; i++)
        is_same &= memcmp(result->words[i] + block->first, block->other.words[i] + block->first,
                          (block->end - block->first) * sizeof(uint32_t)) == 0;
    memset(found->differs, 0, block->kept_count * sizeof *found->differs);
    memset(found->errors, 0, block->kept_count * sizeof *found->errors);
    for (size_t i = 0; !is_same && i < block->kept_count; i++) {
        const uint64_t a = wsh_bits_at(result, block->kept[i], 0, result->width);
        const uint64_t b = wsh_bits_at(&block->other, block->kept[i], 0, result->width);
        double largest = a == b || is_number ? -1 : 0;
        for (unsigned low = 0; a != b && is_number && low < result->width; low += type.width) {
            const double apart = distance(type, wsh_extract(a, low, type.width),
                                          wsh_extract(b, low, type.width), ignores_nan_payloads);
            largest = WSH_MAX(largest, apart);
        }
        found->differs[i] = largest >= 0;
        found->errors[i] = WSH_MAX(largest, 0);
    }
}

static void read_results(wsh_error_meter *meter, const wsh_row_walker *walker) {
    wsh_errors *found = &meter->found;
    read_numbers(meter, walker, &walker->block.results[0], first_bit(walker), found->errors);
    for (size_t i = 0; i < walker->block.kept_count; i++)
        if (!isfinite(found->errors[i])) found->errors[i] = INFINITY;
}

wsh_status wsh_measure_errors(wsh_error_meter *meter, const wsh_row_walker *walker,
                              const wsh_summary_options *options, wsh_diag *diag) {
    if (!walker->block.result_count) return wsh_fail(diag, WSH_NO_SPAN, "the code writes no register");
    if (walker->block.results[0].width > 64) {
        wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "%s is wider than 64 bits",
                     walker->setup.results[0].name);
        wsh_note(diag, "choose one of its registers as the result");
        return WSH_BAD_INPUT;
    }
    if (options->reference) {
        WSH_TRY(check_types(walker, options, diag));
        against_reference(meter, walker, options);
    } else if (walker->setup.runs_other) {
        against_other(&meter->found, &walker->block, options->ignore_nan_payloads);
    } else {
        read_results(meter, walker);
    }
    return WSH_OK;
}
