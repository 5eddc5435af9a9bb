layout(location = 0) uniform mat4 to_eye;

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec4 colour;

out Surface {
  vec3 normal;
  vec3 colour;
  float depth;
} surface;

void main() {
  vec4 point = to_eye * vec4(position, 1);
  surface.normal = mat3(to_eye) * normal.xyz;
  surface.colour = colour.rgb;
  surface.depth = -point.z;
  vec2 margins = clip_distances(point.xyz);
  gl_ClipDistance[0] = margins.x;
  gl_ClipDistance[1] = margins.y;
  gl_Position = view.projection * point;
}
