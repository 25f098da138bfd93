// Gradient noise on float hashes, with a rotation between octaves.
#version 300 es
precision highp float;
precision highp int;
in vec2 v_uv;
uniform float u_time;
out vec4 outColor;

const float TAU = 6.2831853;

vec2 gradientAt(vec2 cell) {
    vec3 q = fract(cell.xyx * vec3(0.1123, 0.0971, 0.1307));
    q += dot(q, q.yzx + 21.7);
    return fract((q.xx + q.yz) * q.zy) * 2.0 - 1.0;
}

float noise(vec2 p) {
    vec2 i = floor(p), f = fract(p);
    vec2 w = f * f * (3.0 - 2.0 * f);
    return mix(mix(dot(gradientAt(i), f), dot(gradientAt(i + vec2(1, 0)), f - vec2(1, 0)), w.x),
               mix(dot(gradientAt(i + vec2(0, 1)), f - vec2(0, 1)), dot(gradientAt(i + 1.0), f - 1.0), w.x), w.y);
}

void main() {
    vec2 p = v_uv * 3.0 + 0.3 * vec2(cos(TAU * u_time), sin(TAU * u_time));
    float sum = 0.0, weight = 0.5;
    for (int octave = 0; octave < 6; octave++) {
        sum += weight * noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p;
        weight *= 0.5;
    }
    vec3 sky = mix(vec3(0.5, 0.7, 0.95), vec3(0.2, 0.4, 0.8), v_uv.y);
    outColor = vec4(mix(sky, vec3(1.0), smoothstep(-0.1, 0.35, sum)), 1.0);
}
