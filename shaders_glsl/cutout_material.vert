#version 330 core

uniform mat4 clip_from_view;
uniform mat4 view_from_model;
uniform mat3 normal_to_view;
uniform vec4 base_color;

in vec3 position;
in vec3 normal;
in vec2 uv;
in vec4 color;

out vec3 v_to_eye;
out vec3 v_normal;
out vec2 v_uv;
out vec4 v_color;

// Like normalize, but zero stays zero: files do hold such normals.
vec3 direction_of(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }

void main() {
  vec4 view = view_from_model * vec4(position, 1.0);
  gl_Position = clip_from_view * view;
  v_to_eye = -view.xyz;
  v_normal = direction_of(normal_to_view * normal);
  v_uv = uv;
  v_color = color * base_color;
}
