#include "ref/shader/hazards/inexact.hpp"

#include <algorithm>
#include <cmath>

#include "ref/shader/hazards/experiment.hpp"

namespace kiln::hazards {
namespace {

/// Relative to a value, this is between half a unit in its last place and a whole one.
constexpr float lastPlace = 0x1p-24F;

bool isZeroOrPowerOfTwo(float x) { return (bitsOf(x) & 0x007fffffU) == 0; }

float perturbedQuotient(float a, float b, float direction) {
    // A reciprocal and a product, which are exact for a power of two.
    return isZeroOrPowerOfTwo(b) ? a / b : a / b * (1 + 2 * lastPlace * direction);
}

/// The bounds are those of GLSL ES 3.00 for `highp`. It has none for trigonometry; those here are far inside Vulkan's
/// 2^-11, so that only an error that is amplified many times shows.
float allowedError(ir::Opcode op, float a, float b, float result) {
    using enum ir::Opcode;
    const float place = std::abs(result) * lastPlace;
    const float angleError = 0x1p-19F + std::abs(a) * lastPlace;
    switch (op) {
    case Sqrt:
    case InverseSqrt: return 2 * place;
    case Log:
    case Log2: return a >= 0.5F && a <= 2 ? 0x1p-21F : 3 * place;
    case Exp:
    case Exp2:
    case Sinh:
    case Cosh: return (3 + 2 * std::abs(a)) * place;
    case Pow: {
        const float exponent = b * floatOf(ir::evaluate(Log2, {bitsOf(a)}));
        return (3 + 2 * std::abs(exponent) + 4 * std::abs(b)) * place;
    }
    case Sin:
    case Cos: return angleError;
    case Tan: return angleError * (1 + result * result);
    default: return 0x1p-19F;
    }
}

}  // namespace

float perturbed(ir::Opcode op, float a, float b, float result, float direction) {
    using enum ir::Opcode;
    if (op == FDiv) return perturbedQuotient(a, b, direction);
    if (op == FMod) return a - b * std::floor(perturbedQuotient(a, b, direction));
    // Such as cos(0), sqrt(4) and exp2(3), which no GPU gets wrong.
    if (isZeroOrPowerOfTwo(result) && a == std::floor(a)) return result;
    const float changed = result + direction * allowedError(op, a, b, result);
    if (!std::isfinite(changed)) return result;
    return op == Sin || op == Cos || op == Tanh ? std::clamp(changed, -1.0F, 1.0F) : changed;
}

}  // namespace kiln::hazards
