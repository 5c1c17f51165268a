#version 330 core

uniform sampler2D image;
uniform vec2 texel_step;  // One texel along the axis of this pass.

in vec2 v_uv;

out vec4 out_color;

// A Gaussian of nine texels, in five bilinear taps.
const float offsets[3] = float[](0.0, 1.3846153846, 3.2307692308);
const float weights[3] = float[](0.2270270270, 0.3162162162, 0.0702702703);

void main() {
  vec4 sum = texture(image, v_uv) * weights[0];
  for (int i = 1; i < 3; ++i) {
    sum += texture(image, v_uv + texel_step * offsets[i]) * weights[i];
    sum += texture(image, v_uv - texel_step * offsets[i]) * weights[i];
  }
  out_color = sum;
}
