// Sines fed back into themselves: nothing to hoist, and no cells.
#version 300 es
precision highp float;
precision highp int;
in vec2 v_uv;
uniform float u_time;
out vec4 outColor;

const float TAU = 6.2831853;

void main() {
    vec2 p = v_uv * TAU;
    for (int i = 1; i <= 6; i++) {
        float k = float(i);
        p += 0.6 / k * vec2(sin(k * p.y + TAU * u_time + 0.3 * k), cos(k * p.x - TAU * u_time));
    }
    outColor = vec4(0.5 + 0.5 * sin(p.x + p.y + vec3(0.0, 1.0, 2.0)), 1.0);
}
