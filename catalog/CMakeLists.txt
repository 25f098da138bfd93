kiln_library(kiln_catalog cases PUBLIC kiln_ref kiln_gl nlohmann_json::nlohmann_json)
