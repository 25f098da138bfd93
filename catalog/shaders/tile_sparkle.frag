/*{
  "DESCRIPTION": "Points of light: stars, glints, snow, embers and rain.",
  "INPUTS": [
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 8, "MIN": 1, "MAX": 48,
     "DESCRIPTION": "Cells across the tile; each holds at most one point per sheet."},
    {"NAME": "sheets", "TYPE": "long", "DEFAULT": 3, "MIN": 1, "MAX": 4,
     "DESCRIPTION": "Sheets of points, each finer and fainter than the last."},
    {"NAME": "density", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Share of cells that hold a point."},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 0.03, "MIN": 0.005, "MAX": 0.25,
     "DESCRIPTION": "Radius of the largest point, in cells."},
    {"NAME": "glow", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0, "MAX": 1, "DESCRIPTION": "Strength of the halo."},
    {"NAME": "spikes", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1, "DESCRIPTION": "Strength of the four rays."},
    {"NAME": "twinkle", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How far a point dims during the loop."},
    {"NAME": "drift", "TYPE": "point2D", "DEFAULT": [0, 0], "MIN": [-1, -1], "MAX": [1, 1],
     "DESCRIPTION": "The way that a point travels in its life, in cells; it fades in and out."},
    {"NAME": "trail", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How far a drifting point is drawn out."},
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

uniform int u_sheets, u_variant;
uniform float u_scale, u_density, u_size, u_glow, u_spikes, u_twinkle, u_trail;
uniform vec2 u_drift, u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

// Light from a point at `offset`; none reaches past `extent`.
float pointLight(vec2 offset, float radius, float extent, float pixel) {
    float drawn = softAbs(radius, 0.7 * pixel);
    float window = bump(length(offset) / extent);
    if (u_trail > 0.0) {
        vec2 heading = directionOf(u_drift);
        offset -= heading * dot(offset, heading) * sqrt(u_trail) * max(1.0 - drawn / extent, 0.0);
    }
    float spread = dot(offset, offset) / (drawn * drawn);
    float light = 1.3 * bump(min(0.6 * sqrt(spread), 1.0)) + 0.6 * u_glow / (1.0 + 0.15 * spread);
    if (u_spikes > 0.0) {
        vec2 rays = max(1.0 - offset * offset / squared(softAbs(0.4 * radius, pixel)), 0.0);
        light += u_spikes * dot(rays, rays) / (1.0 + 0.05 * spread);
    }
    // A point smaller than a pixel is drawn wider and fainter.
    return light * window * radius / drawn;
}

void main() {
    uint salt = saltOf(u_seed, u_variant);
    bool drifts = u_drift != vec2(0.0);
    float path = 0.5 * length(u_drift);
    float extent = min(mix(12.0 * u_size + 0.1, 0.5, u_trail), min(0.7, 1.0 - path));

    vec4 sum = vec4(0.0);
    for (int sheet = 0; sheet < u_sheets; sheet++) {
        float depth = 1.0 + 0.75 * float(sheet);
        vec2 cells = cellCount(u_scale * depth, 1.0);
        float pixel = pixelSize(u_resolution) * cells.x;
        float light = 0.0;
        float tones = 0.0;
        for (int corner = 0; corner < 4; corner++) {
            Spot spot = nearbySpot(v_uv, corner, cells, 1.0, extent + path, salt + uint(sheet));
            float brightness = step(spot.random.w, u_density);
            if (drifts) {
                float age = fract(u_time + spot.random.y);
                spot.offset -= u_drift * (age - 0.5);
                brightness *= bump(2.0 * age - 1.0);
            }
            brightness *= 1.0 - 0.5 * u_twinkle + orbit(u_time + 7.0 * spot.random.y, 0.5 * u_twinkle).x;
            float radius = u_size * mix(0.4, 1.0, squared(spot.random.x));
            float shine = brightness * pointLight(spot.offset, radius, extent, pixel);
            light += shine;
            tones += shine * spot.random.z;
        }
        vec3 color = colorOf(tones / (light + 1e-4));
        sum = over(sum, premultiplied(color, light * inversesqrt(depth)));
    }
    outColor = sum;
}
