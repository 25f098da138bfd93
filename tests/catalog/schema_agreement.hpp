// Holds a kind's JSON Schema to its validator, with python3-jsonschema as the judge of the schema.
#pragma once

#include <string>
#include <vector>

namespace kiln::test {

struct SchemaAgreement {
    /// As in kinds.cpp.
    std::string kind;
    /// In catalog/schemas.
    std::string schemaFile;
    /// Small valid definitions that between them use every field. Each is mutated in every field.
    std::vector<std::string> samples;
    /// Parts of the messages for rules that a schema cannot state, such as that an id must exist.
    std::vector<std::string> beyondSchema{};
};

/// Expects both to accept the shipped definitions and the samples, and to give one verdict on each mutation.
void expectSchemaAgrees(const SchemaAgreement& agreement);

/// For each line of JSON, why the schema refuses it, or nothing.
std::vector<std::string> schemaVerdicts(const std::string& schemaFile, const std::vector<std::string>& documents);

}  // namespace kiln::test
