/*{
  "DESCRIPTION": "Small things, strewn or in rows, with shadows: dots, leaves, gems, gears, clouds and more.",
  "INPUTS": [
    {"NAME": "shape", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 11,
     "VALUES": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11],
     "LABELS": ["disc", "bubble", "leaf", "flower", "pad", "gem", "star", "gear", "coin", "toadstool", "cloud", "fir"],
     "DESCRIPTION": "The thing that is drawn."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 6, "MIN": 1, "MAX": 48,
     "DESCRIPTION": "Cells across the tile; each holds at most one thing per sheet."},
    {"NAME": "sheets", "TYPE": "long", "DEFAULT": 1, "MIN": 1, "MAX": 5,
     "DESCRIPTION": "Sheets of things, one over the other."},
    {"NAME": "density", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Share of cells that hold a thing."},
    {"NAME": "jitter", "TYPE": "float", "DEFAULT": 0.8, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How far a thing strays from the lattice."},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0.03, "MAX": 0.75,
     "DESCRIPTION": "Radius of the largest thing, in cells."},
    {"NAME": "variation", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 0.9,
     "DESCRIPTION": "How much smaller the smallest is."},
    {"NAME": "aspect", "TYPE": "float", "DEFAULT": 1, "MIN": 0.08, "MAX": 1,
     "DESCRIPTION": "Width of a thing over its length."},
    {"NAME": "lobes", "TYPE": "float", "DEFAULT": 5, "MIN": 3, "MAX": 16,
     "DESCRIPTION": "Petals, sides, points or teeth."},
    {"NAME": "angle", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "The way that things point, in turns."},
    {"NAME": "spin", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How far they are turned at random, in turns."},
    {"NAME": "tones", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How much things differ in tone; lower sheets are darker."},
    {"NAME": "relief", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 1.5,
     "DESCRIPTION": "Strength of the lighting."},
    {"NAME": "shadow", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1, "DESCRIPTION": "Opacity of the shadows."},
    {"NAME": "softness", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1, "DESCRIPTION": "Blur of the outline."},
    {"NAME": "grain", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Roughness of outline and surface."},
    {"NAME": "motion", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 0.1,
     "DESCRIPTION": "How far things bob, in cells. Gears turn a tooth per loop at any value above 0."},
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

uniform int u_shape, u_sheets, u_variant;
uniform float u_scale, u_density, u_jitter, u_size, u_variation, u_aspect, u_lobes, u_angle, u_spin, u_tones;
uniform float u_relief, u_shadow, u_softness, u_grain, u_motion;
uniform vec2 u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

const int DISC = 0, BUBBLE = 1, LEAF = 2, FLOWER = 3, PAD = 4, GEM = 5, STAR = 6, GEAR = 7;
const int COIN = 8, TOADSTOOL = 9, CLOUD = 10;

// A point of a shape that fits the unit circle.
struct Surface {
    float depth;  // about the distance inside the outline
    vec2 normal;  // the way that the surface leans
    float mark;   // added to the tone: veins, hearts, rims
};

Surface leaf(vec2 p, float pixel) {
    float side = softAbs(p.y, pixel);
    float halfWidth = 0.9 * (1.0 - p.x * p.x) * (1.0 - 0.25 * clamp(p.x, -1.0, 1.0));
    float veins = 0.04 * cos(TAU * (3.0 * p.x - 1.6 * side)) - 0.14 * bump(side / (0.08 + 2.0 * pixel));
    return Surface((halfWidth - abs(p.y)) * 0.8, vec2(0.4 * p.x, 0.5 * p.y / side), veins);
}

// A regular polygon, or with `star` a star, with one flat facet per side.
Surface faceted(vec2 p, float lobes, bool star, float pixel) {
    float sector = floor(turnsOf(p) * lobes + 0.5);
    vec2 axis = unitCircle(sector / lobes);
    vec2 q = rotated(p, axis * vec2(1.0, -1.0));
    vec2 wedge = unitCircle(0.5 / lobes);
    // Neighbouring facets share one normal where they meet, which antialiases the join.
    float joins = smoothstep(0.0, 1.5 * pixel, q.x * wedge.y - abs(q.y) * wedge.x);
    if (star) {
        vec2 side = normalize(vec2(0.5 * wedge.y, 1.0 - 0.5 * wedge.x));
        vec2 lean = vec2(side.x, side.y * q.y / softAbs(q.y, pixel));
        vec2 normal = 0.6 * rotated(lean, axis) * joins + 0.5 * p;
        return Surface(dot(vec2(1.0 - q.x, -abs(q.y)), side), normal, 0.15 - 0.3 * length(p));
    }
    float table = inside(0.5 * wedge.x - q.x, pixel);
    return Surface(wedge.x - q.x, mix(mix(directionOf(p), axis, joins), 0.6 * p, table), 0.12 * table);
}

Surface gear(vec2 p, float lobes, float phase) {
    float radius = length(p);
    float teeth = 0.9 + 0.1 * clamp(2.0 * cos(TAU * (lobes * turnsOf(p) + phase)), -1.0, 1.0);
    float slopes = smoothstep(0.7, 1.0, radius) - bump((radius - 0.6) * 12.0) + bump((radius - 0.36) * 12.0);
    float groove = inside(0.12 - abs(radius - 0.48), 0.05);
    return Surface(min(0.7 * (teeth - radius), radius - 0.17), slopes * directionOf(p) + 0.3 * p, -0.16 * groove);
}

// How near p is to the middle of one of `lobes` spokes, from 0 to 1.
float spokes(vec2 p, float lobes) { return saturated(0.5 + 0.5 * cos(TAU * lobes * turnsOf(p))); }

// With up to seven petals it has a heart; with more it is a bush or the crown of a tree.
Surface flower(vec2 p, float lobes, float pixel) {
    float radius = length(p);
    float petal = spokes(p, lobes);
    float outline = 1.0 - 2.2 / (lobes + 0.5) * (1.0 - sqrt(0.98 * petal + 0.02));
    float heart = inside(0.22 - radius, pixel) * step(lobes, 7.5);
    return Surface(0.8 * (outline - radius), 0.7 * p, 0.2 * petal * radius - 0.5 * heart);
}

Surface lilyPad(vec2 p, float lobes) {
    float radius = length(p);
    float notch = max(abs(p.y) - 0.22 * p.x, -p.x);
    float veins = squared(squared(spokes(p, lobes))) * radius * (1.0 - radius);
    return Surface(min(1.0 - radius, notch), 0.4 * p, 0.12 * smoothstep(0.75, 1.0, radius) + 0.3 * veins);
}

Surface coin(vec2 p) {
    float radius = length(p);
    float slopes = smoothstep(0.8, 1.0, radius) - bump((radius - 0.68) * 7.0) + 0.6 * bump((radius - 0.3) * 7.0);
    return Surface(1.0 - radius, slopes * directionOf(p), 0.1 * smoothstep(0.6, 0.8, radius));
}

// A dome with a ring of pale spots and one on top.
Surface toadstool(vec2 p, float lobes, float pixel) {
    vec2 spot = 0.64 * unitCircle(floor(turnsOf(p) * lobes + 0.5) / lobes);
    float spots = inside(max(0.8 / lobes - distance(p, spot), 0.2 - length(p)), pixel);
    return Surface(1.0 - length(p), p, 0.55 * spots - 0.25 * dot(p, p));
}

// Five puffs of random heights on a flat base.
Surface cloud(vec2 p, vec4 random) {
    vec4 heights = randomOf(uint(random.y * 65536.0));
    float depth = -9.0;
    vec2 normal = vec2(0.0);
    for (int puff = 0; puff < 5; puff++) {
        float along = 0.5 * float(puff) - 1.0;
        float radius = 0.2 + (0.1 + 0.2 * heights[puff & 3]) * (1.0 - along * along);
        vec2 offset = p - vec2(0.74 * along, 1.2 * radius - 0.5);
        float nearer = inside(radius - length(offset) - depth, 0.06);
        normal = mix(normal, offset / radius, nearer);
        depth = max(depth, radius - length(offset));
    }
    float base = 0.18 - distance(p, vec2(clamp(p.x, -0.7, 0.7), -0.1));
    return Surface(max(depth, base), 0.35 * normal, 0.7 * p.y);
}

// Three tiers of boughs on a trunk, seen from the side. Each tier is pale at the top and shades the one below.
Surface fir(vec2 p, float pixel) {
    float depth = min(0.07 - abs(p.x), 0.3 - abs(p.y + 0.62));
    float mark = -0.45;
    for (int tier = 0; tier < 3; tier++) {
        float top = 0.28 + 0.34 * float(tier);
        float below = top - p.y;
        float hem = 0.98 - 0.14 * float(tier) - 0.35 * p.x * p.x;
        float boughs = min(0.82 * (0.7 * below - abs(p.x)), hem - below);
        mark = mix(mark, 0.55 * below / (0.98 - 0.14 * float(tier)) - 0.35, inside(boughs, pixel));
        depth = max(depth, boughs);
    }
    return Surface(depth, vec2(0.45 * p.x / softAbs(p.x, 0.04 + pixel), 0.0), mark);
}

Surface surfaceAt(vec2 p, float pixel, vec4 random) {
    float lobes = wholePeriods(u_lobes);
    float radius = length(p);
    if (u_shape == DISC) return Surface(1.0 - radius, p * (0.6 + 0.5 * radius), -0.2 * squared(radius * radius));
    if (u_shape == BUBBLE) return Surface(1.0 - radius, 0.5 * p, 0.3 * radius);
    if (u_shape == LEAF) return leaf(p, pixel);
    if (u_shape == GEM || u_shape == STAR) return faceted(p, lobes, u_shape == STAR, pixel);
    if (u_shape == GEAR) return gear(p, lobes, u_motion > 0.0 ? sign(random.y - 0.5) * u_time : 0.0);
    if (u_shape == FLOWER) return flower(p, lobes, pixel);
    if (u_shape == PAD) return lilyPad(p, lobes);
    if (u_shape == COIN) return coin(p);
    if (u_shape == TOADSTOOL) return toadstool(p, lobes, pixel);
    if (u_shape == CLOUD) return cloud(p, random);
    return fir(p, pixel);
}

// A thing over its shadow. Neither reaches past `reach` cells from the spot.
vec4 thing(Spot spot, float reach, float cellPixel, float tone, vec3 grain) {
    float radius = u_size * (1.0 - u_variation * spot.random.x);
    float pixel = cellPixel / (radius * mix(u_aspect, 1.0, 0.12));
    vec2 heading = unitCircle(u_angle + u_spin * (spot.random.y - 0.5));
    mat2 toShape = mat2(heading.x, -heading.y / u_aspect, heading.y, heading.x / u_aspect) / radius;
    vec2 offset = spot.offset + orbit(u_time + 5.0 * spot.random.z, u_shape == GEAR ? 0.0 : u_motion);

    Surface surface = surfaceAt(toShape * offset, pixel, spot.random);
    float alpha = inside(surface.depth + 0.2 * grain.x - 0.5 * u_softness, 0.75 * pixel + 0.5 * u_softness);
    tone += u_tones * (spot.random.z - 0.5) + lightOn(grain.yz);
    tone += u_relief * (0.5 * dot(rotated(surface.normal, heading), TO_LIGHT) + surface.mark);
    if (u_shape == BUBBLE) {
        float glint = bump(distance(offset / radius, 0.55 * TO_LIGHT) * 4.0);
        alpha *= 0.12 + 0.7 * squared(squared(saturated(1.0 - surface.depth))) + glint;
        tone += glint;
    }
    vec4 color = premultiplied(colorOf(tone), alpha);
    if (u_shadow > 0.0) {
        vec2 sunward = offset + 0.2 * radius * sqrt(u_aspect) * TO_LIGHT;
        float depth = surfaceAt(toShape * sunward, pixel, spot.random).depth;
        color = over(color, vec4(0.0, 0.0, 0.0, u_shadow * inside(depth + 0.1 * grain.x, 0.2 + pixel)));
    }
    return color * (step(spot.random.w, u_density) * (1.0 - smoothstep(0.92 * reach, reach, length(spot.offset))));
}

void main() {
    vec2 cells = cellCount(u_scale, 1.0);
    uint salt = saltOf(u_seed, u_variant);
    float pixel = pixelSize(u_resolution);
    float reach = min(u_size * (u_shadow > 0.0 ? 1.35 : 1.1) + 0.2 * u_size * u_grain + u_motion + 0.05, 1.0);

    vec3 grain = vec3(0.0);
    if (u_grain > 0.0) {
        vec2 grainCells = cellCount(cells.x * 3.0, 1.0);
        grain = tileFbm(v_uv, Fractal(grainCells, 3, 0.55, pixel, salt + 8u), vec2(0.0));
        grain *= u_grain * vec3(1.0, 0.15 / grainCells);
    }

    vec4 sum = vec4(0.0);
    for (int sheet = 0; sheet < u_sheets; sheet++) {
        float tone = 0.5 + 0.5 * u_tones * (float(sheet) - 0.5 * float(u_sheets - 1)) / float(u_sheets);
        // Upper rows first, so that lower things stand in front.
        for (int corner = 3; corner >= 0; corner--) {
            Spot spot = nearbySpot(v_uv, corner, cells, u_jitter, reach, salt + uint(sheet));
            sum = over(thing(spot, reach, pixel * cells.x, tone, grain), sum);
        }
    }
    outColor = sum;
}
