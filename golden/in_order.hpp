// Working on cases in parallel while their output stays in order.
#pragma once

#include <functional>

namespace kiln {

/// Starts `work(0)`, `work(1)` and so on as threads come free. `done(i)` follows once `work(i)` and `done(i - 1)` have
/// returned. After an exception nothing new starts, and it is thrown when the work in hand has ended.
void forEachInOrder(int count, const std::function<void(int)>& work, const std::function<void(int)>& done);

}  // namespace kiln
