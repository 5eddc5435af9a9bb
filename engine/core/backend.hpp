#pragma once

#include <any>
#include <map>
#include <memory>
#include <string>
#include <typeindex>

#include "core/device.hpp"

namespace corpuscle {

/// A device, with its implementation of each interface that the engine declares.
/// It must outlive everything that holds its memory.
class Backend {
 public:
  template <class Interface>
  using Factory = std::unique_ptr<Interface> (*)(Device&);

  Backend(std::string name, std::unique_ptr<Device> device)
      : name_(std::move(name)), device_(std::move(device)) {}

  /// "cpu" or "cuda".
  const std::string& name() const { return name_; }
  Device& device() const { return *device_; }

  template <class Interface>
  void provide(Factory<Interface> factory) {
    factories_[typeid(Interface)] = factory;
  }
  template <class Interface>
  std::unique_ptr<Interface> make() const {
    return std::any_cast<Factory<Interface>>(factories_.at(typeid(Interface)))(*device_);
  }

 private:
  std::string name_;
  std::unique_ptr<Device> device_;
  std::map<std::type_index, std::any> factories_;
};

}  // namespace corpuscle
