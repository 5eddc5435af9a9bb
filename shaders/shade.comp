// Lights the G-buffer, lays what is translucent or glows over it, and averages the result with the
// earlier samples of the same view.

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D colours;
layout(binding = 1) uniform sampler2D normals;
layout(binding = 2) uniform sampler2D depths;
layout(binding = 3) uniform sampler2D blocked_and_depths;
layout(binding = 4) uniform sampler2D veil_colours;
layout(binding = 5) uniform sampler2D veil_thicknesses;
layout(location = 0) uniform bool is_veiled;
layout(binding = 7) uniform sampler2D glow;
layout(location = 1) uniform ivec2 glow_corner; // negative if nothing glows
layout(binding = 0, rgba16f) uniform image2D average;
layout(binding = 1, rgba8) writeonly uniform image2D picture;

// Averages occlusion over two texels each way, leaving out those that lie on other surfaces.
float openness(ivec2 pixel, float depth) {
  ivec2 last = textureSize(blocked_and_depths, 0) - 1;
  float tolerance = 0.3 * view.occlusion_pixels * view.pixel_size;
  vec2 sums = vec2(0, 1e-4);
  for (int i = 0; i < 9; ++i) {
    ivec2 texel = pixel / 2 + ivec2(i % 3, i / 3) - 1;
    vec2 overlap = clamp(1.5 - abs(vec2(texel) - 0.5 * vec2(pixel)), 0.0, 1.0);
    vec2 found = texelFetch(blocked_and_depths, clamp(texel, ivec2(0), last), 0).rg;
    float likeness = 1.0 - min(abs(found.y - depth), tolerance) / tolerance;
    sums += overlap.x * overlap.y * likeness * vec2(found.x, 1);
  }
  return exp(-7.0 * view.occlusion * sums.x / sums.y);
}

vec3 light(ivec2 pixel, float depth) {
  vec3 colour = texelFetch(colours, pixel, 0).rgb;
  vec4 packed_normal = texelFetch(normals, pixel, 0);
  if (packed_normal.a > 0.5) return to_linear(colour);
  float open = 1.0;
  if (view.occlusion > 0.0) open = openness(pixel, depth);
  return lit(colour, normalize(packed_normal.xyz * 2.0 - 1.0), eye_point(vec2(pixel), depth), open);
}

// Mixed as the eye judges brightness, or a faint veil would glare on a dark background.
vec3 behind_veil(vec3 colour, ivec2 pixel) {
  vec4 veil = texelFetch(veil_colours, pixel, 0);
  if (veil.a <= 0.0) return colour;
  float clear = exp(-texelFetch(veil_thicknesses, pixel, 0).r);
  return to_linear(mix(to_srgb(veil.rgb / veil.a), to_srgb(colour), clear));
}

// An inverse hyperbolic sine shows faint tails beside bright cores, and keeps their hue (Lupton et
// al. 2004), until the brightest burn out to white.
vec3 behind_glow(vec3 colour, ivec2 pixel) {
  vec3 light = texelFetch(glow, pixel + glow_corner, 0).rgb;
  float peak = max(light.r, max(light.g, light.b));
  if (peak <= 0.0) return colour;
  float level = asinh(peak * 600.0) / 7.5;
  vec3 shown = mix(to_srgb(light / peak), vec3(1), smoothstep(0.7, 1.7, level)) * min(level, 1.0);
  return to_linear(1.0 - (1.0 - to_srgb(colour)) * (1.0 - shown));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(picture)))) return;
  float depth = texelFetch(depths, pixel, 0).r;
  vec3 colour = view.background;
  if (depth < nothing) colour = light(pixel, depth);
  if (is_veiled) colour = behind_veil(colour, pixel);
  if (glow_corner.x >= 0) colour = behind_glow(colour, pixel);
  if (view.sample_index > 0u) {
    colour = mix(imageLoad(average, pixel).rgb, colour, 1.0 / float(view.sample_index + 1u));
  }
  imageStore(average, pixel, vec4(colour, 1));
  imageStore(picture, pixel, vec4(to_srgb(colour), 1));
}
