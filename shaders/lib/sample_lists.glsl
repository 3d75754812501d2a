// The irregular z-buffer: for each cell of a coarse grid over the map, a linked list of the pixels
// that fall in it. A link names a pixel, and 0 ends a list.

// The side of a layer, in cells.
uniform float grid_size;

uint link_to(ivec2 pixel) {
    return uint(pixel.x | pixel.y << 16) + 1u;
}

ivec2 linked_pixel(uint link) {
    return ivec2((link - 1u) & 0xffffu, (link - 1u) >> 16);
}

vec2 cell_from_world(Layer layer, vec3 position) {
    return map_from_world(layer, position).xy * (grid_size / map_size);
}
