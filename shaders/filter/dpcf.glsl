/*---
role = "filter"
title = "Contact-hardened (DPCF)"
order = 210
summary = """One disc of taps gives both the blocked share and the blockers' height. Where the light's penumbra is
narrower than the disc, the share is steepened to match. It costs about one PCF, but no penumbra is wider than the
disc, and thin shadows fade near their casters."""
credit = "Myers 2021"
needs = ["depth", "light-size"]
reach = { texels = 0.5, radius = 1 }

[[parameter]]
name = "radius"
type = "number"
range = [1, 64]
logarithmic-from = 1
default = 6
unit = "texels"
help = """The disc's radius, which is the widest penumbra. Too small leaves far shadows hard; too large rounds
corners and makes contacts grainy."""

[[parameter]]
name = "taps"
type = "integer"
range = [8, 64]
default = 12
help = "How many texels are read. Too few leave grain, most of all at contacts."
---*/

float lookup(Receiver receiver) {
    mat2 disc = radius * rotation(TURN * pixel_noise(receiver));
    float blocked = 0.0, heights = 0.0;
    for (int index = 0; index < taps; ++index) {
        float height = blocker_height(receiver, receiver.in_map.xy + disc * vogel_point(index, taps));
        blocked += height > 0.0 ? 1.0 : 0.0;
        heights += height;
    }
    Cone cone = cone_to_light(receiver);
    float height = heights / max(blocked, 1.0);
    report_penumbra(receiver, cone, height);

    // From -1 in full shadow to 1 in full light. The cubic is three times as steep at the edge.
    float soft = 1.0 - 2.0 * blocked / float(taps);
    float rest = 1.0 - abs(soft);
    float hard = sign(soft) * (1.0 - rest * rest * rest);
    return 0.5 + 0.5 * mix(hard, soft, min(height * cone.radius / radius, 1.0));
}
