// The shadow map's layers in a grid, white at the near plane and dark at the far.

uniform vec2 grid_cells;

out vec4 out_color;

void main() {
    float side = min(picture_size.x / grid_cells.x, picture_size.y / grid_cells.y);
    vec2 in_grid = (picture_pixel() - 0.5 * (picture_size - side * grid_cells)) / side;
    int index = int(floor(in_grid.x) + (grid_cells.y - 1.0 - floor(in_grid.y)) * grid_cells.x);
    // The frame round each layer is in the colour that the cascade view gives it.
    vec2 in_layer = (fract(in_grid) - 0.5) * 1.06 + 0.5;
    float outside = max(abs(in_layer.x - 0.5), abs(in_layer.y - 0.5)) - 0.5;
    bool is_layer = all(greaterThanEqual(in_grid, vec2(0.0))) && all(lessThan(in_grid, grid_cells)) && index < LAYER_COUNT;

    Layer layer = layer_at(clamp(index, 0, LAYER_COUNT - 1));
    float depth = stored_depth(layer, in_layer * map_size);
    vec3 color = depth < 1.0 ? vec3(mix(1.0, 0.15, linear_depth(layer, depth))) : vec3(0.0);
    if (outside > 0.0) color = outside * side < 2.0 ? legend_colors[layer.index] : DIAGRAM_BACKDROP;
    out_color = vec4(is_layer ? color : DIAGRAM_BACKDROP, 1.0);
}
