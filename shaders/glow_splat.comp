layout(local_size_x = 256) in;

struct GlowPoint {
  float x, y, z, radius;
  uint colour, particle;
  float weight;
};
layout(std430, binding = 0) readonly buffer Points { GlowPoint points[]; };

layout(location = 0) uniform mat4 to_eye;
layout(location = 1) uniform uint count;
layout(location = 2) uniform float quanta; // of the light of a point whose weight is 1
layout(binding = 2) uniform sampler2D depths;

void main() {
  uint i = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 256u + gl_LocalInvocationIndex;
  if (i >= count) return;
  GlowPoint point = points[i];
  vec3 centre = (to_eye * vec4(point.x, point.y, point.z, 1)).xyz;
  float distance_scale = view.orthographic ? 1.0 : -centre.z / view.target_depth;
  if (distance_scale < 0.05 || any(lessThan(clip_distances(centre), vec2(0)))) return;
  float pixel_size = view.pixel_size * distance_scale;
  vec2 pixel = centre.xy / pixel_size - view.first_pixel;
  vec2 place = pixel - vec2(corner) + 0.5;
  if (any(lessThan(place, vec2(0))) || any(greaterThan(place, vec2(size)))) return;
  ivec2 nearest = clamp(ivec2(round(pixel)), ivec2(0), textureSize(depths, 0) - 1);
  if (texelFetch(depths, nearest, 0).r < -centre.z) return;

  // A size between two levels goes to either, by a number that stays with the particle.
  float chance = float((point.particle * 2654435769u) >> 8) / 16777216.0;
  int level = int(clamp(log2(max(point.radius / pixel_size, 1e-9)) + chance, 0.0, float(glow_levels - 1)));
  vec3 light = pow(unpackUnorm4x8(point.colour).rgb, vec3(2.2)) * (quanta * point.weight) / max(distance_scale * distance_scale, 0.25);
  place = place / float(1 << level) - 0.5;
  for (int k = 0; k < 4; ++k) {
    ivec2 texel = ivec2(floor(place)) + ivec2(k & 1, k >> 1);
    if (any(lessThan(texel, ivec2(0))) || any(greaterThanEqual(texel, size >> level))) continue;
    vec2 overlap = 1.0 - abs(place - vec2(texel));
    uvec3 share = uvec3(light * overlap.x * overlap.y + chance);
    for (int c = 0; c < 3; ++c) {
      if (share[c] > 0u) atomicAdd(sums[first_sum(level, texel) + c], share[c]);
    }
  }
}
