#version 330 core

uniform vec3 to_light;
uniform vec3 color;

in vec3 v_normal;

out vec4 out_color;

void main() {
  float diffuse = max(dot(normalize(v_normal), normalize(to_light)), 0.0);
  out_color = vec4(color * (diffuse * 0.8 + 0.2), 1.0);
}
