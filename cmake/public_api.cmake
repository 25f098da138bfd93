# What other projects may use, installed or through FetchContent. docs/library.md promises all of it, so it stays small.

set(kiln_public_headers
  golden/compare.hpp
  golden/matchers.hpp
  ref/bake/tolerance.hpp
  ref/base/error.hpp
  ref/image/alpha.hpp
  ref/image/image.hpp
  ref/image/png.hpp
  ref/shader/shade_file.hpp)

# kiln_public(<name> <library>) makes bitkiln::<name>. It links <library>, and passes on none of its dependencies'
# headers, definitions or flags.
function(kiln_public name library)
  add_library(bitkiln_${name} INTERFACE)
  add_library(bitkiln::${name} ALIAS bitkiln_${name})
  set_target_properties(bitkiln_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(bitkiln_${name} INTERFACE cxx_std_20)
  target_include_directories(bitkiln_${name} INTERFACE $<BUILD_INTERFACE:${bitkiln_SOURCE_DIR}>)
  target_link_libraries(bitkiln_${name} INTERFACE $<LINK_ONLY:${library}>)
endfunction()

kiln_public(ref kiln_shader)
kiln_public(golden kiln_golden)
