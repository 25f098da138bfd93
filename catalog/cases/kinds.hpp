// The kinds of case. Each has a folder here with its reader, and a row in kinds.cpp.
#pragma once

#include <span>
#include <string_view>

#include "catalog/cases/definition.hpp"

namespace kiln {

/// Every case comes from a file, the shipped ones too, so a project has no cases but its own.
struct Kind {
    /// The first part of its cases' ids.
    std::string_view name;
    std::string_view folder;
    /// How the name of a file with one definition ends.
    std::string_view suffix;
    /// Validates a definition and makes its case, without drawing or compiling. Throws InputError.
    CasePointer (*read)(const Definition& definition);
    std::string_view idKey = "id";
    /// The name of a file in its folder that is an array of definitions.
    std::string_view arrayFile{};
};

/// In the order in which cases are listed.
std::span<const Kind> kinds();

const Kind& kindNamed(std::string_view name);

/// The kind that a file belongs to by its name, or null.
const Kind* kindOfFile(std::string_view path);

CasePointer readBackgroundCase(const Definition& definition);
CasePointer readStampCase(const Definition& definition);
CasePointer readBackdropCase(const Definition& definition);
CasePointer readZonesCase(const Definition& definition);
CasePointer readMapCase(const Definition& definition);
CasePointer readRevealCase(const Definition& definition);

}  // namespace kiln
