// A value that is made by the first thread to need it.
#pragma once

#include <mutex>

namespace kiln {

template <class T>
class Lazy {
public:
    template <class Make>
    const T& get(Make make) const {
        std::call_once(once_, [&] { value_ = make(); });
        return value_;
    }

private:
    mutable std::once_flag once_;
    mutable T value_{};
};

}  // namespace kiln
