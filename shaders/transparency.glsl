// In place of gbuffer.glsl, for a translucent surface. All are drawn twice: first to sort each
// pixel's nearest depths, and then to colour those sheets. Its switch is_sorting tells them apart.
// Balls and sticks overlap, so with is_merged only their nearest sheet counts. A drawing before,
// with finds_nearest, leaves its depth in `nearest`.

layout(location = 1) uniform float opacity;
layout(binding = 11) uniform sampler2D nearest;

layout(location = 0) out vec4 weighted_colour;
layout(location = 1) out float thickness;

void store(vec3 colour, vec3 normal, float depth, uint particle) {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  if (depth >= texelFetch(depths, pixel, 0).r) discard;
  if (finds_nearest) {
    weighted_colour = vec4(depth);
    return;
  }
  if (is_merged && depth > texelFetch(nearest, pixel, 0).r + 1e-5 * view.target_depth) discard;
  int first = first_sheet(pixel);
  uint key = key_of_depth(depth);
  if (is_sorting) {
    int k = 0;
    do {
      key = max(key, atomicMin(sheet_depths[first + k], key));
      k = key == no_sheet ? sheet_count : k + 1;
    } while (k < sheet_count);
    discard;
    return; // so that the compiler drops the rest
  }
  // Like a thin sheet, it hides more where it is seen at a slant.
  vec3 point = eye_point(vec2(pixel), depth);
  thickness = optical_depth(opacity) * 0.6 / max(abs(dot(normal, toward_eye(point))), 0.15);
  vec4 light = vec4(lit(colour, normal, point, 1.0, 1.0), 1.0 - exp(-thickness));
  // Sheets at just the same depth each take one of its places.
  uvec4 keys = texelFetch(sheet_depth_texels, first / sheet_count);
  int place = int(dot(vec4(lessThan(keys, uvec4(key))), vec4(1)));
  int end = int(dot(vec4(lessThanEqual(keys, uvec4(key))), vec4(1)));
  bool is_kept = false;
  do {
    if (place < end) is_kept = atomicCompSwap(sheet_colours[first + place], 0u, packUnorm4x8(light)) == 0u;
  } while (!is_kept && ++place < end);
  if (is_kept) discard;
  weighted_colour = vec4(light.rgb, 1) * blending_weight(depth, light.a);
}
