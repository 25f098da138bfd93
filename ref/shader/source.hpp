// A shader's text after the one preparation step, which the CPU, GL and the viewer all start from.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ref/base/error.hpp"

namespace kiln {

struct SourceFile {
    /// As messages should name it.
    std::string name;
    std::string text;
};

enum class Dialect { es300, webgl1, shadertoy };

/// GLSL ES 3.00 that any driver compiles as it stands, with no includes left. Its only input is `in vec2 v_uv` and
/// `gl_FragCoord`, and time reaches it only through `uniform float u_time`.
struct PreparedShader {
    std::string glsl;
    Dialect dialect = Dialect::es300;
    /// The user's own file first, then what it includes; without BOM and with LF line ends.
    std::vector<SourceFile> files;

    struct Origin {
        int file = 0;
        /// 0 for a line that preparation added.
        int line = 0;
    };
    /// Where each line of `glsl` came from; line 1 is at index 0.
    std::vector<Origin> origins;

    /// The user's file and line for a line of `glsl`.
    Location locate(int glslLine) const;
};

struct PrepareOptions {
    /// Finds the file that an `#include` names.
    std::function<std::optional<SourceFile>(const std::string& name)> findInclude{};
    /// Put before the shader's own code, as if it were included.
    std::optional<SourceFile> prelude{};
};

/// Resolves includes and rewrites WebGL 1 and Shadertoy code. Throws InputError.
PreparedShader prepareShader(const SourceFile& source, const PrepareOptions& options = {});

}  // namespace kiln
