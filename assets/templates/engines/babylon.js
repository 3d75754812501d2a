// Shadow settings for Babylon.js 9.28, from Shadowlab {{ version }} for the scene {{ scene | quoted }}.
// They hold together, for the scene as its file places it: the biases depend on the map size and the frustum.
//
{% for note in notes %}
// {{ note }}
{% endfor %}

/** Call once the scene is loaded, with its {{ {"sun": "DirectionalLight", "spot": "SpotLight", "point": "PointLight"}[light.kind] }}. Returns the ShadowGenerator. */
export default function applyShadows({ BABYLON, scene, light }) {
  const { ShadowGenerator, Vector3 } = BABYLON;
  // The loader mirrors glTF's x axis in a left-handed scene.
  const fromGltf = (x, y, z) => new Vector3(scene.useRightHandedSystem ? x : -x, y, z);

  // The light leaves its parent, so that these are world coordinates.
  light.parent = null;
{% if light.kind == "sun" %}
  light.position = fromGltf({{ light.box_centre | join(", ") }}); // On the axis of the shadow's box.
{% else %}
  light.position = fromGltf({{ light.position | join(", ") }});
{% endif %}
{% if light.kind != "point" and light.is_vertical %}
  light.direction = fromGltf(0, {{ light.direction[1] | digits(1) }}, -1e-6); // The slight tilt decides how the map is turned.
{% elif light.kind != "point" %}
  light.direction = fromGltf({{ light.direction | join(", ") }});
{% endif %}
{% if light.kind == "sun" %}
  light.autoUpdateExtends = light.autoCalcShadowZBounds = false;
  light.shadowFrustumSize = light.shadowOrthoScale = 0;
  light.orthoRight = {{ ((light.right - light.left) / 2) | digits(6) }};
  light.orthoTop = {{ ((light.top - light.bottom) / 2) | digits(6) }};
  light.orthoLeft = -light.orthoRight;
  light.orthoBottom = -light.orthoTop;
{% elif light.kind == "spot" %}
  light.angle = {{ (2 * light.cone) | digits(7) }};
  light.shadowAngleScale = {{ light.focus | digits(7) }};
{% endif %}
  light.shadowMinZ = {{ light.near | digits(6) }};
  light.shadowMaxZ = {{ light.far | digits(6) }};

  light.getShadowGenerator()?.dispose();
  const generator = new ShadowGenerator({{ pipeline.size }}, light);
  generator.bias = {{ engine.shadow_bias | digits(7) }};
  generator.normalBias = {{ engine.normal_bias | digits(7) }};
  generator.filter = ShadowGenerator.{{ {"pcf": "FILTER_PCF", "poisson": "FILTER_POISSONSAMPLING", "none": "FILTER_NONE"}[engine.filter] }};
  generator.filteringQuality = ShadowGenerator.QUALITY_{{ engine.quality | upper }};
  generator.transparencyShadow = true;
{% if pipeline.faces == "back" %}
  generator.forceBackFacesOnly = true;
{% elif pipeline.faces != "material" %}
  // The generator has no setting for this choice of faces, so it is made just before each mesh is drawn.
  const culling = scene.getEngine().depthCullingState;
  generator.onBeforeShadowMapRenderObservable.add(() => {
  {% if pipeline.faces == "reversed" %}
    culling.cullFace = WebGL2RenderingContext.FRONT;
  {% else %}
    culling.cull = {{ "true" if pipeline.faces == "front" else "false" }};
  {% endif %}
  });
{% endif %}

  for (const mesh of scene.meshes.filter(mesh => mesh.getTotalVertices() > 0)) {
    generator.addShadowCaster(mesh, false);
    if (!mesh.isAnInstance) mesh.receiveShadows = true;
  }
  return generator;
}
