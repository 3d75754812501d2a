// Run this in your Babylon.js program once it has drawn a frame, then paste what it prints into Shadowlab:
//   console.log(describeShadows({ BABYLON, scene, light }));
// The model must stand where its file places it.
function describeShadows({ BABYLON, scene, light }) {
  const { ShadowGenerator } = BABYLON, generator = light.getShadowGenerator();
  const filter = {
    [ShadowGenerator.FILTER_NONE]: 'none', [ShadowGenerator.FILTER_POISSONSAMPLING]: 'poisson', [ShadowGenerator.FILTER_PCF]: 'pcf',
  }[generator.filter];
  if (!filter || generator.numCascades) throw new Error('Shadowlab does not model ESM, PCSS or cascades.');
  const kind = { DirectionalLight: 'sun', SpotLight: 'spot', PointLight: 'point' }[light.getClassName()];
  // The loader mirrors glTF's x axis in a left-handed scene.
  const toGltf = ({ x, y, z }) => [scene.useRightHandedSystem ? x : -x, y, z];
  const hasParent = light.computeTransformedInformation();
  const position = hasParent ? light.transformedPosition : light.position;

  const keys = {
    'filter': 'babylon', 'bias': 'none', 'modifiers': 'none', 'map.fit': 'manual',
    'babylon.shadow-bias': generator.bias,
    'babylon.normal-bias': generator.normalBias,
    'babylon.filter': filter,
    'babylon.quality': ['high', 'medium', 'low'][generator.filteringQuality],
    'caster.faces': generator.forceBackFacesOnly ? 'back' : 'material',
    'map.size': generator.mapSize,
    'map.near': light.shadowMinZ ?? scene.activeCamera.minZ,
    'map.far': light.shadowMaxZ ?? scene.activeCamera.maxZ,
    'light.kind': kind,
    'light.position': toGltf(position),
  };
  if (kind !== 'point') {
    const target = toGltf(position.add(light.getShadowDirection(0)));
    Object.assign(keys, { 'light.target': target, 'light.azimuth': 'auto', 'light.elevation': 'auto' });
  }
  if (kind === 'spot') Object.assign(keys, { 'light.cone': light.angle * 90 / Math.PI, 'map.focus': light.shadowAngleScale || 1 });
  if (kind === 'sun') {
    // The engine fits the box itself unless it is told not to, so only its matrix has the planes.
    const { m } = generator.projectionMatrix, planes = axis => [-1, 1].map(side => (side - m[12 + axis]) / m[5 * axis]);
    const opposite = axis => planes(axis).map(plane => -plane).reverse();
    // A vertical light leaves open which way is up, and the engine's choice can be half a turn from Shadowlab's.
    const { x, z } = light.getShadowDirection(0).normalizeToNew();
    const isTurned = Math.hypot(x, z) <= 1e-6 && generator.viewMatrix.m[0] > 0;
    [keys['map.left'], keys['map.right']] = scene.useRightHandedSystem !== isTurned ? opposite(0) : planes(0);
    [keys['map.bottom'], keys['map.top']] = isTurned ? opposite(1) : planes(1);
  }
  return Object.entries(keys).map(([key, value]) => `${key}=${value}`).join(' ');
}
