/*---
role = "filter"
title = "Soft (ray marching)"
order = 220
summary = """Follows rays to points on the light through the map, between the lowest and the highest blocker, so
each caster gets the penumbra of its own height. What the light's centre cannot see is guessed, so very large
lights leak, and too few rays leave grain."""
credit = "After the shadow-map ray tracing of Unreal Engine 5 and EEVEE"
needs = ["depth", "light-size"]
reach = { texels = 1 }

[[parameter]]
name = "search"
label = "Search taps"
type = "integer"
range = [8, 128]
default = 32
help = """How many texels are read to find blockers, at every pixel. Too few miss thin casters and fray the
outer edge of penumbrae."""

[[parameter]]
name = "rays"
type = "integer"
range = [4, 128]
default = 48
help = "How many rays are followed where a blocker was found. Too few leave grain."

[[parameter]]
name = "steps"
type = "integer"
range = [2, 16]
default = 4
help = """The most texels read along each ray. Too few give a tall caster's shadow one softness, and let rays slip
past thin casters."""
---*/

// Whether a ray that moves `drift` texels per unit of height is blocked. It walks down from `top`,
// in steps that each keep `ratio` of the height, and reads the map in the middle of each.
bool is_blocked(Receiver receiver, vec2 drift, float top, float ratio, int count) {
    bool blocked = false;
    float surface = 0.0, above = 1.0, upper = top;
    for (int index = 0; index < count; ++index) {
        float lower = upper * ratio;
        float height = blocker_height(receiver, receiver.in_map.xy + drift * (0.5 * (upper + lower)));
        // Once the ray has passed under something, the map no longer shows what it could meet, and
        // the last surface that it did show is taken to go on.
        surface = height <= above ? height : surface;
        blocked = blocked || surface > (index == count - 1 ? 0.0 : lower);
        above = upper;
        upper = lower;
    }
    return blocked;
}

float lookup(Receiver receiver) {
    Cone cone = cone_to_light(receiver);
    Blockers blockers = find_blockers(receiver, cone, search);
    float range = max(blockers.lowest, 1e-9) / max(blockers.highest, 1e-9);
    // Blockers at nearly one height need fewer steps.
    int step_count = clamp(int(ceil(-8.0 * log2(range))), 1, steps);
    float ratio = pow(range, 1.0 / float(step_count));
    int ray_count = blockers.highest > 0.0 && !blockers.fill_cone ? rays : 0;

    float blocked = 0.0;
    vec2 direction = rotation(TURN * pixel_noise(receiver))[0];
    for (int index = 0; index < ray_count; ++index) {
        vec2 drift = cone.spread * direction * vogel_radius(index, rays);
        blocked += is_blocked(receiver, drift, blockers.highest, ratio, step_count) ? 1.0 : 0.0;
        direction = GOLDEN_TURN * direction;
    }
    return ray_count > 0 ? 1.0 - blocked / float(rays) : blockers.highest > 0.0 ? 0.0 : 1.0;
}
