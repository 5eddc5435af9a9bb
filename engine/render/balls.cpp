#include "render/balls.hpp"

namespace corpuscle {
namespace {

class CpuBallWriter final : public BallWriter {
 public:
  void write(const ParticleView& particles, BallSize size, Ball* balls) override {
    for (uint32_t i = 0; i < particles.count; ++i) balls[i] = make_ball(particles, size, i);
  }
};

}  // namespace

std::unique_ptr<BallWriter> make_cpu_ball_writer(Device&) {
  return std::make_unique<CpuBallWriter>();
}

}  // namespace corpuscle
