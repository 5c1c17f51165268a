#version 330 core

uniform mat4 clip_from_world;
uniform mat4 world_from_model;
uniform vec3 eye;

in vec3 position;
in vec3 normal;
in vec2 uv;

out vec3 v_to_eye;
out vec3 v_normal;
out vec2 v_uv;

void main() {
  vec4 world = world_from_model * vec4(position, 1.0);
  gl_Position = clip_from_world * world;
  v_to_eye = eye - world.xyz;
  v_normal = (world_from_model * vec4(normal, 0.0)).xyz;
  v_uv = uv;
}
