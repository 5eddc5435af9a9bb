// The three faces of a cylinder's bounding box that can face the eye.

layout(location = 2) uniform mat3 to_periodic_fractions; // zero along axes that do not repeat
layout(location = 5) uniform float stick_radius;        // or 0 for the first ball's
layout(std430, binding = 1) readonly buffer Links { uvec2 links[]; };

out Stick {
  flat vec4 middle_and_radius;
  flat vec4 axis_and_half_length;
  flat uvec4 colours_and_particles;
  vec3 start;
} stick;

void main() {
  uvec2 link = links[gl_VertexID / 18];
  Ball first = balls[link.x];
  Ball second = balls[link.y];
  vec3 span = position_of(second) - position_of(first);
  bool crosses_cell = any(greaterThan(abs(to_periodic_fractions * span), vec3(0.5)));

  vec3 middle = 0.5 * (centre_of(first) + centre_of(second));
  vec3 axis = normalize(mat3(to_eye) * span);
  if (stick_radius > 0.0) first.radius = stick_radius;
  float radius = drawn_radius(first, middle);
  float half_length = 0.5 * length(span);
  vec3 across = perpendicular_to(axis);
  mat3 box = mat3(half_length * axis, radius * across, radius * cross(axis, across));

  int face = gl_VertexID / 6 % 3;
  vec2 corner = quad[gl_VertexID % 6];
  float side = dot(box[face], toward_eye(middle)) < 0.0 ? -1.0 : 1.0;
  stick.start = middle + side * box[face] + corner.x * box[(face + 1) % 3] +
                corner.y * box[(face + 2) % 3];
  stick.middle_and_radius = vec4(middle, radius);
  stick.axis_and_half_length = vec4(axis, half_length);
  stick.colours_and_particles = uvec4(first.colour, second.colour, first.particle, second.particle);
  gl_Position = crosses_cell || half_length == 0.0 ? clipped : view.projection * vec4(stick.start, 1);
}
