#version 300 es
precision highp float;
in vec2 v_uv;
out vec4 outColor;
uniform float u_time;

float wave(float turns) { return sin(6.2831853 * turns); }

void main() {
    float swell = 0.25 * wave(2.0 * v_uv.x + u_time) + 0.12 * wave(3.0 * v_uv.x - v_uv.y - u_time);
    float height = 0.5 + 0.5 * wave(4.0 * v_uv.y + swell);
    outColor = vec4(mix(vec3(0.04, 0.22, 0.38), vec3(0.25, 0.6, 0.7), height * height), 1.0);
}
