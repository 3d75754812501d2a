/*---
role = "filter"
title = "Soft (PCSS)"
order = 200
summary = """Finds the mean height of the blockers, then filters over the disc that the light projects at that
height, so shadows harden at contacts. It takes all blockers for one flat sheet, and so is wrong where near and
far ones overlap."""
credit = "Fernando 2005"
needs = ["depth", "light-size"]
reach = { texels = 1 }

[[parameter]]
name = "search"
label = "Search taps"
type = "integer"
range = [8, 128]
default = 24
help = """How many texels are read to find blockers, at every pixel. Too few miss thin casters and fray the
outer edge of penumbrae."""

[[parameter]]
name = "taps"
type = "integer"
range = [8, 128]
default = 32
help = "How many comparisons are made where a blocker was found. Too few leave grain in wide penumbrae."
---*/

float lookup(Receiver receiver) {
    Cone cone = cone_to_light(receiver);
    Blockers blockers = find_blockers(receiver, cone, search);
    vec2 direction = rotation(TURN * pixel_noise(receiver))[0];
    int count = blockers.mean > 0.0 ? taps : 0;
    float sum = 0.0;
    for (int index = 0; index < count; ++index) {
        vec2 offset = cone.spread * direction * (blockers.mean * vogel_radius(index, taps));
        sum += hardware_lit(receiver, receiver.in_map.xy + offset);
        direction = GOLDEN_TURN * direction;
    }
    return count > 0 ? share_lit(sum, float(taps)) : 1.0;
}
