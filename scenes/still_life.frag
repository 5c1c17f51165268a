// In Shadertoy's form: three balls and a ring on a tiled floor, ray marched, with soft shadows and one reflection.
// The camera circles with --time.

const vec3 to_sun = normalize(vec3(-0.55, 0.62, 0.35));
const float far = 30.0;

vec2 nearer(vec2 a, vec2 b) { return a.x < b.x ? a : b; }

// The distance to the nearest surface, and which one that is.
vec2 scene(vec3 p) {
  vec3 ring = p - vec3(0.1, 0.2, 1.55);
  vec2 hit = vec2(p.y, 0.0);
  hit = nearer(hit, vec2(length(p - vec3(0.0, 1.0, -0.3)) - 1.0, 1.0));
  hit = nearer(hit, vec2(length(p - vec3(-1.85, 0.6, 0.5)) - 0.6, 2.0));
  hit = nearer(hit, vec2(length(p - vec3(1.7, 0.5, 0.4)) - 0.5, 3.0));
  return nearer(hit, vec2(length(vec2(length(ring.xz) - 0.5, ring.y)) - 0.2, 4.0));
}

vec2 march(vec3 origin, vec3 ray) {
  // The floor bounds the march, so a ray that grazes it does not run out of steps.
  float to_floor = ray.y < 0.0 ? min(-origin.y / ray.y, far) : far;
  float t = 0.02;
  for (int i = 0; i < 96 && t < to_floor; ++i) {
    vec2 hit = scene(origin + ray * t);
    if (hit.x < 0.0002 * t && hit.y > 0.0) return vec2(t, hit.y);
    t += max(hit.x, 0.001);
  }
  return vec2(to_floor, 0.0);
}

vec3 normal_at(vec3 p) {
  const vec2 e = vec2(0.002, -0.002);
  return normalize(e.xyy * scene(p + e.xyy).x + e.yyx * scene(p + e.yyx).x +
                   e.yxy * scene(p + e.yxy).x + e.xxx * scene(p + e.xxx).x);
}

float sunlight(vec3 p) {
  float light = 1.0;
  for (float t = 0.05; t < 5.0 && light > 0.0;) {
    float d = scene(p + to_sun * t).x;
    light = min(light, 8.0 * d / t);
    t += clamp(d, 0.02, 0.2);
  }
  return smoothstep(0.0, 1.0, light);
}

float openness(vec3 p, vec3 normal) {
  float sum = 0.0;
  for (int i = 1; i <= 4; ++i) sum += scene(p + normal * 0.15 * float(i)).x / (0.15 * float(i));
  return clamp(sum / 4.0, 0.0, 1.0);
}

vec3 sky(vec3 ray) {
  vec3 color = mix(vec3(0.85, 0.72, 0.62), vec3(0.16, 0.33, 0.68), smoothstep(0.0, 0.45, ray.y));
  return color + vec3(6.0, 5.0, 3.5) * pow(max(dot(ray, to_sun), 0.0), 300.0);
}

// The surface's colour, and how much it reflects head on.
vec4 material(vec3 p, float id, float t) {
  switch (int(id)) {
    case 1: return vec4(0.02, 0.02, 0.03, 0.7);
    case 2: return vec4(0.75, 0.06, 0.04, 0.05);
    case 3: return vec4(0.02, 0.35, 0.4, 0.05);
    case 4: return vec4(0.9, 0.5, 0.06, 0.08);
  }
  vec2 wave = clamp(sin(p.xz * 3.14159) * 320.0 / (t * t), -1.0, 1.0);  // Softer with distance, so it does not alias.
  return vec4(mix(vec3(0.16, 0.17, 0.21), vec3(0.62, 0.58, 0.52), 0.5 + 0.5 * wave.x * wave.y), 0.03);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 screen = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
  float angle = 0.25 + 0.2 * iTime;
  vec3 origin = vec3(6.0 * sin(angle), 2.1, 6.0 * cos(angle));
  vec3 forward = normalize(vec3(0.0, 0.65, 0.0) - origin);
  vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
  vec3 ray = normalize(mat3(right, cross(right, forward), forward) * vec3(screen, 2.9));

  vec3 color = vec3(0.0);
  float weight = 1.0, travelled = 0.0;
  for (int bounce = 0; bounce < 2; ++bounce) {
    vec2 hit = march(origin, ray);
    if (hit.x >= far) break;
    travelled += hit.x;
    vec3 p = origin + ray * hit.x;
    vec3 normal = normal_at(p);
    vec4 surface = material(p, hit.y, travelled);
    vec3 light = vec3(1.25, 1.05, 0.8) * max(dot(normal, to_sun), 0.0) * sunlight(p) +
                 vec3(0.22, 0.28, 0.4) * (0.7 + 0.3 * normal.y) * openness(p, normal);
    float mirror = mix(surface.a, 0.8, pow(clamp(1.0 + dot(ray, normal), 0.0, 1.0), 5.0));
    float haze = smoothstep(7.0, far, hit.x);
    color += weight * mix(surface.rgb * light * (1.0 - mirror), sky(ray), haze);
    weight *= mirror * (1.0 - haze);
    origin = p;
    ray = reflect(ray, normal);
  }
  color += weight * sky(ray);
  fragColor = vec4(pow(color, vec3(1.0 / 2.2)), 1.0);
}
