#include "base/assets.hpp"

#include "base/error.hpp"

namespace corpuscle {

std::string_view asset(std::string_view name) {
  for (const Asset& each : all_assets()) {
    if (each.name == name) return each.bytes;
  }
  fail("There is no built-in file named '{}'.", name);
}

}  // namespace corpuscle
