/*---
role = "filter"
title = "Exact (irregular z-buffer)"
order = 310
summary = """Lists the pixels that fall in each cell of the map, then draws every caster over the cells that it
touches and tests it against those pixels' rays. The result is a ray tracer's hard shadow, with no bias and no
texels. It is redone whenever the camera moves, and see-through surfaces fall back to the depth map."""
credit = "Johnson et al. 2005; Wyman, Hoetzlein and Lefohn 2015"
glsl = 450
fallback = "triangle-id"
needs = ["depth", "sample-lists"]
reach = { texels = 1 }
---*/

float lookup(Receiver receiver) {
    return is_on_screen(receiver) ? traced_lit(receiver) : hardware_lit(receiver, receiver.in_map.xy);
}
