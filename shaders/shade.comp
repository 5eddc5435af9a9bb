// Lights the G-buffer, and averages the result with the earlier samples of the same view.

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D colours;
layout(binding = 1) uniform sampler2D normals;
layout(binding = 2) uniform sampler2D depths;
layout(binding = 3) uniform sampler2D blocked_and_depths;
layout(binding = 0, rgba16f) uniform image2D average;
layout(binding = 1, rgba8) writeonly uniform image2D picture;

vec3 to_linear(vec3 srgb) { return pow(srgb, vec3(2.2)); }
vec3 to_srgb(vec3 linear) { return pow(clamp(linear, 0.0, 1.0), vec3(1.0 / 2.2)); }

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
  const vec3 key = normalize(vec3(-0.45, 0.6, 0.75));
  const vec3 fill = normalize(vec3(0.7, -0.2, 0.5));
  vec3 colour = to_linear(texelFetch(colours, pixel, 0).rgb);
  vec3 normal = normalize(texelFetch(normals, pixel, 0).xyz * 2.0 - 1.0);
  vec3 point = eye_point(vec2(pixel), depth);
  vec3 back = toward_eye(point);
  float open = 1.0;
  if (view.occlusion > 0.0) open = openness(pixel, depth);

  float sky = 0.36 + 0.1 * normal.y;
  float direct = 0.68 * max(dot(normal, key), 0.0) + 0.16 * max(dot(normal, fill), 0.0);
  float gloss = 0.16 * pow(max(dot(normal, normalize(key + back)), 0.0), 40.0);
  vec3 lit = colour * (sky * open + direct * mix(open, 1.0, 0.25)) + gloss * open;
  float far = smoothstep(-0.5, 1.5, (depth - view.target_depth) / view.half_height);
  return to_linear(mix(to_srgb(lit), to_srgb(view.background), view.depth_cue * far));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(picture)))) return;
  float depth = texelFetch(depths, pixel, 0).r;
  vec3 colour = view.background;
  if (depth < nothing) colour = light(pixel, depth);
  if (view.sample_index > 0u) {
    colour = mix(imageLoad(average, pixel).rgb, colour, 1.0 / float(view.sample_index + 1u));
  }
  imageStore(average, pixel, vec4(colour, 1));
  imageStore(picture, pixel, vec4(to_srgb(colour), 1));
}
