// With a main of its own and no #version: ridges under a low sun. They drift with --time.
#ifdef GL_ES
precision highp float;
#endif

uniform vec2 u_resolution;
uniform float u_time;

const int ridges = 7;

float height_of(float x, float ridge) {
  float waves = sin(x * 2.1 + ridge * 4.7) + 0.5 * sin(x * 4.3 + ridge * 2.3) + 0.17 * sin(x * 9.7 + ridge * 7.1);
  return 0.52 - 0.068 * ridge + (0.022 + 0.005 * ridge) * waves;
}

void main() {
  vec2 p = (gl_FragCoord.xy - vec2(0.5 * u_resolution.x, 0.0)) / u_resolution.y;
  float pixel = 1.0 / u_resolution.y;

  vec3 haze = vec3(1.0, 0.72, 0.48);
  vec3 color = mix(haze, vec3(0.27, 0.24, 0.48), smoothstep(0.45, 1.1, p.y));
  float to_sun = distance(p, vec2(0.33, 0.63));
  color += vec3(0.5, 0.3, 0.12) * exp(-5.0 * to_sun);
  color = mix(vec3(1.0, 0.97, 0.85), color, smoothstep(-pixel, pixel, to_sun - 0.085));

  for (int i = 0; i < ridges; ++i) {
    float ridge = float(i), nearness = (ridge + 1.0) / float(ridges);
    float depth = height_of(p.x + 0.04 * u_time * nearness, ridge) - p.y;
    vec3 sand = mix(vec3(0.95, 0.5, 0.38), vec3(0.12, 0.06, 0.22), nearness);
    color = mix(color, mix(sand, haze, 1.6 * max(depth, 0.0) * (1.0 - nearness)), smoothstep(-pixel, pixel, depth));
  }
  gl_FragColor = vec4(color, 1.0);
}
