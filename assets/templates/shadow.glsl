// The shadow {{ variant | quoted }} for {{ scene | quoted }}, from Shadowlab {{ version }}.
//
// Paste this into a GLSL 330 fragment shader, below its `#version`, and call `shadow_visibility`.
// shadow.md says how to make the map, and shadow.json holds the uniforms' values.
//
{% for note in notes %}
// {{ note }}
{% endfor %}
