// The inside of a mesh, which shows only through a cut. That of a single plane is drawn closed.

void store_inside(vec3 colour, vec3 normal, float depth) {
  if (view.clip_thickness < nothing) {
    store(0.6 * colour, -normal, depth, no_particle);
    return;
  }
  vec3 point = eye_point(floor(gl_FragCoord.xy), depth);
  vec3 back = toward_eye(point);
  point += back * clip_stretch(point, back, vec2(0, depth)).y;
  store(mix(colour, vec3(0.62), 0.7), cap_normal(-back), -point.z, no_particle);
}
