// Pins the answers to what C++, GLSL and instruction sets leave open.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "ref/math/lanes.hpp"

namespace kiln {
namespace {

using namespace scalar;

TEST(Arithmetic, ANanLosesToANumber) {
    for (const auto pick : {minimum, maximum}) {
        EXPECT_EQ(pick(notANumberFloat, 2), 2);
        EXPECT_EQ(pick(2, notANumberFloat), 2);
    }
}

TEST(Arithmetic, OfTwoZerosTheSecondWins) {
    for (const auto pick : {minimum, maximum}) {
        EXPECT_TRUE(std::signbit(pick(0.0F, -0.0F)));
        EXPECT_FALSE(std::signbit(pick(-0.0F, 0.0F)));
    }
}

TEST(Arithmetic, RoundingNeverGivesNegativeZero) {
    for (const auto round : {ceilingOf, nearestOf, wholePartOf}) EXPECT_EQ(bitsOf(round(-0.25F)), 0U);
    EXPECT_EQ(bitsOf(floorOf(-0.0F)), 0U);
}

TEST(Arithmetic, ConversionsToIntegersSaturate) {
    EXPECT_EQ(floatToSigned(3e9F), 0x7fffffffU);
    EXPECT_EQ(floatToSigned(-3e9F), 0x80000000U);
    EXPECT_EQ(floatToSigned(notANumberFloat), 0U);
    EXPECT_EQ(floatToUnsigned(3e9F), 3000000000U);
    EXPECT_EQ(floatToUnsigned(5e9F), 0xffffffffU);
    EXPECT_EQ(floatToUnsigned(-2.5F), 0xfffffffeU);
}

TEST(Arithmetic, EveryByteSurvivesTheTripThroughAFloat) {
    for (std::uint32_t byte = 0; byte < 256; ++byte) EXPECT_EQ(floatToByte(byte * (1.0F / 255)), byte);
    EXPECT_EQ(floatToByte(notANumberFloat), 0U);
    EXPECT_EQ(floatToByte(-1), 0U);
    EXPECT_EQ(floatToByte(infiniteFloat), 255U);
}

TEST(Arithmetic, DivisionEqualsTheMachines) {
    std::mt19937 random(1);
    const auto anySize = [&] {
        const std::uint32_t bits = random();
        return bits >> random() % 32;
    };
    for (int i = 0; i < 300000; ++i) {
        const std::uint32_t b = std::max(anySize(), 1U);
        // Multiples of the divisor and their neighbours are where an estimate would show.
        const std::uint32_t a = i % 2 == 0 ? anySize() : anySize() / b * b + i % 3 - 1;
        ASSERT_EQ(divideUnsigned(a, b), a / b) << a << " / " << b;
        ASSERT_EQ(divideSigned(a, b), std::uint32_t(std::int64_t{std::int32_t(a)} / std::int32_t(b)));
        ASSERT_EQ(unsignedToFloat(a), static_cast<float>(a));
    }
    EXPECT_EQ(divideUnsigned(7, 0), 0xffffffffU);
    EXPECT_EQ(divideSigned(0x80000000U, 0xffffffffU), 0x80000000U);
}

TEST(Arithmetic, EveryHalfFloatHasItsValueAndRoundsToEven) {
    for (std::uint32_t half = 0; half < 0x7c00; ++half) {
        const int exponent = static_cast<int>(half >> 10);
        const double value = std::ldexp((half & 0x3ffU) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
        ASSERT_EQ(halfToFloat(half), value);
        ASSERT_EQ(floatToHalf(static_cast<float>(-value)), half | 0x8000U);
        const double midway = value + std::ldexp(0.5, std::max(exponent, 1) - 25);
        ASSERT_EQ(floatToHalf(static_cast<float>(midway)), (half + 1) & ~1U);
    }
}

}  // namespace
}  // namespace kiln
