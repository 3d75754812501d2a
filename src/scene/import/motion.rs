//! Skins and animation clips.

use std::collections::BTreeSet;

use glam::{DAffine3, Mat4};
use gltf_json as json;
use gltf_json::animation::Property;

use super::accessor::Accessor;
use super::error::{Fault, Result, lookup, require};
use super::hierarchy::Hierarchy;
use super::limits::Budget;
use super::nodes;
use super::rows::Rows;
use super::schema::{self, known};
use super::source::Source;
use crate::scene::{Clip, Curve, Interpolation, Joint, Scene, Skin, Track};

pub fn skin(source: &Source<'_>, hierarchy: &Hierarchy, index: usize) -> Result<Skin> {
    let json = lookup(&source.document.skins, index, "skin")?;
    let inverse_binds = match json.inverse_bind_matrices {
        Some(accessor) => Accessor::open(source, accessor.value())?
            .floats(&Rows::First(json.joints.len()), |matrix| {
                DAffine3::from_mat4(Mat4::from_cols_array(&matrix).as_dmat4())
            })?,
        None => vec![DAffine3::IDENTITY; json.joints.len()],
    };
    let joints = json.joints.iter().zip(inverse_binds).map(|(joint, joint_from_mesh)| {
        let node = hierarchy.places.get(joint.value()).copied().flatten();
        Ok(Joint { node: node.ok_or(Fault::Dangling { kind: "node", index: joint.value() })?, joint_from_mesh })
    });
    Ok(Skin { joints: joints.collect::<Result<_>>()? })
}

/// Every animation in the file, reduced to the channels that move this scene's nodes.
pub fn clips(source: &Source<'_>, hierarchy: &Hierarchy, warnings: &mut Vec<String>) -> Result<Vec<Clip>> {
    let (mut without_node, mut damaged) = (0, 0);
    let mut clips = Vec::new();
    for (json, number) in source.document.animations.iter().zip(1..) {
        let name = json.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("Animation {number}"));
        let mut clip = Clip { name, ..Clip::default() };
        for schema::Channel { sampler, target } in &json.channels {
            let Some((file_node, property)) = target.node.zip(known(&target.path)) else {
                without_node += 1;
                continue;
            };
            let Some(node) = *lookup(&hierarchy.places, file_node, "node")? else { continue };
            let Some(curve) = curve(source, lookup(&json.samplers, *sampler, "animation sampler")?, property)? else {
                damaged += 1;
                continue;
            };

            clip.duration = clip.duration.max(curve.end());
            let track = clip.tracks.entry(node).or_insert_with(|| Track {
                rest: nodes::components(&source.document.nodes[file_node]),
                scale: None,
                rotation: None,
                translation: None,
                morph_weights: None,
            });
            *match property {
                Property::Scale => &mut track.scale,
                Property::Rotation => &mut track.rotation,
                Property::Translation => &mut track.translation,
                Property::MorphTargetWeights => &mut track.morph_weights,
            } = Some(curve);
        }
        clips.push(clip);
    }

    if without_node > 0 {
        warnings.push(format!("Animation channels skipped for targeting something other than a node: {without_node}."));
    }
    if damaged > 0 {
        warnings.push(format!(
            "Animation channels skipped for keys that are missing, out of order or not finite: {damaged}."
        ));
    }
    Ok(clips)
}

fn curve(source: &Source<'_>, sampler: &json::animation::Sampler, property: Property) -> Result<Option<Curve>> {
    let (interpolation, entries_per_key) = match known(&sampler.interpolation) {
        Some(json::animation::Interpolation::Step) => (Interpolation::Step, 1),
        Some(json::animation::Interpolation::CubicSpline) => (Interpolation::Cubic, 3),
        Some(json::animation::Interpolation::Linear) | None => (Interpolation::Linear, 1),
    };
    let input = Accessor::open(source, sampler.input.value())?;
    let times = input.floats(&input.all_rows(), |[time]| time)?;

    let output = Accessor::open(source, sampler.output.value())?;
    let rows = output.all_rows();
    let (values, width) = match property {
        Property::Scale | Property::Translation => (output.floats::<3, _>(&rows, |xyz| xyz)?.into_flattened(), 3),
        Property::Rotation => (output.floats::<4, _>(&rows, |xyzw| xyzw)?.into_flattened(), 4),
        Property::MorphTargetWeights => {
            (output.floats(&rows, |[weight]| weight)?, output.count() / (times.len() * entries_per_key).max(1))
        }
    };
    Ok(Curve::new(interpolation, times, values, width))
}

/// Checks that every skin has the joints that its meshes name, and that the copies of geometry
/// which a pose deforms will fit in the budget.
pub fn check_deformation(scene: &Scene, budget: &Budget) -> Result<()> {
    let tracks = scene.clips.iter().flat_map(|clip| &clip.tracks);
    let morphed: BTreeSet<_> =
        tracks.filter(|(_, track)| track.morph_weights.is_some()).map(|(&node, _)| node).collect();
    let mut seen = BTreeSet::new();

    for (index, node) in scene.nodes.iter().enumerate() {
        let Some(mesh) = node.mesh else { continue };
        budget.spend_on_geometry::<f32>(scene.meshes[mesh].morph_weights.len())?;
        let has_own_weights = morphed.contains(&index) || !node.morph_weights.is_empty();
        if !seen.insert((mesh, node.skin, has_own_weights.then_some(index))) {
            continue;
        }
        for primitive in &scene.meshes[mesh].primitives {
            let Some(rig) = primitive.rig.as_ref().filter(|rig| rig.deforms()) else { continue };
            if let Some(joints) = node.skin.map(|skin| scene.skins[skin].joints.len()) {
                let (node, needed) = (node.file_index, rig.joint_count);
                require!(needed <= joints, "the mesh of node {node} needs {needed} joints, and its skin has {joints}");
                budget.spend_on_geometry::<DAffine3>(needed)?;
            }
            budget.spend_on_geometry::<u8>(primitive.geometry.byte_size())?;
        }
    }
    Ok(())
}
