// What the calling program has done to its floating-point environment or its locale changes no hash.
#include <gmock/gmock.h>

#include <cfenv>
#include <clocale>
#include <cstdlib>
#include <locale>
#include <map>

#include "catalog/cases/selection.hpp"
#include "golden/check/check.hpp"
#include "ref/base/parallel.hpp"
#include "ref/shader/shade_file.hpp"
#include "tests/support/run.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace kiln::test {
namespace {

/// As a program that is linked with -ffast-math starts.
void flushDenormalsToZero() {
#ifdef __x86_64__
    constexpr unsigned inResultsAndOperands = 0x8040;
    _mm_setcsr(_mm_getcsr() | inResultsAndOperands);
#else
    std::fenv_t environment;
    std::fegetenv(&environment);
    environment.__fpcr |= 1U << 24;
    std::fesetenv(&environment);
#endif
}

bool denormalsAreFlushed() {
    const volatile float smallestNormal = 0x1p-126F;
    const volatile float half = smallestNormal / 2;
    return half == 0;
}

class CallersEnvironment : public testing::Test {
protected:
    ~CallersEnvironment() override { std::locale::global(std::locale::classic()); }

    /// Loads the catalog afresh, so that reading it is covered too. The goldens came from the default environment.
    static void expectGoldensHold() {
        constexpr int casesOfAKind = 3;
        const Selection all = selectCases(Project::open(sourceDir()));
        for (const InputError& error : all.errors) ADD_FAILURE() << error.what();
        const GoldenStore store(sourceDir() / "golden/images");
        std::map<std::string, int> counts;
        for (const CasePointer& each : all.cases) {
            if (++counts[each->info().kind] > casesOfAKind) continue;
            for (const Finding& finding : checkCase(*each, store, {.checks = {Check::golden}}).findings) {
                ADD_FAILURE() << each->info().fullId() << ": " << finding.message;
            }
        }
    }

    /// Each channel is lit only by arithmetic that rounds to nearest and keeps denormals.
    void expectIeeeArithmeticInShaders() const {
        const std::filesystem::path file = folder.write("probe.frag", R"(#version 300 es
            precision highp float;
            uniform float u_one, u_tenth;
            out vec4 colour;
            void main() {
                float one = u_one * ceil(gl_FragCoord.x / 1000.0), tiny = 1e-30 * one;
                colour = vec4(tiny * 1e-10 > 0.0, one + tiny == one && one - tiny == one,
                              floatBitsToUint(u_tenth) == 0x3dcccccdu, floatBitsToUint(0.7 * one) == 0x3f333333u);
            })");
        const ShadeOptions options{.width = 64, .height = 256, .uniforms = {{"u_one", {1}}, {"u_tenth", {0.1}}}};
        EXPECT_EQ(shadeFile(file, options), Image(64, 256, {255, 255, 255, 255}));
    }

    DefaultFloatEnvironment restoredAfterTheTest;
    TemporaryDir folder;
};

TEST_F(CallersEnvironment, RoundingUpAndFlushingToZeroChangeNothingAndAreLeftAsTheyWere) {
    std::fesetround(FE_UPWARD);
    flushDenormalsToZero();
    expectIeeeArithmeticInShaders();
    expectGoldensHold();
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    EXPECT_TRUE(denormalsAreFlushed());
}

TEST_F(CallersEnvironment, RoundingDownChangesNothing) {
    std::fesetround(FE_DOWNWARD);
    expectIeeeArithmeticInShaders();
    expectGoldensHold();
}

TEST_F(CallersEnvironment, ADecimalCommaAndADotlessIChangeNothing) {
    const RunResult made = runProgram(folder.path(), {"localedef", "-i", "tr_TR", "-f", "ISO-8859-9", "./made"});
    if (made.exitCode != 0) GTEST_SKIP() << "it needs Debian's package locales: " << made;
    setenv("LOCPATH", folder.path().c_str(), 1);
    std::locale::global(std::locale("made"));
    unsetenv("LOCPATH");
    ASSERT_STREQ(std::localeconv()->decimal_point, ",");
    expectIeeeArithmeticInShaders();
    expectGoldensHold();
}

}  // namespace
}  // namespace kiln::test
