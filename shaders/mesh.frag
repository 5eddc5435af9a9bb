// Its switch is shows_inside.

in Surface {
  vec3 normal;
  vec3 colour;
  float depth;
} surface;

void main() {
  vec3 normal = normalize(surface.normal);
  if (!shows_inside || gl_FrontFacing) {
    store(surface.colour, normal, surface.depth, no_particle);
    return;
  }
  // The inside shows only through a cut. That of a single plane is drawn closed.
  vec3 point = eye_point(floor(gl_FragCoord.xy), surface.depth);
  vec3 back = toward_eye(point);
  if (view.clip_thickness < nothing) {
    store(0.6 * surface.colour, -normal, surface.depth, no_particle);
    return;
  }
  point += back * clip_stretch(point, back, vec2(0, surface.depth)).y;
  store(mix(surface.colour, vec3(0.62), 0.7), cap_normal(-back), -point.z, no_particle);
}
