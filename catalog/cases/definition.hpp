// A definition is the JSON of one case, before its kind has read it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/cases/json.hpp"
#include "catalog/cases/project.hpp"
#include "ref/bake/case.hpp"

namespace kiln {

using CasePointer = std::shared_ptr<const Case>;

struct Kind;

struct Definition {
    const Kind* kind;
    Project project;
    /// Of its file, below the project; absolute for a file from elsewhere. `Project::read` takes either.
    std::string path;
    /// Its place in a file that is an array of definitions.
    std::optional<std::size_t> index;
    JsonValue json;

    /// The id as written, valid or not; empty where there is none.
    std::string id() const;

    /// Kind, id, name (the id), file, the first input, `waive` and all warnings. A reader calls it after it has read
    /// every field, since a key that was not asked for by then is reported as unknown, and then adds what it knows.
    CaseInfo describe() const;

    /// Has the kind read it. Throws InputError.
    CasePointer read() const;
};

/// The definitions of one kind in a project.
struct Definitions {
    /// Sorted by id. Of two with one id only the later is here, and it carries a warning.
    std::vector<Definition> found;
    /// The files that are not JSON, so that nobody knows which cases they hold.
    std::vector<InputError> unreadable;
};

Definitions loadDefinitions(const Project& project, const Kind& kind);

/// The definitions in one file of a kind. Throws InputError.
std::vector<Definition> loadDefinitionFile(const Project& project, const Kind& kind, const std::string& path);

/// The definition that a field of another names by id: the project's, or else the built-in one. Throws InputError at
/// that field where there is none.
Definition referencedDefinition(const Project& project, std::string_view kindName, const JsonValue& field);

}  // namespace kiln
