#pragma once

#include <any>
#include <map>
#include <memory>
#include <string>
#include <typeindex>

#include "compute/device.hpp"

namespace corpuscle {

class Communicator;

/// A device, with its implementation of each interface that the engine declares.
/// It must outlive everything that holds its memory.
class Backend {
 public:
  template <class Interface>
  using Factory = std::unique_ptr<Interface> (*)(Device&);

  Backend(std::string name, std::unique_ptr<Device> device);

  /// "cpu" or "cuda".
  const std::string& name() const { return name_; }
  Device& device() const { return *device_; }
  /// The MPI ranks that simulations are spread over. At first this process is alone.
  Communicator& ranks() const { return *ranks_; }
  void spread_over(Communicator& ranks) { ranks_ = &ranks; }

  template <class Interface>
  void provide(Factory<Interface> factory) {
    factories_[typeid(Interface)] = factory;
  }
  /// For an implementation that is constructed from the device alone.
  template <class Interface, class Implementation>
  void provide() {
    provide<Interface>([](Device& device) -> std::unique_ptr<Interface> {
      return std::make_unique<Implementation>(device);
    });
  }
  template <class Interface>
  std::unique_ptr<Interface> make() const {
    return std::any_cast<Factory<Interface>>(factories_.at(typeid(Interface)))(*device_);
  }

 private:
  std::string name_;
  std::unique_ptr<Device> device_;
  Communicator* ranks_;
  std::map<std::type_index, std::any> factories_;
};

}  // namespace corpuscle
