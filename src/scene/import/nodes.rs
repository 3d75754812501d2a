//! Nodes, with their transforms, copies, cameras and lights.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{Affine3A, DAffine3, DMat4, DQuat, DVec3, Vec3};
use gltf_json as json;

use super::accessor::Accessor;
use super::error::{Result, lookup};
use super::hierarchy::{Hierarchy, Member};
use super::limits;
use super::rows::Rows;
use super::schema::{self, known};
use super::source::Source;
use crate::scene::animation::unit_quaternion;
use crate::scene::{Emitter, Lens, LightKind, Node, Projection};

/// Builds the scene's nodes. `meshes` and `skins` list the file's indices of those that the scene keeps.
pub fn build(
    source: &Source<'_>,
    hierarchy: &Hierarchy,
    meshes: &[usize],
    skins: &[usize],
    warnings: &mut Vec<String>,
) -> Result<Vec<Node>> {
    let document = source.document;
    let mut nodes = Vec::with_capacity(hierarchy.members.len());
    let mut copy_total = 0;
    for &Member { file_index, parent, in_scene, shown } in &hierarchy.members {
        let json = &document.nodes[file_index];
        let mut node = Node { file_index, parent, parent_from_node: parent_from_node(json), ..Node::default() };
        let mut name = json.name.as_ref().filter(|name| !name.is_empty());

        if let Some(index) = json.camera.filter(|_| in_scene) {
            let camera = lookup(&document.cameras, index, "camera")?;
            name = name.or(camera.name.as_ref());
            node.lens = lens(camera);
            if node.lens.is_none() {
                warnings.push(format!("Camera {index} is left out: its projection is not valid."));
            }
        }
        if let Some(index) = json.extensions.punctual.as_ref().filter(|_| shown).map(|reference| reference.light) {
            let light = lookup(&document.extensions.punctual.lights, index, "light")?;
            name = name.or(light.name.as_ref());
            node.emitter = emitter(light);
            if node.emitter.is_none() {
                warnings.push(format!("Light {index} is left out: it is not a sun, spot or point."));
            }
        }
        if let Some(index) = json.mesh.filter(|_| shown) {
            name = name.or(document.meshes[index].name.as_ref());
            node.mesh = meshes.binary_search(&index).ok();
            node.skin = json.skin.and_then(|skin| skins.binary_search(&skin).ok());
            node.morph_weights.clone_from(&json.weights);
            if let Some(instancing) = &json.extensions.instancing {
                match copies(source, instancing, &mut copy_total)? {
                    Some(copies) if copies.is_empty() => node.mesh = None,
                    copies => node.copies = copies.unwrap_or_default(),
                }
            }
        }
        node.name = name.map_or_else(String::new, |name| name.chars().take(limits::NAME_CHARACTERS).collect());
        if shown && (json.mesh.is_some() || !json.children.is_empty()) && is_flattened(&node.parent_from_node) {
            warnings.push(format!(
                "Node {file_index} is not drawn: its scale is 0 along one axis. Make that small instead."
            ));
        }
        nodes.push(node);
    }
    Ok(nodes)
}

/// A node's scale, rotation and translation, however the file gives them.
pub fn components(json: &schema::Node) -> (DVec3, DQuat, DVec3) {
    if json.matrix.is_some() {
        return parent_from_node(json).to_scale_rotation_translation();
    }
    (
        json.scale.map_or(DVec3::ONE, DVec3::from_array),
        json.rotation.map_or(DQuat::IDENTITY, unit_quaternion),
        json.translation.map_or(DVec3::ZERO, DVec3::from_array),
    )
}

fn parent_from_node(json: &schema::Node) -> DAffine3 {
    if let Some(matrix) = &json.matrix {
        return DAffine3::from_mat4(DMat4::from_cols_array(matrix));
    }
    let (scale, rotation, translation) = components(json);
    DAffine3::from_scale_rotation_translation(scale, rotation, translation)
}

/// Whether exactly one axis has no length. Authors hide things by scaling all three to zero, but
/// flatten only what they expect to see.
fn is_flattened(transform: &DAffine3) -> bool {
    (0..3).filter(|&axis| transform.matrix3.col(axis) == DVec3::ZERO).count() == 1
}

/// The transforms of `EXT_mesh_gpu_instancing`, if it gives any attribute. Their number is added to `total`.
fn copies(source: &Source<'_>, instancing: &schema::Instancing, total: &mut u64) -> Result<Option<Vec<Affine3A>>> {
    let Some(&any) = instancing.attributes.values().next() else { return Ok(None) };
    let count = Accessor::open(source, any)?.count();
    *total += count as u64;
    limits::INSTANCES.check(*total)?;

    fn column<const N: usize>(
        source: &Source<'_>,
        accessor: Option<&usize>,
        count: usize,
        default: [f32; N],
    ) -> Result<Vec<[f32; N]>> {
        accessor.map_or_else(
            || Ok(vec![default; count]),
            |&index| Accessor::open(source, index)?.floats(&Rows::First(count), |row| row),
        )
    }
    let scales = column(source, instancing.attributes.get("SCALE"), count, [1.0; 3])?;
    let rotations = column(source, instancing.attributes.get("ROTATION"), count, [0.0, 0.0, 0.0, 1.0])?;
    let translations = column(source, instancing.attributes.get("TRANSLATION"), count, [0.0; 3])?;
    let copies = (0..count).map(|copy| {
        let rotation = unit_quaternion(rotations[copy].map(f64::from)).as_quat();
        Affine3A::from_scale_rotation_translation(scales[copy].into(), rotation, translations[copy].into())
    });
    Ok(Some(copies.collect()))
}

fn lens(camera: &json::Camera) -> Option<Lens> {
    let (lens, valid) = match known(&camera.type_)? {
        json::camera::Type::Perspective => {
            let &json::camera::Perspective { yfov, znear, zfar, .. } = camera.perspective.as_ref()?;
            let projection = Projection::Perspective { vertical_fov: yfov };
            (
                Lens { projection, near: znear, far: zfar.unwrap_or(f32::INFINITY) },
                yfov > 0.0 && yfov < PI && znear > 0.0,
            )
        }
        json::camera::Type::Orthographic => {
            let &json::camera::Orthographic { ymag, znear, zfar, .. } = camera.orthographic.as_ref()?;
            let projection = Projection::Orthographic { half_height: ymag.abs() };
            (Lens { projection, near: znear, far: zfar }, ymag.is_normal() && znear.is_finite())
        }
    };
    (valid && lens.near < lens.far).then_some(lens)
}

fn emitter(light: &schema::Light) -> Option<Emitter> {
    let kind = match light.kind.as_str() {
        "directional" => LightKind::Sun,
        "point" => LightKind::Point,
        "spot" => {
            let outer_angle =
                light.spot.outer_cone_angle.filter(|&angle| angle > 0.0).unwrap_or(FRAC_PI_4).min(FRAC_PI_2);
            LightKind::Spot {
                inner_angle: light.spot.inner_cone_angle.unwrap_or(0.0).clamp(0.0, outer_angle),
                outer_angle,
            }
        }
        _ => return None,
    };
    Some(Emitter {
        kind,
        color: light.color.map_or(Vec3::ONE, Vec3::from_array).clamp(Vec3::ZERO, Vec3::MAX),
        intensity: light.intensity.unwrap_or(1.0).clamp(0.0, f32::MAX),
        // Some exporters write 0 for no limit.
        range: light.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY),
    })
}
