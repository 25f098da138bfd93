/*{
  "DESCRIPTION": "Round things scattered over the tile: suns, ripples, craters and dials.",
  "INPUTS": [
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 3, "VALUES": [0, 1, 2, 3],
     "LABELS": ["suns", "ripples", "craters", "dials"], "DESCRIPTION": "What is drawn at each centre."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 2, "MIN": 1, "MAX": 24,
     "DESCRIPTION": "Cells across the tile; each holds at most one centre per sheet."},
    {"NAME": "sheets", "TYPE": "long", "DEFAULT": 1, "MIN": 1, "MAX": 4,
     "DESCRIPTION": "Sheets of centres, each finer than the last."},
    {"NAME": "density", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Share of cells that hold a centre."},
    {"NAME": "jitter", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How far a centre strays from the lattice."},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 0.55, "MIN": 0.1, "MAX": 1,
     "DESCRIPTION": "Radius of the largest burst, in cells."},
    {"NAME": "variation", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 0.9,
     "DESCRIPTION": "How much smaller the smallest is."},
    {"NAME": "rays", "TYPE": "float", "DEFAULT": 12, "MIN": 0, "MAX": 48,
     "DESCRIPTION": "Rays or ticks around a centre."},
    {"NAME": "rings", "TYPE": "float", "DEFAULT": 4, "MIN": 1, "MAX": 16,
     "DESCRIPTION": "Ripples or circles within the radius."},
    {"NAME": "motion", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How much rays and dials shimmer; ripples spread at any value above 0."},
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

uniform int u_mode, u_sheets, u_variant;
uniform float u_scale, u_density, u_jitter, u_size, u_variation, u_rays, u_rings, u_motion;
uniform vec2 u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

const int SUNS = 0, RIPPLES = 1, CRATERS = 2;

// A pixel in a burst of radius 1.
struct Polar {
    vec2 p;
    float radius;
    float turns;
    float pixel;
    vec4 random;
};

// Each kind of burst returns a tone, and an opacity that is 0 from radius 1 on.

vec2 sun(Polar at) {
    float rays = wholePeriods(u_rays);
    vec2 sway = orbit(u_time + at.random.y, 0.3 * u_motion);
    // Two fans with different counts, so that no two rays are alike.
    vec2 fans = cos(TAU * (vec2(rays, wholePeriods(0.625 * rays)) * at.turns + at.random.zy));
    float beams = 1.0 + 0.45 * dot(fans, 0.55 + sway) * smoothstep(0.02, 0.35, at.radius);
    float light = 1.2 * beams * bump(at.radius) / (1.0 + 22.0 * squared(at.radius));
    return vec2(light, 1.4 * light);
}

float crestAt(float radius, float pixel) { return sin(TAU * u_rings * radius) * resolved(vec2(u_rings), pixel); }

// Rings that spread from a drop and die away, or a disc of still ones.
vec2 ripple(Polar at) {
    if (u_motion == 0.0) return vec2(0.5 + 0.5 * crestAt(at.radius, at.pixel), 1.0 - smoothstep(0.9, 1.0, at.radius));
    float age = fract(u_time + at.random.y);
    // Crests move two wavelengths in a life, however many there are; any faster and a short flipbook would strobe.
    float crest = 0.5 + 0.5 * crestAt(at.radius - 2.0 * age / u_rings, at.pixel);
    float train = bump(2.5 * (at.radius - 0.75 * age)) * bump(at.radius);
    return vec2(crest, 1.6 * squared(squared(crest)) * train * bump(2.0 * age - 1.0));
}

// A bowl inside a raised rim.
vec2 crater(Polar at) {
    float rim = 0.58 + dot(vec2(0.015, 0.012), cos(TAU * (vec2(5.0, 3.0) * at.turns + at.random.zy)));
    float bowl = inside(rim - at.radius, min(0.05 + at.pixel, 0.35));
    float apron = squared(saturated((1.0 - at.radius) / (1.0 - rim)));
    float slope = mix(-0.8 * apron, 1.4 * squared(at.radius / rim), bowl);
    return vec2(0.55 - 0.17 * bowl + lightOn(slope * directionOf(at.p)), mix(1.5 * apron, 1.0, bowl));
}

// Ticks between two thin circles.
float bezel(Polar at) {
    float rays = wholePeriods(u_rays);
    float fromMiddle = abs(at.radius - 0.89);
    float toTick = rays > 0.0 ? abs(wrapOffset(vec2(rays * at.turns)).x) * TAU / rays : 1.0;
    float toLine = min(abs(fromMiddle - 0.05), max(toTick, fromMiddle - 0.05));
    return lineCoverage(toLine, 0.007, 0.0, at.pixel) * (1.0 - smoothstep(0.97, 1.0, at.radius));
}

// Circles broken into arcs, inside a bezel.
vec2 dial(Polar at) {
    float rings = wholePeriods(u_rings);
    float ring = floor(at.radius * 1.2 * rings);
    vec4 random = randomOf(uint(ring) + uint(at.random.z * 4096.0));
    float width = mix(0.03, 0.2, random.x * random.x);
    float across = abs(fract(at.radius * 1.2 * rings) - 0.5);
    float band = inside(width - across, min(at.pixel * rings, 0.3)) * step(ring, rings - 0.5);
    float swing = orbit(u_time + random.y, 0.04 * u_motion).x;
    float sectors = 1.0 + floor(3.0 * random.z);
    float sweep = cos(TAU * (sectors * (at.turns + swing) + random.w));
    float arc = inside(sweep + 0.7, min(sectors * at.pixel / (at.radius + 1e-3), 1.0));
    return vec2(1.0 - at.radius, band * arc * smoothstep(0.0, 0.05, at.radius) + bezel(at));
}

vec2 burstAt(Polar at) {
    if (u_mode == SUNS) return sun(at);
    if (u_mode == RIPPLES) return ripple(at);
    return u_mode == CRATERS ? crater(at) : dial(at);
}

void main() {
    uint salt = saltOf(u_seed, u_variant);
    vec4 sum = vec4(0.0);
    for (int sheet = 0; sheet < u_sheets; sheet++) {
        vec2 cells = cellCount(u_scale * (1.0 + 0.5 * float(sheet * sheet + sheet)), 1.0);
        for (int corner = 0; corner < 4; corner++) {
            Spot spot = nearbySpot(v_uv, corner, cells, u_jitter, u_size, salt + uint(sheet));
            float radius = u_size * (1.0 - u_variation * spot.random.x);
            vec2 p = spot.offset / radius;
            Polar at = Polar(p, length(p), turnsOf(p), pixelSize(u_resolution) * cells.x / radius, spot.random);
            vec2 burst = burstAt(at);
            sum = over(premultiplied(colorOf(burst.x), burst.y * step(spot.random.w, u_density)), sum);
        }
    }
    outColor = sum;
}
