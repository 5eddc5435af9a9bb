// How much of the sky each second pixel cannot see, judged from a spiral of depths around it.
// The four texels of each 2 x 2 block turn the spiral differently, and shading averages them.

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 1) uniform sampler2D normals;
layout(binding = 2) uniform sampler2D depths;
layout(binding = 2, rg32f) writeonly uniform image2D blocked_and_depth;

float blocked(ivec2 pixel, float depth, int variant) {
  const int taps = 12;
  const mat2 golden_turn = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
  vec3 point = eye_point(vec2(pixel), depth);
  vec3 normal = normalize(texelFetch(normals, pixel, 0).xyz * 2.0 - 1.0);
  float angle = 1.5707963 * (float(variant) + 0.618034 * float(view.sample_index));
  float first_step = fract(0.125 + 0.25 * float(variant) + 0.414214 * float(view.sample_index));
  vec2 direction = vec2(cos(angle), sin(angle));
  float reach = distance(point, eye_point(vec2(pixel) + vec2(view.occlusion_pixels, 0), depth));
  ivec2 last = textureSize(depths, 0) - 1;

  float sum = 0.0;
  for (int i = 0; i < count_if(depth < nothing, taps); ++i) {
    float pixels = 1.0 + (view.occlusion_pixels - 1.0) * (float(i) + first_step) / taps;
    ivec2 other = clamp(pixel + ivec2(round(direction * pixels)), ivec2(0), last);
    direction = golden_turn * direction;
    float other_depth = min(texelFetch(depths, other, 0).r, depth + 100.0 * reach);
    vec3 away = (eye_point(vec2(other), other_depth) - point) / reach;
    float squared = dot(away, away) + 1e-6;
    sum += max(dot(away, normal) * inversesqrt(squared) - 0.1, 0.0) / (1.0 + 0.4 * squared);
  }
  return sum / taps;
}

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(texel, imageSize(blocked_and_depth)))) return;
  float depth = texelFetch(depths, 2 * texel, 0).r;
  float share = 0.0;
  if (depth < nothing) share = blocked(2 * texel, depth, (texel.x & 1) + 2 * (texel.y & 1));
  imageStore(blocked_and_depth, texel, vec4(share, depth, 0, 0));
}
