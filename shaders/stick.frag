layout(depth_less) out float gl_FragDepth;

layout(location = 6) uniform float dash; // its length, or 0 for none

in Stick {
  flat vec4 middle_and_radius;
  flat vec4 axis_and_half_length;
  flat uvec4 colours_and_particles;
  vec3 start;
} stick;

void main() {
  vec3 axis = stick.axis_and_half_length.xyz;
  float radius = stick.middle_and_radius.w;
  vec3 ray = -toward_eye(stick.start);
  vec3 offset = stick.start - stick.middle_and_radius.xyz;

  // Seen along its axis, the cylinder is a circle.
  vec3 flat_ray = ray - dot(ray, axis) * axis;
  vec3 flat_offset = offset - dot(offset, axis) * axis;
  float a = dot(flat_ray, flat_ray);
  float b = dot(flat_ray, flat_offset);
  float discriminant = b * b - a * (dot(flat_offset, flat_offset) - radius * radius);
  if (discriminant <= 0.0) discard;
  vec2 whole = (-b + vec2(-1, 1) * sqrt(discriminant)) / a;
  vec2 stretch = clip_stretch(stick.start, ray, whole);
  if (stretch.x > stretch.y) discard;
  float travelled = stretch.x;
  float along = dot(offset + travelled * ray, axis);
  if (abs(along) > stick.axis_and_half_length.w) discard; // the spheres at its ends close it
  if (dash > 0.0 && fract(0.5 * along / dash + 0.3) > 0.6) discard;

  vec3 hit = stick.start + travelled * ray;
  uvec2 half_of = along < 0.0 ? stick.colours_and_particles.xz : stick.colours_and_particles.yw;
  gl_FragDepth = window_depth(hit);
  vec3 normal = travelled > whole.x ? cap_normal(ray) : (flat_offset + travelled * flat_ray) / radius;
  store(unpackUnorm4x8(half_of.x).rgb, normal, -hit.z, half_of.y);
}
