// Elementary functions of doubles that give the same bits on every machine, which libm's do not. They are for
// geometry and set-up, and are within a few units in the last place. Pixels use lane_functions.inc instead.
#pragma once

namespace kiln::math {

inline constexpr double pi = 3.141592653589793;
inline constexpr double tau = 2 * pi;

/// Fully accurate up to 10^7 radians; beyond, the error is that of one rounding of the argument.
double sin(double radians);
double cos(double radians);
double tan(double radians);

/// In [-pi, pi]; 0 at the origin.
double atan2(double y, double x);
double asin(double x);
double acos(double x);

double exp(double x);
double log(double x);
/// NaN for a negative base with a fractional exponent. The error grows with `exponent * log(base)`.
double pow(double base, double exponent);

}  // namespace kiln::math
