// Run this in your three.js program once it has drawn a frame, then paste what it prints into Shadowlab:
//   console.log(describeShadows({ THREE, renderer, scene, light }));
// The model must stand where its file places it.
function describeShadows({ THREE, renderer, scene, light }) {
  if (renderer.shadowMap.type === THREE.VSMShadowMap) throw new Error('Shadowlab does not model VSMShadowMap.');
  const { shadow } = light, { camera } = shadow;
  const place = node => node.getWorldPosition(new THREE.Vector3()).toArray();

  const materials = [];
  scene.traverse(node => node.isMesh && node.castShadow && materials.push(...[node.material].flat()));
  const opposite = { [THREE.FrontSide]: THREE.BackSide, [THREE.BackSide]: THREE.FrontSide };
  const allCast = wanted => materials.every(it => (it.shadowSide ?? opposite[it.side] ?? it.side) === wanted(it));
  const sides = { both: THREE.DoubleSide, front: THREE.FrontSide, back: THREE.BackSide };
  const faces = Object.keys(sides).find(name => allCast(() => sides[name]));

  const keys = {
    'filter': 'three', 'bias': 'none', 'modifiers': 'none', 'map.fit': 'manual',
    'three.shadow-bias': shadow.bias,
    'three.normal-bias': shadow.normalBias,
    'three.type': renderer.shadowMap.type === THREE.BasicShadowMap ? 'basic' : 'pcf',
    'three.radius': shadow.radius,
    'caster.faces': faces ?? (allCast(it => it.side) ? 'material' : 'reversed'),
    'map.size': shadow.mapSize.x,
    'map.near': camera.near,
    'map.far': light.distance || camera.far,
    'light.kind': light.isDirectionalLight ? 'sun' : light.isSpotLight ? 'spot' : 'point',
    'light.position': place(light),
  };
  if (light.target) Object.assign(keys, { 'light.target': place(light.target), 'light.azimuth': 'auto', 'light.elevation': 'auto' });
  if (light.isSpotLight) Object.assign(keys, { 'light.cone': light.angle * 180 / Math.PI, 'map.focus': shadow.focus });
  if (light.isDirectionalLight) for (const plane of ['left', 'right', 'bottom', 'top']) keys[`map.${plane}`] = camera[plane];
  return Object.entries(keys).map(([key, value]) => `${key}=${value}`).join(' ');
}
