#include "explore/sweep/errors.h"

#include "explore/sweep/references.h"
#include "fp/round.h"

#include <math.h>

static double number_of(wsh_value_type type, uint64_t bits) {
    if (type.format) return wsh_fp_to_double(type.format, bits);
    return type.kind == WSH_SIGNED_ELEMENT ? (double)wsh_sign_extend(bits, type.width) : (double)bits;
}

// The words of the rows that are kept, with no gaps.
static const uint32_t *kept_words(wsh_error_meter *meter, const wsh_block *block, const uint32_t *words) {
    if (block->kept_count == block->end - block->first) return words + block->first;
    for (size_t i = 0; i < block->kept_count; i++) meter->gathered[i] = words[block->kept[i]];
    return meter->gathered;
}

static void read_numbers(wsh_error_meter *meter, const wsh_walker *walker, const wsh_register_column *column,
                         unsigned low, double *numbers) {
    const wsh_block *block = &walker->block;
    const unsigned width = column->type.width ? WSH_MIN(column->type.width, column->width) : column->width;
    if (column->type.format == &wsh_fp_f32)
        wsh_error_loops_for(walker)->widen(kept_words(meter, block, column->words[low / 32]), numbers,
                                           block->kept_count);
    else
        for (size_t i = 0; i < block->kept_count; i++)
            numbers[i] = number_of(column->type, wsh_bits_at(column, block->kept[i], low, width));
}

static void judge_element(wsh_error_meter *meter, const wsh_walker *walker, unsigned low, wsh_errors *found) {
    const wsh_block *block = &walker->block;
    const wsh_register_column *result = &block->results[0];
    const wsh_fp_format *format = result->type.format;
    if (format == &wsh_fp_f32) {
        wsh_error_loops_for(walker)->judge(kept_words(meter, block, result->words[low / 32]), found,
                                           block->kept_count);
        return;
    }
    const double least_normal = ldexp(1, !format->lacks_zero - format->bias);
    for (size_t i = 0; i < block->kept_count; i++) {
        const uint64_t rounded = wsh_fp_round(format, wsh_fp_from_double(found->exact[i]), WSH_FP_NEAREST);
        wsh_judge(found, i,
                  wsh_fp_to_double(format, wsh_bits_at(result, block->kept[i], low, result->type.width)),
                  wsh_fp_to_double(format, rounded), least_normal, format->fraction_bits);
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

static wsh_status check_types(const wsh_walker *walker, const wsh_summary_options *options, wsh_diag *diag) {
    const wsh_register_column *result = &walker->block.results[0];
    const wsh_sweep_result *named = &walker->setup.results[0];
    if (!result->type.format || result->type.width > 32) {
        wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN,
                     "a reference function judges floats of up to 32 bits, but %s is %s", named->name,
                     named->use.type);
        wsh_note(diag, "compare it with other instructions instead");
        return WSH_BAD_INPUT;
    }
    for (unsigned i = 0; i < options->reference->argument_count; i++) {
        const wsh_axis *axis = &walker->setup.job->sweep->axes[options->arguments[i]];
        const wsh_register_column *input = &walker->block.inputs[options->arguments[i]];
        const bool is_number = input->type.kind != WSH_PLAIN_BITS, is_narrow = input->type.width <= 32;
        const bool is_exact = wsh_takes_any_number(options->reference)
                                  ? is_number && (is_narrow || input->type.format)
                                  : is_narrow && input->type.format;
        if (!is_exact || elements_of(input) < elements_of(result))
            return wsh_fail(diag, WSH_NO_SPAN, "%s cannot take %s, which is %s, for a result that is %s",
                            options->reference->name, axis->name, axis->type, named->use.type);
    }
    return WSH_OK;
}

// A result of 16 bits may go to the high half of its register.
static unsigned first_bit(const wsh_walker *walker) {
    const wsh_register_column *result = &walker->block.results[0];
    const bool is_half = result->width == 32 && result->type.width * result->type.count == 16;
    return is_half && !(walker->setup.first_written & 0xffff) ? 16 : 0;
}

static void against_reference(wsh_error_meter *meter, const wsh_walker *walker,
                              const wsh_summary_options *options) {
    const wsh_block *block = &walker->block;
    const double *const arguments[] = {meter->arguments[0], meter->arguments[1], meter->arguments[2]};
    for (unsigned element = 0; element < elements_of(&block->results[0]); element++) {
        wsh_errors *errors = element ? &meter->of_element : &meter->found;
        for (unsigned i = 0; i < options->reference->argument_count; i++) {
            const wsh_register_column *input = &block->inputs[options->arguments[i]];
            read_numbers(meter, walker, input, element * input->type.width, meter->arguments[i]);
        }
        wsh_compute_reference(options->reference, arguments, errors->exact, block->kept_count);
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

static void against_other(wsh_errors *found, const wsh_block *block, bool ignores_nan_payloads) {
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

static void read_results(wsh_error_meter *meter, const wsh_walker *walker) {
    wsh_errors *found = &meter->found;
    read_numbers(meter, walker, &walker->block.results[0], first_bit(walker), found->errors);
    for (size_t i = 0; i < walker->block.kept_count; i++)
        if (!isfinite(found->errors[i])) found->errors[i] = INFINITY;
}

wsh_status wsh_measure_errors(wsh_error_meter *meter, const wsh_walker *walker,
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
