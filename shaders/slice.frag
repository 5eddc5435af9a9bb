in Slice {
  vec3 place;
  float depth;
} slice;

void main() {
  store(scale_colour(textureLod(map, slice.place, 0.0).g), vec3(0, 0, 1), slice.depth, no_particle);
  packed_normal.a = 1.0; // unlit, so that its colours are the legend's
}
