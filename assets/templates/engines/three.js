// Shadow settings for three.js r188 (WebGLRenderer), from Shadowlab {{ version }} for the scene {{ scene | quoted }}.
// They hold together, for the scene as its file places it: the biases depend on the map size and the shadow camera.
//
{% for note in notes %}
// {{ note }}
{% endfor %}

/** Call once the scene is loaded, with its {{ {"sun": "DirectionalLight", "spot": "SpotLight", "point": "PointLight"}[light.kind] }}. */
export default function applyShadows({ THREE, renderer, scene, light }) {
  renderer.shadowMap.enabled = true;
  renderer.shadowMap.type = THREE.{{ {"pcf": "PCFShadowMap", "basic": "BasicShadowMap"}[engine.type] }};

  scene.traverse(node => {
    if (!node.isMesh) return;
    node.castShadow = node.receiveShadow = true;
    for (const material of [node.material].flat()) {
      material.shadowSide = {{ {"both": "THREE.DoubleSide", "front": "THREE.FrontSide", "back": "THREE.BackSide", "material": "material.side", "reversed": "null"}[pipeline.faces] }};
      material.needsUpdate = true;
    }
  });

  // The light leaves its parent, so that these are world coordinates.
  scene.add(light);
  light.position.set({{ light.position | join(", ") }});
{% if light.kind != "point" %}
  scene.add(light.target);
  light.target.position.set({{ light.target | join(", ") }});
{% endif %}
{% if light.kind == "spot" %}
  light.angle = {{ light.cone | digits(7) }};
{% endif %}
{% if light.kind != "sun" %}
  light.distance = {{ (light.far if light.range else 0) | digits(6) }}; // Unless it is 0, three.js takes this as the far plane.
{% endif %}
  light.castShadow = true;

  const { shadow } = light;
  shadow.bias = {{ engine.shadow_bias | digits(7) }};
  shadow.normalBias = {{ engine.normal_bias | digits(7) }};
  shadow.radius = {{ engine.radius | digits(7) }};
  shadow.intensity = 1;
{% if light.kind == "spot" %}
  shadow.focus = {{ light.focus | digits(7) }};
{% endif %}
  shadow.mapSize.set({{ pipeline.size }}, {{ pipeline.size }});
  // A map that exists already has the old size.
  shadow.dispose();
  shadow.map = null;

  const { camera } = shadow;
{% for plane in (["left", "right", "bottom", "top"] if light.kind == "sun" else []) + ["near", "far"] %}
  camera.{{ plane }} = {{ light[plane] | digits(5) }};
{% endfor %}
{% if light.kind != "point" %}
  camera.up.set({{ light.up | join(", ") }});
{% endif %}
  camera.updateProjectionMatrix();
}
