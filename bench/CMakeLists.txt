find_package(benchmark CONFIG REQUIRED)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)

kiln_sources(sources .)
add_executable(bitkiln_bench ${sources})
kiln_configure(bitkiln_bench)
target_link_libraries(bitkiln_bench PRIVATE kiln_catalog benchmark::benchmark_main PkgConfig::cairo)
set_target_properties(bitkiln_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${bitkiln_BINARY_DIR})
