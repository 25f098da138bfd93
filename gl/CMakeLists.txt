kiln_library(kiln_gl . PUBLIC kiln_ref PRIVATE PkgConfig::epoxy)
