// Prefixed to the shaders of what is translucent. Each pixel keeps its nearest sheets in order.
// What lies behind those is not sorted (McGuire and Bavoil 2013): its optical depths add up, and its
// colours are averaged, with more weight for the nearer.

const int sheet_count = 4;
const uint no_sheet = 0xffffffffu;

layout(std430, binding = 3) buffer SheetDepths { uint sheet_depths[]; };   // keys, the least first
layout(std430, binding = 4) buffer SheetColours { uint sheet_colours[]; }; // sRGB and alpha
// The same two, for reading all of a pixel's at once.
layout(binding = 9) uniform usamplerBuffer sheet_depth_texels;
layout(binding = 10) uniform usamplerBuffer sheet_colour_texels;
layout(binding = 2) uniform sampler2D depths;

int first_sheet(ivec2 pixel) { return sheet_count * (pixel.y * textureSize(depths, 0).x + pixel.x); }

// Keys sort as depths do, also those behind the eye of an orthographic view.
uint key_of_depth(float depth) { return floatBitsToUint(depth) ^ (depth < 0.0 ? no_sheet : 0x80000000u); }
float depth_of_key(uint key) { return uintBitsToFloat(key ^ (key < 0x80000000u ? no_sheet : 0x80000000u)); }

float blending_weight(float depth, float alpha) {
  return alpha * exp2(clamp(1.5 * (view.target_depth - depth) / view.half_height, -2.0, 1.0));
}
float optical_depth(float alpha) { return -log(1.0 - min(alpha, 0.999)); }

// Neither colour is multiplied by its alpha.
vec4 over(vec4 front, vec4 back) {
  float alpha = front.a + back.a * (1.0 - front.a);
  return vec4(mix(back.rgb, front.rgb, front.a / max(alpha, 1e-9)), alpha);
}
