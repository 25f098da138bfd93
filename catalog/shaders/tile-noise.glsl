// Noise, lattices and shading for tiles that wrap and loop. It declares no uniform, so any shader can include it.
// Positions called `uv` are in tiles, and everything here has period 1 in them.
#ifndef TILE_NOISE_GLSL
#define TILE_NOISE_GLSL

precision highp float;
precision highp int;

const float TAU = 6.28318531;

// ---- Wrapping. A template wraps through these three functions and no other means. ----

// Rounds a frequency, so that a whole number of periods fits the tile or the loop.
vec2 wholePeriods(vec2 frequency) { return floor(frequency + 0.5); }

// The cell in [0, cells) that `cell` repeats. GLSL leaves `%` undefined for negative operands; adding a half keeps
// this quotient far from a whole number, so every GPU floors it alike.
ivec2 wrapCell(ivec2 cell, ivec2 cells) { return cell - cells * ivec2(floor((vec2(cell) + 0.5) / vec2(cells))); }

// The shortest way to an offset on a torus of side 1.
vec2 wrapOffset(vec2 offset) { return offset - floor(offset + 0.5); }

float wholePeriods(float frequency) { return wholePeriods(vec2(frequency)).x; }

// Columns and rows of a lattice whose cells are `stretch` times as wide as they are tall.
vec2 cellCount(float scale, float stretch) { return max(wholePeriods(vec2(scale, scale * stretch)), 1.0); }

// The nearest counts that a pattern repeating every `group` cells can use.
vec2 inGroups(vec2 cells, vec2 group) { return group * max(wholePeriods(cells / group + 0.01), 1.0); }

// ---- Small helpers ----

float saturated(float x) { return clamp(x, 0.0, 1.0); }

float squared(float x) { return x * x; }

// |x| with its corner rounded over `radius`.
float softAbs(float x, float radius) { return sqrt(x * x + radius * radius); }

// 1 at zero, falling smoothly to 0 at -1 and 1.
float bump(float x) { return squared(max(1.0 - x * x, 0.0)); }

// Coverage of a point that lies `depth` inside an edge blurred by `blur` on either side.
float inside(float depth, float blur) { return smoothstep(-blur, blur, depth); }

// Opacity of a tone: clear below `fade.x` and solid above `fade.y`, or the other way round if they are swapped.
float fadeIn(vec2 fade, float tone) {
    float rising = smoothstep(min(fade.x, fade.y), max(fade.x, fade.y) + 1e-3, tone);
    return fade.x <= fade.y ? rising : 1.0 - rising;
}

// The side of a pixel, in tiles.
float pixelSize(vec2 resolution) { return 1.0 / min(resolution.x, resolution.y); }

vec2 unitCircle(float turns) { return vec2(cos(TAU * turns), sin(TAU * turns)); }

// Rotates by the angle of a unit vector.
vec2 rotated(vec2 p, vec2 by) { return vec2(p.x * by.x - p.y * by.y, p.x * by.y + p.y * by.x); }

// The angle of p in turns. It is defined at the origin, where `atan` is not.
float turnsOf(vec2 p) { return atan(p.y, abs(p.x) < 1e-9 ? 1e-9 : p.x) / TAU; }

// The direction of p, shrinking to nothing at the origin.
vec2 directionOf(vec2 p) { return p * inversesqrt(dot(p, p) + 1e-8); }

// A point that goes round once per loop. At radius 0 it does not read the time, so a still layer is drawn only once.
vec2 orbit(float time, float radius) { return radius > 0.0 ? radius * unitCircle(time) : vec2(0.0); }

// ---- Random numbers, from integer hashes, which every GPU computes alike ----

uint scramble(uint h) {
    h = (h ^ (h >> 16)) * 0x85EBCA6Bu;
    h = (h ^ (h >> 13)) * 0xC2B2AE35u;
    return h ^ (h >> 16);
}

// One salt per pair of seed and variant. Adding a small number to a salt gives another.
uint saltOf(float seed, int variant) { return scramble(scramble(floatBitsToUint(seed) + 1u) + uint(variant)); }

// Four numbers between 0 and 1.
vec4 randomOf(uint key) {
    uint h = scramble(key);
    return (vec4(ivec4(uvec4(h, h >> 8, h >> 16, h >> 24) & 255u)) + 0.5) * (1.0 / 256.0);
}

// Four numbers between 0 and 1 for a cell of a lattice with `cells` columns and rows to the tile.
vec4 cellRandom(vec2 cell, vec2 cells, uint salt) {
    uvec2 wrapped = uvec2(wrapCell(ivec2(cell), ivec2(cells)));
    return randomOf(wrapped.x * 0x9E3779B1u + wrapped.y * 0x7FEB352Du + scramble(salt));
}

// Moves a lattice, so that lattices laid over each other do not share their lines.
vec2 latticeShift(uint salt) { return floor(randomOf(salt).xy * 64.0) * (1.0 / 64.0); }

// ---- Noise. A result is a value in about [-1, 1] followed by its slope along u and v. ----

// Blends four corner values with weights `w`, whose slopes are `dw`.
vec3 blendCorners(vec4 corners, vec2 w, vec2 dw) {
    vec2 along = corners.yw - corners.xz;
    vec2 rows = corners.xz + along * w.x;
    return vec3(mix(rows.x, rows.y, w.y), dw * vec2(mix(along.x, along.y, w.y), rows.y - rows.x));
}

// Smooth noise, from a random height and tilt at each lattice point. Passing an `orbit` as `sway` animates it. That
// only mixes three still fields, so a flipbook pays for the lattice once.
vec3 tileNoise(vec2 uv, vec2 cells, uint salt, vec2 sway) {
    vec2 p = (uv + latticeShift(salt)) * cells;
    vec2 cell = floor(p);
    vec2 f = p - cell;
    vec2 w = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    vec2 dw = 30.0 * f * f * (f * (f - 2.0) + 1.0);

    vec4 a = cellRandom(cell, cells, salt) - 0.5;
    vec4 b = cellRandom(cell + vec2(1.0, 0.0), cells, salt) - 0.5;
    vec4 c = cellRandom(cell + vec2(0.0, 1.0), cells, salt) - 0.5;
    vec4 d = cellRandom(cell + vec2(1.0, 1.0), cells, salt) - 0.5;
    vec4 tiltX = 3.2 * vec4(a.x, b.x, c.x, d.x);
    vec4 tiltY = 3.2 * vec4(a.y, b.y, c.y, d.y);
    vec4 heights = vec4(a.z, b.z, c.z, d.z);
    heights += tiltX * (f.x - vec4(0.0, 1.0, 0.0, 1.0)) + tiltY * (f.y - vec4(0.0, 0.0, 1.0, 1.0));

    vec3 scale = vec3(1.0, cells);
    vec3 fieldX = blendCorners(tiltX, w, dw) * scale;
    vec3 fieldY = blendCorners(tiltY, w, dw) * scale;
    vec3 still = (blendCorners(heights, w, dw) + vec3(0.0, fieldX.x, fieldY.x)) * scale;
    return still + sway.x * fieldX + sway.y * fieldY;
}

struct Fractal {
    vec2 cells;  // of the first octave; each further one has twice as many
    int octaves;
    float gain;   // the height of an octave over that of the one before
    float pixel;  // octaves too fine for it fade out instead of aliasing
    uint salt;
};

// 1 for a lattice that the pixels resolve, 0 for one that they do not.
float resolved(vec2 cells, float pixel) { return 1.0 - smoothstep(0.25, 0.6, max(cells.x, cells.y) * pixel); }

// Octaves of noise, summed. `fold` creases each at zero: 1 gives billows, -1 ridges and 0 leaves it smooth.
vec3 foldedFbm(vec2 uv, Fractal fractal, float fold, vec2 sway) {
    vec3 sum = vec3(0.0);
    vec2 cells = fractal.cells;
    float height = 1.0;
    float power = 0.0;
    for (int octave = 0; octave < fractal.octaves; octave++) {
        vec3 n = tileNoise(uv, cells, fractal.salt + uint(octave), sway);
        if (fold != 0.0) {
            float size = softAbs(n.x, 0.02 + cells.y * fractal.pixel);
            n = fold * 1.6 * vec3(size - 0.33, n.yz * (n.x / size));
        }
        sum += n * (height * resolved(cells, fractal.pixel));
        power += height * height;
        height *= fractal.gain;
        cells *= 2.0;
    }
    return sum * inversesqrt(max(power, 1.0));
}

vec3 tileFbm(vec2 uv, Fractal fractal, vec2 sway) { return foldedFbm(uv, fractal, 0.0, sway); }

// A displaced position. `slope * jacobian` turns a slope measured there into one on the screen.
struct Warp {
    vec2 uv;
    mat2 jacobian;
};

// Shears the tile by a whole number of tiles, then displaces it by about `amount` cells of the fractal.
Warp tileWarp(vec2 uv, float slant, Fractal fractal, float amount) {
    mat2 shear = mat2(1.0, -wholePeriods(slant), 0.0, 1.0);
    Warp warp = Warp(shear * uv, shear);
    if (amount > 0.0) {
        fractal.salt += 16u;
        vec3 x = tileFbm(warp.uv, fractal, vec2(0.0)) * (amount / fractal.cells.x);
        fractal.salt += 16u;
        vec3 y = tileFbm(warp.uv, fractal, vec2(0.0)) * (amount / fractal.cells.y);
        warp = Warp(warp.uv + vec2(x.x, y.x), mat2(1.0 + x.y, y.y, x.z, 1.0 + y.z) * shear);
    }
    return warp;
}

// ---- Scattered things ----

struct Spot {
    vec2 offset;  // from the spot to the pixel, in cells
    vec4 random;  // x, y and z are free; a spot is drawn if w is below the density
};

// One of the four spots (`corner` 0 to 3) that can touch a pixel, provided that none reaches further than `reach`
// cells from its centre. The reach is at most 1; a long one leaves less room for jitter.
Spot nearbySpot(vec2 uv, int corner, vec2 cells, float jitter, float reach, uint salt) {
    vec2 p = (uv + latticeShift(salt)) * cells;
    float row = floor(p.y) + float(corner >> 1);
    // Rows slide against each other, so that large spots do not stand in columns.
    p.x += jitter * cellRandom(vec2(0.0, row), cells, salt).z;
    vec2 cell = vec2(floor(p.x) + float(corner & 1), row);
    vec2 stray = (cellRandom(cell, cells, salt).xy - 0.5) * (jitter * min(2.0 - 2.0 * reach, 1.0));
    return Spot(p - cell - stray, cellRandom(cell, cells, salt + 64u));
}

// ---- Colour and light ----

// The cosine palette, with tones 0 to 1 spread over `range` of it.
vec3 paletteColor(vec3 palette[4], vec2 range, float tone) {
    return palette[0] + palette[1] * cos(TAU * (palette[2] * mix(range.x, range.y, saturated(tone)) + palette[3]));
}

vec4 premultiplied(vec3 color, float alpha) { return vec4(clamp(color, 0.0, 1.0), 1.0) * saturated(alpha); }

vec4 over(vec4 top, vec4 bottom) { return top + bottom * (1.0 - top.a); }

// Every template is lit from the upper left, so that layers agree.
const vec2 TO_LIGHT = vec2(-0.6, 0.8);

// What to add to the tone of ground with this slope, between -0.5 and 0.5. Shading moves along the palette instead of
// towards black, so shadows keep their colour.
float lightOn(vec2 slope) { return -0.5 * dot(slope, TO_LIGHT) * inversesqrt(1.0 + dot(slope, slope)); }

// ---- Pavements: cells with joints between them ----

struct Cell {
    float edge;   // distance to the cell's outline, in cells
    vec2 normal;  // of the nearest side, outwards
    vec2 offset;  // from the cell's centre
    vec4 random;
};

// A cell with no sides yet.
Cell openCell(vec2 offset, vec4 random) { return Cell(2.0, vec2(0.0), offset, random); }

// Adds a side that lies `depth` from the pixel, and rounds the corners that it makes.
void addSide(inout Cell cell, float depth, vec2 normal, float rounding) {
    float share = saturated(0.5 + 0.5 * (cell.edge - depth) / rounding);
    cell.edge = mix(cell.edge, depth, share) - rounding * share * (1.0 - share);
    cell.normal = mix(cell.normal, normal, share);
}

// How far a row of sites is moved sideways. Staggered rows give cells six neighbours, and hide the square lattice.
float rowStagger(float row, vec2 cells) { return 0.5 * float(wrapCell(ivec2(row), ivec2(cells)).y & 1) - 0.25; }

// The Voronoi cell around a pixel, among the 4 by 4 nearest sites.
Cell voronoiCell(vec2 uv, vec2 cells, float jitter, float rounding, uint salt) {
    vec2 p = uv * cells + 0.5;
    vec2 toSite[16];
    vec2 toOwn = vec2(9.0);
    vec2 own = vec2(0.0);
    for (int i = 0; i < 16; i++) {
        float row = floor(p.y) + float(i >> 2) - 1.0;
        vec2 inRow = p - vec2(rowStagger(row, cells), 0.0);
        vec2 site = vec2(floor(inRow.x) + float(i & 3) - 1.0, row);
        toSite[i] = site - inRow + (cellRandom(site, cells, salt).xy - 0.5) * (0.8 * jitter);
        bool nearer = dot(toSite[i], toSite[i]) < dot(toOwn, toOwn);
        toOwn = nearer ? toSite[i] : toOwn;
        own = nearer ? site : own;
    }
    Cell cell = openCell(-toOwn, cellRandom(own, cells, salt + 64u));
    for (int i = 0; i < 16; i++) {
        vec2 apart = toSite[i] - toOwn;
        vec2 normal = directionOf(apart);
        addSide(cell, dot(apart, apart) < 1e-4 ? 4.0 : dot(toOwn + 0.5 * apart, normal), normal, rounding);
    }
    return cell;
}

const vec2 HEXAGON_PERIOD = vec2(1.0, 1.73205081);

// The hexagon around p, as the offset from its centre. Hexagons are 1 wide, and a pair of rows spans 1 of p.y.
vec2 hexagonOffset(vec2 p) {
    vec2 even = wrapOffset(p) * HEXAGON_PERIOD;
    vec2 odd = wrapOffset(p + 0.5) * HEXAGON_PERIOD;
    return dot(even, even) < dot(odd, odd) ? even : odd;
}

// Coverage of a cell's face, `gap` in from its outline. It is 0 and flat on the outline, so that cells of different
// colours never meet in a hard edge.
float faceCoverage(Cell cell, float gap, float pixel) {
    float start = max(gap - 0.75 * pixel, 0.0);
    return smoothstep(start, start + 1.5 * pixel, cell.edge);
}

// Light on the bevel that runs `width` in from the rim of a face, with the rim itself a little darker.
float bevelLight(Cell cell, float gap, float width) {
    float rim = 1.0 - smoothstep(0.0, width, cell.edge - gap);
    return rim * (0.5 * dot(cell.normal, TO_LIGHT) - 0.2 * rim);
}

// A line `halfWidth` to either side of an outline, in a halo. One thinner than a pixel gets fainter instead.
float lineCoverage(float edge, float halfWidth, float halo, float pixel) {
    float drawn = max(halfWidth, 0.75 * pixel);
    float line = inside(drawn - edge, 0.75 * pixel) * halfWidth / drawn;
    return mix(halo * squared(squared(bump(saturated(edge * 2.2)))), 1.0, line);
}

#endif
