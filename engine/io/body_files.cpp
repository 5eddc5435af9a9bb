#include "io/body_files.hpp"

#include "io/formats.hpp"

namespace corpuscle {

Bodies read_bodies(const std::string& path, std::string_view format, const Warn& warn,
                   const Progress& progress, Part part) {
  const Format& chosen = choose_format(path, format);
  if (chosen.read_bodies == nullptr) {
    fail("{}: a {} file holds no gravitating bodies. Give HDF5, tipsy, extended XYZ or a table.",
         path, chosen.name);
  }
  Bodies bodies = chosen.read_bodies(InputFile(path, progress), warn, part);
  bodies.check(path);
  return bodies;
}

}  // namespace corpuscle
