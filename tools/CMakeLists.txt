kiln_sources(sources cli)
add_executable(bitkiln ${sources})
kiln_configure(bitkiln)
target_link_libraries(bitkiln PRIVATE kiln_catalog kiln_golden CLI11::CLI11)
target_compile_definitions(bitkiln PRIVATE BITKILN_VERSION="${bitkiln_VERSION}")
# Flag parsing and printing gain nothing from optimisation, and CLI11 is slow to optimise.
target_compile_options(bitkiln PRIVATE -O0)
set_target_properties(bitkiln PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${bitkiln_BINARY_DIR})
