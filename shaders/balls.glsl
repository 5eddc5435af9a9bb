// Prefixed to the vertex shaders of spheres and sticks, which fetch their own data.

layout(location = 0) uniform mat4 to_eye;

struct Ball {
  float x, y, z, radius;
  uint colour, particle;
};
layout(std430, binding = 0) readonly buffer Balls { Ball balls[]; };

const vec2 quad[6] = {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1)};
const vec4 clipped = vec4(2, 2, 2, 1);

vec3 position_of(Ball ball) { return vec3(ball.x, ball.y, ball.z); }
vec3 centre_of(Ball ball) { return (to_eye * vec4(position_of(ball), 1)).xyz; }

// Anything thinner than a pixel would flicker or vanish.
float drawn_radius(Ball ball, vec3 centre) {
  float pixel = view.pixel_size * (view.orthographic ? 1.0 : -centre.z / view.target_depth);
  return max(ball.radius, 0.6 * pixel);
}
