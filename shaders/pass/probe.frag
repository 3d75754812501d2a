// Runs the real lookup for one pixel in every fragment, and has each report a different part of it.
// Rows and columns agree with `render::pass::probe`.

uniform vec2 probed_pixel;
// Half the width of the cross-section, in texels.
uniform float section_reach;

out vec4 out_record;

Receiver probed_receiver;
int receivers_seen = 0;
int taps_seen = 0;
vec3 probed_tap = vec3(0.0);

// Across a blended seam the lookup runs twice, and only the first is reported.
void record_receiver(Receiver receiver) {
    if (receivers_seen++ == 0) probed_receiver = receiver;
}

void record_tap(vec2 centre, float depth) {
    if (receivers_seen == 1 && taps_seen++ == int(gl_FragCoord.x)) probed_tap = vec3(centre, depth);
}

void record_quad(vec2 corner, vec4 depths) {
    record_tap(corner + vec2(-0.5, 0.5), depths.x);
    record_tap(corner + vec2(0.5, 0.5), depths.y);
    record_tap(corner + vec2(0.5, -0.5), depths.z);
    record_tap(corner + vec2(-0.5, -0.5), depths.w);
}

void main() {
    Surface surface = buffered_surface(probed_pixel);
    float lit = visibility(receiver_on(surface, probed_pixel));
    Receiver biased = probed_receiver;
    Layer layer = biased.layer;
    vec3 unbiased = map_from_world(layer, surface.position);

    // The cut runs down the surface's slope, away from the light.
    vec3 normal = surface.face_normal * layer.axes;
    vec2 downhill = unit_or(vec3(normal.xy * biased.texel_extent, 0.0) / biased.texel_size, vec3(1.0, 0.0, 0.0)).xy;
    vec2 on_section = unbiased.xy + downhill * section_reach * (2.0 * gl_FragCoord.x / float(PROBE_WIDTH) - 1.0);

    int column = int(gl_FragCoord.x);
    vec4 summary = column == 0 ? vec4(surface.position, surface.view_depth)
        : column == 1 ? vec4(surface.face_normal, lit)
        : column == 2 ? vec4(unbiased, layer.index)
        : column == 3 ? vec4(biased.in_map, taps_seen)
        : vec4(downhill, biased.texel_extent);
    vec4 tap = vec4(probed_tap, stored_depth(layer, probed_tap.xy));
    vec4 section = vec4(on_section, 0.0, stored_depth(layer, on_section));
    out_record = gl_FragCoord.y > 2.0 ? summary : gl_FragCoord.y > 1.0 ? tap : section;
}
