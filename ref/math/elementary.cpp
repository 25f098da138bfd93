#include "ref/math/elementary.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

// The only functions of <cmath> used here are those whose results are exact or correctly rounded.
namespace kiln::math {
namespace {

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();
/// log(2) in two parts, the first short enough to multiply by any exponent exactly.
constexpr double ln2High = 0x1.62e42feep-1;
constexpr double ln2Low = 0x1.a39ef35793c76p-33;

/// Taylor's series of sin(r) / r for `first` = 2, and of cos(r) for `first` = 1.
double circularSeries(double r, int first) {
    double sum = 1;
    for (int n = first + 16; n >= first; n -= 2) sum = 1 - sum * (r * r) / (n * (n + 1));
    return sum;
}

/// 1 + z / 3 + z^2 / 5 + ..., which is atanh(s) / s for z = s^2 and atan(s) / s for z = -s^2.
double oddReciprocalSeries(double z) {
    double sum = 0;
    for (int n = 25; n >= 1; n -= 2) sum = sum * z + 1.0 / n;
    return sum;
}

double shiftedSine(double radians, int quarterTurns) {
    if (!std::isfinite(radians)) return notANumber;
    if (std::abs(radians) > 1e7) radians = std::fmod(radians, tau);
    // pi / 2 in three parts, of which the first two multiply exactly.
    const double k = std::floor(radians * (2 / pi) + 0.5);
    const double r = ((radians - k * 0x1.921fb548p+0) + k * 0x1.de973dc8p-31) + k * 0x1.9d9cceba3f91fp-62;
    const int quadrant = (static_cast<int>(k) + quarterTurns) & 3;
    const double value = quadrant % 2 == 0 ? r * circularSeries(r, 2) : circularSeries(r, 1);
    return quadrant < 2 ? value : -value;
}

/// For `t` in [0, 1]. Halving the angle twice brings it to where the series is short.
double smallArcTangent(double t) {
    for (int halving = 0; halving < 2; ++halving) t /= 1 + std::sqrt(1 + t * t);
    return 4 * t * oddReciprocalSeries(-t * t);
}

}  // namespace

double sin(double radians) { return shiftedSine(radians, 0); }

double cos(double radians) { return shiftedSine(radians, 1); }

double tan(double radians) { return sin(radians) / cos(radians); }

double atan2(double y, double x) {
    if (x == 0 && y == 0) return 0;
    const double across = std::abs(x);
    const double up = std::abs(y);
    double angle = up > across ? pi / 2 - smallArcTangent(across / up) : smallArcTangent(up / across);
    if (x < 0) angle = pi - angle;
    return y < 0 ? -angle : angle;
}

double asin(double x) { return atan2(x, std::sqrt((1 - x) * (1 + x))); }

double acos(double x) { return atan2(std::sqrt((1 - x) * (1 + x)), x); }

double exp(double x) {
    if (std::isnan(x)) return notANumber;
    x = std::clamp(x, -1000.0, 1000.0);
    const double k = std::floor(x / (ln2High + ln2Low) + 0.5);
    const double r = (x - k * ln2High) - k * ln2Low;
    double sum = 1;
    for (int n = 15; n >= 1; --n) sum = 1 + sum * r / n;
    return std::ldexp(sum, static_cast<int>(k));
}

double log(double x) {
    if (x == 0) return -infinity;
    if (x == infinity) return infinity;
    if (!(x > 0)) return notANumber;
    int exponent = 0;
    double mantissa = std::frexp(x, &exponent);
    if (mantissa < std::sqrt(0.5)) {
        mantissa *= 2;
        --exponent;
    }
    const double s = (mantissa - 1) / (mantissa + 1);
    return exponent * ln2High + (exponent * ln2Low + 2 * s * oddReciprocalSeries(s * s));
}

double pow(double base, double exponent) {
    if (exponent != std::floor(exponent) || std::abs(exponent) > 64) {
        const double size = exp(exponent * log(std::abs(base)));
        if (!(base < 0)) return size;
        if (exponent != std::floor(exponent)) return notANumber;
        return std::fmod(exponent, 2) == 0 ? size : -size;
    }
    // Small whole powers by squaring, so that squares and cubes are what multiplying gives.
    double power = 1;
    for (int bits = static_cast<int>(std::abs(exponent)); bits != 0; bits /= 2, base *= base) {
        if (bits % 2 != 0) power *= base;
    }
    return exponent < 0 ? 1 / power : power;
}

}  // namespace kiln::math
