/*{
  "DESCRIPTION": "Broad washes of colour and light: bands, pools, a mesh of tones, or shafts.",
  "INPUTS": [
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 3, "VALUES": [0, 1, 2, 3],
     "LABELS": ["bands", "pools", "mesh", "shafts"], "DESCRIPTION": "The shape of the wash."},
    {"NAME": "waves", "TYPE": "point2D", "DEFAULT": [0, 1], "MIN": [-16, -16], "MAX": [16, 16],
     "DESCRIPTION": "Periods across and up the tile, rounded to whole ones."},
    {"NAME": "offset", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Shifts the wash, in periods."},
    {"NAME": "warp", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How much noise bends the wash."},
    {"NAME": "fade", "TYPE": "point2D", "DEFAULT": [-1, -0.5], "MIN": [-1, -1], "MAX": [2, 2],
     "DESCRIPTION": "The tones at which the layer is clear and solid; the default is opaque."},
    {"NAME": "motion", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 0.5, "DESCRIPTION": "How much the wash sways."},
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
uniform float u_offset, u_warp, u_motion;
uniform vec2 u_waves, u_fade, u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

const int BANDS = 0, POOLS = 1, MESH = 2;

// Uneven beams along the wave fronts, each waxing and waning along its length.
float shafts(vec2 uv, float phase, float pixel, uint salt, vec2 sway) {
    float beams = tileFbm(vec2(phase, 0.0), Fractal(vec2(4.0, 1.0), 3, 0.6, pixel, salt), sway).x;
    return inside(beams - 0.1, 0.8) * inside(tileNoise(uv, vec2(2.0), salt + 8u, sway).x + 0.3, 1.0);
}

void main() {
    uint salt = saltOf(u_seed, u_variant);
    float pixel = pixelSize(u_resolution);
    vec2 waves = wholePeriods(u_waves);
    vec2 sway = orbit(u_time, u_motion);
    vec2 uv = tileWarp(v_uv, 0.0, Fractal(vec2(2.0), 2, 0.4, pixel, salt), 0.4 * u_warp).uv;
    float phase = dot(uv, waves) + u_offset;

    float tone;
    if (u_mode == BANDS) {
        tone = 0.5 - 0.5 * cos(TAU * (phase + 0.2 * sway.y));
    } else if (u_mode == POOLS) {
        vec2 pools = 0.5 - 0.5 * cos(TAU * (uv * max(abs(waves), 1.0) + u_offset + 0.2 * sway));
        tone = mix(pools.x * pools.y, 0.5 * (pools.x + pools.y), 0.5);
    } else if (u_mode == MESH) {
        tone = inside(tileNoise(uv + u_offset, 2.0 * max(abs(waves), 1.0), salt, sway).x, 1.1);
    } else {
        tone = shafts(uv, phase, pixel * length(waves), salt, sway);
    }
    outColor = premultiplied(colorOf(tone), fadeIn(u_fade, tone));
}
