#pragma once

#include <array>
#include <bit>
#include <string>
#include <vector>

#include "base/vector.hpp"
#include "io/stream/descriptor.hpp"

namespace corpuscle::test {

/// The bytes that an IMD engine sends, written without the product's own code.
struct EngineSpeech {
  int version = 3;
  std::endian order = std::endian::little;

  static std::string header(int32_t type, int32_t length);
  /// Version 3 promises all of time, energies, box, coordinates, velocities and forces.
  std::string greeting() const;
  /// Frame k is at step 10 k and time k / 2, with the temperature 300 + k, in a cube of 20. Atom i
  /// is at (k / 4, 3 i, 1), with the velocity (1, 2, i) and the force (i, -1, k).
  std::string frame(int k, int atoms) const;

  template <class T>
  std::string body(const std::vector<T>& values) const {
    std::string bytes;
    for (const T value : values) {
      const auto own = std::bit_cast<std::array<char, sizeof value>>(value);
      order == std::endian::native ? bytes.append(own.begin(), own.end())
                                   : bytes.append(own.rbegin(), own.rend());
    }
    return bytes;
  }
};

/// A server on 127.0.0.1 that a test speaks through, by hand. Each wait fails the test if it hangs.
class FakeEngine : public EngineSpeech {
 public:
  struct Command {
    int32_t type = -1;  ///< or -1 if the client has closed
    int32_t length = 0;
    std::vector<int32_t> atoms;
    std::vector<vec3> forces;
  };

  explicit FakeEngine(EngineSpeech speech = {});

  std::string address() const;
  bool has_caller() const;
  void accept();
  /// Accepts, greets, takes the client's go, and sends frame `first`.
  void start(int atoms, int first = 0);
  void send(std::string_view bytes) const;
  Command receive() const;
  /// The types of all commands up to and with the client's disconnect, after which it hangs up.
  std::vector<int> see_off();
  void hang_up() { client_ = io::Descriptor(); }

 private:
  template <class T>
  T take(std::endian stored) const;

  io::Descriptor listener_;
  io::Descriptor client_;
  int port_ = 0;
};

/// A GRO file of so many argon atoms, with velocities, in a cube of 20 Å.
std::string argon_gro(int atoms);

}  // namespace corpuscle::test
