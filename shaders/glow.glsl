// Prefixed to the shaders of a glow. Light is summed as integers in a pyramid of images, where the
// texels of level k are 2^k pixels wide. Each particle goes to the level of its size.

const int glow_levels = 7;

layout(std430, binding = 2) buffer Sums { uint sums[]; }; // red, green and blue for each texel
layout(location = 4) uniform ivec2 corner; // the pyramid's first pixel, from this part of the image
layout(location = 5) uniform ivec2 size;   // of level 0, and a multiple of the widest texel

int first_sum(int level, ivec2 texel) {
  int area = size.x * size.y;
  int before = (area - (area >> 2 * level)) / 3 * 4;
  return 3 * (before + texel.y * (size.x >> level) + texel.x);
}
