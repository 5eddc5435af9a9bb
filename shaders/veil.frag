// A translucent surface. Like a thin sheet, it hides more where it is seen at a slant.

layout(location = 1) uniform float opacity;

in Surface {
  vec3 normal;
  vec3 colour;
  float depth;
} surface;

layout(location = 0) out vec4 weighted_colour;
layout(location = 1) out float thickness;

void main() {
  vec3 point = eye_point(floor(gl_FragCoord.xy), surface.depth);
  vec3 normal = normalize(surface.normal);
  thickness = optical_depth(opacity) * 0.6 / max(abs(dot(normal, toward_eye(point))), 0.15);
  weighted_colour = vec4(lit(surface.colour, normal, point, 1.0), 1) *
                    veil_weight(surface.depth, 1.0 - exp(-thickness));
}
