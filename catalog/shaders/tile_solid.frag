/*{
  "DESCRIPTION": "One colour of the palette, plain or with the grain of paper, sand or brushed metal.",
  "INPUTS": [
    {"NAME": "tone", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Where the colour lies in the range."},
    {"NAME": "grain", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How far the grain strays from that tone."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 64, "MIN": 2, "MAX": 160, "DESCRIPTION": "Grains across the tile."},
    {"NAME": "stretch", "TYPE": "float", "DEFAULT": 1, "MIN": 0.05, "MAX": 32,
     "DESCRIPTION": "Width of a grain over its height."},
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

uniform int u_variant;
uniform float u_tone, u_grain, u_scale, u_stretch, u_pulse;
uniform vec2 u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

void main() {
    float tone = u_tone + orbit(u_time, u_pulse).y;
    if (u_grain > 0.0) {
        uint salt = saltOf(u_seed, u_variant);
        Fractal grain = Fractal(cellCount(u_scale, u_stretch), 2, 0.8, pixelSize(u_resolution), salt);
        tone += 0.5 * u_grain * tileFbm(v_uv, grain, vec2(0.0)).x;
    }
    outColor = premultiplied(colorOf(tone), 1.0);
}
