/*{
  "DESCRIPTION": "The net of light that waves throw on a sea bed.",
  "INPUTS": [
    {"NAME": "sway", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "How far the net bends."},
    {"NAME": "focus", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 1, "DESCRIPTION": "How thin its threads are."},
    {"NAME": "tint", "TYPE": "color", "DEFAULT": [0.75, 1, 0.92], "DESCRIPTION": "The colour of the light."}
  ]
}*/
#version 300 es
precision highp float;

in vec2 v_uv;  // 0 to 1 across the tile
out vec4 outColor;

uniform float u_time;  // 0 to 1 over the loop
uniform float u_sway, u_focus;
uniform vec3 u_tint;

const float TAU = 6.28318531;

// Whole periods across the tile make it wrap, and whole cycles make it loop.
// Give one of them a fraction, and `bitkiln check` says so.
float wave(vec2 uv, vec2 periods, float cycles, float phase) {
    return sin(TAU * (dot(uv, periods) + cycles * u_time + phase));
}

// Bright where three crossing waves cancel.
float net(vec2 uv, vec2 a, vec2 b, vec2 c) {
    float height = wave(uv, a, 1.0, 0.1) + wave(uv, b, 1.0, 0.5) + wave(uv, c, -1.0, 0.8);
    return 1.0 / (1.0 + mix(2.0, 20.0, u_focus) * height * height);
}

void main() {
    vec2 uv = v_uv;
    uv += 0.05 * u_sway * vec2(wave(uv, vec2(1.0, 2.0), 1.0, 0.0), wave(uv, vec2(-2.0, 1.0), 1.0, 0.3));
    uv += 0.02 * u_sway * vec2(wave(uv, vec2(4.0, -3.0), 1.0, 0.6), wave(uv, vec2(3.0, 5.0), -1.0, 0.2));

    float broad = net(uv, vec2(3.0, 1.0), vec2(-2.0, 3.0), vec2(1.0, 4.0));
    float fine = net(uv, vec2(5.0, -2.0), vec2(2.0, 5.0), vec2(-4.0, -3.0));
    float light = 0.3 * broad + 0.15 * fine + 0.55 * broad * fine;
    outColor = vec4(u_tint, 1.0) * light;  // premultiplied
}
