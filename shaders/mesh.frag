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
  } else {
    store_inside(surface.colour, normal, surface.depth);
  }
}
