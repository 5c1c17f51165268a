#version 330 core

uniform vec3 to_light;
uniform vec3 light_color;
uniform vec3 ambient;
uniform vec4 color;
uniform float shininess;
uniform sampler2D albedo;
uniform sampler2D specular;

in vec3 v_to_eye;
in vec3 v_normal;
in vec2 v_uv;

out vec4 out_color;

void main() {
  vec3 light = normalize(to_light);
  vec3 normal = normalize(v_normal);
  vec3 halfway = normalize(normalize(v_to_eye) + light);
  float diffuse = max(dot(normal, light), 0.0);
  // The highlight fades out where the light grazes, so that it has no hard edge.
  float highlight = pow(max(dot(normal, halfway), 0.0), shininess) * min(diffuse * 8.0, 1.0);

  vec4 base = texture(albedo, v_uv) * color;
  vec3 gloss = texture(specular, v_uv).rgb * light_color;
  vec3 lit = base.rgb * (light_color * diffuse + ambient);
  out_color = vec4(gloss * highlight + lit, base.a);
}
