// What the screen passes share.

// The truth as `render::Reference` packs it, for the whole picture, top row first.
uniform sampler2D reference_image;

// A pixel's coordinates in the whole picture.
vec2 picture_pixel() {
    return gl_FragCoord.xy + tile_offset;
}

vec4 reference_here() {
    return texelFetch(reference_image, ivec2(picture_pixel().x, picture_size.y - picture_pixel().y), 0);
}

// The pane's visibility at a pixel: from its technique, from the truth, or else unshadowed.
float pane_visibility(Receiver receiver) {
    if (FROM_MAP) return visibility(receiver);
    return FROM_TRUTH ? reference_here().r : 1.0;
}

// A plain grey rendering that gives diagrams their shape.
float clay(Surface surface) {
    return 0.55 + 0.3 * max(dot(surface.vertex_normal, surface.to_viewer), 0.0) + 0.15 * surface.vertex_normal.y;
}

// The colours of a view's legend, in sRGB.
uniform vec3 legend_colors[8];

// The colour at a place from 0 to 4 along a legend of five.
vec3 legend_ramp(float place) {
    place = clamp(place, 0.0, 4.0);
    return mix(legend_colors[int(place)], legend_colors[min(int(place) + 1, 4)], fract(place));
}

const vec3 DIAGRAM_BACKDROP = vec3(0.11, 0.12, 0.14);
// Marks a visibility that is not a number, which a technique should never return.
const vec3 NOT_A_NUMBER = vec3(1.0, 0.0, 1.0);
