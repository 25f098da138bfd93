/*{
  "DESCRIPTION": "Currents: stirred bands, combed strands, or the layers below seen through ripples.",
  "INPUTS": [
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 2, "VALUES": [0, 1, 2],
     "LABELS": ["stirred", "strands", "refraction"], "DESCRIPTION": "What the current acts on."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 3, "MIN": 1, "MAX": 16, "DESCRIPTION": "Eddies across the tile."},
    {"NAME": "strength", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How far the current carries things."},
    {"NAME": "bands", "TYPE": "float", "DEFAULT": 6, "MIN": 1, "MAX": 32,
     "DESCRIPTION": "Bands or strands from bottom to top."},
    {"NAME": "octaves", "TYPE": "long", "DEFAULT": 4, "MIN": 1, "MAX": 6,
     "DESCRIPTION": "Levels of detail in the bands."},
    {"NAME": "contrast", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 3,
     "DESCRIPTION": "How much of the palette the pattern spans."},
    {"NAME": "fade", "TYPE": "point2D", "DEFAULT": [-1, -0.5], "MIN": [-1, -1], "MAX": [2, 2],
     "DESCRIPTION": "The tones at which the layer is clear and solid; the default is opaque."},
    {"NAME": "motion", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0, "MAX": 0.5,
     "DESCRIPTION": "How much the pattern shimmers."},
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
uniform sampler2D u_prev;

uniform int u_mode, u_octaves, u_variant;
uniform float u_scale, u_strength, u_bands, u_contrast, u_motion;
uniform vec2 u_fade, u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

const int STIRRED = 0, STRANDS = 1;
const int STEPS = 6;

// Follows the curl of a noise field, which stirs the plane without bunching it up.
vec2 advect(vec2 uv, vec2 cells, uint salt) {
    float stride = 0.5 * u_strength / (float(STEPS) * cells.x * cells.x);
    for (int i = 0; i < STEPS; i++) {
        vec2 slope = tileNoise(uv, cells, salt, vec2(0.0)).yz;
        uv += stride * vec2(slope.y, -slope.x);
    }
    return uv;
}

void main() {
    vec2 cells = cellCount(u_scale, 1.0);
    float bands = cellCount(u_bands, 1.0).x;
    uint salt = saltOf(u_seed, u_variant);
    float pixel = pixelSize(u_resolution);
    vec2 sway = orbit(u_time, u_motion);

    if (u_mode == STIRRED || u_mode == STRANDS) {
        vec2 uv = v_uv;
        if (u_mode == STIRRED) {
            uv = advect(uv, cells, salt);
        } else {
            // Strands lie along the level lines of a stream function, which are the paths of its current.
            uv.y += 1.2 * u_strength / cells.x * tileNoise(uv, cells, salt, vec2(0.0)).x;
        }
        Fractal dye = Fractal(vec2(u_mode == STIRRED ? 2.0 : 1.0, bands), u_octaves, 0.65, 1.5 * pixel, salt + 8u);
        float tone = saturated(0.5 + 0.5 * u_contrast * tileFbm(uv, dye, sway).x);
        outColor = premultiplied(colorOf(tone), fadeIn(u_fade, tone));
    } else {
        vec2 slope = tileNoise(v_uv, cells, salt, sway).yz / cells;
        outColor = texture(u_prev, v_uv + vec2(slope.y, -slope.x) * (0.03 * u_strength / cells.x));
    }
}
