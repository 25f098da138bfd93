// The GLSL preprocessor with `#include`. glslang's own has no bound on expansion and returns text without origins.
#pragma once

#include <deque>

#include "ref/shader/front/tokens.hpp"

namespace kiln::glsl {

struct Preprocessed {
    /// The user's file first; without BOM and with LF line ends. The tokens point into it.
    std::deque<SourceFile> files;
    /// With no directive and no macro left.
    Tokens tokens;
    bool declaresEs300 = false;
};

/// Each file is included at most once. `#line` changes `__LINE__` alone, so that messages name real lines.
Preprocessed preprocess(const SourceFile& source, const PrepareOptions& options);

}  // namespace kiln::glsl
