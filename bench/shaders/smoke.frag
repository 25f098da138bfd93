// Three-dimensional value noise on sine hashes, moving through its third axis.
#version 300 es
precision highp float;
precision highp int;
in vec2 v_uv;
uniform float u_time;
out vec4 outColor;

const float TAU = 6.2831853;

float hash(vec3 cell) { return fract(sin(dot(cell, vec3(1.7, 9.2, 4.3))) * 37.31); }

float noise(vec3 p) {
    vec3 i = floor(p), f = fract(p);
    f = f * f * (3.0 - 2.0 * f);
    vec2 e = vec2(1.0, 0.0);
    return mix(mix(mix(hash(i), hash(i + e.xyy), f.x), mix(hash(i + e.yxy), hash(i + e.xxy), f.x), f.y),
               mix(mix(hash(i + e.yyx), hash(i + e.xyx), f.x), mix(hash(i + e.yxx), hash(i + 1.0), f.x), f.y), f.z);
}

void main() {
    vec3 p = vec3(v_uv * 5.0, 2.0 * u_time);
    float sum = 0.0;
    for (float weight = 0.5; weight > 0.05; weight *= 0.5) {
        sum += weight * abs(2.0 * noise(p) - 1.0);
        p = p * 2.03 + 1.3;
    }
    outColor = vec4(mix(vec3(0.1, 0.05, 0.2), vec3(1.0, 0.7, 0.3), sum * 1.5), 1.0);
}
