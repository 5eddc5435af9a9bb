// The vector types that host and device code share.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#ifdef __CUDACC__
#define CORPUSCLE_HD __host__ __device__
#else
#define CORPUSCLE_HD
#endif

namespace corpuscle {

using glm::dvec2;
using glm::dvec3;
using glm::ivec3;
using glm::vec2;
using glm::vec3;
using glm::vec4;

}  // namespace corpuscle
