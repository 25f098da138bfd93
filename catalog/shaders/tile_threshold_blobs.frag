/*{
  "DESCRIPTION": "Noise cut at one or more heights: islands, puddles, cartoon clouds, terraces and contour maps.",
  "INPUTS": [
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 3, "MIN": 1, "MAX": 32, "DESCRIPTION": "Blobs across the tile."},
    {"NAME": "stretch", "TYPE": "float", "DEFAULT": 1, "MIN": 0.1, "MAX": 8,
     "DESCRIPTION": "Width of a blob over its height."},
    {"NAME": "octaves", "TYPE": "long", "DEFAULT": 3, "MIN": 1, "MAX": 6,
     "DESCRIPTION": "Levels of detail in the outline."},
    {"NAME": "warp", "TYPE": "float", "DEFAULT": 0.2, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How far the blobs are bent."},
    {"NAME": "puff", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Rounds the outline into puffs."},
    {"NAME": "threshold", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Height of the first cut; the lower it is, the more is covered."},
    {"NAME": "levels", "TYPE": "long", "DEFAULT": 1, "MIN": 1, "MAX": 16,
     "DESCRIPTION": "Cuts, each in a lighter tone than the last."},
    {"NAME": "spacing", "TYPE": "float", "DEFAULT": 0.08, "MIN": 0.01, "MAX": 0.3,
     "DESCRIPTION": "Height from one cut to the next."},
    {"NAME": "softness", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 0.3, "DESCRIPTION": "Blur of the cuts."},
    {"NAME": "fill", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1, "DESCRIPTION": "Opacity of the blobs."},
    {"NAME": "outline", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 0.02,
     "DESCRIPTION": "Width of a line along each cut, in tiles."},
    {"NAME": "lift", "TYPE": "float", "DEFAULT": 0.01, "MIN": 0, "MAX": 0.06,
     "DESCRIPTION": "Length of shadows and lit rims, in tiles."},
    {"NAME": "shadow", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1, "DESCRIPTION": "Opacity of the shadows."},
    {"NAME": "relief", "TYPE": "float", "DEFAULT": 0, "MIN": -1, "MAX": 1,
     "DESCRIPTION": "Strength of the lit rims; below zero the blobs are hollows."},
    {"NAME": "surf", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Opacity of waves that roll in to the first cut."},
    {"NAME": "motion", "TYPE": "float", "DEFAULT": 0.05, "MIN": 0, "MAX": 0.5,
     "DESCRIPTION": "How much the blobs wobble."},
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

uniform int u_octaves, u_puff, u_levels, u_variant;
uniform float u_scale, u_stretch, u_warp, u_threshold, u_spacing, u_softness, u_fill, u_outline, u_lift, u_shadow;
uniform float u_relief, u_surf, u_motion;
uniform vec2 u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

// Height between about 0 and 1, and its slope.
vec3 heightAt(vec2 uv) {
    vec2 cells = cellCount(u_scale, u_stretch);
    uint salt = saltOf(u_seed, u_variant);
    float pixel = pixelSize(u_resolution);
    Warp warp = tileWarp(uv, 0.0, Fractal(cells, 1, 0.5, pixel, salt), u_warp);
    vec2 sway = orbit(u_time, u_motion);
    vec3 field = tileFbm(warp.uv, Fractal(cells, u_puff == 1 ? 1 : u_octaves, 0.45, pixel, salt), sway);
    if (u_puff == 1) {
        field += 0.3 * foldedFbm(warp.uv, Fractal(2.0 * cells, u_octaves, 0.45, pixel, salt + 8u), 1.0, sway);
    }
    return vec3(0.5 + 0.5 * field.x, 0.5 * field.yz * warp.jacobian);
}

void main() {
    float pixel = pixelSize(u_resolution);
    vec3 height = heightAt(v_uv);
    float steepness = softAbs(length(height.yz), 0.05);
    float blur = 0.75 * pixel * steepness + u_softness;
    // The ground towards the light tells both what is in shadow and which rims are lit.
    float sunward = u_shadow > 0.0 || u_relief != 0.0 ? heightAt(v_uv + u_lift * TO_LIGHT).x : height.x;
    float penumbra = blur + 0.4 * u_lift * u_scale;

    vec4 sum = vec4(0.0);
    if (u_surf > 0.0) {
        float offshore = (u_threshold - height.x) * 10.0;
        float crests = inside(sin(TAU * (2.0 * offshore + u_time)) - 0.5, 0.3 + 120.0 * blur) * bump(offshore);
        sum = premultiplied(colorOf(1.0), u_surf * max(crests, bump(offshore * 5.0)) * inside(offshore, 10.0 * blur));
    }
    for (int level = 0; level < u_levels; level++) {
        float cut = u_threshold + u_spacing * float(level);
        float tone = (float(level) + 0.5) / float(u_levels);
        float shaded = inside(sunward - cut, penumbra);
        if (u_shadow > 0.0) sum = over(vec4(0.0, 0.0, 0.0, u_shadow * shaded), sum);
        vec3 color = colorOf(tone + 0.5 * u_relief * (1.0 - shaded));
        sum = over(premultiplied(color, u_fill * inside(height.x - cut, blur)), sum);
        if (u_outline > 0.0) {
            float line = lineCoverage(abs(height.x - cut) / steepness, 0.5 * u_outline, 0.0, pixel);
            sum = over(premultiplied(colorOf(tone + 0.4 * u_fill), line), sum);
        }
    }
    outColor = sum;
}
