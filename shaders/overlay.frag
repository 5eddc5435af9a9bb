layout(location = 0) uniform ivec2 top_left;
layout(binding = 0) uniform sampler2D overlay; // from its top row down

layout(location = 0) out vec4 colour;

void main() {
  colour = texelFetch(overlay, (ivec2(gl_FragCoord.xy) - top_left) * ivec2(1, -1), 0);
}
