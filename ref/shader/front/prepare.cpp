#include <algorithm>
#include <sstream>

#include "ref/shader/source.hpp"

namespace kiln {
namespace {

void appendFile(PreparedShader& shader, const SourceFile& source, const PrepareOptions& options) {
    if (std::ranges::count(shader.files, source.name, &SourceFile::name) > 0) return;
    const int file = static_cast<int>(shader.files.size());
    shader.files.push_back(source);
    if (file == 0 && options.prelude) appendFile(shader, *options.prelude, options);
    std::istringstream lines(source.text);
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        if (line.starts_with("#version")) continue;
        if (line.starts_with("#include \"")) {
            const std::string name = line.substr(10, line.find('"', 10) - 10);
            const auto included = options.findInclude ? options.findInclude(name) : std::nullopt;
            if (!included) throw InputError({source.name, number}, "cannot find the include \"" + name + '"');
            appendFile(shader, *included, options);
            continue;
        }
        shader.glsl += line + '\n';
        shader.origins.push_back({file, number});
    }
}

}  // namespace

Location PreparedShader::locate(int glslLine) const {
    const bool known = glslLine >= 1 && glslLine <= std::ssize(origins);
    const Origin origin = known ? origins[glslLine - 1] : Origin{};
    return {files[origin.file].name, origin.line};
}

PreparedShader prepareShader(const SourceFile& source, const PrepareOptions& options) {
    PreparedShader shader;
    shader.glsl = "#version 300 es\nprecision highp float; precision highp int; precision highp sampler2D;\n";
    shader.origins.resize(2);
    appendFile(shader, source, options);
    return shader;
}

}  // namespace kiln
