// Everything that is built on the primitives of lanes.hpp, for inclusion in the namespace of either form.
//
// The sign and payload of a NaN differ between machines, so no result here may depend on them, other than by being a
// NaN too. A branch on `anyOf` may save work, but never changes a lane's value.

#include "ref/math/lane_arithmetic.inc"
#include "ref/math/lane_transcendentals.inc"
