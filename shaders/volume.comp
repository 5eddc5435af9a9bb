// Marches each pixel's ray through a map, as far as the first opaque thing, and adds to the transparency pass.
// What lies in front of a sheet is laid over that sheet.

layout(local_size_x = 8, local_size_y = 8) in;

layout(location = 0) uniform mat4 to_map; // from the eye to the texture's coordinates
layout(location = 1) uniform float opacity;
layout(binding = 3, rgba16f) uniform image2D weighted_colours;
layout(binding = 4, r16f) uniform image2D thicknesses;

float density(vec3 place) { return textureLod(map, place, 0.0).r; }

// Where the density is flat, it turns toward `otherwise`.
vec3 outward(vec3 place, vec3 voxel, vec3 otherwise) {
  vec3 fall;
  for (int axis = 0; axis < 3; ++axis) {
    vec3 offset = mat3(0.75)[axis] * voxel;
    fall[axis] = density(place - offset) - density(place + offset);
  }
  vec3 turned = (fall / voxel) * mat3(to_map);
  return normalize(turned * (length(fall) / max(length(turned), 1e-20)) + 0.2 * otherwise);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(thicknesses)))) return;
  // Along the ray, places are linear in depth.
  vec3 middle = eye_point(vec2(pixel), view.target_depth);
  vec3 forward = view.orthographic ? vec3(0, 0, -1) : middle / view.target_depth;
  vec3 start = (to_map * vec4(middle, 1)).xyz;
  vec3 slope = mat3(to_map) * forward;
  vec3 safe = mix(slope, vec3(1e-20), equal(slope, vec3(0)));
  vec3 entries = min(-start / safe, (1.0 - start) / safe);
  vec3 exits = max(-start / safe, (1.0 - start) / safe);
  float near = max(max(entries.x, entries.y), entries.z);
  if (!view.orthographic) near = max(near, -0.99 * view.target_depth);
  float far = min(min(exits.x, exits.y), min(exits.z, texelFetch(depths, pixel, 0).r - view.target_depth));
  vec2 kept = clip_stretch(middle, forward, vec2(near, far));
  near = kept.x;
  far = kept.y;
  if (near >= far) return;

  const float voxels_a_step = 0.5;
  vec3 voxel = 1.0 / vec3(textureSize(map, 0));
  float stride = voxels_a_step / length(slope / voxel);
  float offset = fract(dot(floor(vec2(pixel) + view.first_pixel), vec2(0.754878, 0.569840)) +
                       0.618034 * float(view.sample_index));
  float thickness = voxels_a_step * optical_depth(opacity);
  int steps = int(ceil((far - near) / stride - offset));
  int i = 0;
  for (int k = 0; k <= sheet_count && i < steps; ++k) {
    int sheet = first_sheet(pixel) + k;
    uint key = k < sheet_count ? sheet_depths[sheet] : no_sheet;
    float end = key == no_sheet ? far : min(far, depth_of_key(key) - view.target_depth);
    float hidden = 0.0;
    vec2 sums = vec2(0); // of the place on the colour scale and along the ray, by what each step hides
    for (int last = int(ceil((end - near) / stride - offset)); i < last && hidden < 0.995; ++i) {
      float along = near + (float(i) + offset) * stride;
      vec2 texel = textureLod(map, start + along * slope, 0.0).rg;
      float inside = max(1.5 * texel.r - 0.5, 0.0);
      float share = (1.0 - hidden) * (1.0 - exp(-thickness * inside * (1.0 + 5.0 * inside)));
      hidden += share;
      sums += share * vec2(texel.g, along);
    }
    if (hidden >= 0.995) i = steps;
    if (hidden < 1e-4) continue;

    // Lit once, at the middle of what is seen.
    vec2 means = sums / hidden;
    vec3 point = middle + means.y * forward;
    vec3 normal = outward(start + means.y * slope, voxel, toward_eye(point));
    vec3 light = lit(scale_colour(means.x), normal, point, 1.0, 1.0);
    if (key != no_sheet) {
      sheet_colours[sheet] = packUnorm4x8(over(vec4(light, hidden), unpackUnorm4x8(sheet_colours[sheet])));
      continue;
    }
    vec4 weighted = vec4(light, 1) * blending_weight(-point.z, hidden);
    imageStore(weighted_colours, pixel, imageLoad(weighted_colours, pixel) + weighted);
    imageStore(thicknesses, pixel, imageLoad(thicknesses, pixel) + optical_depth(hidden));
    return;
  }
}
