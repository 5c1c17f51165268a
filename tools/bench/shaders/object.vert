#version 330 core

uniform mat4 clip_from_world;
uniform mat4 world_from_model;

in vec3 position;
in vec3 normal;

out vec3 v_normal;

void main() {
  gl_Position = clip_from_world * (world_from_model * vec4(position, 1.0));
  v_normal = mat3(world_from_model) * normal;
}
