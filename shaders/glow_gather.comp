// Makes a level's image from its sums, and from the image of the level above, spread smoothly.
// Its switch is is_finest.

layout(local_size_x = 8, local_size_y = 8) in;

layout(location = 0) uniform int level;
layout(location = 1) uniform float gain;
layout(binding = 7) uniform sampler2D pyramid;
layout(binding = 11) uniform usamplerBuffer sum_texels;
layout(binding = 5, rgba16f) writeonly uniform image2D image;

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(texel, size >> level))) return;
  vec3 light = vec3(texelFetch(sum_texels, first_sum(level, texel) / 3).rgb) * (gain / float(1 << 2 * level));
  if (level + 1 < glow_levels) {
    // Four taps round off the corners that one would leave.
    int taps = is_finest ? 1 : 4;
    for (int k = 0; k < taps; ++k) {
      vec2 place = vec2(texel) + (is_finest ? vec2(0.5) : 1.5 * vec2(k & 1, k >> 1) - 0.25);
      light += textureLod(pyramid, place / vec2(size >> level), float(level + 1)).rgb / float(taps);
    }
  }
  imageStore(image, texel, vec4(min(light, 6e4), 1));
}
