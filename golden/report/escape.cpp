#include "golden/report/escape.hpp"

namespace kiln {

std::string printable(std::string_view text) {
    const std::string valid = validUtf8(text);
    std::string shown;
    for (std::string_view rest = valid; !rest.empty();) {
        const auto byte = static_cast<unsigned char>(rest[0]);
        const bool isC1Control = byte == 0xC2 && static_cast<unsigned char>(rest[1]) < 0xA0;
        const bool isNoCharacter = rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF");
        if (isC1Control || isNoCharacter || byte == 0x7F) {
            shown += "\uFFFD";
        } else if (byte < ' ' && byte != '\t' && byte != '\n') {
            shown += {'\xE2', '\x90', static_cast<char>(0x80 + byte)};  // U+2400 and up
        } else {
            shown += rest[0];
        }
        rest.remove_prefix(isNoCharacter ? 3 : isC1Control ? 2 : 1);
    }
    return shown;
}

std::string xmlEscaped(std::string_view text) {
    std::string escaped;
    for (const char letter : printable(text)) {
        switch (letter) {
        case '&': escaped += "&amp;"; break;
        case '<': escaped += "&lt;"; break;
        case '>': escaped += "&gt;"; break;
        case '"': escaped += "&quot;"; break;
        default: escaped += letter;
        }
    }
    return escaped;
}

}  // namespace kiln
