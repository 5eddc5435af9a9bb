// A square that faces the eye and touches the front of the sphere.

out Sphere {
  flat vec4 centre_and_radius;
  flat uvec2 colour_and_particle;
  vec3 start;
} sphere;

void main() {
  Ball ball = balls[gl_VertexID / 6];
  vec3 centre = centre_of(ball);
  float radius = drawn_radius(ball, centre);
  vec3 front = toward_eye(centre);
  vec3 across = perpendicular_to(front);
  vec2 corner = quad[gl_VertexID % 6];

  sphere.centre_and_radius = vec4(centre, radius);
  sphere.colour_and_particle = uvec2(ball.colour, ball.particle);
  sphere.start = centre + radius * (front + corner.x * across + corner.y * cross(front, across));
  gl_Position = ball.radius > 0.0 ? view.projection * vec4(sphere.start, 1) : clipped;
}
