#include "tools/view/exchange.hpp"

namespace kiln::view {

const std::string& Request::text(const std::string& name) const {
    const auto found = query.find(name);
    if (found == query.end()) throw InputError({.file = "?" + name}, "is missing");
    return found->second;
}

JsonValue Request::json(const std::string& name) const { return JsonValue::parse(text(name), "?" + name); }

std::optional<int> Request::integer(const std::string& name, NumberRange range) const {
    return has(name) ? std::optional(json(name).integer(range)) : std::nullopt;
}

std::optional<double> Request::number(const std::string& name, NumberRange range) const {
    return has(name) ? std::optional(json(name).number(range)) : std::nullopt;
}

}  // namespace kiln::view
