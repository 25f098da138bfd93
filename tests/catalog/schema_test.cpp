// Holds each kind's JSON Schema to its validator, with python3-jsonschema as the judge of the schema. The file
// tests/fixtures/schemas/<kind>.json has `samples`, valid definitions that between them use every field, and
// `beyondSchema`, parts of the messages for rules that a schema cannot state. Both must give one verdict on each
// mutation of each field of a sample.
#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "catalog/cases/kinds.hpp"
#include "tests/support/run.hpp"
#include "tests/support/sample_background.hpp"

namespace kiln::test {
namespace {

using JsonPointer = nlohmann::json::json_pointer;

struct Mutant {
    std::string change;
    std::string text;
};

/// Every other type, and values of its own type that lie around the usual bounds.
nlohmann::json replacementsFor(const nlohmann::json& value) {
    nlohmann::json all = nlohmann::json::parse(R"([null, true, 1, "text", [], {}])");
    if (value.is_number()) all.insert(all.end(), {-1, 0, 0.5, 1.5, 129, 1e10, 1e39, value.get<double>()});
    if (value.is_string()) all.insert(all.end(), {"", "a/b", ".a", "#12", "#ABC", std::string(129, 'a')});
    if (value.is_array() && !value.empty()) all.emplace_back(value).push_back(value.back());
    if (value.is_object()) all.emplace_back(value)["unheardOf"] = 1;
    return all;
}

void addMutants(const nlohmann::json& sample, const JsonPointer& place, std::vector<Mutant>& mutants) {
    const nlohmann::json& value = sample.at(place);
    for (const nlohmann::json& replacement : replacementsFor(value)) {
        nlohmann::json changed = sample;
        changed.at(place) = replacement;
        mutants.push_back({place.to_string() + " = " + replacement.dump().substr(0, 60), changed.dump()});
    }
    if (!place.empty()) {
        const nlohmann::json removal{{{"op", "remove"}, {"path", place.to_string()}}};
        mutants.push_back({place.to_string() + " removed", sample.patch(removal).dump()});
    }
    if (!value.is_structured()) return;
    for (const auto& [key, child] : value.items()) {
        // The items of a plain list follow one rule, but objects may each have other fields.
        if (value.is_object() || key == "0" || child.is_object()) addMutants(sample, place / key, mutants);
    }
}

std::string validatorVerdict(const Project& project, const Kind& kind, const std::string& text) {
    const std::string path = std::string(kind.folder) + "/sample" + std::string(kind.suffix);
    try {
        Definition{&kind, project, path, std::nullopt, JsonValue::parse(text, path)}.read();
        return "";
    } catch (const InputError& error) {
        return error.what();
    }
}

/// For each line of JSON, why the schema refuses it, or nothing.
std::vector<std::string> schemaVerdicts(const std::string& schemaFile, const std::vector<std::string>& documents) {
    std::string lines;
    for (const std::string& document : documents) lines += document + "\n";
    const TemporaryDir folder;
    const RunResult result = runProgram(sourceDir(), {BITKILN_SCHEMA_PYTHON, "tests/catalog/schema_verdicts.py",
                                                      "catalog/schemas/" + schemaFile, folder.write("lines", lines)});
    EXPECT_EQ(result.exitCode, 0) << result.err;
    std::vector<std::string> verdicts;
    std::istringstream output(result.out);
    for (std::string line; std::getline(output, line);) verdicts.push_back(line);
    return verdicts;
}

class Schemas : public testing::TestWithParam<std::string_view> {};

TEST_P(Schemas, AgreeWithTheValidator) {
    const Project shipping = Project::builtIn();
    // A sample that names a background finds it here, without the whole catalog being read for each mutation.
    const TemporaryProject folder;
    folder.write("catalog/backgrounds/plain.background.json", sampleBackground("plain", "tile_solid"));
    const Project small = Project::open(folder.path());
    const Kind& kind = kindNamed(GetParam());
    const nlohmann::json fixture =
        ProjectFiles(sourceDir()).readJson("tests/fixtures/schemas/" + std::string(kind.name) + ".json").raw();
    std::vector<Mutant> files;
    for (const Definition& shipped : loadDefinitions(shipping, kind).found) {
        files.push_back({"shipped " + shipped.id(), shipped.json.raw().dump()});
    }
    const std::size_t shippedCount = files.size();
    for (const nlohmann::json& sample : fixture.at("samples")) files.push_back({"sample", sample.dump()});
    const std::size_t validCount = files.size();
    for (const nlohmann::json& sample : fixture.at("samples")) addMutants(sample, JsonPointer(), files);

    std::vector<std::string> texts(files.size());
    std::ranges::transform(files, texts.begin(), &Mutant::text);
    const std::string format(kind.suffix.substr(1, kind.suffix.rfind('.') - 1));
    const std::vector<std::string> bySchema = schemaVerdicts(format + ".schema.json", texts);
    ASSERT_EQ(bySchema.size(), files.size());
    const std::vector<std::string> beyondSchema = fixture.at("beyondSchema");
    for (std::size_t i = 0; i < files.size(); ++i) {
        const std::string byValidator = validatorVerdict(i < shippedCount ? shipping : small, kind, files[i].text);
        const bool isBeyondSchema = std::ranges::any_of(
            beyondSchema, [&](const std::string& part) { return byValidator.find(part) != std::string::npos; });
        const bool agree = i < validCount ? byValidator.empty() && bySchema[i].empty()
                                          : byValidator.empty() == bySchema[i].empty() || isBeyondSchema;
        EXPECT_TRUE(agree) << files[i].change << "\n  validator: " << byValidator << "\n  schema: " << bySchema[i];
    }
}

std::vector<std::string_view> everyKindName() {
    std::vector<std::string_view> names(kinds().size());
    std::ranges::transform(kinds(), names.begin(), &Kind::name);
    return names;
}

INSTANTIATE_TEST_SUITE_P(EveryKind, Schemas, testing::ValuesIn(everyKindName()),
                         [](const auto& instance) { return std::string(instance.param); });

TEST(BulkCatalogSchema, HoldsEachEntryOfAnArray) {
    const std::string entry = nlohmann::json::parse(sampleBackground("a")).dump();
    EXPECT_THAT(schemaVerdicts("v2-catalog.schema.json", {"[" + entry + "]", "[" + entry + ", {}]", entry}),
                testing::ElementsAre("", testing::HasSubstr("required"), testing::HasSubstr("{")));
}

}  // namespace
}  // namespace kiln::test
