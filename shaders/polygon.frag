layout(location = 2) uniform vec2 edge_width_and_polygon_size;
layout(location = 3) uniform vec3 edge_colour;

in Tile {
  flat uint colour_and_role;
  flat uint particle;
  float inward;
  float depth;
} tile;

void main() {
  float pixel = view.pixel_size * (view.orthographic ? 1.0 : tile.depth / view.target_depth);
  vec2 pixels = edge_width_and_polygon_size / pixel;
  float from_rim = tile.inward / max(length(vec2(dFdx(tile.inward), dFdy(tile.inward))), 1e-9);
  // The share of this pixel that the line covers
  vec2 sides = clamp(vec2(0.5, -0.5) * pixels.x - from_rim + 0.5, 0.0, 1.0);
  float ink = (sides.x - sides.y) * smoothstep(2.0, 6.0, pixels.y);
  vec3 colour = mix(unpackUnorm4x8(tile.colour_and_role).rgb, edge_colour, ink);
  store(colour, vec3(0, 0, 1), tile.depth, tile.particle);
  packed_normal.a = 1.0; // unlit, so that its colours are the legend's
}
