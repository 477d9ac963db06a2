// Sweeps: some code over every combination of some inputs, fields, modes and versions of it, each from the
// same state. The combinations are rows, numbered from 0. Any range of them can be run alone, memory does not
// grow with the range, and every result is the same for any number of threads.
#ifndef WAVESH_SWEEP_H
#define WAVESH_SWEEP_H

#include <wavesh/explore.h>
#include <wavesh/number.h>

#define WSH_MAX_SWEEP_ROWS (UINT64_C(1) << 40)

enum { WSH_MAX_AXES = 48, WSH_MAX_RESULTS = 16 };

// The values of an axis are computed from their index.
typedef enum wsh_series_kind {
    WSH_SERIES_INTEGERS, // first + index * step
    WSH_SERIES_FLOATS,   // from + index * by, rounded to `format`, in each of `elements`
    WSH_SERIES_LIST,
    WSH_SERIES_RANDOM,  // the top `width` bits of wsh_random_at(seed, index)
    WSH_SERIES_SUBSETS, // `first` with each setting of the bits of `mask`, in rising order
} wsh_series_kind;

typedef struct wsh_series {
    wsh_series_kind kind;
    uint64_t count;
    unsigned width; // values are cut to so many bits, from 1 to 64
    uint64_t first, step, mask, seed;
    const uint64_t *list;
    double from, by;
    const wsh_number_format *format;
    unsigned elements;
} wsh_series;

WSH_API uint64_t wsh_series_at(const wsh_series *series, uint64_t index);

typedef enum wsh_axis_kind {
    WSH_AXIS_REGISTER, // of at most 64 bits, which gets its value in all lanes
    WSH_AXIS_FIELD,    // a field or a modifier of the code's last instruction
    WSH_AXIS_MODE,     // a field of MODE
    WSH_AXIS_TARGET,   // these two choose among the sweep's versions
    WSH_AXIS_MNEMONIC,
} wsh_axis_kind;

typedef struct wsh_axis {
    wsh_axis_kind kind;
    const char *name;
    wsh_series values;
    const char *type;          // of a register, as in wsh_operand_info
    const char *const *labels; // of a mode, a target or a mnemonic: the word for each index
    const uint64_t *settings;  // may be null: a field's bits for each index, where the value only names them
} wsh_axis;

// The code for one target and mnemonic. On another target than the wave's, it starts from wsh_wave_carry.
typedef struct wsh_code_version {
    wsh_inst_list code;
    wsh_inst_list other; // may be empty: what wsh_sweep_summarize compares it with
    const char *problem; // why there is no such code, or null
} wsh_code_version;

// The caller owns all that this points to.
typedef struct wsh_sweep {
    const wsh_wave *wave;
    const wsh_axis *axes; // the first changes slowest; registers come last
    size_t axis_count;
    const wsh_code_version *versions; // one for each combination of targets and mnemonics, in the rows' order
    // The registers that a row reads, by name. Without any: those of the last instruction that writes one.
    const char *const *results;
    size_t result_count;
    unsigned lane; // in which it reads them
    // May be null: the condition that a row must meet, as wsh_equiv_options has it. A register of an axis
    // stands for its input, and any other for what it holds after the code.
    const char *where;
} wsh_sweep;

// Checks the sweep, and counts its rows, whether they meet the condition or not.
WSH_API wsh_status wsh_sweep_count(const wsh_sweep *sweep, uint64_t *count, wsh_diag *diag);

enum { WSH_MAX_SWEEP_CAVEATS = 256 };

// One pass over some rows. Every callback is called on the caller's thread, in the order of the rows. One
// that returns false ends the pass with WSH_INTERRUPTED, and the results are then those of the rows `done`.
typedef struct wsh_sweep_pass {
    uint64_t first, count;
    unsigned threads;                                               // 0 for all cores
    bool (*progress)(void *context, uint64_t done, uint64_t total); // may be null
    void *context;                                                  // of every callback

    uint64_t done, kept; // how many rows it went through, and how many of them met the condition
    size_t caveat_count; // the approximate and assumed results that it used, as far as they fit
    wsh_caveat caveats[WSH_MAX_SWEEP_CAVEATS];
} wsh_sweep_pass;

typedef struct wsh_sweep_result {
    wsh_use use;
    char name[WSH_MAX_REG_NAME];
    unsigned width; // in bits
} wsh_sweep_result;

// It lives as long as the callback runs.
typedef struct wsh_sweep_row {
    uint64_t number;
    const uint64_t *indexes; // of its value on each axis
    const wsh_inst *inst;    // the code's last; null where the combination has no encoding
    bool is_legal, ran;
    const char *problem; // why it is illegal or did not run, or null
    const char *note;    // on a result that is approximate or assumed, or null
    size_t result_count;
    const wsh_sweep_result *results;
    const uint32_t *words; // of one result after another
} wsh_sweep_row;

// Hands over each row. It uses one thread.
WSH_API wsh_status wsh_sweep_rows(const wsh_sweep *sweep, wsh_sweep_pass *pass,
                                  bool (*take)(void *context, const wsh_sweep_row *row), wsh_diag *diag);

typedef enum wsh_sweep_format {
    WSH_SWEEP_TABLE,
    WSH_SWEEP_CELLS, // the table's cells between tabs, for a caller that lays them out itself
    WSH_SWEEP_CSV,
    WSH_SWEEP_MARKDOWN,
    WSH_SWEEP_JSONL,
    WSH_SWEEP_NPY, // records, which belong after wsh_sweep_npy_header
} wsh_sweep_format;

// Hands over the rows, many whole ones at a time. Text has a header if the pass starts at row 0.
WSH_API wsh_status wsh_sweep_write(const wsh_sweep *sweep, wsh_sweep_pass *pass, wsh_sweep_format format,
                                   bool (*take)(void *context, const void *bytes, size_t size),
                                   wsh_diag *diag);

enum { WSH_MAX_NPY_HEADER = 4096 };

// Its size does not depend on the number of records, so it can be written again once that is known.
WSH_API wsh_status wsh_sweep_npy_header(const wsh_sweep *sweep, uint64_t records,
                                        char header[WSH_MAX_NPY_HEADER], size_t *size, wsh_diag *diag);

enum { WSH_MAX_SWEEP_GROUPS = 65536, WSH_GROUP_MEMBERS_SHOWN = 8 };

// The rows that have the same cells for their results.
typedef struct wsh_sweep_group {
    const char *result, *value, *note;
    uint64_t count;
    const char *members; // the settings of the first few: "nearest,0x3f800000 up,0x3f800000 ..."
} wsh_sweep_group;

// Hands over each group at the end, also after an interruption, in the order of their first rows.
WSH_API wsh_status wsh_sweep_groups(const wsh_sweep *sweep, wsh_sweep_pass *pass,
                                    void (*take)(void *context, const wsh_sweep_group *group),
                                    wsh_diag *diag);

// A function of real numbers to judge float results by. It is computed in doubles, so that an error in ulps
// of an f32 is right to within 2^-26.
typedef struct wsh_reference {
    const char *name, *formula; // "rcp", "1 / a"
    unsigned argument_count;
    // Whether its value rounds to the result's format as the true value does. Otherwise it is the C
    // library's, and may round the other way where the true value is within 2^-26 ulp of a tie.
    bool rounds_correctly;
} wsh_reference;

WSH_API const wsh_reference *wsh_reference_at(size_t index); // null past the last

typedef struct wsh_summary_options {
    // What to compare the first result with: this, or without it the versions' other code. With neither,
    // nothing is compared, and the map shows the result itself.
    const wsh_reference *reference;
    size_t arguments[3];      // the axes that it takes
    bool ignore_nan_payloads; // against other code; against a reference, any NaN always equals any other
} wsh_summary_options;

typedef struct wsh_sweep_witness {
    uint64_t row;
    uint64_t expected; // the other code's bits, or the reference's value rounded to nearest even
    double exact;      // the reference's value, for the element that is furthest off
    double error;
} wsh_sweep_witness;

enum { WSH_ERROR_BINS = 73 };

// Bin 0 of the histogram has the errors of 0. Each other has those above the bin before, up to this limit:
// 1/8, 2/8 ... 1, 2, 4 ... The last has no limit.
WSH_API double wsh_error_bin_limit(size_t bin);

// An error is the distance from a reference's value, in units in the last place of that value; the number of
// floats from the other code's result, with both zeros as one; or the difference of two integers. Of a packed
// result it is the largest of its elements'.
typedef struct wsh_sweep_summary {
    wsh_sweep_result result; // as the first row that ran has it
    uint64_t compared, different;
    uint64_t not_finite;     // differences with an infinity or a NaN on either side, which have no error
    uint64_t opposite_zeros; // differences only in the sign of a zero, whose error is 0
    uint64_t not_run;
    wsh_diag obstacle; // why the first of those did not
    bool has_errors;   // plain bits and masks have none
    // Each is the first such row, and is zeros if there is none.
    wsh_sweep_witness first_different, first_not_finite, worst;
    uint64_t histogram[WSH_ERROR_BINS];
} wsh_sweep_summary;

enum { WSH_MAP_SIDE = 64, WSH_MAP_LENGTH = 256 };

// The one or two axes that have several values, cut into equal parts. Each cell, row by row, has the largest
// error there: INFINITY if one is not finite, -INFINITY if there is no row, and the least double above 0 for
// a difference that has no error, as between the zeros.
typedef struct wsh_sweep_map {
    size_t axis_count, axes[2]; // the last runs along a row
    size_t rows, columns;
    double cells[WSH_MAP_SIDE * WSH_MAP_SIDE];
} wsh_sweep_map;

// `map` may be null.
WSH_API wsh_status wsh_sweep_summarize(const wsh_sweep *sweep, wsh_sweep_pass *pass,
                                       const wsh_summary_options *options, wsh_sweep_summary *summary,
                                       wsh_sweep_map *map, wsh_diag *diag);

// Hands over the last instruction of each legal row that leaves the sweep's `results` as `goal` has them, in
// every lane that starts on. The sweep has no register, target or condition. `pass->kept` counts legal rows.
WSH_API wsh_status wsh_sweep_solve(const wsh_sweep *sweep, wsh_sweep_pass *pass, const wsh_wave *goal,
                                   bool (*take)(void *context, uint64_t row, const wsh_inst *inst),
                                   wsh_diag *diag);

#endif
