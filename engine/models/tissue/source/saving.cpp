#include "tissue/source/saving.hpp"

#include "compute/cpu_loops.hpp"
#include "io/export/frame_files.hpp"
#include "io/formats.hpp"
#include "io/tissue/cell_files.hpp"
#include "tissue/voronoi/polyhedra.hpp"

namespace corpuscle::tissue {
namespace {

io::CellFaces polygons_of(const Rings& rings) {
  const RingView view = view_of(rings, *make_host_device());
  io::CellFaces all;
  for (uint32_t cell = 0; cell < rings.spots.size(); ++cell) {
    const dvec2 centre = dvec2(rings.corner) + from_spot(view.spots[cell], rings.box);
    std::vector<uint64_t>& face = all.faces.emplace_back(1)[0];
    const auto add = [&](vec2 corner) {
      face.push_back(all.corners.size());
      all.corners.emplace_back(centre + dvec2(corner), 0);
    };
    if (rings.corners.empty()) {
      view.for_each_corner(cell, [&](const Corner& corner) { add(corner.point); });
    } else {
      std::ranges::for_each(
          rings.corners.host().subspan(view.rings[cell].first, view.rings[cell].count), add);
    }
  }
  return all;
}

io::CellFaces polyhedra_of(const Tissue& tissue, std::span<const dvec3> centres) {
  const auto host = make_host_device();
  CpuLoops loops(*host);
  SiteSorter sorter(*host, loops);
  TessellationFault fault{};
  const double spacing = tissue.box.spacing(centres.size());
  const CellCutter cutter{sorter.sort(tissue.cells, tissue.box, spacing, &fault),
                          static_cast<float>(spacing), HUGE_VALF};
  const auto room = std::make_unique<PolyhedronRoom<8192>>();
  io::CellFaces all{.faces = decltype(all.faces)(centres.size())};
  for (uint32_t slot = 0; slot < centres.size(); ++slot) {
    const uint32_t rank = cutter.grid.sites[slot].rank;
    LabelledPolyhedron cell(room->shape);
    cutter.cut_out(slot, cell, *room);
    const uint64_t first = all.corners.size();
    for (int c = 0; c < cell.size(); ++c)
      all.corners.push_back(centres[rank] + dvec3(cell.corner(c)));
    cell.for_each_face([&](int face) {
      std::vector<uint64_t>& corners = all.faces[rank].emplace_back();
      cell.for_each_half_edge(face,
                              [&](vec3, vec3, int edge) { corners.push_back(first + edge / 4); });
    });
  }
  return all;
}

}  // namespace

void write_tissue(io::OutputFile& file, Frame frame, const Tissue& tissue, bool has_own_v0) {
  const auto add = [&](const char* name, auto value_of) {
    frame.columns[name] = number_column(mapped(tissue.cells, value_of));
  };
  add("heading", &CellState::heading);
  if (!tissue.box.is_flat())
    add("elevation",
        [](const CellState& each) { return std::asin(glm::clamp(each.rise, -1.0F, 1.0F)); });
  if (has_own_v0) add("v0", &CellState::v0);
  frame.exact_positions = Array(mapped(tissue.cells, [&](const CellState& each) {
    return frame.origin + tissue.box.length_of(each.site());
  }));
  if (io::extension_of(file.path()) == "vtk") {
    return io::write_vtk_cells(file, frame,
                               frame.rings ? polygons_of(*frame.rings)
                                           : polyhedra_of(tissue, frame.exact_positions.host()));
  }
  if (io::extension_of(file.path()) != "csv") return io::write_extxyz_cells(file, frame);
  // Every cell has the same element and size, so the topology's columns say nothing.
  auto topology = std::make_shared<Topology>();
  topology->count = frame.count();
  topology->texts = frame.topology->texts;
  frame.topology = std::move(topology);
  io::write_csv_frame(file, frame);
}

void write_exchanges(io::OutputFile& file, std::span<const Exchange> exchanges, bool is_flat) {
  file.write(text("step,time,x,y,{}joined_a,joined_b{}\n", is_flat ? "" : "z,",
                  is_flat ? ",parted_a,parted_b" : ""));
  for (const auto& [step, joined, parted, place, time] : exchanges) {
    std::string row = text("{},{:.12g},{:.9g},{:.9g},", step, time, place.x, place.y);
    if (!is_flat) row += text("{:.9g},", place.z);
    row += text("{},{}", joined[0], joined[1]);
    if (is_flat) row += parted[0] == parted[1] ? ",," : text(",{},{}", parted[0], parted[1]);
    file.write(row += '\n');
  }
}

}  // namespace corpuscle::tissue
