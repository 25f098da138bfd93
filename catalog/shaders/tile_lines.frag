/*{
  "DESCRIPTION": "Ruled patterns, as lines or as the tiles between them: grids, masonry, parquet, scales and circuits.",
  "INPUTS": [
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 1, "MIN": 0, "MAX": 8, "VALUES": [0, 1, 2, 3, 4, 5, 6, 7, 8],
     "LABELS": ["stripes", "grid", "bricks", "planks", "panels", "parquet", "scales", "arcs", "circuit"],
     "DESCRIPTION": "The pattern."},
    {"NAME": "style", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 1, "VALUES": [0, 1], "LABELS": ["lines", "tiles"],
     "DESCRIPTION": "Whether the lines or the faces between them are drawn."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 8, "MIN": 1, "MAX": 48, "DESCRIPTION": "Cells across the tile."},
    {"NAME": "stretch", "TYPE": "float", "DEFAULT": 1, "MIN": 0.25, "MAX": 12,
     "DESCRIPTION": "Width of a cell over its height; for stripes, grid, bricks, planks and panels."},
    {"NAME": "diagonal", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Turns the pattern by 45 degrees."},
    {"NAME": "warp", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How much noise bends the lines."},
    {"NAME": "gap", "TYPE": "float", "DEFAULT": 0.03, "MIN": 0, "MAX": 0.4,
     "DESCRIPTION": "Half the width of a line or joint, in cells."},
    {"NAME": "glow", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Strength of the halo around lines."},
    {"NAME": "rounding", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 0.4,
     "DESCRIPTION": "Radius of the corners, in cells."},
    {"NAME": "bevel", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0.01, "MAX": 0.5,
     "DESCRIPTION": "Width of a tile's bevel, in cells."},
    {"NAME": "relief", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1.5,
     "DESCRIPTION": "Strength of the lighting."},
    {"NAME": "rings", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 12,
     "DESCRIPTION": "Bands per cell that echo a tile's outline."},
    {"NAME": "variation", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How much the tone differs from place to place."},
    {"NAME": "density", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Share of tiles that are drawn."},
    {"NAME": "grain", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Texture along the length of a tile."},
    {"NAME": "pulse", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 0.5,
     "DESCRIPTION": "How far the tone swings during the loop."},
    {"NAME": "range", "TYPE": "point2D", "DEFAULT": [0, 1], "MIN": [-1, -1], "MAX": [2, 2],
     "DESCRIPTION": "The part of the palette that tones 0 to 1 span."},
    {"NAME": "variant", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 999,
     "DESCRIPTION": "Picks another arrangement from the same seed."}
  ]
}*/
#version 300 es
precision highp float;
#include "tile-noise.glsl"

in vec2 v_uv;
out vec4 outColor;

uniform float u_time, u_seed, u_intensity;
uniform vec2 u_resolution;
uniform vec3 u_palette[4];

uniform int u_mode, u_style, u_diagonal, u_variant;
uniform float u_scale, u_stretch, u_warp, u_gap, u_glow, u_rounding, u_bevel, u_relief, u_rings, u_variation;
uniform float u_density, u_grain, u_pulse;
uniform vec2 u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

const int STRIPES = 0, GRID = 1, BRICKS = 2, PLANKS = 3, PANELS = 4, PARQUET = 5, SCALES = 6, ARCS = 7, CIRCUIT = 8;
const int LINES = 0;

struct Lattice {
    vec2 cells;
    vec2 size;  // of a cell; its shorter side is 1
    float rounding;
    uint salt;
};

vec2 patternCells() {
    vec2 cells = cellCount(u_scale, u_mode <= PANELS ? u_stretch : 1.0);
    vec2 group = u_mode == BRICKS ? vec2(1.0, 2.0) : vec2(u_mode == PARQUET ? 2.0 : u_mode == CIRCUIT ? 4.0 : 1.0);
    return inGroups(cells, group);
}

Cell box(vec2 offset, vec2 size, vec4 random, float rounding) {
    Cell cell = openCell(offset, random);
    addSide(cell, 0.5 * size.x - offset.x, vec2(1.0, 0.0), rounding);
    addSide(cell, 0.5 * size.x + offset.x, vec2(-1.0, 0.0), rounding);
    addSide(cell, 0.5 * size.y - offset.y, vec2(0.0, 1.0), rounding);
    addSide(cell, 0.5 * size.y + offset.y, vec2(0.0, -1.0), rounding);
    return cell;
}

// Stripes, and rows of boxes that slide against each other.
Cell course(vec2 p, Lattice lattice) {
    float row = floor(p.y);
    vec4 rowRandom = cellRandom(vec2(0.0, row), lattice.cells, lattice.salt + 1u);
    if (u_mode == STRIPES) return box(vec2(0.0, fract(p.y) - 0.5), vec2(4.0, 1.0), rowRandom, lattice.rounding);
    p.x += u_mode == BRICKS ? fract(0.5 * row) : u_mode == PLANKS ? rowRandom.x : 0.0;
    vec4 random = cellRandom(floor(p), lattice.cells, lattice.salt);
    return box((fract(p) - 0.5) * lattice.size, lattice.size, random, lattice.rounding);
}

// A cell cut in two at random, up to three times.
Cell panel(vec2 p, Lattice lattice) {
    vec2 f = fract(p);
    vec2 low = vec2(0.0);
    vec2 high = vec2(1.0);
    uint branch = 1u;
    vec4 random = cellRandom(floor(p), lattice.cells, lattice.salt);
    bool upright = random.z < 0.5;
    for (int cut = 0; cut < 3; cut++) {
        vec2 at = mix(low, high, random.y < 0.3 ? 0.375 : random.y < 0.7 ? 0.5 : 0.625);
        bool beyond = upright ? f.x > at.x : f.y > at.y;
        if (random.z < 0.2 || random.z > 0.4) {
            low = mix(low, at, bvec2(upright && beyond, !upright && beyond));
            high = mix(high, at, bvec2(upright && !beyond, !upright && !beyond));
            branch = 2u * branch + uint(beyond);
            random = cellRandom(floor(p), lattice.cells, lattice.salt + branch);
        }
        upright = !upright;
    }
    return box((f - 0.5 * (low + high)) * lattice.size, (high - low) * lattice.size, random, lattice.rounding);
}

bool slatsStandUpright(vec2 p) { return fract(0.5 * (floor(p.x) + floor(p.y))) > 0.25; }

// Squares of three slats, laid across and upright in turn.
Cell parquet(vec2 p, Lattice lattice) {
    vec2 slats = slatsStandUpright(p) ? vec2(3.0, 1.0) : vec2(1.0, 3.0);
    vec2 q = fract(p) * slats;
    vec4 random = cellRandom(floor(p), lattice.cells, lattice.salt + uint(q.x) + uint(q.y));
    return box((fract(q) - 0.5) / slats, 1.0 / slats, random, lattice.rounding);
}

// Discs in staggered rows, each hanging over the two below.
Cell fishScale(vec2 p, Lattice lattice) {
    float row = ceil(2.0 * p.y);
    vec2 offset = vec2(wrapOffset(p + 0.5 * row).x, p.y - 0.5 * row);
    if (length(offset) > 0.5) {
        row -= 1.0;
        offset = vec2(wrapOffset(p + 0.5 * row).x, p.y - 0.5 * row);
    }
    vec2 id = floor(2.0 * (p - offset) + 0.5);
    Cell cell = openCell(offset, cellRandom(id, 2.0 * lattice.cells, lattice.salt));
    addSide(cell, 0.5 - length(offset), 2.0 * offset, lattice.rounding);
    for (int side = -1; side <= 1; side += 2) {
        // The sides that lie under other scales face away from the light.
        addSide(cell, distance(offset, vec2(0.5 * float(side), 0.5)) - 0.5, -TO_LIGHT, lattice.rounding);
    }
    return cell;
}

// Two quarter circles per cell, turned at random, which join into winding paths.
Cell arcs(vec2 p, Lattice lattice) {
    vec2 f = fract(p) - 0.5;
    vec2 corner = vec2(cellRandom(floor(p), lattice.cells, lattice.salt).x < 0.5 ? 0.5 : -0.5, 0.5);
    Cell cell = openCell(vec2(0.0), vec4(0.5, 0.5, 0.5, 0.0));
    for (int side = -1; side <= 1; side += 2) {
        vec2 spoke = f - corner * float(side);
        float beyond = length(spoke) - 0.5;
        addSide(cell, abs(beyond), -sign(beyond) * directionOf(spoke), lattice.rounding);
    }
    return cell;
}

// The step from a node to the next on its trace, or zero. Traces run parallel within blocks of 4 by 4 nodes.
vec2 traceStep(vec2 node, Lattice lattice) {
    float heading = cellRandom(floor(0.25 * node), 0.25 * lattice.cells, lattice.salt + 1u).x;
    return vec2(step(heading, 0.62), step(0.4, heading)) * step(0.2, cellRandom(node, lattice.cells, lattice.salt).x);
}

Cell circuit(vec2 p, Lattice lattice) {
    Cell cell = Cell(0.5, vec2(0.0), vec2(0.0), vec4(0.5, 0.5, 0.5, 0.0));
    for (int i = 0; i < 9; i++) {
        vec2 node = floor(p + 0.5) + vec2(i % 3, i / 3) - 1.0;
        vec2 along = traceStep(node, lattice);
        vec2 offset = p - node;
        offset -= along * saturated(dot(offset, along) / max(dot(along, along), 1.0));
        // A trace ends in a pad.
        float depth = max(length(offset) - (along == vec2(0.0) ? 0.16 : 0.0), 0.0);
        addSide(cell, depth, -directionOf(offset), min(lattice.rounding, 0.05));
    }
    return cell;
}

Cell patternCell(vec2 p, Lattice lattice) {
    if (u_mode <= PLANKS) return course(p, lattice);
    if (u_mode == PANELS) return panel(p, lattice);
    if (u_mode == PARQUET) return parquet(p, lattice);
    if (u_mode == SCALES) return fishScale(p, lattice);
    if (u_mode == ARCS) return arcs(p, lattice);
    return circuit(p, lattice);
}

float tileTone(Cell cell, vec2 uv, vec2 p, Lattice lattice, float pixel) {
    float tone = 0.5 + u_variation * (cell.random.x - 0.5) + u_relief * bevelLight(cell, u_gap, u_bevel);
    if (u_rings > 0.0) {
        float inset = u_mode == SCALES ? 0.5 - length(cell.offset) : cell.edge - u_gap;
        tone -= 0.2 * cos(TAU * u_rings * inset) * resolved(vec2(u_rings), pixel);
    }
    if (u_grain > 0.0) {
        // Long tiles get the long grain of wood.
        bool wooden = u_mode == PLANKS || u_mode == PARQUET || u_mode == STRIPES;
        vec2 cells = lattice.cells * (u_mode == PARQUET ? vec2(1.0, 10.0) : wooden ? vec2(2.0, 5.0) : vec2(3.0));
        vec2 at = (u_mode == PARQUET && slatsStandUpright(p) ? uv.yx : uv) + cell.random.yz;
        Fractal grain = Fractal(cells, 4, 0.7, pixelSize(u_resolution), lattice.salt);
        tone += 0.5 * u_grain * tileFbm(at, grain, vec2(0.0)).x;
    }
    return tone + orbit(u_time + cell.random.y, u_pulse).x;
}

void main() {
    vec2 cells = patternCells();
    uint salt = saltOf(u_seed, u_variant);
    float unit = max(cells.x, cells.y);
    float pixel = pixelSize(u_resolution) * unit * (u_diagonal == 1 ? sqrt(2.0) : 1.0);
    Lattice lattice = Lattice(cells, unit / cells, max(u_rounding, 0.5 * pixel), salt);

    vec2 uv = tileWarp(v_uv, 0.0, Fractal(vec2(3.0), 2, 0.3, pixelSize(u_resolution), salt), 0.2 * u_warp).uv;
    if (u_diagonal == 1) uv = vec2(uv.x + uv.y, uv.y - uv.x);
    // Shifted, so that no joint runs along the tile's edge.
    vec2 p = uv * cells + 0.29;
    Cell cell = patternCell(p, lattice);
    if (u_diagonal == 1) cell.normal = rotated(cell.normal, vec2(sqrt(0.5)));

    if (u_style == LINES) {
        float tone = 0.5 + tileNoise(v_uv, vec2(4.0), salt + 8u, vec2(0.0)).x * u_variation;
        tone += tileNoise(v_uv, vec2(5.0), salt + 9u, orbit(u_time, u_pulse)).x * min(u_pulse * 4.0, 0.6);
        float flank = saturated(cell.edge / (u_gap + pixel)) * inside(u_gap + pixel - cell.edge, pixel);
        tone -= u_relief * flank * (0.5 * dot(cell.normal, TO_LIGHT) + 0.3 * flank);
        outColor = premultiplied(colorOf(tone), lineCoverage(cell.edge, u_gap, u_glow, pixel));
    } else {
        float alpha = faceCoverage(cell, u_gap, pixel) * step(cell.random.w, u_density);
        outColor = premultiplied(colorOf(tileTone(cell, uv, p, lattice, pixel)), alpha);
    }
}
