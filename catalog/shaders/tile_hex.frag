/*{
  "DESCRIPTION": "A honeycomb, whole or cut into cubes or triangles, as lines or as tiles.",
  "INPUTS": [
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 2, "VALUES": [0, 1, 2],
     "LABELS": ["hexagons", "cubes", "triangles"], "DESCRIPTION": "How each hexagon is cut."},
    {"NAME": "style", "TYPE": "long", "DEFAULT": 1, "MIN": 0, "MAX": 1, "VALUES": [0, 1], "LABELS": ["lines", "tiles"],
     "DESCRIPTION": "Whether the lines or the faces between them are drawn."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 7, "MIN": 1, "MAX": 40,
     "DESCRIPTION": "Hexagons across the tile; 5, 7, 12 and 14 give the most regular ones."},
    {"NAME": "gap", "TYPE": "float", "DEFAULT": 0.03, "MIN": 0, "MAX": 0.25,
     "DESCRIPTION": "Half the width of a line or joint, in cells."},
    {"NAME": "glow", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Strength of the halo around lines."},
    {"NAME": "rounding", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 0.3,
     "DESCRIPTION": "Radius of the corners, in cells."},
    {"NAME": "bevel", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0.01, "MAX": 0.5,
     "DESCRIPTION": "Width of a tile's bevel, in cells."},
    {"NAME": "relief", "TYPE": "float", "DEFAULT": 0.5, "MIN": -1.5, "MAX": 1.5,
     "DESCRIPTION": "Strength of the lighting; below zero the tiles are hollows."},
    {"NAME": "hollow", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How clear a tile becomes towards its middle."},
    {"NAME": "variation", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How much the tone differs from place to place."},
    {"NAME": "density", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Share of tiles that are drawn."},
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

uniform int u_mode, u_style, u_variant;
uniform float u_scale, u_gap, u_glow, u_rounding, u_bevel, u_relief, u_hollow, u_variation, u_density, u_pulse;
uniform vec2 u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

const int HEXAGONS = 0, CUBES = 1;
const int LINES = 0;

// The hexagon, or the wedge of it that holds the pixel; `facing` is the way that the wedge points.
Cell hexCell(vec2 cells, float rounding, uint salt, out vec2 facing) {
    // Shifted, so that no joint runs along the tile's edge.
    vec2 p = v_uv * cells * vec2(1.0, 0.5) + vec2(0.19, 0.11);
    vec2 offset = hexagonOffset(p);
    vec2 id = floor(2.0 * (p - offset / HEXAGON_PERIOD) + 0.5);

    float wedges = u_mode == HEXAGONS ? 1.0 : u_mode == CUBES ? 3.0 : 6.0;
    float wedge = min(floor(fract(turnsOf(offset) - 1.0 / 12.0) * wedges), wedges - 1.0);
    float start = wedge / wedges + 1.0 / 12.0;
    facing = unitCircle(start + 0.5 / wedges);

    // The three faces of a cube share its tone.
    if (u_mode != CUBES) salt += uint(wedge);
    Cell cell = openCell(offset, cellRandom(id, cells * vec2(2.0, 1.0), salt));
    vec2 normal = vec2(1.0, 0.0);
    for (int side = 0; side < 6; side++) {
        addSide(cell, 0.5 - dot(offset, normal), normal, rounding);
        normal = rotated(normal, 0.5 * HEXAGON_PERIOD);
    }
    if (u_mode != HEXAGONS) {
        vec2 first = unitCircle(start - 0.25);
        vec2 last = unitCircle(start + 1.0 / wedges + 0.25);
        addSide(cell, -dot(offset, first), first, rounding);
        addSide(cell, -dot(offset, last), last, rounding);
    }
    return cell;
}

void main() {
    vec2 cells = inGroups(vec2(1.0, 2.0 / HEXAGON_PERIOD.y) * cellCount(u_scale, 1.0), vec2(1.0, 2.0));
    uint salt = saltOf(u_seed, u_variant);
    float pixel = pixelSize(u_resolution) * cells.x;
    vec2 facing;
    Cell cell = hexCell(cells, max(u_rounding, 0.5 * pixel), salt, facing);

    if (u_style == LINES) {
        float tone = 0.5 + tileNoise(v_uv, vec2(3.0), salt + 8u, orbit(u_time, u_pulse)).x * u_variation;
        outColor = premultiplied(colorOf(tone), lineCoverage(cell.edge, u_gap, u_glow, pixel));
    } else {
        float light = bevelLight(cell, u_gap, u_bevel) + 0.15 * dot(cell.offset, TO_LIGHT);
        if (u_mode == CUBES) light = 0.3 * light + 0.5 * dot(facing, TO_LIGHT);
        float tone = 0.5 + u_variation * (cell.random.x - 0.5) + u_relief * light;
        tone += orbit(u_time + cell.random.y, u_pulse).x;
        float alpha = faceCoverage(cell, u_gap, pixel);
        alpha *= 1.0 - u_hollow * smoothstep(0.0, u_bevel, cell.edge - u_gap);
        outColor = premultiplied(colorOf(tone), alpha * step(cell.random.w, u_density));
    }
}
