kiln_library(kiln_golden . PUBLIC kiln_bake PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
kiln_embed(kiln_golden reportPageFiles ${CMAKE_CURRENT_SOURCE_DIR}/report/page *.html *.css *.js)
