// Making users' text safe for the place where it is shown.
#pragma once

#include <string>
#include <string_view>

namespace kiln {

/// Bytes that are not UTF-8 become U+FFFD.
std::string validUtf8(std::string_view text);

/// Valid UTF-8 in which control characters, but for tab and line feed, are their Unicode pictures or U+FFFD. A terminal
/// obeys nothing in it, and XML allows all of it.
std::string printable(std::string_view text);

/// `printable`, as XML text or as an attribute's value.
std::string xmlEscaped(std::string_view text);

}  // namespace kiln
