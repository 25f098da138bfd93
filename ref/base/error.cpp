#include "ref/base/error.hpp"

#include <utility>

namespace kiln {
namespace {

std::string located(const Location& where, const std::string& message) {
    const std::string place = where.text();
    return place.empty() ? message : place + ": " + message;
}

}  // namespace

std::string Location::text() const {
    std::string place = file;
    if (line > 0) place += (place.empty() ? "line " : ":") + std::to_string(line);
    if (line > 0 && column > 0) place += ":" + std::to_string(column);
    if (!field.empty()) place += (place.empty() ? "" : ": ") + field;
    return place;
}

InputError::InputError(Location where, const std::string& reason)
    : std::runtime_error(located(where, reason)), where_(std::move(where)), reason_(reason) {}

std::string Warning::text() const { return located(where, message); }

}  // namespace kiln
