// Prefixed to the shaders that light something, be it opaque or translucent.

vec3 to_linear(vec3 srgb) { return pow(srgb, vec3(2.2)); }
vec3 to_srgb(vec3 linear) { return pow(clamp(linear, 0.0, 1.0), vec3(1.0 / 2.2)); }

// From one sRGB colour to another. `open` and `sunny` are the shares of the sky and of the key
// light that the point sees.
vec3 lit(vec3 srgb, vec3 normal, vec3 point, float open, float sunny) {
  const vec3 key = normalize(vec3(-0.45, 0.6, 0.75));
  const vec3 fill = normalize(vec3(0.7, -0.2, 0.5));
  float sky = 0.36 + 0.1 * normal.y;
  sky += 0.14 * view.shadows; // for the light that shadows take
  float direct = 0.68 * sunny * max(dot(normal, key), 0.0) + 0.16 * max(dot(normal, fill), 0.0);
  float gloss = 0.16 * pow(max(dot(normal, normalize(key + toward_eye(point))), 0.0), 40.0);
  vec3 light = to_linear(srgb) * (sky * open + direct * mix(open, 1.0, 0.25)) + gloss * open * sunny;
  float far = smoothstep(-0.5, 1.5, (-point.z - view.target_depth) / view.half_height);
  return mix(to_srgb(light), view.background, view.depth_cue * far);
}
