#include "gravity/source/body_sample.hpp"

namespace corpuscle::gravity {

Bodies gather_sample(const Bodies& own, uint64_t stride, Communicator& ranks) {
  const auto gather = [&]<class T>(const std::vector<T>& values, std::vector<T>& all) {
    std::vector<T> chosen;
    for (uint64_t i = (stride - own.before % stride) % stride; i < own.size(); i += stride)
      chosen.push_back(values[i]);
    ranks.funnel(bytes_of<T>(chosen), [&](std::string_view bytes) { append_values(bytes, all); });
  };
  Bodies sample;
  gather(own.masses, sample.masses);
  gather(own.ids, sample.ids);
  gather(own.components, sample.components);
  sample.positions.resize(sample.masses.size());
  sample.velocities.resize(sample.masses.size());
  return sample;
}

}  // namespace corpuscle::gravity
