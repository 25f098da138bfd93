// Runs one shader on the oracle and on every SIMD target, and compares the bits.
#pragma once

#include <cstdint>
#include <string>

namespace kiln::test {

/// Where they first differ, or nothing. The seed picks the uniforms of `grammar::prelude`, a frame size, a rectangle
/// that is shaded for one frame and for several, and a list of points.
std::string disagreement(const std::string& text, std::uint32_t seed);

/// `text` less every statement and function that the disagreement does not need.
std::string reducedDisagreement(const std::string& text, std::uint32_t seed);

}  // namespace kiln::test
