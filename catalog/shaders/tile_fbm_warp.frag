/*{
  "DESCRIPTION": "Clouds, smoke, marble and rough ground: fractal noise, bent by more of itself.",
  "INPUTS": [
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 3, "MIN": 1, "MAX": 64, "DESCRIPTION": "Features across the tile."},
    {"NAME": "stretch", "TYPE": "float", "DEFAULT": 1, "MIN": 0.05, "MAX": 16,
     "DESCRIPTION": "Width of a feature over its height."},
    {"NAME": "slant", "TYPE": "long", "DEFAULT": 0, "MIN": -2, "MAX": 2,
     "DESCRIPTION": "Tiles that the pattern rises from left to right."},
    {"NAME": "octaves", "TYPE": "long", "DEFAULT": 5, "MIN": 1, "MAX": 7, "DESCRIPTION": "Levels of detail."},
    {"NAME": "gain", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.2, "MAX": 0.9,
     "DESCRIPTION": "Strength of each level against the one before."},
    {"NAME": "warp", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 1.5,
     "DESCRIPTION": "How far the noise is bent, in features."},
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 4, "VALUES": [0, 1, 2, 3, 4],
     "LABELS": ["smooth", "billows", "ridges", "marble", "clouds"], "DESCRIPTION": "The shape of the noise."},
    {"NAME": "contrast", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 3,
     "DESCRIPTION": "How much of the palette the noise spans."},
    {"NAME": "relief", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 2, "DESCRIPTION": "Strength of the lighting."},
    {"NAME": "fade", "TYPE": "point2D", "DEFAULT": [-1, -0.5], "MIN": [-1, -1], "MAX": [2, 2],
     "DESCRIPTION": "The tones at which the layer is clear and solid; the default is opaque."},
    {"NAME": "motion", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0, "MAX": 0.5,
     "DESCRIPTION": "How much the pattern churns."},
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

uniform int u_slant, u_octaves, u_mode, u_variant;
uniform float u_scale, u_stretch, u_gain, u_warp, u_contrast, u_relief, u_motion;
uniform vec2 u_fade, u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

const int BILLOWS = 1, RIDGES = 2, MARBLE = 3, CLOUDS = 4;

void main() {
    vec2 cells = cellCount(u_scale, u_stretch);
    float pixel = pixelSize(u_resolution);
    uint salt = saltOf(u_seed, u_variant);

    Warp warp = tileWarp(v_uv, float(u_slant), Fractal(cells, min(u_octaves, 3), 0.45, pixel, salt), u_warp);
    Fractal fractal = Fractal(cells, u_octaves, u_gain, pixel, salt);
    float fold = u_mode == BILLOWS || u_mode == CLOUDS ? 1.0 : u_mode == RIDGES ? -1.0 : 0.0;
    vec2 sway = orbit(u_time, u_motion);
    vec3 field = foldedFbm(warp.uv, fractal, fold, sway);
    if (u_mode == MARBLE) {
        vec2 vein = unitCircle(1.5 * field.x);
        field = 0.6 * vec3(vein.y, 3.0 * vein.x * field.yz);
    }

    float height = 0.5 + 0.5 * u_contrast * field.x;
    float tone = height;
    if (u_relief > 0.0 && u_mode == CLOUDS) {
        // Vapour has no surface to light: it is dark where more of it lies towards the sun.
        fractal.octaves = min(u_octaves, 3);
        tone += 0.5 * u_relief * (field.x - foldedFbm(warp.uv + 0.12 * TO_LIGHT / cells, fractal, fold, sway).x);
    } else if (u_relief > 0.0) {
        tone += u_relief * lightOn(field.yz * warp.jacobian * (0.3 / max(cells.x, cells.y)));
    }
    outColor = premultiplied(colorOf(tone), fadeIn(u_fade, saturated(height)));
}
