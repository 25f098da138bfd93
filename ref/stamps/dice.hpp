// Seeded rolls for shapes and placement. A roll is asked for by name, so neither the order of the rolls nor a new one
// changes any other.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

namespace kiln {

inline constexpr double seedPerVariant = 0.1234;

/// Each input is taken modulo 2^32, as JavaScript's `| 0` would, and stirred in with MurmurHash3's finalizer.
constexpr std::uint32_t hash3i(std::int64_t a, std::int64_t b, std::int64_t c) {
    std::uint32_t hash = 0x9e3779b9;
    for (const std::int64_t input : {a, b, c}) {
        hash ^= static_cast<std::uint32_t>(input);
        hash = (hash ^ hash >> 16) * 0x85ebca6b;
        hash = (hash ^ hash >> 13) * 0xc2b2ae35;
        hash ^= hash >> 16;
    }
    return hash;
}

/// The name of a roll, reduced to a number when the program is compiled.
struct RollName {
    consteval RollName(const char* name) {
        for (const char letter : std::string_view(name)) key = key * 31 + static_cast<unsigned char>(letter);
    }

    std::uint32_t key = 0;
};

class Dice {
public:
    explicit Dice(std::uint32_t key) : key_(key) {}

    /// Independent dice, for one of several like things.
    Dice part(RollName name, int index = 0) const { return Dice(hash3i(key_, name.key, std::int64_t{index} + 1)); }

    /// From `low` up to, and not including, `high`.
    double between(RollName name, double low, double high) const { return low + (high - low) * unit(name); }
    double unit(RollName name) const { return hash3i(key_, name.key, 0) * 0x1p-32; }
    /// Within `reach` of 0.
    double around(RollName name, double reach) const { return between(name, -reach, reach); }
    /// Both ends are possible.
    int count(RollName name, int fewest, int most) const {
        return fewest + static_cast<int>(unit(name) * (most - fewest + 1));
    }
    bool chance(RollName name, double probability) const { return unit(name) < probability; }
    /// -1 or 1.
    double side(RollName name) const { return chance(name, 0.5) ? -1 : 1; }

private:
    std::uint32_t key_;
};

/// The dice of one variant of a family.
class VariantDice : public Dice {
public:
    VariantDice(RollName family, double seed)
        : Dice(hash3i(family.key, std::llround(seed * 10000), 0)),
          family_(family.key),
          turn_(static_cast<int>(std::llround(std::abs(seed) / seedPerVariant))) {}

    /// Successive variants take the choices 0 to `choices - 1` in turn, so that a family shows them all.
    int inTurn(int choices) const { return (turn_ + choices - 1) % choices; }

    /// Like `between`, but successive variants fall far apart: each is a golden section on from the last.
    double spread(RollName name, double low, double high) const {
        const double place = family_.unit(name) + turn_ * 0.6180339887498949;
        return low + (high - low) * (place - std::floor(place));
    }

private:
    Dice family_;
    int turn_;
};

}  // namespace kiln
