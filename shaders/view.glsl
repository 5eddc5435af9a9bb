// Prefixed to every shader. Eye space has the eye at 0, looking along -z, and depth is -z.
// The depth buffer runs from 1 at the eye to 0 far away, where floats are most precise.

layout(std140, binding = 0) uniform View {
  mat4 projection;
  vec3 background;  // sRGB
  float pixel_size; // at the target's depth
  vec2 first_pixel; // where pixel (0, 0) of this part lies, from the centre of the whole image
  float target_depth;
  float half_height; // of the whole image, at the target's depth
  float depth_cue;
  float occlusion;
  float occlusion_pixels;
  uint sample_index;
  bool orthographic;
  float shadows;
  float outlines;
  float background_alpha;
  vec4 clip_plane;      // what lies on its positive side is cut away
  float clip_thickness; // and what lies so far on the other
} view;

const float nothing = 3e38; // the depth where nothing was drawn
const uint no_particle = 0xffffffffu;

// Software OpenGL runs a branch that no lane takes, but leaves a loop once all lanes have.
int count_if(bool is_needed, int count) { return is_needed ? count : 0; }

// The point that a pixel shows at a depth.
vec3 eye_point(vec2 pixel, float depth) {
  float scale = view.pixel_size * (view.orthographic ? 1.0 : depth / view.target_depth);
  return vec3((pixel + view.first_pixel) * scale, -depth);
}

float window_depth(vec3 point) {
  vec4 clip = view.projection * vec4(point, 1);
  return clip.z / clip.w;
}

vec3 toward_eye(vec3 point) { return view.orthographic ? vec3(0, 0, 1) : -normalize(point); }

vec3 perpendicular_to(vec3 unit) {
  return normalize(cross(unit, abs(unit.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
}
