// Prefixed to fragment shaders, which all fill the same G-buffer.

layout(location = 1) uniform uint layer; // counted from 1

layout(location = 0) out vec4 colour_and_layer;
layout(location = 1) out vec4 packed_normal;
layout(location = 2) out float eye_depth;
layout(location = 3) out uint particle_index;

void store(vec3 colour, vec3 normal, float depth, uint particle) {
  colour_and_layer = vec4(colour, float(layer) / 255.0);
  packed_normal = vec4(normal * 0.5 + 0.5, 0);
  eye_depth = depth;
  particle_index = particle;
}
