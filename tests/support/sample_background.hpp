// The smallest background and shader, for tests that need a project.
#pragma once

#include <string>

namespace kiln::test {

/// GLSL ES 3.00 that writes `colour`, with `declarations` on line 3.
inline std::string sampleShader(const std::string& declarations, const std::string& colour) {
    return "#version 300 es\nprecision highp float;\n" + declarations +
           "\nin vec2 v_uv;\nout vec4 colour;\nvoid main() { colour = " + colour + "; }\n";
}

/// Only the required fields, and one layer, `base`.
inline std::string sampleBackground(const std::string& id, const std::string& shader = "paint") {
    return R"({"id": ")" + id + R"(", "name": "Sample", "category": "test", "tileMode": "seamless",
 "palette": [[0.5, 0.5, 0.5], [0.5, 0.5, 0.5], [1, 1, 1], [0, 0.33, 0.67]],
 "layers": [{"id": "base", "name": "Base", "kind": "fill", "shader": ")" +
           shader + R"(", "params": {},
             "blend": "alpha", "opacity": 1, "enabled": true}],
 "bake": {"sizes": [512, 1024], "frameCount": 4, "fps": 12, "seed": 7}})";
}

}  // namespace kiln::test
