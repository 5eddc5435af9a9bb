in Surface {
  vec3 normal;
  vec3 colour;
  float depth;
} surface;

void main() {
  store(surface.colour, normalize(surface.normal), surface.depth, no_particle);
}
