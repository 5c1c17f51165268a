#version 330 core

uniform float aspect;
uniform vec3 eye;
uniform vec3 to_light;

in vec2 v_uv;

out vec4 out_color;

const float far = 20.0;

float smooth_min(float a, float b, float k) {
  float h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);
  return mix(b, a, h) - k * h * (1.0 - h);
}

float torus(vec3 p, vec2 radii) { return length(vec2(length(p.xz) - radii.x, p.y)) - radii.y; }

float distance_to_scene(vec3 p) {
  float ball = length(p - vec3(0.0, 0.1, 0.0)) - 0.9;
  float ring = torus(p + vec3(0.0, 0.3, 0.0), vec2(1.35, 0.3));
  return min(smooth_min(ball, ring, 0.4), p.y + 1.0);
}

vec3 normal_at(vec3 p) {
  const vec2 e = vec2(0.002, 0.0);
  return normalize(vec3(distance_to_scene(p + e.xyy) - distance_to_scene(p - e.xyy),
                        distance_to_scene(p + e.yxy) - distance_to_scene(p - e.yxy),
                        distance_to_scene(p + e.yyx) - distance_to_scene(p - e.yyx)));
}

void main() {
  vec2 screen = (v_uv * 2.0 - 1.0) * vec2(aspect, 1.0);
  vec3 forward = normalize(-eye);
  vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
  vec3 ray = normalize(screen.x * right + screen.y * cross(right, forward) + 2.0 * forward);

  float t = 0.0;
  for (int i = 0; i < 48; ++i) {
    float d = distance_to_scene(eye + ray * t);
    if (d < 0.001 || t > far) break;
    t += d;
  }

  vec3 color = vec3(0.55, 0.7, 0.9) - 0.4 * ray.y;
  if (t < far) {
    vec3 p = eye + ray * t;
    vec3 normal = normal_at(p);
    vec3 light = normalize(to_light);
    float diffuse = max(dot(normal, light), 0.0);
    float highlight = pow(max(dot(normal, normalize(light - ray)), 0.0), 32.0);
    vec3 albedo = p.y < -0.9 ? vec3(0.6) : vec3(0.9, 0.4, 0.2);
    color = mix(albedo * (diffuse * 0.8 + 0.2) + highlight * 0.5, color, smoothstep(4.0, 14.0, t));
  }
  out_color = vec4(color, 1.0);
}
