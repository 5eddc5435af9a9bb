#pragma once

#include "tissue/polygon_mesher.hpp"
#include "tissue/system.hpp"

namespace corpuscle::tissue {

/// Gives a flat tissue the mesh of its points' Voronoi cells, and moves each point to its cell's
/// centroid. Throws BadCells.
void give_voronoi_mesh(Tissue& tissue, PolygonMesher& mesher);

/// Whether every index is in range, twins are mutual, and each cell's half-edges form one ring.
bool is_sound(const VertexMesh& mesh, size_t cells);

}  // namespace corpuscle::tissue
