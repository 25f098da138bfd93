/*{
  "DESCRIPTION": "Irregular cells with clear joints: cobbles, floes, crystals, glass, living tissue and agates.",
  "INPUTS": [
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 4, "VALUES": [0, 1, 2, 3, 4],
     "LABELS": ["stones", "crystals", "panes", "tissue", "agates"], "DESCRIPTION": "How a cell is shaded."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 6, "MIN": 1, "MAX": 32, "DESCRIPTION": "Cells across the tile."},
    {"NAME": "stretch", "TYPE": "float", "DEFAULT": 1, "MIN": 0.25, "MAX": 4,
     "DESCRIPTION": "Width of a cell over its height."},
    {"NAME": "jitter", "TYPE": "float", "DEFAULT": 0.9, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How irregular the cells are."},
    {"NAME": "warp", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How ragged their outlines are."},
    {"NAME": "gap", "TYPE": "float", "DEFAULT": 0.03, "MIN": 0, "MAX": 0.25,
     "DESCRIPTION": "Half the width of a joint, in cells."},
    {"NAME": "rounding", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0, "MAX": 0.4,
     "DESCRIPTION": "Radius of the corners, in cells."},
    {"NAME": "bevel", "TYPE": "float", "DEFAULT": 0.15, "MIN": 0.01, "MAX": 0.6,
     "DESCRIPTION": "Width of the bevel, or of an agate's bands, in cells."},
    {"NAME": "relief", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 1.5,
     "DESCRIPTION": "Strength of the lighting."},
    {"NAME": "variation", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How much cells differ in tone."},
    {"NAME": "density", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Share of cells that are drawn."},
    {"NAME": "grain", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0, "MAX": 1, "DESCRIPTION": "Roughness of the faces."},
    {"NAME": "pulse", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 0.5,
     "DESCRIPTION": "How far each cell's tone swings during the loop."},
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

uniform int u_mode, u_variant;
uniform float u_scale, u_stretch, u_jitter, u_warp, u_gap, u_rounding, u_bevel, u_relief, u_variation, u_density;
uniform float u_grain, u_pulse;
uniform vec2 u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

const int STONES = 0, CRYSTALS = 1, PANES = 2, TISSUE = 3;

float faceLight(Cell cell, float pixel) {
    float depth = cell.edge - u_gap;
    float sheen = dot(cell.offset, unitCircle(cell.random.z));
    if (u_mode == STONES) return bevelLight(cell, u_gap, u_bevel) + 0.2 * dot(cell.offset, TO_LIGHT);
    if (u_mode == CRYSTALS) return 0.4 * dot(cell.normal, TO_LIGHT) * inside(u_bevel - depth, pixel) + 0.3 * sheen;
    if (u_mode == PANES) return 0.6 * sheen + 0.4 * bump(saturated(depth / u_bevel));
    if (u_mode == TISSUE) return 0.6 * bump(saturated(depth / u_bevel)) + 0.6 * bump(length(cell.offset) * 6.0) - 0.3;
    // Two sets of bands that follow the outline and beat against each other.
    float bands = depth / u_bevel;
    float beat = 0.2 * cos(TAU * (bands + cell.random.y)) + 0.12 * cos(TAU * (2.7 * bands + cell.random.z));
    return beat * resolved(vec2(2.0 / u_bevel), pixel) + depth - 0.15;
}

void main() {
    vec2 cells = cellCount(u_scale, u_stretch);
    uint salt = saltOf(u_seed, u_variant);
    float tilePixel = pixelSize(u_resolution);
    float pixel = tilePixel * max(cells.x, cells.y);

    vec2 uv = tileWarp(v_uv, 0.0, Fractal(cells, 3, 0.5, tilePixel, salt), 0.25 * u_warp).uv;
    Cell cell = voronoiCell(uv, cells, u_jitter, max(u_rounding, pixel), salt);

    float tone = 0.5 + u_variation * (cell.random.x - 0.5) + u_relief * faceLight(cell, pixel);
    if (u_grain > 0.0) {
        vec3 grain = tileFbm(v_uv + cell.random.yz, Fractal(2.0 * cells, 4, 0.6, tilePixel, salt + 8u), vec2(0.0));
        tone += u_grain * (0.25 * grain.x + lightOn(grain.yz * (0.1 / cells)));
    }
    tone += orbit(u_time + cell.random.y, u_pulse).x;
    outColor = premultiplied(colorOf(tone), faceCoverage(cell, u_gap, pixel) * step(cell.random.w, u_density));
}
