// Prefixed to the shaders of whatever the clipping planes cut.

layout(location = 7) uniform bool is_clipped;

// Both are positive between the planes.
vec2 clip_distances(vec3 point) {
  float height = dot(view.clip_plane, vec4(point, 1));
  return is_clipped ? vec2(-height, min(view.clip_thickness, 1e20) + height) : vec2(1);
}

// Narrows a stretch of a ray to its part between the planes. It is then empty if x > y.
vec2 clip_stretch(vec3 start, vec3 ray, vec2 stretch) {
  if (!is_clipped) return stretch;
  float rise = dot(view.clip_plane.xyz, ray);
  vec2 meets = clip_distances(start) * vec2(1, -1) / (abs(rise) < 1e-9 ? 1e-9 : rise);
  return vec2(max(stretch.x, min(meets.x, meets.y)), min(stretch.y, max(meets.x, meets.y)));
}

vec3 cap_normal(vec3 ray) { return faceforward(view.clip_plane.xyz, ray, view.clip_plane.xyz); }
