layout(location = 0) uniform mat4 to_eye; // from the texture's coordinates
layout(location = 2) uniform int axis;
layout(location = 3) uniform float position;

out Slice {
  vec3 place;
  float depth;
} slice;

void main() {
  vec3 place = vec3(position, gl_VertexID & 1, gl_VertexID >> 1);
  slice.place = axis == 0 ? place : axis == 1 ? place.zxy : place.yzx;
  vec4 point = to_eye * vec4(slice.place, 1);
  slice.depth = -point.z;
  gl_Position = view.projection * point;
}
