layout(location = 0) uniform mat4 to_eye;

layout(location = 0) in vec2 position;
layout(location = 1) in uint colour_and_role;
layout(location = 2) in uint particle;

out Tile {
  flat uint colour_and_role;
  flat uint particle;
  float inward; // 0 on the rim, and 1 at the centre
  float depth;
} tile;

void main() {
  const uint centre = 1u;
  uint role = colour_and_role >> 24;
  vec4 point = to_eye * vec4(position, 0, 1);
  tile.colour_and_role = colour_and_role;
  tile.particle = particle;
  tile.inward = role >= centre ? 1.0 : 0.0;
  tile.depth = -point.z;
  gl_Position = view.projection * point;
  // Shadows lie just in front of the polygons, and arrows in front of those.
  if (role > centre) gl_Position.z *= 1.0 + float(role - centre) * (view.orthographic ? 4e-6 : 2e-4);
}
