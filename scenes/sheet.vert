#version 330 core

uniform mat4 clip_from_world;
uniform float time;
uniform int cells = 96;

out vec3 v_position;
out vec3 v_normal;

const ivec2 corners[6] = ivec2[](ivec2(0, 0), ivec2(0, 1), ivec2(1, 1), ivec2(0, 0), ivec2(1, 1), ivec2(1, 0));

vec3 surface(vec2 at) {
  float radius = length(at);
  return vec3(at.x, 0.2 * cos(13.0 * radius - 3.0 * time) / (1.0 + 7.0 * radius * radius), at.y);
}

void main() {
  int cell = gl_VertexID / 6;
  vec2 at = vec2(ivec2(cell % cells, cell / cells) + corners[gl_VertexID % 6]) * 2.0 / float(cells) - 1.0;
  const vec2 e = vec2(0.01, 0.0);
  v_position = surface(at);
  v_normal = cross(surface(at + e.yx) - surface(at - e.yx), surface(at + e.xy) - surface(at - e.xy));
  gl_Position = clip_from_world * vec4(v_position, 1.0);
}
