// The two errors that bitkiln throws: bad input, and an environment that cannot do what was asked.
#pragma once

#include <stdexcept>
#include <string>

namespace kiln {

/// Where in a user's files something is. Parts that are not known are empty or 0.
struct Location {
    std::string file{};
    int line = 0;
    int column = 0;
    /// A path such as `layers[2].blend`.
    std::string field{};

    /// `file:line:column: field`, without the parts that are not known.
    std::string text() const;
};

/// Bad input: usage, schema, shader or a limit. `what()` is the location and then the reason.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& reason) : InputError({}, reason) {}
    InputError(Location where, const std::string& reason);

    const Location& where() const { return where_; }
    const std::string& reason() const { return reason_; }

private:
    Location where_;
    std::string reason_;
};

/// The machine's fault: no GL where it is required, a file that cannot be written.
class EnvironmentError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Input that is accepted, but is probably not what its author meant.
struct Warning {
    Location where;
    std::string message;

    /// The location and then the message.
    std::string text() const;
};

}  // namespace kiln
