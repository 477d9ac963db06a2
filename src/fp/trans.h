// The transcendental unit, bit for bit. Each function is a cubic on short segments, evaluated in fixed point
// with the hardware's own roundings; docs/accuracy.md has the evidence.
//
// Values travel as doubles, which hold every result exactly. An invalid source gives some NaN.
#ifndef WSH_FP_TRANS_H
#define WSH_FP_TRANS_H

// For an f32 source. The result has about 36 bits, and is still to be rounded to nearest.
double wsh_trans_rcp(double x);
double wsh_trans_rsq(double x);
double wsh_trans_sqrt(double x);

// For an f64 source. The result is final, and no more precise than those above.
double wsh_trans_rcp64(double x);
double wsh_trans_rsq64(double x);
double wsh_trans_sqrt64(double x);

// For an f32 source, in base 2.
double wsh_trans_exp(double x);
double wsh_trans_log(double x);

// For an f32 angle in whole turns. Only the sine of a small angle is still to be rounded.
double wsh_trans_sin(double turns);
double wsh_trans_cos(double turns);

#endif
