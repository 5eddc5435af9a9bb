#pragma once

namespace corpuscle {

/// What a number measures. Its unit follows from this and from the units of its source.
enum class Dimension {
  none,
  length,
  area,
  volume,
  angle,
  frame_rate,
  memory,
  energy,
  temperature,
  time,
  diffusion,
  number_density,
  mass_density,
  duration  ///< On the clock, in seconds. `time` is that of a trajectory or a simulation.
};

}  // namespace corpuscle
