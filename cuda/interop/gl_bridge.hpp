#pragma once

#include "render/gl/bridge.hpp"

namespace corpuscle::cuda {

/// Needs a current OpenGL context. If that draws on another device, the bridge copies.
std::unique_ptr<render::GlBridge> make_gl_bridge(Device& device);

}  // namespace corpuscle::cuda
