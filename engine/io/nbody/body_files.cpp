#include "io/nbody/body_files.hpp"

#include <cmath>

#include "io/formats.hpp"

namespace corpuscle::io {
namespace {

Bodies read_for_run(const std::string& path, std::string_view format, const Warn& warn,
                    const Progress& progress, const BodyRequest& request) {
  const Format& chosen = choose_format(path, format);
  if (chosen.read_bodies == nullptr) {
    fail("{}: a {} file holds no gravitating bodies. Give HDF5, tipsy, extended XYZ or a table.",
         path, chosen.name);
  }
  Bodies bodies = chosen.read_bodies(InputFile(path, progress), warn, request);
  bodies.check(path);
  if (!bodies.has_velocities)
    warn(text("{}: it has no velocities, so its bodies start at rest.", path));
  if (!bodies.has_masses) warn(text("{}: it has no masses, so each body gets a mass of 1.", path));
  return bodies;
}

}  // namespace

Bodies read_bodies(const std::string& path, std::string_view format, const Warn& warn,
                   const Progress& progress, Communicator& ranks) {
  return read_for_run(path, format, warn, progress, {.part = ranks.part(), .ranks = &ranks});
}

Bodies read_bodies(const std::string& path, std::string_view format, const Warn& warn,
                   const Progress& progress, Part part) {
  return read_for_run(path, format, warn, progress, {part});
}

std::vector<Bodies> read_shown_bodies(const std::string& path, std::string_view format,
                                      bool takes_all, const Warn& warn, const Progress& progress) {
  const Format& chosen = choose_format(path, format);
  if (chosen.read_bodies == nullptr)
    fail("{}: a {} file cannot follow a snapshot of bodies.", path, chosen.name);
  const InputFile file(path, progress);
  std::vector<Bodies> frames;
  if (takes_all && chosen.name == "table") {
    frames = read_table_frames(file, warn);
  } else {
    frames.push_back(chosen.read_bodies(file, warn, {.is_shown = true}));
  }
  for (const Bodies& bodies : frames) bodies.check(path);
  return frames;
}

Metadata metadata_of(const Bodies& bodies) {
  Metadata metadata;
  if (bodies.gravitational_constant) metadata["G"] = text("{}", *bodies.gravitational_constant);
  if (!bodies.units) return metadata;
  metadata["Length_unit"] = unit_name(Quantity::length, bodies.units->length);
  metadata["Mass_unit"] = unit_name(Quantity::mass, bodies.units->mass);
  metadata["Speed_unit"] = unit_name(Quantity::speed, bodies.units->speed);
  return metadata;
}

std::vector<GasColumn> saved_gas_columns(const Bodies& bodies, Communicator& ranks) {
  if (ranks.sum(bodies.densities.size()) == 0) return {};
  return {{"internal_energy", bodies.internal_energies},
          {"density", bodies.densities},
          {"pressure", bodies.pressures},
          {"smoothing_length", bodies.smoothing_lengths}};
}

double comoving_velocity_factor(double time, double redshift) {
  return redshift > -1 && redshift != 0 && std::abs(time * (1 + redshift) - 1) < 1e-3
             ? std::sqrt(time)
             : 1;
}

bool seems_comoving(double time, double redshift, double omega_matter) {
  return comoving_velocity_factor(time, redshift) != 1 ||
         (omega_matter > 0 && std::abs(time - 1) < 1e-6 && std::abs(redshift) < 1e-6);
}

}  // namespace corpuscle::io
