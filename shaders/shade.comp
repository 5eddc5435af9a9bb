// Lights the G-buffer, lays what is translucent or glows over it, and averages the result with the
// earlier samples of the same view. Its switches are has_occlusion, has_shadows, has_outlines,
// has_projection, has_translucent, glows and is_first_sample.

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D colours;
layout(binding = 1) uniform sampler2D normals;
layout(binding = 3) uniform sampler2D blocked_and_depths;
layout(binding = 4) uniform sampler2D translucent_colours;
layout(binding = 5) uniform sampler2D translucent_thicknesses;
layout(binding = 7) uniform sampler2D glow;
layout(location = 1) uniform ivec2 glow_corner;
layout(binding = 8) uniform sampler2D light_depths;
layout(location = 2) uniform mat4 to_light; // from the eye to a texel of those, and its depth
layout(location = 6) uniform float light_texel; // its width in the scene
layout(binding = 12) uniform sampler2D projection_colours;
layout(binding = 0, rgba16f) uniform image2D average;
layout(binding = 1, rgba8) writeonly uniform image2D picture;

// Averages occlusion over two texels each way, leaving out those that lie on other surfaces.
float openness(ivec2 pixel, float depth) {
  ivec2 last = textureSize(blocked_and_depths, 0) - 1;
  float tolerance = 0.3 * view.occlusion_pixels * view.pixel_size;
  vec2 sums = vec2(0, 1e-4);
  for (int i = 0; i < count_if(depth < nothing, 9); ++i) {
    ivec2 texel = pixel / 2 + ivec2(i % 3, i / 3) - 1;
    vec2 overlap = clamp(1.5 - abs(vec2(texel) - 0.5 * vec2(pixel)), 0.0, 1.0);
    vec2 found = texelFetch(blocked_and_depths, clamp(texel, ivec2(0), last), 0).rg;
    float likeness = 1.0 - min(abs(found.y - depth), tolerance) / tolerance;
    sums += overlap.x * overlap.y * likeness * vec2(found.x, 1);
  }
  return exp(-7.0 * view.occlusion * sums.x / sums.y);
}

float sunniness(vec3 point, vec3 normal) {
  vec3 place = (to_light * vec4(point + 2.5 * light_texel * normal, 1)).xyz;
  ivec2 size = textureSize(light_depths, 0);
  if (any(lessThan(place.xy, vec2(2))) || any(greaterThan(place.xy, vec2(size - 2)))) return 1.0;
  float shaded = 0.0;
  for (int i = 0; i < 9; ++i) {
    ivec2 texel = ivec2(place.xy) + ivec2(i % 3, i / 3) - 1;
    vec2 overlap = clamp(1.5 - abs(vec2(texel) + 0.5 - place.xy), 0.0, 1.0);
    if (texelFetch(light_depths, texel, 0).r < place.z - 1.5 * light_texel) shaded += overlap.x * overlap.y;
  }
  return 1.0 - view.shadows * shaded / 4.0;
}

vec3 light(ivec2 pixel, float depth) {
  vec3 colour = texelFetch(colours, pixel, 0).rgb;
  vec4 packed_normal = texelFetch(normals, pixel, 0);
  if (packed_normal.a > 0.5) return colour;
  vec3 normal = normalize(packed_normal.xyz * 2.0 - 1.0);
  vec3 point = eye_point(vec2(pixel), depth);
  float open = 1.0;
  if (has_occlusion) open = openness(pixel, depth);
  float sunny = 1.0;
  if (has_shadows) sunny = sunniness(point, normal);
  return lit(colour, normal, point, open, sunny);
}

// Ink, just outside whatever stands clear of this pixel. A slope that goes on is no edge.
vec4 outline(ivec2 pixel, float depth) {
  float width = view.outlines * view.half_height / view.pixel_size / 500.0;
  float reach = max(floor(width + fract(0.5 + 0.618034 * float(view.sample_index))), 1.0);
  ivec2 last = textureSize(depths, 0) - 1;
  float nearest = nothing;
  for (int i = 0; i < 4; ++i) {
    ivec2 offset = ivec2(round(reach * vec2(cos(0.785398 * float(i)), sin(0.785398 * float(i)))));
    float one = texelFetch(depths, clamp(pixel + offset, ivec2(0), last), 0).r;
    float other = texelFetch(depths, clamp(pixel - offset, ivec2(0), last), 0).r;
    float slope = clamp(max(one, other) - depth, 0.0, 8.0 * reach * view.pixel_size);
    if (depth - min(one, other) > 0.025 * view.half_height + slope) nearest = min(nearest, min(one, other));
  }
  if (nearest == nothing) return vec4(0);
  return vec4(lit(vec3(0.05), vec3(0, 0, -1), eye_point(vec2(pixel), nearest), 0.0, 0.0), min(width, 1.0));
}

// Mixed as the eye judges brightness, or a faint surface would glare on a dark background.
vec4 behind_translucent(vec4 colour, ivec2 pixel) {
  vec4 translucent = texelFetch(translucent_colours, pixel, 0);
  if (translucent.a > 0.0)
    colour = over(vec4(translucent.rgb / translucent.a, 1.0 - exp(-texelFetch(translucent_thicknesses, pixel, 0).r)), colour);
  uvec4 sheets = texelFetch(sheet_colour_texels, first_sheet(pixel) / sheet_count);
  if (sheets == uvec4(0)) return colour;
  for (int k = sheet_count - 1; k >= 0; --k) colour = over(unpackUnorm4x8(sheets[k]), colour);
  return colour;
}

// An inverse hyperbolic sine shows faint tails beside bright cores, and keeps their hue (Lupton et
// al. 2004), until the brightest burn out to white.
vec4 behind_glow(vec4 colour, ivec2 pixel) {
  vec3 light = texelFetch(glow, pixel + glow_corner, 0).rgb;
  float peak = max(light.r, max(light.g, light.b));
  if (peak <= 0.0) return colour;
  float level = asinh(peak * 600.0) / 7.5;
  vec3 shown = mix(to_srgb(light / peak), vec3(1), smoothstep(0.7, 1.7, level)) * min(level, 1.0);
  float alpha = mix(colour.a, 1.0, min(level, 1.0));
  return vec4((1.0 - (1.0 - colour.rgb * colour.a) * (1.0 - shown)) / max(alpha, 1e-9), alpha);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(picture)))) return;
  float depth = texelFetch(depths, pixel, 0).r;
  vec4 colour = vec4(view.background, view.background_alpha);
  if (has_projection) colour = over(texelFetch(projection_colours, pixel, 0), colour);
  if (depth < nothing) colour = vec4(light(pixel, depth), 1);
  if (has_outlines) colour = over(outline(pixel, depth), colour);
  if (has_translucent) colour = behind_translucent(colour, pixel);
  if (glows) colour = behind_glow(colour, pixel);
  if (!is_first_sample) {
    vec4 sum = mix(imageLoad(average, pixel), vec4(to_linear(colour.rgb), 1) * colour.a, 1.0 / float(view.sample_index + 1u));
    imageStore(average, pixel, sum);
    colour = vec4(to_srgb(sum.rgb / max(sum.a, 1e-9)), sum.a);
  } else {
    imageStore(average, pixel, vec4(to_linear(colour.rgb), 1) * colour.a);
  }
  imageStore(picture, pixel, colour);
}
