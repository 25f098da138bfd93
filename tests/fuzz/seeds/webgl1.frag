#extension GL_OES_standard_derivatives : enable
precision mediump float;
varying vec2 v_uv;
uniform sampler2D u_picture;
void main() { gl_FragColor = texture2D(u_picture, v_uv) + vec4(mod(v_uv, 0.3), dFdy(v_uv.y), 1.0); }
