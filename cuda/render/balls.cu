#include "cuda/primitives/runtime.hpp"
#include "cuda/render/balls.hpp"

namespace corpuscle::cuda {
namespace {

__global__ void gather_balls(ParticleView particles, BallSize size, Ball* balls) {
  const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < particles.count) balls[i] = make_ball(particles, size, i);
}

class CudaBallWriter final : public BallWriter {
 public:
  void write(const ParticleView& particles, BallSize size, Ball* balls) override {
    if (particles.count == 0) return;
    constexpr int threads = 256;
    gather_balls<<<blocks_for(particles.count, threads), threads, 0, stream()>>>(particles, size,
                                                                                 balls);
    wait("writing spheres");
  }
};

}  // namespace

std::unique_ptr<BallWriter> make_ball_writer(Device&) {
  return std::make_unique<CudaBallWriter>();
}

}  // namespace corpuscle::cuda
