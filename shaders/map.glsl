// Prefixed to the shaders that read a map. Its texels hold a density and a place on the colour scale.

layout(binding = 6) uniform sampler3D map;
layout(location = 8) uniform vec3 colour_stops[7];

vec3 scale_colour(float fraction) {
  int below = min(int(fraction * 6.0), 5);
  return mix(colour_stops[below], colour_stops[below + 1], fraction * 6.0 - float(below));
}
