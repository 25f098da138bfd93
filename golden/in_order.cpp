#include "golden/in_order.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

#include "ref/base/parallel.hpp"

namespace kiln {

void forEachInOrder(int count, const std::function<void(int)>& work, const std::function<void(int)>& done) {
    std::atomic<int> nextToStart = 0;
    std::mutex mutex;
    std::vector<bool> finished(count);
    int nextToReport = 0;
    std::exception_ptr failure;
    parallelFor(std::min(count, threadCount()), [&](int /*worker*/) {
        // An exception that left this body would cancel the loops inside other workers' cases, which would then go on
        // with half-drawn frames.
        try {
            for (int index = nextToStart++; index < count; index = nextToStart++) {
                work(index);
                const std::lock_guard lock(mutex);
                finished[index] = true;
                while (nextToReport < count && finished[nextToReport]) done(nextToReport++);
            }
        } catch (...) {
            nextToStart = count;
            const std::lock_guard lock(mutex);
            if (!failure) failure = std::current_exception();
        }
    });
    if (failure) std::rethrow_exception(failure);
}

}  // namespace kiln
