// A line that is faint where the scene hides it.

uniform vec3 line_color;

in float frag_view_depth;
out vec4 out_color;

void main() {
    float scene_depth = buffered_view_depth(ivec2(gl_FragCoord.xy));
    out_color = vec4(line_color, 1.0) * (scene_depth > 0.0 && frag_view_depth > scene_depth ? 0.3 : 1.0);
}
