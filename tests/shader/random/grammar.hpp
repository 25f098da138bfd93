// The forms that random programs are made of: GLSL with holes.
//
// A type is one letter: f float, 2 3 4 vectors, i int, I ivec2, u uint, U uvec3, b bool, m mat2, M mat3, s the struct,
// a float[5], c a vec2 of whole numbers that names a cell, and T the type of the form itself.
//
//   $f     an expression of that type       @f     a variable that may be written      'f   any variable
//   $X $Y  a float of x alone, or y alone   $W $K  of time alone, or of uniforms alone  $C   of cells alone
//   $S     statements                       $L     statements in a loop                $R   a return statement
//   #      a number of this form's own      `fn#`  brings the float n# into scope, for reading
//
// An index is written `(0, $i)`, because a constant one that is out of range does not compile.
#pragma once

#include <string_view>
#include <vector>

namespace kiln::test::grammar {

using Forms = std::vector<std::string_view>;

inline constexpr std::string_view variableTypes = "ffffff222334iiIuuUbbmMsa";

std::string_view typeName(char type);

/// Declarations that every program starts with, among them a global `g_<letter>` of each type.
std::string_view prelude();

/// Forms that end the recursion. `mood` is one of the letters X, Y, W, K and C, or 0 for a float of anything.
const Forms& leaves(char type, char mood);
/// The operations that give a type.
const Forms& operations(char type);
/// Sums, products and the like for floats and their vectors, which real shaders are mostly made of.
const Forms& arithmetic();
/// The built-in functions that work on each component of a float or a vector.
const Forms& componentwise();
const Forms& derivatives();
/// NaN, infinities, -0, denormals and the ends of the integers' ranges.
const Forms& edgeFloats();

const Forms& assignments();
const Forms& branches();
/// Each ends after at most `mostIterations`, even if any whole line of its body is deleted.
const Forms& loops();
inline constexpr int mostIterations = 12;
const Forms& loopExits();
/// The ends of `main`.
const Forms& outputs();

}  // namespace kiln::test::grammar
