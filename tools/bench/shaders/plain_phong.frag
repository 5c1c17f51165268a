#version 330 core

uniform vec3 to_light;
uniform vec3 color;
uniform float shininess;

in vec3 v_to_eye;
in vec3 v_normal;

out vec4 out_color;

void main() {
  vec3 light = normalize(to_light);
  vec3 normal = normalize(v_normal);
  vec3 halfway = normalize(normalize(v_to_eye) + light);
  float diffuse = max(dot(normal, light), 0.0);
  float highlight = pow(max(dot(normal, halfway), 0.0), shininess);
  out_color = vec4(color * (diffuse * 0.8 + 0.2) + highlight * 0.5, 1.0);
}
