//! Assembles a [`Scene`] in code.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use crate::scene::srgb;
use crate::scene::{Emitter, Geometry, Lens, LightKind, Material, Mesh, Node, Primitive, Projection, Scene};

/// A camera's near plane, as a share of the distance to what it looks at.
const NEAR_SHARE: f32 = 0.01;

/// A mesh that a [`Builder`] can place any number of times.
#[derive(Clone, Copy, Debug)]
pub struct MeshId(usize);

/// A scene under construction. Positions are in file space, and every node is a root.
///
/// ```
/// use glam::{Vec2, Vec3};
/// use shadowlab::scene::{Builder, Material, Shape};
///
/// let clay = Material::painted(0xc87850, 0.8);
/// let scene = Builder::default()
///     .add("Floor", Shape::quad(Vec2::splat(8.0)), &clay)
///     .add("Ball", Shape::sphere(1.0, 32).at(Vec3::Y), &clay)
///     .camera(Vec3::splat(5.0), Vec3::ZERO, 40.0)
///     .sun(Vec3::new(1.0, -2.0, 0.0), 3.0)
///     .build();
/// assert_eq!(scene.nodes.len(), 4);
/// ```
#[derive(Debug, Default)]
pub struct Builder {
    scene: Scene,
}

impl Builder {
    /// Adds a node that draws `shape` where it is.
    pub fn add(&mut self, name: &str, shape: impl Into<Geometry>, material: &Arc<Material>) -> &mut Self {
        let mesh = self.mesh([(shape, material)]);
        self.place(name, mesh, Affine3A::IDENTITY)
    }

    /// Stores a mesh for [`Self::place`], whose copies are drawn as instances.
    pub fn mesh<'a>(&mut self, parts: impl IntoIterator<Item = (impl Into<Geometry>, &'a Arc<Material>)>) -> MeshId {
        let mut mesh = Mesh::default();
        for (shape, material) in parts {
            mesh.primitives.push(Primitive { geometry: Arc::new(shape.into()), material: material.clone(), rig: None });
        }
        self.scene.meshes.push(mesh);
        MeshId(self.scene.meshes.len() - 1)
    }

    /// Adds a node that draws `mesh`.
    pub fn place(&mut self, name: &str, mesh: MeshId, file_from_model: Affine3A) -> &mut Self {
        self.push(Node { mesh: Some(mesh.0), ..node(name, file_from_model) })
    }

    /// Adds a perspective camera.
    pub fn camera(&mut self, eye: Vec3, target: Vec3, vertical_fov_degrees: f32) -> &mut Self {
        let lens = Lens {
            projection: Projection::Perspective { vertical_fov: vertical_fov_degrees.to_radians() },
            near: NEAR_SHARE * eye.distance(target),
            far: f32::INFINITY,
        };
        self.push(Node { lens: Some(lens), ..node("Camera", facing(eye, target - eye)) })
    }

    /// Adds a white sun that shines along `direction`.
    pub fn sun(&mut self, direction: Vec3, lux: f32) -> &mut Self {
        self.light("Sun", LightKind::Sun, facing(Vec3::ZERO, direction), lux)
    }

    /// Adds a white spot light whose cone ends `outer_degrees` from its axis.
    pub fn spot(&mut self, position: Vec3, target: Vec3, outer_degrees: f32, candela: f32) -> &mut Self {
        let outer_angle = outer_degrees.to_radians();
        let kind = LightKind::Spot { inner_angle: 0.8 * outer_angle, outer_angle };
        self.light("Spot", kind, facing(position, target - position), candela)
    }

    /// Adds a white point light.
    pub fn point(&mut self, position: Vec3, candela: f32) -> &mut Self {
        self.light("Lamp", LightKind::Point, Affine3A::from_translation(position), candela)
    }

    /// Gives the latest light a colour, as sRGB `0xRRGGBB`.
    pub fn tinted(&mut self, srgb: u32) -> &mut Self {
        if let Some(emitter) = self.scene.nodes.iter_mut().rev().find_map(|node| node.emitter.as_mut()) {
            emitter.color = linear_from_hex(srgb);
        }
        self
    }

    /// Hands over the scene, and leaves the builder empty.
    pub fn build(&mut self) -> Scene {
        std::mem::take(&mut self.scene)
    }

    fn light(&mut self, name: &str, kind: LightKind, file_from_light: Affine3A, intensity: f32) -> &mut Self {
        let emitter = Emitter { kind, color: Vec3::ONE, intensity, range: f32::INFINITY };
        self.push(Node { emitter: Some(emitter), ..node(name, file_from_light) })
    }

    fn push(&mut self, node: Node) -> &mut Self {
        self.scene.nodes.push(node);
        self
    }
}

impl Material {
    /// An opaque dielectric whose colour is given as sRGB `0xRRGGBB`.
    pub fn painted(srgb: u32, roughness: f32) -> Arc<Self> {
        Arc::new(Self { base_color: linear_from_hex(srgb).extend(1.0), roughness, ..Self::default() })
    }
}

fn node(name: &str, file_from_node: Affine3A) -> Node {
    Node { name: name.to_owned(), parent_from_node: file_from_node.as_daffine3(), ..Node::default() }
}

/// The upright frame at `position` whose -Z points along `direction`.
fn facing(position: Vec3, direction: Vec3) -> Affine3A {
    let back = -direction.normalize();
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    Affine3A::from_cols(right.into(), back.cross(right).into(), back.into(), position.into())
}

fn linear_from_hex(hex: u32) -> Vec3 {
    let [_, channels @ ..] = hex.to_be_bytes();
    srgb::decode(channels)
}
