layout(depth_less) out float gl_FragDepth;

in Sphere {
  flat vec4 centre_and_radius;
  flat uvec2 colour_and_particle;
  vec3 start;
} sphere;

void main() {
  vec3 centre = sphere.centre_and_radius.xyz;
  float radius = sphere.centre_and_radius.w;
  vec3 back = toward_eye(sphere.start);
  vec3 offset = sphere.start - centre;
  vec3 closest = offset - dot(offset, back) * back;
  float half_chord_squared = radius * radius - dot(closest, closest);
  if (half_chord_squared < 0.0) discard;

  float half_chord = sqrt(half_chord_squared);
  vec2 stretch = clip_stretch(centre + closest, -back, vec2(-half_chord, half_chord));
  if (stretch.x > stretch.y) discard;

  vec3 outward = closest - stretch.x * back;
  vec3 hit = centre + outward;
  bool is_cap = stretch.x > -half_chord;
  // Where caps overlap, that of the nearest centre shows.
  gl_FragDepth = window_depth(is_cap ? hit - 0.05 * length(outward) * back : hit);
  store(unpackUnorm4x8(sphere.colour_and_particle.x).rgb, is_cap ? cap_normal(-back) : outward / radius,
        -hit.z, sphere.colour_and_particle.y);
}
