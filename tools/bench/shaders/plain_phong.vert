#version 330 core

uniform mat4 clip_from_world;
uniform vec3 eye;

in vec3 position;
in vec3 normal;

out vec3 v_to_eye;
out vec3 v_normal;

void main() {
  gl_Position = clip_from_world * vec4(position, 1.0);
  v_to_eye = eye - position;
  v_normal = normal;
}
