#version 330 core

uniform bool textured;
uniform bool opaque;
uniform float alpha_cutoff;
uniform sampler2D albedo;

in vec3 v_to_eye;
in vec3 v_normal;
in vec2 v_uv;
in vec4 v_color;

out vec4 out_color;

// The sRGB curves on [0, 1], each within 0.07 of an 8-bit sRGB step.
vec3 linear_from_srgb(vec3 srgb) {
  vec3 curve = 0.0009208 +
               srgb * (0.0326077 + srgb * (0.5208233 + srgb * (0.6615991 + srgb * (-0.2989031 + srgb * 0.0829522))));
  return mix(curve, srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}

vec3 srgb_from_linear(vec3 linear) {
  vec3 root = sqrt(sqrt(linear));
  vec3 curve = -0.0722996 + root * (0.2594406 + root * (0.9452642 - root * 0.1324051));
  return mix(curve, linear * 12.92, lessThan(linear, vec3(0.0031308)));
}

// Like normalize, but zero stays zero: files do hold such normals.
vec3 direction_of(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }

vec4 surface_color() {
  if (!textured) return v_color;
  vec4 texel = texture(albedo, v_uv);
  return vec4(linear_from_srgb(texel.rgb), texel.a) * v_color;
}

vec4 shade(vec4 surface) {
  const vec3 to_key = vec3(-0.48, 0.6, 0.64);
  const vec3 to_fill = vec3(0.8, 0.0, 0.6);
  vec3 outward = direction_of(v_normal);
  vec3 normal = gl_FrontFacing ? outward : -outward;

  // The key light reaches a little past the terminator, as a large one does.
  float key = max(dot(normal, to_key) * 0.85 + 0.15, 0.0);
  float fill = max(dot(normal, to_fill), 0.0);
  float sky = normal.y * 0.05 + 0.14;
  vec3 light = vec3(0.88, 0.86, 0.81) * key + vec3(0.3, 0.32, 0.36) * fill + sky;

  float highlight = pow(max(dot(normal, normalize(normalize(v_to_eye) + to_key)), 0.25), 32.0);
  vec3 lit = surface.rgb * light + highlight * key * 0.06;
  return vec4(srgb_from_linear(clamp(lit, 0.0, 1.0)), opaque ? 1.0 : surface.a);
}

void main() {
  vec4 surface = surface_color();
  if (surface.a < alpha_cutoff) discard;
  out_color = shade(surface);
}
