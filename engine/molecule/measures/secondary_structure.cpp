#include "molecule/measures/secondary_structure.hpp"

#include "compute/cpu_loops.hpp"
#include "molecule/attributes.hpp"
#include "molecule/measures/dssp_on.hpp"

namespace corpuscle::molecule {

std::string dssp_letters(const Frame& frame) {
  need_positions(frame);
  const std::unique_ptr<Device> host = make_host_device();
  const Array<char> letters = DsspOn<CpuLoops>(*host).letters(frame);
  return {letters.host().begin(), letters.host().end()};
}

}  // namespace corpuscle::molecule
