// What the GL tests share.
#pragma once

#include <gmock/gmock.h>

#include "gl/context.hpp"

namespace kiln::test {

/// Its tests are skipped, with the reason, where there is no GL.
class NeedsGl : public testing::Test {
protected:
    void SetUp() override {
        if (const std::optional<std::string> reason = gl::whyUnavailable()) GTEST_SKIP() << *reason;
    }
};

}  // namespace kiln::test
