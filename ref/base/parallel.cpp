#include "ref/base/parallel.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#ifdef BITKILN_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace kiln {
namespace {

/// Work passes between threads inside oneTBB's library, where ThreadSanitizer cannot see it, so it is told.
struct Handover {
#ifdef BITKILN_THREAD_SANITIZER
    void give() { __tsan_release(this); }
    void take() { __tsan_acquire(this); }
#else
    void give() {}
    void take() {}
#endif
};

}  // namespace

DefaultFloatEnvironment::DefaultFloatEnvironment() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
}

DefaultFloatEnvironment::~DefaultFloatEnvironment() { std::fesetenv(&callers_); }

void parallelFor(int count, const std::function<void(int)>& body) {
    Handover fork;
    Handover join;
    const auto runRange = [&](const tbb::blocked_range<int>& range) {
        fork.take();
        const DefaultFloatEnvironment environment;
        for (int index = range.begin(); index < range.end(); ++index) body(index);
        join.give();
    };
    if (count <= 0) return;
    if (count == 1) return runRange({0, 1});
    fork.give();
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(tbb::blocked_range<int>(0, count), runRange); });
    join.take();
}

int threadCount() { return tbb::this_task_arena::max_concurrency(); }

void withThreads(int threads, const std::function<void()>& work) {
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute(work);
}

}  // namespace kiln
