#pragma once

#include "app/panels/controls.hpp"

namespace corpuscle::app {

float timeline_height();
void draw_timeline(PanelContext& context, const Box& box);

void toggle_playing(PanelContext& context);
/// Pauses, and goes to the nearest frame that exists.
void stop_at_frame(PanelContext& context, int64_t frame);

}  // namespace corpuscle::app
