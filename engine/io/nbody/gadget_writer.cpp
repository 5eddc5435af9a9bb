// The HDF5 library only lays the file out. The bodies then go to their places a piece at a time, so
// nothing holds them all, and a full disk is met by OutputFile and not within the library.
#include <algorithm>

#include "io/nbody/body_files.hpp"
#include "io/stream/hdf5.hpp"

namespace corpuscle::io {
namespace {

struct Column {
  const char* name;
  HighFive::DataType (*type)();
  size_t width;
  size_t bytes;  ///< of a body
  void (*append)(const Bodies&, size_t, std::string&);
};

/// `Of` gives a body's row, which is made of numbers of the type T.
template <class T, class Of>
constexpr Column column(const char* name, Of /*of*/) {
  using Row = std::invoke_result_t<Of, const Bodies&, size_t>;
  constexpr size_t bytes = sizeof(Row);
  return {name, HighFive::create_datatype<T>, bytes / sizeof(T), bytes,
          [](const Bodies& bodies, size_t i, std::string& rows) {
            const Row row = Of()(bodies, i);
            rows.append(reinterpret_cast<const char*>(&row), bytes);
          }};
}

double entry_or_zero(const std::vector<double>& field, size_t i) {
  return field.empty() ? 0 : field[i];
}

constexpr std::array gadget_columns{
    column<double>("Coordinates", [](const Bodies& b, size_t i) { return b.positions[i]; }),
    column<double>("Velocities", [](const Bodies& b, size_t i) { return b.velocities[i]; }),
    column<double>("Masses", [](const Bodies& b, size_t i) { return b.masses[i]; }),
    column<uint64_t>("ParticleIDs", [](const Bodies& b, size_t i) { return b.ids[i]; }),
    column<float>("Acceleration", [](const Bodies& b, size_t i) { return vec3(b.fields[i]); }),
    column<float>("Potential", [](const Bodies& b, size_t i) { return b.fields[i].w; }),
    // Only gas has the rest. Gadget's smoothing length is where the kernel ends.
    column<double>("InternalEnergy",
                   [](const Bodies& b, size_t i) { return entry_or_zero(b.internal_energies, i); }),
    column<double>("Density",
                   [](const Bodies& b, size_t i) { return entry_or_zero(b.densities, i); }),
    column<double>("SmoothingLength", [](const Bodies& b, size_t i) {
      return 2 * entry_or_zero(b.smoothing_lengths, i);
    })};

std::span<const Column> columns_of_type(size_t type, bool has_gas) {
  constexpr size_t of_gas = 3;
  return std::span(gadget_columns)
      .first(gadget_columns.size() - (type == 0 && has_gas ? 0 : of_gas));
}

struct PlacedAndUnfilled {
  void apply(hid_t list) const {
    H5Pset_alloc_time(list, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(list, H5D_FILL_TIME_NEVER);
  }
};

/// The file, its groups and its datasets would each record when they were made, and the same bodies
/// would give other bytes a second later.
template <class Properties>
Properties undated() {
  struct Undated {
    void apply(hid_t list) const { H5Pset_obj_track_times(list, false); }
  };
  Properties properties;
  properties.add(Undated());
  return properties;
}

/// No one else knows the file yet, and the file systems of clusters often cannot lock.
struct Unlocked {
  void apply(hid_t list) const { H5Pset_file_locking(list, false, true); }
};

/// Other programs read BoxSize, which cannot say where the box starts or along which axes it
/// repeats.
void write_box(HighFive::Group& header, const std::optional<Cell>& box) {
  if (!box) {
    header.createAttribute("BoxSize", 0.0);
    return;
  }
  std::vector<double> sides;
  std::vector<double> edges;
  std::vector<double> origin;
  std::vector<int> periodic;
  for (int axis = 0; axis < 3; ++axis) {
    sides.push_back(glm::length(box->edges[axis]));
    for (int k = 0; k < 3; ++k) edges.push_back(box->edges[axis][k]);
    origin.push_back(box->corner[axis]);
    periodic.push_back(box->periodic[axis] ? 1 : 0);
  }
  if (std::ranges::count(sides, sides[0]) == 3) {
    header.createAttribute("BoxSize", sides[0]);
  } else {
    header.createAttribute("BoxSize", sides);
  }
  header.createAttribute("BoxEdges", edges);
  header.createAttribute("BoxOrigin", origin);
  header.createAttribute("BoxPeriodic", periodic);
}

void write_header(HighFive::Group header, const Bodies& bodies,
                  const std::vector<uint64_t>& counts) {
  const std::vector<uint32_t> low_words(counts.begin(), counts.end());
  const auto high_words = mapped(counts, [](uint64_t count) -> uint32_t { return count >> 32; });
  // Some readers take 32 bits as signed.
  if (std::ranges::max(counts) > INT32_MAX) {
    header.createAttribute("NumPart_ThisFile", counts);
  } else {
    header.createAttribute("NumPart_ThisFile", low_words);
  }
  header.createAttribute("NumPart_Total", low_words);
  header.createAttribute("NumPart_Total_HighWord", high_words);
  header.createAttribute("MassTable", std::vector<double>(counts.size()));
  header.createAttribute("Time", bodies.time);
  header.createAttribute("GravitationalConstant", bodies.gravitational_constant.value_or(1));
  if (bodies.units) {
    header.createAttribute("UnitLength_in_cm", 100 * bodies.units->length);
    header.createAttribute("UnitMass_in_g", 1000 * bodies.units->mass);
    header.createAttribute("UnitVelocity_in_cm_per_s", 100 * bodies.units->speed);
  }
  write_box(header, bodies.box);
  if (bodies.softening) header.createAttribute("PlummerSoftening", *bodies.softening);
  header.createAttribute("HubbleParam", 1.0);
  for (const char* name : {"Redshift", "Omega0", "OmegaLambda"}) header.createAttribute(name, 0.0);
  for (const char* name : {"NumFilesPerSnapshot", "Flag_DoublePrecision"})
    header.createAttribute(name, 1);
  for (const char* name : {"Flag_Sfr", "Flag_Cooling", "Flag_StellarAge", "Flag_Metals",
                           "Flag_Feedback", "Flag_Entropy_ICs"}) {
    header.createAttribute(name, 0);
  }
}

}  // namespace

std::vector<uint64_t> lay_out_gadget_file(OutputFile& output, const Bodies& bodies,
                                          const std::vector<uint64_t>& counts, bool has_gas) {
  uint64_t bytes = 0;
  for (size_t type = 0; type < counts.size(); ++type) {
    for (const Column& each : columns_of_type(type, has_gas)) bytes += counts[type] * each.bytes;
  }
  return with_hdf5(output.path(), "the HDF5 file cannot be created.", [&] {
    HighFive::FileAccessProps access;
    access.add(Unlocked());
    auto creation = undated<HighFive::DataSetCreateProps>();
    creation.add(PlacedAndUnfilled());
    HighFive::File file(output.lend(bytes), HighFive::File::Truncate,
                        undated<HighFive::FileCreateProps>(), access);
    write_header(file.createGroup("Header", undated<HighFive::GroupCreateProps>()), bodies, counts);
    std::vector<uint64_t> offsets;
    for (size_t type = 0; type < counts.size(); ++type) {
      if (counts[type] == 0) continue;
      HighFive::Group group =
          file.createGroup(text("PartType{}", type), undated<HighFive::GroupCreateProps>());
      for (const Column& each : columns_of_type(type, has_gas)) {
        std::vector<size_t> shape{counts[type], each.width};
        if (each.width == 1) shape.pop_back();
        offsets.push_back(
            group.createDataSet(each.name, HighFive::DataSpace(shape), each.type(), creation)
                .getOffset());
      }
    }
    file.flush();
    return offsets;
  });
}

void write_gadget_bodies(OutputFile& output, const Bodies& bodies, Communicator& ranks) {
  std::array<std::vector<uint32_t>, component_names.size()> members;
  std::vector<uint64_t> counts(members.size());
  for (size_t i = 0; i < bodies.size(); ++i) {
    const auto type = static_cast<size_t>(bodies.is_gas(i) ? Component::gas : bodies.components[i]);
    members[type].push_back(i);
    ++counts[type];
  }
  counts = ranks.sum_lists(counts);
  const bool has_gas = ranks.sum(bodies.internal_energies.size()) > 0;
  std::vector<uint64_t> offsets;
  if (ranks.is_first()) offsets = lay_out_gadget_file(output, bodies, counts, has_gas);

  size_t dataset = 0;
  for (size_t type = 0; type < counts.size(); ++type) {
    if (counts[type] == 0) continue;
    for (const Column& each : columns_of_type(type, has_gas)) {
      const auto bytes_of_rows = [&](IndexRange piece) {
        std::string bytes;
        for (size_t k = piece.begin; k < piece.end; ++k)
          each.append(bodies, members[type][k], bytes);
        return bytes;
      };
      constexpr uint64_t most_rows = 1 << 19;
      ranks.funnel(members[type].size(), most_rows, bytes_of_rows, [&](std::string_view bytes) {
        output.overwrite(offsets[dataset], bytes);
        offsets[dataset] += bytes.size();
      });
      ++dataset;
    }
  }
}

}  // namespace corpuscle::io
