/*{
  "DESCRIPTION": "Noise between mirrors: ornamental tiles, lace, snowflakes and mandalas.",
  "INPUTS": [
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 2, "VALUES": [0, 1, 2],
     "LABELS": ["squares", "hexagons", "rosettes"],
     "DESCRIPTION": "The mirrors: those of a square or a hexagonal lattice, or a fan in each cell."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 2, "MIN": 1, "MAX": 12, "DESCRIPTION": "Motifs across the tile."},
    {"NAME": "mirrors", "TYPE": "float", "DEFAULT": 6, "MIN": 3, "MAX": 16,
     "DESCRIPTION": "Mirror lines through a rosette."},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 0.45, "MIN": 0.1, "MAX": 0.7,
     "DESCRIPTION": "Radius of the largest rosette, in cells."},
    {"NAME": "jitter", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How much rosettes differ in place, size, angle and design."},
    {"NAME": "arms", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How much a rosette gathers along its mirrors, as a snowflake does."},
    {"NAME": "detail", "TYPE": "float", "DEFAULT": 4, "MIN": 1, "MAX": 12,
     "DESCRIPTION": "Features from the centre of a motif to its neighbour's."},
    {"NAME": "octaves", "TYPE": "long", "DEFAULT": 2, "MIN": 1, "MAX": 5, "DESCRIPTION": "Levels of detail."},
    {"NAME": "levels", "TYPE": "float", "DEFAULT": 4, "MIN": 0, "MAX": 12,
     "DESCRIPTION": "Flat tones that the pattern is cut into; 0 leaves it smooth."},
    {"NAME": "outline", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Strength of bright lines between the tones."},
    {"NAME": "fade", "TYPE": "point2D", "DEFAULT": [-1, -0.5], "MIN": [-1, -1], "MAX": [2, 2],
     "DESCRIPTION": "The tones at which the layer is clear and solid; the default is opaque."},
    {"NAME": "motion", "TYPE": "float", "DEFAULT": 0.05, "MIN": 0, "MAX": 0.5,
     "DESCRIPTION": "How much the pattern turns over."},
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

uniform int u_mode, u_octaves, u_variant;
uniform float u_scale, u_mirrors, u_size, u_jitter, u_arms, u_detail, u_levels, u_outline, u_motion;
uniform vec2 u_fade, u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

const int SQUARES = 0, HEXAGONS = 1;

// Reflects p into the first wedge of a fan of mirrors.
vec2 folded(vec2 p, float mirrors) {
    return length(p) * unitCircle(abs(wrapOffset(vec2(turnsOf(p) * mirrors)).x) / mirrors);
}

// The design at a folded point, with `lift` added to its tone. `pixel` is in cells.
vec4 ornament(vec2 p, float lift, float pixel, uint salt) {
    // The mirrors make it repeat, so it samples a small part of a large tile of noise.
    const float SPAN = 16.0;
    Fractal fractal = Fractal(vec2(SPAN), u_octaves, 0.45, pixel * u_detail / SPAN, salt);
    vec3 field = tileFbm(p * (u_detail / SPAN), fractal, orbit(u_time, u_motion));
    float tone = 0.5 + 0.6 * field.x + lift;
    float blur = 0.6 * softAbs(length(field.yz), 4.0) * fractal.pixel;
    float alpha = fadeIn(u_fade + vec2(-blur, blur) * sign(u_fade.y - u_fade.x), saturated(tone));

    float levels = wholePeriods(u_levels);
    if (levels > 0.0) {
        float nearest = floor(tone * levels + 0.5);
        float past = tone * levels - nearest;
        float width = min(blur * levels, 0.25);
        tone = (nearest - 0.5 + inside(past, width)) / levels;
        tone = mix(0.8 * tone, 1.0, u_outline * bump(0.5 * past / width));
    }
    return premultiplied(colorOf(tone), alpha);
}

vec4 rosettes(vec2 cells, float pixel, uint salt) {
    vec4 sum = vec4(0.0);
    for (int corner = 0; corner < 4; corner++) {
        Spot spot = nearbySpot(v_uv, corner, cells, u_jitter, u_size, salt);
        float size = u_size * (1.0 - 0.6 * u_jitter * spot.random.x);
        vec2 p = folded(rotated(spot.offset, unitCircle(u_jitter * spot.random.y)) / size, wholePeriods(u_mirrors));
        float radius = length(p);
        // Brighter along one mirror, which gives the rosette its arms.
        float lift = u_arms * (0.6 * bump(p.y * 12.0) - 2.2 * p.y) - 0.7 * smoothstep(0.7, 1.0, radius);
        vec4 color = ornament(0.7 * p + 4.0 * u_jitter * spot.random.zw, lift, 0.7 * pixel / size, salt);
        sum = over(color * (1.0 - smoothstep(0.9, 1.0, radius)), sum);
    }
    return sum;
}

void main() {
    vec2 cells = cellCount(u_scale, 1.0);
    uint salt = saltOf(u_seed, u_variant);
    float pixel = pixelSize(u_resolution) * cells.x;
    // A mirror makes a crease, so the lattices are shifted to keep them off the tile's edge.
    const float SHIFT = 0.23;

    if (u_mode == SQUARES) {
        outColor = ornament(folded(wrapOffset(v_uv * cells + SHIFT), 4.0), 0.0, pixel, salt);
    } else if (u_mode == HEXAGONS) {
        vec2 offset = hexagonOffset(v_uv * cellCount(cells.x, 1.0 / HEXAGON_PERIOD.y) + SHIFT);
        outColor = ornament(folded(offset, 6.0), 0.0, pixel, salt);
    } else {
        outColor = rosettes(cells, pixel, salt);
    }
}
