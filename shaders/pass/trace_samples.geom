// Conservative rasterisation: replaces each triangle with a rectangle that covers the centre of every
// cell that the triangle touches. Unlike pushing out its edges, that grows no spikes on slivers.

layout(triangles) in;
layout(triangle_strip, max_vertices = 4) out;

uniform int drawn_layer;

in vec3 vertex_position[];
in vec4 vertex_uvs[];
in float vertex_alpha[];
flat out mat3 triangle_corners;
flat out mat3x4 triangle_uvs;
flat out vec3 triangle_alphas;

// Where the part of an edge that is beyond a lamp's near plane begins, in cells.
vec2 clipped_start(Layer layer, vec3 start, vec3 end) {
    float from = layer_from_world(layer, start).z, to = layer_from_world(layer, end).z;
    return cell_from_world(layer, from < layer.near ? mix(start, end, (layer.near - from) / (to - from)) : start);
}

// The lowest (xy) and highest (zw) coordinates of four points along two axes.
vec4 bounds_along(mat2 axes, mat4x2 points) {
    mat4x2 along = transpose(axes) * points;
    return vec4(min(min(along[0], along[1]), min(along[2], along[3])), max(max(along[0], along[1]), max(along[2], along[3])));
}

float area_of(vec4 bounds) {
    return (bounds.z - bounds.x) * (bounds.w - bounds.y);
}

void main() {
    Layer layer = layer_at(drawn_layer);
    mat3 corners = mat3(vertex_position[0], vertex_position[1], vertex_position[2]);
    vec3 a = corners[0], b = corners[1], c = corners[2];
    mat4x2 points = mat4x2(cell_from_world(layer, a), cell_from_world(layer, b), cell_from_world(layer, c), vec2(0.0));
    points[3] = points[2];
    if (PERSPECTIVE) {
        // With the farthest corner first, the outline is it, the other two if they are in front, and the cuts.
        vec3 axial = (layer.axes[2] * corners) - dot(layer.axes[2], map_origin);
        float farthest = max(axial.x, max(axial.y, axial.z));
        if (farthest <= layer.near) return;
        mat3 sorted = axial.x == farthest ? corners : axial.y == farthest ? mat3(b, c, a) : mat3(c, a, b);
        bvec2 in_front = greaterThan(vec2(layer_from_world(layer, sorted[1]).z, layer_from_world(layer, sorted[2]).z), vec2(layer.near));
        points = mat4x2(
            cell_from_world(layer, sorted[0]), clipped_start(layer, sorted[1], sorted[0]),
            clipped_start(layer, sorted[2], sorted[0]), vec2(0.0));
        points[3] = in_front.x == in_front.y ? points[2]
            : in_front.x ? clipped_start(layer, sorted[2], sorted[1]) : clipped_start(layer, sorted[1], sorted[2]);
    }

    // Half a cell along an axis, or half its diagonal along any other line, and room for rounding.
    vec4 upright = bounds_along(mat2(1.0), points);
    vec4 magnitude = abs(upright);
    float rounding = 0.02 + 1e-5 * max(max(magnitude.x, magnitude.y), max(magnitude.z, magnitude.w));
    upright = clamp(upright + vec4(-1.0, -1.0, 1.0, 1.0) * (0.5 + rounding), 0.0, grid_size);
    if (area_of(upright) <= 0.0) return;
    vec2 first_edge = points[1] - points[0], second_edge = points[2] - points[0];
    vec2 along = normalize((dot(first_edge, first_edge) > dot(second_edge, second_edge) ? first_edge : second_edge) + 1e-9);
    mat2 axes = mat2(along, -along.y, along.x);
    vec4 bounds = bounds_along(axes, points) + vec4(-1.0, -1.0, 1.0, 1.0) * (0.7072 + rounding);
    if (!(area_of(bounds) < area_of(upright))) {
        axes = mat2(1.0);
        bounds = upright;
    }

    for (int corner = 0; corner < 4; ++corner) {
        vec2 cell = axes * vec2((corner & 1) == 0 ? bounds.x : bounds.z, corner < 2 ? bounds.y : bounds.w);
        gl_Position = vec4(2.0 * cell / grid_size - 1.0, 0.0, 1.0);
        triangle_corners = corners;
        triangle_uvs = mat3x4(vertex_uvs[0], vertex_uvs[1], vertex_uvs[2]);
        triangle_alphas = vec3(vertex_alpha[0], vertex_alpha[1], vertex_alpha[2]);
        EmitVertex();
    }
}
