#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace corpuscle::io::imd {

/// Where an engine listens.
struct Address {
  std::string host;
  uint16_t port = 8888;

  /// Whether an input is meant as an address, which it is if it starts with imd://.
  static bool is_named_by(std::string_view input);
  /// From imd://HOST:PORT, where the port may be left out and an IPv6 host stands in brackets.
  /// Throws UsageError.
  static Address parse(std::string_view input);
  std::string name() const;

  bool operator==(const Address&) const = default;
};

}  // namespace corpuscle::io::imd
