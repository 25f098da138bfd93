// Parallel loops whose bodies run in the default floating-point environment, whatever the caller has set.
#pragma once

#include <cfenv>
#include <functional>

namespace kiln {

/// Rounds to nearest and keeps denormals on this thread for as long as it lives. Every entry point that computes
/// something that reaches a pixel holds one, directly or through `parallelFor`.
class DefaultFloatEnvironment {
public:
    DefaultFloatEnvironment();
    DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
    DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
    ~DefaultFloatEnvironment();

private:
    std::fenv_t callers_{};
};

/// Calls `body(0)` to `body(count - 1)` on oneTBB's workers, in any order. While it waits, the calling thread runs
/// only this loop's work, so it may hold a lock or per-thread scratch.
void parallelFor(int count, const std::function<void(int)>& body);

/// How many threads a `parallelFor` from here can use.
int threadCount();

/// Runs `work` with exactly `threads` threads available to it, also where there are fewer cores.
void withThreads(int threads, const std::function<void()>& work);

}  // namespace kiln
