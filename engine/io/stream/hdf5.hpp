#pragma once

#include <highfive/H5File.hpp>
#include <highfive/H5Utility.hpp>

#include <mutex>

#include "base/error.hpp"

namespace corpuscle::io {

inline std::recursive_mutex& hdf5_mutex() {
  static std::recursive_mutex mutex;  // the library has global state
  return mutex;
}

/// Runs work with the library to itself, and turns its failures into messages.
template <class Work>
auto with_hdf5(const std::string& path, std::string_view cannot, Work work) {
  const std::scoped_lock lock(hdf5_mutex());
  const HighFive::SilenceHDF5 silence;
  try {
    return work();
  } catch (const HighFive::Exception& failure) {
    fail("{}: {} ({})", path, cannot, failure.what());
  }
}

/// False too if the file cannot be opened. The reader of its extension will say why.
inline bool hdf5_has(const std::string& path, const std::string& object) {
  const std::scoped_lock lock(hdf5_mutex());
  const HighFive::SilenceHDF5 silence;
  try {
    return HighFive::File(path).exist(object);
  } catch (const HighFive::Exception&) {
    return false;
  }
}

/// The numbers of an attribute of any shape. It is empty if there is none, or if that holds text.
template <class Object>
std::vector<double> read_attribute(const Object& object, const std::string& name) {
  if (!object.hasAttribute(name)) return {};
  const HighFive::Attribute found = object.getAttribute(name);
  if (found.getDataType().getClass() == HighFive::DataTypeClass::String) return {};
  std::vector<double> values(found.getSpace().getElementCount());
  if (!values.empty()) found.read_raw(values.data());
  return values;
}

constexpr std::string_view unreadable_hdf5 = "it is truncated, damaged, or not HDF5.";

}  // namespace corpuscle::io
