// Marches each pixel's ray through a map, as far as the first opaque thing, and adds to the veil.

layout(local_size_x = 8, local_size_y = 8) in;

layout(location = 0) uniform mat4 to_map; // from the eye to the texture's coordinates
layout(location = 1) uniform float opacity;
layout(binding = 2) uniform sampler2D depths;
layout(binding = 3, rgba16f) uniform image2D weighted_colours;
layout(binding = 4, r16f) uniform image2D thicknesses;

float density(vec3 place) { return textureLod(map, place, 0.0).r; }

vec3 outward(vec3 place, vec3 voxel, vec3 otherwise) {
  vec3 fall;
  for (int axis = 0; axis < 3; ++axis) {
    vec3 offset = mat3(0.75)[axis] * voxel;
    fall[axis] = density(place - offset) - density(place + offset);
  }
  return dot(fall, fall) < 1e-6 ? otherwise : normalize((fall / voxel) * mat3(to_map));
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
  if (near >= far) return;

  const float voxels_a_step = 0.5;
  vec3 voxel = 1.0 / vec3(textureSize(map, 0));
  float stride = voxels_a_step / length(slope / voxel);
  float offset = fract(dot(floor(vec2(pixel) + view.first_pixel), vec2(0.754878, 0.569840)) +
                       0.618034 * float(view.sample_index));
  int steps = int(ceil((far - near) / stride - offset));
  vec4 sum = vec4(0);
  float depth = 0.0;
  for (int i = 0; i < steps && sum.a < 0.995; ++i) {
    float along = near + (float(i) + offset) * stride;
    vec3 place = start + along * slope;
    vec2 texel = textureLod(map, place, 0.0).rg;
    float inside = 1.5 * texel.r - 0.5;
    if (inside <= 0.0) continue;
    vec3 point = middle + along * forward;
    float thickness = voxels_a_step * optical_depth(opacity) * inside * (1.0 + 7.0 * inside);
    float share = (1.0 - sum.a) * (1.0 - exp(-thickness));
    sum += share * vec4(lit(scale_colour(texel.g), outward(place, voxel, toward_eye(point)), point, 1.0), 1);
    depth -= share * point.z;
  }
  if (sum.a < 1e-4) return;
  vec4 weighted = sum / sum.a * veil_weight(depth / sum.a, sum.a);
  imageStore(weighted_colours, pixel, imageLoad(weighted_colours, pixel) + weighted);
  imageStore(thicknesses, pixel, imageLoad(thicknesses, pixel) + optical_depth(sum.a));
}
