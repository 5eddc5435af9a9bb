// In place of gbuffer.glsl, for a translucent surface. All are drawn twice: first to sort each
// pixel's nearest depths, and then to colour those sheets.

layout(location = 1) uniform float opacity;
layout(location = 2) uniform bool is_sorting;

layout(location = 0) out vec4 weighted_colour;
layout(location = 1) out float thickness;

void store(vec3 colour, vec3 normal, float depth, uint particle) {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  if (depth >= texelFetch(depths, pixel, 0).r) discard;
  int first = first_sheet(pixel);
  uint key = key_of_depth(depth);
  if (is_sorting) {
    for (int k = 0; k < sheet_count && key != no_sheet; ++k)
      key = max(key, atomicMin(sheet_depths[first + k], key));
    discard;
  }
  // Like a thin sheet, it hides more where it is seen at a slant.
  vec3 point = eye_point(vec2(pixel), depth);
  thickness = optical_depth(opacity) * 0.6 / max(abs(dot(normal, toward_eye(point))), 0.15);
  vec4 light = vec4(lit(colour, normal, point, 1.0, 1.0), 1.0 - exp(-thickness));
  uint bits = packUnorm4x8(vec4(to_srgb(light.rgb), light.a));
  for (int k = 0; k < sheet_count; ++k) {
    if (sheet_depths[first + k] != key) continue;
    if (atomicCompSwap(sheet_colours[first + k], 0u, bits) == 0u) discard;
  }
  weighted_colour = vec4(light.rgb, 1) * veil_weight(depth, light.a);
}
