/*---
role = "modifier"
title = "Contact shadows"
order = 10
summary = """Marches a short way toward the light through the camera's depth buffer, which restores the contacts
that a bias or a coarse map loses. It is blind to what is hidden or off screen, and must guess how thick things
are, so it adds false shadow behind thin ones."""
needs = ["camera-depth"]

[[parameter]]
name = "distance"
type = "number"
range = [0, 256]
logarithmic-from = 1
default = 24
unit = "pixels"
help = """How far the ray goes, in the sizes of a pixel at the receiver, so that it suits any scale. Too short
leaves a gap before the map's shadow begins; too long skips thin casters and shows the method's blind spots."""

[[parameter]]
name = "thickness"
type = "number"
range = [0, 256]
logarithmic-from = 1
default = 8
unit = "pixels"
help = """How deep every surface is taken to be, in the same unit. Too thin lets rays pass behind casters; too
thick shadows the ground behind things that only hide the ray."""

[[parameter]]
name = "steps"
type = "integer"
range = [4, 64]
default = 16
help = "How many pixels are read along the ray. Too few leave grain and miss thin casters."
---*/

float modify(Receiver receiver, float lit) {
    float pixel_size = min(length(receiver.position_dx), length(receiver.position_dy));
    float range = distance * pixel_size;
    if (PERSPECTIVE) range = min(range, length(map_origin - receiver.on_surface));
    float phase = pixel_noise(receiver);
    bool is_blocked = false;
    for (int index = 0; index < steps && lit > 0.0 && !is_blocked; ++index) {
        vec3 point = receiver.on_surface + receiver.to_light * (range * (float(index) + phase) / float(steps));
        vec2 pixel = floor(pixel_of(point)) + 0.5;
        float seen = seen_depth(pixel);
        float behind = view_depth_of(point) - seen;
        // Pixels are as coarse as texels, so the receiver's own plane must not count.
        float height = dot(position_at(pixel, seen) - receiver.on_surface, receiver.face_normal);
        is_blocked = seen > 0.0 && behind > 0.0 && behind < thickness * pixel_size && height > pixel_size;
    }
    return is_blocked ? 0.0 : lit;
}
