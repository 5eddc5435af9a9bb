#include "base/error.hpp"

namespace corpuscle {

std::string format_arguments(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

}  // namespace corpuscle
