# One folder is one target, made of the sources directly inside it and below it.

# Gives a target the language level, the warnings and the arithmetic that determinism rests on.
function(kiln_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    COMPILE_WARNING_AS_ERROR ${BITKILN_WARNINGS_AS_ERRORS})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${bitkiln_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow
    -ffp-contract=off -fno-fast-math
    # Neither of these changes a value; they let square roots and floors become instructions.
    -fno-math-errno -fno-trapping-math)
  target_compile_definitions(${target} PRIVATE
    EIGEN_DONT_VECTORIZE
    # The same list of vector targets under every -march, less those whose vectors have no size.
    HWY_COMPILE_ALL_ATTAINABLE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endfunction()

# Sets `variable` to the C++ sources under `folder`.
function(kiln_sources variable folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
  set(${variable} ${sources} PARENT_SCOPE)
  # Highway includes a kernel file once per vector target, so it cannot share a translation unit.
  list(FILTER sources INCLUDE REGEX "_kernels\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# kiln_library(<target> <folder> [PUBLIC <libraries>] [PRIVATE <libraries>])
function(kiln_library target folder)
  cmake_parse_arguments(PARSE_ARGV 2 uses "" "" "PUBLIC;PRIVATE")
  kiln_sources(sources ${folder})
  add_library(${target} STATIC ${sources})
  kiln_configure(${target})
  target_link_libraries(${target} PUBLIC ${uses_PUBLIC} PRIVATE ${uses_PRIVATE})
endfunction()
