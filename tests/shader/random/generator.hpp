// Random valid GLSL programs, and random things to do with them. A seed gives the same on every machine.
#pragma once

#include <cstdint>
#include <random>
#include <string>

namespace kiln::test {

class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    int below(std::size_t count) { return static_cast<int>(engine_() % count); }
    bool percent(int chance) { return below(100) < chance; }
    float between(float low, float high) { return low + (high - low) * static_cast<float>(below(1 << 24)) * 0x1p-24F; }
    const auto& oneOf(const auto& choices) { return choices[below(std::size(choices))]; }

private:
    std::mt19937 engine_;
};

/// One statement to a line. It has the uniforms of `grammar::prelude`, and its loops end if `u_count` is small.
std::string randomProgram(Dice& dice);

}  // namespace kiln::test
