kiln_library(kiln_golden . PUBLIC kiln_bake PRIVATE nlohmann_json::nlohmann_json)
